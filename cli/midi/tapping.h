// Plays a MIDI file to the beat tracker, which is told nothing of its bars and tempos.

#ifndef CQ_MIDI_TAPPING_H
#define CQ_MIDI_TAPPING_H

#include "consequent/analysis.h"
#include "midi/midi_file.h"

// The taps until the last key comes up. `tuned` is as in cq_tapper_new. The caller frees them.
// NULL if memory runs out.
cq_tap* cq_tap_file(const cq_midi_file* file, const float* tuned, size_t* count);

#endif
