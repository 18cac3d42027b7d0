// A recurrent network that listens attack by attack, and estimates the metre: the length and feel
// of the beat, and where attacks lie in their beat and bar.
//
// The cues pass through one rectified layer into gated recurrent units (GRU), from which all
// estimates are read. tools/fit_beat trains it.

#ifndef CQ_PERCEPTION_BEAT_NETWORK_H
#define CQ_PERCEPTION_BEAT_NETWORK_H

#include "perception/beat/cues.h"
#include "perception/beat/places.h"

enum {
  CQ_BEAT_UNITS = 96,
  CQ_BEAT_GATES = 3 * CQ_BEAT_UNITS,
  // Each attack is judged when it comes, and again when each of the next few does.
  CQ_JUDGEMENTS = 3,
};

// How many attacks have come after an attack when it is judged. The first judgement knows only its
// time, the second its keys too, and the last what it led to.
static inline size_t cq_judgement_lag(size_t judgement)
{
  static const uint8_t lags[CQ_JUDGEMENTS] = {0, 1, 3};
  return lags[judgement];
}

typedef struct {
  float places[2 * CQ_BEAT_PLACES]; // In a simple beat, and then in a compound one
  float bar_beats[CQ_BAR_BEATS];
} cq_judgement;

// Each array holds the scores of one choice, which a softmax turns into probabilities.
typedef struct {
  cq_judgement judgements[CQ_JUDGEMENTS];
  float periods[CQ_FEELS * CQ_PERIODS];
} cq_metre_scores;

enum {
  CQ_METRE_SCORES = sizeof(cq_metre_scores) / sizeof(float)
};

// Each matrix has a row for each of its inputs.
typedef struct {
  float cues[CQ_BEAT_CUES * CQ_BEAT_UNITS];
  float gates[CQ_BEAT_UNITS * CQ_BEAT_GATES];
  float gate_biases[CQ_BEAT_GATES];
  float recurrent[CQ_BEAT_UNITS * CQ_BEAT_GATES];
  float scores[CQ_BEAT_UNITS * CQ_METRE_SCORES];
  float score_biases[CQ_METRE_SCORES];
} cq_beat_weights;

// Has heard nothing when zeroed.
typedef struct {
  cq_cue_history history;
  float state[CQ_BEAT_UNITS];
} cq_beat_network;

// Hears the last attack. Call it once for each, when the next one comes, at `seconds`.
void cq_beat_network_hear(cq_beat_network* self, const cq_beat_weights* weights,
                          const cq_attacks* attacks, double seconds, cq_metre_scores* scores);

#endif
