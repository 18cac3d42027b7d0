// Finds the MIDI files among some files and folders.

#ifndef CQ_MIDI_MIDI_SEARCH_H
#define CQ_MIDI_MIDI_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

// Starts zeroed.
typedef struct {
  char** paths;
  size_t count;
  size_t capacity;
  size_t skipped;
} cq_midi_search;

// Adds each file whatever its name, and those in or below each folder that are named as MIDI files,
// in order of name. Follows links. Returns an exit status, having explained a failure.
int cq_midi_search_add(cq_midi_search* search, char** paths, size_t count);

// Says that a file is skipped, and why.
void cq_midi_search_skip(cq_midi_search* search, const char* path, const char* cause);

void cq_midi_search_free(cq_midi_search* search);

#endif
