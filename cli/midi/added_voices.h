// New voices in a MIDI file.

#ifndef CQ_MIDI_ADDED_VOICES_H
#define CQ_MIDI_ADDED_VOICES_H

#include "consequent/counterpoint.h"
#include "midi/midi_file.h"

// Each function returns NULL, or the cause of failure.

// The file's top voice, at the file's own times. The caller frees it, even on failure.
const char* cq_read_melody(const cq_midi_file* file, cq_melody** melody);

// Writes the input and one track for each new voice. Each has the melody's instrument, on a channel
// that the input leaves free if there is one.
const char* cq_write_accompanied(const char* path, const cq_midi_file* input,
                                 const cq_parts* parts);

// Writes whole notes.
const char* cq_write_cantus_file(const char* path, const uint8_t* pitches, size_t bars);

#endif
