// The network's estimates, as the factors that hypotheses are weighed by.

#ifndef CQ_PERCEPTION_BEAT_EVIDENCE_H
#define CQ_PERCEPTION_BEAT_EVIDENCE_H

#include "perception/beat/bars.h"
#include "perception/beat/model.h"

typedef struct {
  float places[CQ_JUDGEMENTS][2][CQ_ATTACK_PLACES]; // For simple and compound beats
  float periods[CQ_FEELS][CQ_PERIODS];              // Logarithms of chances; the best is 0
  cq_bar_evidence bars[CQ_ATTACKS];                 // Each attack's last judgement, by its number
  cq_bar_evidence latest_bar;                       // The best judgement so far of the last attack
} cq_beat_evidence;

// The beat that was expected before anything was heard.
typedef struct {
  float period_seconds;
  cq_beat_feel feel;
  float trust; // As a logarithm of odds
} cq_beat_prior;

// Takes the scores that the network gave after the last of `attacks`.
void cq_beat_evidence_take(cq_beat_evidence* self, cq_metre_scores* scores,
                           const cq_attacks* attacks, const cq_beat_prior* prior,
                           const float* tuned);

// The logarithm of the chance of a beat, against the likeliest.
float cq_beat_evidence_period(const cq_beat_evidence* self, cq_beat_feel feel,
                              float period_seconds);

#endif
