// A beam search over readings of the rhythm. Each hypothesis has a tempo, a phase and a feel, and
// gives every attack a place in the beat.

#ifndef CQ_PERCEPTION_BEAT_BEAM_H
#define CQ_PERCEPTION_BEAT_BEAM_H

#include "engine/perception/beat/bars.h"
#include "engine/perception/beat/model.h"
#include "engine/perception/beat/pulse.h"

enum {
  CQ_BEAM = 128,
  CQ_FIRST_BEAT = 1 // The number of the beat that holds the first attack
};

typedef struct {
  float weight; // The best has 1
  float favour; // The part of it that the latest periodicity gave, and the next replaces
  cq_pulse pulse;
  int32_t step; // Of the last attack, from the start of beat 0
  uint8_t place;
  uint8_t feel;
  uint8_t former_feel; // Before its fresh start
  uint8_t age;         // Attacks since its fresh start, up to CQ_ATTACKS
  uint8_t exact;       // Attacks in a row that kept the guessed tempo exactly, up to CQ_ATTACKS
  bool steady;         // The player keeps time, and does not bend it
  uint8_t recall[CQ_PLACES]; // The steps last taken from each place
  uint8_t steps[CQ_ATTACKS]; // The steps to each attack from the one before, by its number
  cq_bar_belief bars;
} cq_hypothesis;

typedef struct {
  cq_hypothesis of[CQ_BEAM];
  size_t count;
  size_t best;
} cq_beam;

// What a search is told.
typedef struct {
  const cq_beat_model* model;
  const float* tuned;
  cq_groupings groupings[2]; // For simple and compound beats
  float guess;               // The beat's length in seconds
  cq_feel guessed_feel;
  float trust;                          // In the guess, as a logarithm of odds
  float periods[CQ_PERIODS * CQ_FEELS]; // The latest logarithms of their chances, the best at 0
} cq_beam_context;

static inline bool cq_hypothesis_is_compound(const cq_hypothesis* hypothesis)
{
  return hypothesis->feel == CQ_FEEL_COMPOUND;
}

// When a step is played, in beats: swing delays the second half of each.
float cq_step_beats(cq_feel feel, int32_t step);

cq_manner cq_hypothesis_manner(const cq_hypothesis* hypothesis, const float* tuned);

// Starts at the first attack.
void cq_beam_start(cq_beam* beam, const cq_beam_context* context);

// Places attack `number`, which came `gap` seconds after the last.
void cq_beam_extend(cq_beam* beam, const cq_beam_context* context, size_t number, float gap);

// Finds the best hypothesis, and gives it the weight 1.
void cq_beam_rank(cq_beam* beam);

#endif
