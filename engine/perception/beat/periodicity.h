// Which beat lengths the recent playing suggests, whatever their phase.
//
// Pairs of attacks are counted by the time between them, on a scale of twelve steps to each
// doubling, and weighted by their accents and their likeness. A network then judges each beat
// length from the counts at its multiples and fractions, and from how dense the playing is.

#ifndef CQ_PERCEPTION_BEAT_PERIODICITY_H
#define CQ_PERCEPTION_BEAT_PERIODICITY_H

#include "perception/beat/attacks.h"

// How a beat divides.
typedef enum {
  CQ_FEEL_STRAIGHT,
  CQ_FEEL_COMPOUND,
  CQ_FEEL_SWUNG,
  CQ_FEELS,
} cq_feel;

enum {
  CQ_PERIODS = 37,   // From a quarter of a second to two seconds
  CQ_LAG_REACH = 31, // A sixth of the period, and six times it
  CQ_LAGS = CQ_PERIODS + 2 * CQ_LAG_REACH,
  CQ_LAG_CUES = 6,
  CQ_TEXTURE_INPUTS = 8,
  CQ_PERIOD_INPUTS = CQ_TEXTURE_INPUTS + 2 + 12 * CQ_LAG_CUES,
};

// Empty when zeroed. All of it fades with time.
typedef struct {
  float lags[CQ_LAGS][CQ_LAG_CUES];
  float attacks;
  float seconds;
  float keys;
  float drums;
  float on_beat;
  float range;
} cq_periodicity;

// The same, scaled for the network.
typedef struct {
  float texture[CQ_TEXTURE_INPUTS];
  float lags[CQ_LAGS][CQ_LAG_CUES];
} cq_period_cues;

// Where a beat length lies among the periods, and back.
float cq_period_index(float seconds);
float cq_period_seconds(float index);

// Counts the last attack, which is complete, when the next one comes at `now`.
void cq_periodicity_hear(cq_periodicity* self, const cq_attacks* attacks, double now);

void cq_periodicity_cues(const cq_periodicity* self, cq_period_cues* cues);
void cq_period_inputs(const cq_period_cues* cues, size_t period, float inputs[CQ_PERIOD_INPUTS]);

static inline cq_perceptron cq_period_network(const float* weights)
{
  return (cq_perceptron){weights, CQ_PERIOD_INPUTS, CQ_BEAT_UNITS, CQ_FEELS};
}

// The logarithm of the probability of each period and feel.
void cq_periodicity_judge(const cq_periodicity* self, const float* weights,
                          float chances[CQ_PERIODS * CQ_FEELS]);

// The share of recent gaps between attacks that were shorter than this, which is a beat at most.
float cq_periodicity_share_below(const cq_periodicity* self, float seconds);

// Whether hardly any recent attack was a chord.
bool cq_periodicity_is_single_line(const cq_periodicity* self);

#endif
