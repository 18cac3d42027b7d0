// Music as perception hears it with an empty memory, for tests of what comes after perception.
// Each function ends the program with a message if it fails.

#ifndef CQ_TESTS_SUPPORT_HEARING_H
#define CQ_TESTS_SUPPORT_HEARING_H

#include "memory/model.h"
#include "midi/midi_file.h"

// Of notes by onset, then pitch.
void hear_notes(const cq_note* notes, size_t count, cq_heard* heard);

// The caller frees the notes. `end`, unless NULL, is given the file's last end-of-track.
cq_heard* hear_file(const char* path, size_t* count, cq_ticks* end);

// The same of a file that has been read. There is one for each of its notes.
cq_heard* hear_midi(const cq_midi_file* file);

// Teaches a model one piece.
void learn_piece(cq_model* model, const cq_heard* notes, size_t count);

#endif
