// Finds the triads that best fit some notes, one for each span of time, by Viterbi's algorithm.

#ifndef CQ_PRODUCTION_CHORDS_H
#define CQ_PRODUCTION_CHORDS_H

#include "consequent/music.h"

enum {
  CQ_DEGREES = 7,
  CQ_TONIC = 0,
  CQ_DOMINANT = 4,
};

typedef struct {
  float fit[CQ_DEGREES]; // Of the triad on each degree, in nats
  float change;          // The cost of a new chord here
  uint8_t root;          // The result
  uint8_t from[CQ_DEGREES];
} cq_span;

// Which member of a triad a step is: 0 the root, 1 the third, 2 the fifth; or -1.
static inline int cq_triad_member(int root, int step)
{
  const int above = (step + CQ_DEGREES - root) % CQ_DEGREES;
  return above % 2 || above == 6 ? -1 : above / 2;
}

// Counts a note for the triads that hold it, and against the others.
void cq_span_hear(cq_span* span, int step, float weight);

// Sets each span's `root`. `idiomatic` also weighs the chords and progressions of tonal music.
void cq_find_chords(cq_span* spans, int count, cq_key key, bool idiomatic);

#endif
