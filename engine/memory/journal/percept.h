// What the listener concluded of a note, kept beside it so that learning need not listen again.
//
// It is all of cq_heard that follows from the note's take alone. Segments are left out, since
// memory has a say in them.

#ifndef CQ_MEMORY_JOURNAL_PERCEPT_H
#define CQ_MEMORY_JOURNAL_PERCEPT_H

#include "consequent/music.h"

enum {
  CQ_PERCEPT_SIZE = 9,
  // Saved percepts with another stamp are of another listener, and their notes are heard again. It
  // is a checksum of what this listener makes of a test piece, which a test keeps true.
  CQ_LISTENER_STAMP = 0x1D7B89,
};

typedef struct {
  uint8_t bytes[CQ_PERCEPT_SIZE];
} cq_percept;

// Rounds the key's confidence down to twentieths, which is all that learning tells apart.
cq_percept cq_percept_of(const cq_heard* heard);

cq_heard cq_percept_heard(cq_percept percept, const cq_note* note);

// Whether a listener could have concluded it.
bool cq_percept_is_valid(cq_percept percept);

#endif
