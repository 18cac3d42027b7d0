// One reading of the rhythm: a tempo, a phase and a feel, and a place for every attack.

#ifndef CQ_PERCEPTION_BEAT_HYPOTHESIS_H
#define CQ_PERCEPTION_BEAT_HYPOTHESIS_H

#include "perception/beat/bars.h"
#include "perception/beat/model.h"
#include "perception/beat/pulse.h"

enum {
  CQ_MOST_BEATS = 9 // Between two attacks, so that their steps fit a byte
};

typedef struct {
  float weight; // The best has 1
  float favour; // The part of it that the latest periodicity gave, and the next replaces
  cq_pulse pulse;
  int32_t step;       // Of the last attack, from the start of beat 0
  int32_t fresh_step; // Of its fresh start
  uint8_t place;
  uint8_t feel;
  uint8_t former_feel; // Before its fresh start
  uint8_t age;         // Attacks since its fresh start, up to CQ_ATTACKS
  uint8_t exact;       // Attacks in a row that kept the guessed tempo exactly, up to CQ_ATTACKS
  bool steady;         // The player keeps time, and does not bend it
  uint8_t recall[CQ_BEAT_PLACES]; // The steps last taken from each place
  uint8_t steps[CQ_ATTACKS];      // The steps to each attack from the one before, by its number
  cq_bar_belief bars;
} cq_hypothesis;

// What a search is told.
typedef struct {
  const cq_beat_model* model;
  const float* tuned;
  cq_bar_groupings groupings[2]; // For simple and compound beats
  float guess;                   // The beat's length in seconds
  cq_feel guessed_feel;
  float trust;                          // In the guess, as a logarithm of odds
  float periods[CQ_PERIODS * CQ_FEELS]; // The latest logarithms of their chances, the best at 0
  float bar_odds[CQ_ATTACKS][CQ_LEVEL_BEAT + 1]; // What tells a bar's beats apart, by attack
} cq_beam_context;

static inline bool cq_hypothesis_is_compound(const cq_hypothesis* hypothesis)
{
  return hypothesis->feel == CQ_FEEL_COMPOUND;
}

static inline bool cq_step_is_division(bool compound, int32_t step)
{
  return step % (CQ_STEPS / (compound ? 3 : 2)) == 0;
}

// When a step is played, in beats: swing delays the second half of each.
float cq_step_beats(cq_feel feel, int32_t step);

cq_beat_manner cq_beat_manner_of(bool steady, const float* tuned);

// Tells the bars of attack `number`, which lies at `step`, and of the silent beats before it.
// Returns the factor for the hypothesis's weight.
float cq_hypothesis_hear_bars(cq_hypothesis* hypothesis, const cq_beam_context* context,
                              size_t number, int32_t step);

// Counts the same rhythm in `ratio` beats of another feel for each old one, so that the last
// attack, `number`, is on a beat. Returns the factor for its weight: less, the worse the rhythm
// fits.
float cq_hypothesis_recount(cq_hypothesis* hypothesis, const cq_beam_context* context,
                            size_t number, float ratio, cq_feel feel);

#endif
