// New voices in a MIDI file.

#ifndef CQ_MIDI_ADDED_VOICES_H
#define CQ_MIDI_ADDED_VOICES_H

#include "consequent/counterpoint.h"
#include "midi/midi_file.h"

// Each function returns NULL, or the cause of failure.

// As cq_analyze_file, but at the file's own times, and with sound effects counted as drums. It
// fails if no note is pitched. The caller frees the notes, even on failure.
const char* cq_hear_piece(const cq_midi_file* file, cq_heard_piece* piece);

// The track of a voice or an instrument that is added.
typedef struct {
  const char* name;
  int program; // From 0, or CQ_TUNES_SOUND
  bool drums;
} cq_new_part;

enum {
  CQ_TUNES_SOUND = -1 // Or strings, if the tune's would not do for harmony
};

// Writes the input and a track for each voice that has notes. Drums go on channel 10, and the
// others on channels that the input leaves free. One that has to share a channel takes its sound,
// gives way to its notes, and is named on standard error.
const char* cq_write_accompanied(const char* path, const cq_midi_file* input, const cq_parts* notes,
                                 const cq_new_part parts[CQ_LOWER_VOICES]);

// Writes whole notes.
const char* cq_write_cantus_file(const char* path, const uint8_t* pitches, size_t bars);

#endif
