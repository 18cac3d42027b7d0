// Puts a file's parts on the engine's 16 channels, as General MIDI would have them.
//
// Drums go on channel 10, however they were declared. Any other instrument keeps its channel
// unless that is taken, and instruments share one only when none is left.

#ifndef CQ_MIDI_CHANNELS_H
#define CQ_MIDI_CHANNELS_H

#include "midi/contents.h"

// Takes notes and controls in order of time, on the file's own channels. Returns false if memory
// runs out.
bool cq_assign_channels(cq_midi_file* file);

#endif
