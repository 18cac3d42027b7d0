// Finds the bar lines of a tune that begins off the beat, in a file that does not say so.

#ifndef CQ_MIDI_PICKUP_H
#define CQ_MIDI_PICKUP_H

#include "midi/contents.h"

// Moves the timings' bar lines onto the tune's, if its notes plainly keep a beat that lies between
// the file's beats.
void cq_follow_pickup(cq_midi_file* file);

#endif
