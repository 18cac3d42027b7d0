// The listener's stage that finds phrases.

#ifndef CQ_PERCEPTION_PHRASE_FINDER_H
#define CQ_PERCEPTION_PHRASE_FINDER_H

#include "engine/perception/heard_queue.h"

typedef struct {
  cq_heard_queue queue;
  cq_ticks last_onsets[CQ_MOST_VOICES];
} cq_phrase_finder;

void cq_phrase_finder_init(cq_phrase_finder* finder);

// Take every note that `next` has after each call of `hear` or `flush`.
void cq_phrase_finder_hear(cq_phrase_finder* finder, const cq_heard* heard);
void cq_phrase_finder_flush(cq_phrase_finder* finder);
bool cq_phrase_finder_next(cq_phrase_finder* finder, cq_heard* heard);

#endif
