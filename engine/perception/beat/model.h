// What the beat tracker has learnt. tools/fit_beat fits it.

#ifndef CQ_PERCEPTION_BEAT_MODEL_H
#define CQ_PERCEPTION_BEAT_MODEL_H

#include "perception/beat/periodicity.h"

enum {
  CQ_STEPS = 24,       // In a beat
  CQ_BEAT_PLACES = 12, // The steps of a beat that an attack may fall on
  CQ_RHYTHM_BEATS = 5,
};

// The step of each place: 32nds and sextuplets in a simple beat, 32nds in a compound one.
static inline int cq_place_step(bool compound, int place)
{
  static const uint8_t simple[CQ_BEAT_PLACES] = {0, 3, 4, 6, 8, 9, 12, 15, 16, 18, 20, 21};
  return compound ? 2 * place : simple[place];
}

// Learnt from scores.
typedef struct {
  float accent[CQ_PERCEPTRON_WEIGHTS(CQ_ACCENT_INPUTS, CQ_BEAT_UNITS, CQ_BEAT_LEVELS)];
  float period[CQ_PERCEPTRON_WEIGHTS(CQ_PERIOD_INPUTS, CQ_BEAT_UNITS, CQ_FEELS)];
  float level_shares[CQ_BEAT_LEVELS];
  // For simple and compound beats: the chance of the next attack's place, counted from the start
  // of this one's beat, given this one's place.
  float rhythm[2][CQ_BEAT_PLACES][CQ_RHYTHM_BEATS * CQ_BEAT_PLACES];
} cq_beat_model;

// Tuned on performances. All are above zero.
typedef enum {
  CQ_TUNED_JITTER,      // Seconds: a free player's scatter about the beat
  CQ_TUNED_RUBATO,      // Seconds that the beat itself shifts in a second
  CQ_TUNED_DRIFT,       // The share that the tempo changes by in a second
  CQ_TUNED_ADAPTATION,  // How fast the three above are scaled to fit the player
  CQ_TUNED_REPEAT,      // The odds that a note value is repeated
  CQ_TUNED_RECALL,      // The odds that a place is left as it was last time
  CQ_TUNED_ORNAMENT,    // The chance that an attack has no place of its own
  CQ_TUNED_ACCENT,      // The weight of accents
  CQ_TUNED_BAR,         // The weight of the accents that tell beats of a bar apart
  CQ_TUNED_ON_BEAT,     // The factor for an attack on a beat
  CQ_TUNED_PERIOD,      // The weight of periodicity, for each second
  CQ_TUNED_PERIOD_NOW,  // The weight of the latest periodicity
  CQ_TUNED_FRESH_START, // The cost of a new tempo or phase, as a logarithm
  CQ_TUNED_RECOUNT,     // The same, of counting the past again in other beats
  CQ_TUNED_PATIENCE,    // Standard deviations that a late beat is waited for
  CQ_TUNED_COUNT,
} cq_tuned;

extern const cq_beat_model cq_beat_learnt;
extern const float cq_beat_tuned[CQ_TUNED_COUNT];

#endif
