// Voice leading: what it costs to go from one voicing to the next. These are the hidden Markov
// model's transitions. They are flat tables and a few rules, so the audio thread may use them.

#ifndef CQ_COUNTERPOINT_LEADING_H
#define CQ_COUNTERPOINT_LEADING_H

#include "consequent/counterpoint.h"
#include "memory/voicings.h"

// Costs are negative logarithms of probability, in whole parts of a nat.
enum {
  CQ_NAT = 8
};

// If it is zeroed, the rules alone count.
typedef struct {
  uint8_t follows[CQ_SONORITIES + 1][CQ_SONORITIES]; // The last row is for a first chord
  uint8_t motion[CQ_LOWER_VOICES][CQ_MOTIONS];
  uint8_t dyads[12][12][12];
  cq_key key;
} cq_leading;

int cq_leading_cost(const cq_leading* leading, cq_tune_move tune, const cq_voiced_chord* from,
                    const cq_voiced_chord* to);

// The part of that cost which is only looked up. The rest is never negative.
static inline int cq_least_leading_cost(const cq_leading* leading, const cq_voiced_chord* from,
                                        const cq_voiced_chord* to)
{
  if (to->sonority == CQ_NO_SONORITY) {
    return 0;
  }
  int cost = leading->follows[from->sonority][to->sonority];
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES && from->sonority != CQ_NO_SONORITY;
       ++voice) {
    const int move = to->pitches[voice] - from->pitches[voice];
    cost +=
        leading
            ->motion[voice][CQ_CLAMP(move, -CQ_WIDEST_MOTION, CQ_WIDEST_MOTION) + CQ_WIDEST_MOTION];
  }
  return cost;
}

#endif
