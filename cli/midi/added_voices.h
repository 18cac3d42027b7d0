// New voices in a MIDI file.

#ifndef CQ_MIDI_ADDED_VOICES_H
#define CQ_MIDI_ADDED_VOICES_H

#include "consequent/counterpoint.h"
#include "midi/midi_file.h"

// As cq_transcribe, but at the file's own times, and with sound effects counted as drums.
cq_played* cq_read_played(const cq_midi_file* file);

// Each of the other functions returns NULL, or the cause of failure.

// The file's top voice, at the file's own times. The caller frees it, even on failure.
const char* cq_read_melody(const cq_midi_file* file, cq_melody** melody);

// A voice or an instrument to add. Its notes come by onset, on the channel that the tune was heard
// on.
typedef struct {
  const char* name;
  const cq_note* notes;
  size_t count;
  int program; // From 0, or CQ_TUNES_SOUND
  bool drums;
} cq_new_part;

enum {
  CQ_TUNES_SOUND = -1 // Or strings, if the tune's would not do for harmony
};

// Writes the input and a track for each part that has notes. Drums go on channel 10, and the others
// on channels that the input leaves free. One that has to share a channel takes its sound, gives
// way to its notes, and is named on standard error.
const char* cq_write_accompanied(const char* path, const cq_midi_file* input,
                                 const cq_new_part* parts, size_t count);

// Writes whole notes.
const char* cq_write_cantus_file(const char* path, const uint8_t* pitches, size_t bars);

#endif
