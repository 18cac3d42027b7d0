#include "engine/perception/key_finder.h"

static cq_key numbered(int key, float confidence)
{
  cq_key result = cq_key_of_mode((uint8_t)(key % 12), key < 12 ? CQ_IONIAN : CQ_AEOLIAN);
  result.confidence = confidence;
  return result;
}

void cq_key_finder_init(cq_key_finder* finder)
{
  *finder = (cq_key_finder){0};
  cq_key_belief_init(&finder->belief);
}

static void settle(cq_key_finder* finder)
{
  cq_heard* heard = cq_heard_queue_at(&finder->queue, finder->queue.settled++);
  const int key = cq_key_belief_best(&finder->belief);
  heard->key = numbered(key, cq_note_is_drum(&heard->note) ? 0.0F : finder->belief.of[key]);
  finder->tally[key] += heard->key.confidence;
}

void cq_key_finder_hear(cq_key_finder* finder, const cq_heard* heard)
{
  cq_heard_queue_push(&finder->queue, heard);
  cq_key_belief_hear(&finder->belief, heard);
  if (finder->queue.heard - finder->queue.settled > 6) {
    settle(finder);
  }
}

void cq_key_finder_flush(cq_key_finder* finder)
{
  while (finder->queue.settled != finder->queue.heard) {
    settle(finder);
  }
}

bool cq_key_finder_next(cq_key_finder* finder, cq_heard* heard)
{
  return cq_heard_queue_next(&finder->queue, heard);
}

cq_key cq_key_finder_main_key(const cq_key_finder* finder)
{
  int best = 0;
  float sum = 1e-6F;
  for (int key = 0; key < CQ_KEYS; ++key) {
    best = finder->tally[key] > finder->tally[best] ? key : best;
    sum += finder->tally[key];
  }
  return numbered(best, finder->tally[best] / sum);
}
