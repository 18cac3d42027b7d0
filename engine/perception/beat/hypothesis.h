// One reading of the rhythm: a tempo, a phase and a feel, and a place for every attack.

#ifndef CQ_PERCEPTION_BEAT_HYPOTHESIS_H
#define CQ_PERCEPTION_BEAT_HYPOTHESIS_H

#include "perception/beat/evidence.h"
#include "perception/beat/pulse.h"

enum {
  CQ_MOST_BEATS = 9 // Between two attacks, so that their steps fit a byte
};

typedef struct {
  float weight; // The best has 1
  cq_pulse pulse;
  int32_t step; // Of the last attack, from the start of beat 0
  uint8_t place;
  uint8_t feel;
  uint8_t age;   // Attacks since it last took a new phase, up to CQ_ATTACKS
  uint8_t exact; // Attacks in a row that kept the guessed tempo exactly, up to CQ_ATTACKS
  bool steady;   // The player keeps time, and does not bend it
  uint8_t steps[CQ_ATTACKS]; // The steps to each attack from the one before, by its number
  cq_bar_belief bars;
} cq_hypothesis;

// What the search is told.
typedef struct {
  const float* tuned;
  cq_bar_groupings groupings[2]; // For simple and compound beats
  cq_beat_prior prior;
  cq_beat_evidence evidence;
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
float cq_step_beats(cq_beat_feel feel, int32_t step);

cq_timekeeping cq_timekeeping_of(bool steady, const float* tuned);

// Weighs it by all that the network has just said of the attacks up to `last`, and of the period.
// That estimate counts by the `seconds` for which it has held.
void cq_hypothesis_weigh(cq_hypothesis* hypothesis, const cq_beam_context* context, size_t last,
                         float seconds);

// Counts the same rhythm in `ratio` beats of another feel for each old one, so that the last
// attack, `number`, is on a beat.
void cq_hypothesis_recount(cq_hypothesis* hypothesis, const cq_beam_context* context, size_t number,
                           float ratio, cq_beat_feel feel);

#endif
