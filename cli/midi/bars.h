// Places in a file's bars.

#ifndef CQ_MIDI_BARS_H
#define CQ_MIDI_BARS_H

#include "midi/midi_file.h"

// Where a musician would count on from, once the file's notes are over.
cq_ticks cq_continuation_start(const cq_midi_file* file);

// The start of a bar, counted from 1 as a sequencer does. The last metre goes on for ever.
cq_ticks cq_bar_start(const cq_midi_file* file, int64_t number);

#endif
