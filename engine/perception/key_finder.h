// The listener's stage that finds keys.

#ifndef CQ_PERCEPTION_KEY_FINDER_H
#define CQ_PERCEPTION_KEY_FINDER_H

#include "engine/perception/heard_queue.h"
#include "engine/perception/key_belief.h"

typedef struct {
  cq_heard_queue queue;
  cq_key_belief belief;
  float tally[CQ_KEYS];
} cq_key_finder;

void cq_key_finder_init(cq_key_finder* finder);

// Take every note that `next` has after each call of `hear` or `flush`.
void cq_key_finder_hear(cq_key_finder* finder, const cq_heard* heard);
void cq_key_finder_flush(cq_key_finder* finder);
bool cq_key_finder_next(cq_key_finder* finder, cq_heard* heard);

cq_key cq_key_finder_main_key(const cq_key_finder* finder);

#endif
