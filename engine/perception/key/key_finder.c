#include "perception/key/key_finder.h"

static const double longest_wait_seconds = 3.0;

// The first chord or two of a slow piece would fit several keys.
static const double opening_wait_seconds = 7.0;

// A new key must be many times likelier than the one in force, or keys would flicker. Lower odds
// will do until the belief in some key has reached `proof`.
static const float modulation_odds = 12.0F;
static const float opening_odds = 2.0F;
static const float proof = 0.9F;

static void follow_belief(cq_key_finder* finder)
{
  const cq_key_belief* belief = &finder->belief;
  const int best = cq_key_belief_best(belief);
  // A loop of chords may favour a key and its relative in turn, so that move always needs full
  // odds.
  const bool relative =
      cq_chords_are_played(&belief->chords) && best == cq_key_relative(finder->key);
  const float odds = finder->proved || relative ? modulation_odds : opening_odds;
  finder->proved |= belief->of[finder->key] >= proof;
  if (finder->settled > 0 && (belief->of[best] < odds * belief->of[finder->key] ||
                              belief->since[best] > finder->settled)) {
    return;
  }
  finder->key = best;
  unsigned held = 0;
  for (uint32_t i = finder->queue.settled; i != finder->queue.heard; ++i) {
    const cq_note* note = &cq_heard_queue_at(&finder->queue, i)->note;
    held |= cq_note_is_drum(note) ? 0 : 1U << (note->pitch % 12U);
  }
  cq_scale_in_use_modulate(&finder->scale, best, held);
}

static double wait_seconds(const cq_key_finder* finder)
{
  const bool opening = finder->settled == 0 && cq_chords_are_played(&finder->belief.chords);
  return opening ? opening_wait_seconds : longest_wait_seconds;
}

// Settles the notes that have waited long enough, or all. Those that settle together have the same
// evidence, so the key is described again only if it changes.
static void settle(cq_key_finder* finder, bool all)
{
  cq_heard_queue* queue = &finder->queue;
  int described = -1;
  while (all ? cq_heard_queue_waits(queue) : cq_heard_queue_is_due(queue, wait_seconds(finder))) {
    cq_heard* heard = cq_heard_queue_at(queue, queue->settled);
    if (cq_note_is_drum(&heard->note)) {
      heard->key = finder->last;
      heard->key.confidence = 0.0F;
    } else {
      follow_belief(finder);
      if (described != finder->key) {
        described = finder->key;
        finder->last = cq_scale_in_use_key(&finder->scale, finder->key);
      }
      heard->key = finder->last;
      ++finder->settled;
    }
    ++queue->settled;
  }
}

void cq_key_finder_hear(cq_key_finder* finder, const cq_heard* heard)
{
  if (finder->queue.heard == 0) {
    cq_key_belief_init(&finder->belief);
    finder->last = cq_key_numbered(0);
  }
  cq_heard_queue_push(&finder->queue, heard);
  if (!cq_note_is_drum(&heard->note)) {
    cq_key_belief_hear_with_chord(&finder->belief, heard);
    cq_scale_in_use_hear(&finder->scale, &heard->note);
  }
  settle(finder, false);
}

void cq_key_finder_flush(cq_key_finder* finder)
{
  settle(finder, true);
}
