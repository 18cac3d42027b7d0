// A MIDI file with a continuation added.

#ifndef CQ_MIDI_EXTENSION_H
#define CQ_MIDI_EXTENSION_H

#include "consequent/midi.h"
#include "midi/midi_file.h"

// Its times are on the file's timeline, in the engine's ticks.
typedef struct {
  cq_messages messages; // In order of time
  cq_ticks start;
  cq_ticks end;
} cq_continuation;

// Writes a file of format 1: the input's tracks with all their events, and then one track for each
// channel of the continuation. The division stays, unless it is too coarse for the new notes and
// must be multiplied. Tracks that follow the input begin by undoing its last pedal, bend and fade.
// Returns NULL, or the cause of failure.
const char* cq_write_extension(const char* path, const cq_midi_file* input,
                               const cq_continuation* continuation);

#endif
