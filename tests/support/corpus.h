// The pieces of a corpus set, and what is known to be true of their notes.

#ifndef CQ_TESTS_SUPPORT_CORPUS_H
#define CQ_TESTS_SUPPORT_CORPUS_H

#include "midi/midi_file.h"

// Each function here ends the program with a message if a file is missing or wrong.

typedef struct {
  char** paths; // Of the MIDI files, in order of name
  size_t count;
} cq_corpus;

// `set` is a folder of the build's corpora, such as "essen" or "styles/hymns".
cq_corpus cq_corpus_open(const char* set);
void cq_corpus_free(cq_corpus* corpus);

// Whether a piece is held out for testing. Variants of one song have neighbouring names, so the
// set is cut into ten blocks and every second block is held out.
bool cq_corpus_is_test(const cq_corpus* corpus, size_t index);

typedef struct {
  int voice;                  // From 1, the top voice; -1 if unknown
  int phrase_start;           // 1 or 0; -1 if unknown
  char key[CQ_KEY_NAME_SIZE]; // Such as "G:minor"; "-" if unknown
} cq_truth;

// Reads a piece. The caller frees it with cq_midi_file_free.
cq_midi_file cq_corpus_read(const cq_corpus* corpus, size_t index);

// One for each of the piece's notes, in the same order. The caller frees them.
cq_truth* cq_corpus_truth(const cq_corpus* corpus, size_t index, const cq_midi_file* file);

// Reads a whole text as a number within bounds. Unlike the others, it returns false on a mistake.
bool cq_parse_integer(const char* text, long least, long most, long* value);

#endif
