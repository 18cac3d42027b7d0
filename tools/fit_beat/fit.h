// Fits the beat tracker: `learn` from scores, and then `tune` on performances.

#ifndef CQ_TOOLS_FIT_BEAT_FIT_H
#define CQ_TOOLS_FIT_BEAT_FIT_H

#include "perception/beat/model.h"
#include "tests/support/performer.h"

enum {
  EXCERPT_NOTES = 400
};

// Some bars of a score in one metre, and a performance of them.
typedef struct {
  cq_note notes[EXCERPT_NOTES];
  performer_key keys[2 * EXCERPT_NOTES];
  size_t count;
  cq_feel feel;
  int32_t beat;
} excerpt;

typedef struct scores scores;

// Reads the sets that may be shipped.
scores* scores_read(void);
void scores_free(scores* all);
void scores_draw(const scores* all, cq_random* random, excerpt* drawn);

// Ends the program if memory runs out.
void* fit_allocate(size_t count, size_t size);

void fit_learn(void);
void fit_tune(void);

#endif
