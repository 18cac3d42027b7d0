#include "production/chords.h"

#include <math.h>

// In nats, as a harmony book ranks them: the primary triads first, and roots that rise a fourth or
// a second or fall a third.
static const float chord_costs[2][CQ_DEGREES] = {{0, 0.6F, 1.2F, 0.3F, 0.1F, 0.7F, 0.6F},
                                                 {0, 0.6F, 0.7F, 0.3F, 0.1F, 0.6F, 0.8F}};
static const float rise_costs[CQ_DEGREES] = {0, 0.3F, 0.9F, 0, 0.3F, 0.3F, 1.0F};
static const float diminished_cost = 1.2F;

void cq_span_hear(cq_span* span, int step, float weight)
{
  for (int root = 0; root < CQ_DEGREES; ++root) {
    span->fit[root] -= cq_triad_member(root, step) < 0 ? weight : 0;
  }
}

static float chord_cost(cq_key key, int root)
{
  float cost = chord_costs[key.minor][root];
  cost += cq_key_pitch(key, root + 4) - cq_key_pitch(key, root) == 6 ? diminished_cost : 0;
  return cost + (cq_key_holds(key, cq_key_pitch(key, root + CQ_DEGREES)) ? 0 : diminished_cost);
}

void cq_find_chords(cq_span* spans, int count, cq_key key, bool idiomatic)
{
  const float idiom = idiomatic ? 1.0F : 0.15F;
  float costs[CQ_DEGREES];
  float best[CQ_DEGREES] = {0};
  for (int root = 0; root < CQ_DEGREES; ++root) {
    costs[root] = idiom * chord_cost(key, root);
  }
  for (int i = 0; i < count; ++i) {
    float next[CQ_DEGREES];
    for (int root = 0; root < CQ_DEGREES; ++root) {
      next[root] = -INFINITY;
      for (int from = 0; from < CQ_DEGREES; ++from) {
        const float change =
            spans[i].change + idiom * rise_costs[(root + CQ_DEGREES - from) % CQ_DEGREES];
        const float score =
            best[from] + spans[i].fit[root] - costs[root] - (from == root ? 0 : change);
        if (score > next[root]) {
          next[root] = score;
          spans[i].from[root] = (uint8_t)from;
        }
      }
    }
    for (int root = 0; root < CQ_DEGREES; ++root) {
      best[root] = next[root];
    }
  }
  uint8_t root = 0;
  for (int other = 1; other < CQ_DEGREES; ++other) {
    root = best[other] > best[root] ? (uint8_t)other : root;
  }
  for (int i = count - 1; i >= 0; --i) {
    spans[i].root = root;
    root = spans[i].from[root];
  }
}
