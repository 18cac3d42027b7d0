// One decision among options, as a log-linear model: an option's score is the sum of the weights of
// its traits, and its probability grows as the exponential of its score.

#ifndef CQ_MEMORY_HABITS_CHOICE_H
#define CQ_MEMORY_HABITS_CHOICE_H

#include "consequent/base.h"
#include "memory/habits/weights.h"

#include <stdlib.h>

enum {
  CQ_MOST_OPTIONS = CQ_MOST_DRAFT_BARS * CQ_BAR_KINDS,
  CQ_MOST_TRAITS = 16,
};

// What would come of taking one option.
typedef struct {
  int value;
  float score; // In nats. The caller may add preferences of its own
  int trait_count;
  const float* traits[CQ_MOST_TRAITS];
} cq_outcome;

typedef struct {
  int count;
  cq_outcome options[CQ_MOST_OPTIONS];
} cq_choice;

static inline cq_outcome* cq_choice_add(cq_choice* choice, int value)
{
  cq_outcome* option = &choice->options[choice->count++];
  option->value = value;
  option->score = 0;
  option->trait_count = 0;
  return option;
}

static inline void cq_outcome_has(cq_outcome* option, const float* weight)
{
  option->traits[option->trait_count++] = weight;
  option->score += *weight;
}

// The index of `value` in a table that runs from `low` to `high`, and is open at both ends.
static inline int cq_bin(int value, int low, int high)
{
  return CQ_CLAMP(value, low, high) - low;
}

static inline int cq_sign(int value)
{
  return (value > 0) - (value < 0);
}

// Sorts a share into seven classes: none, up to 1/20, 1/8, 1/4, 1/2 or 9/10, and more.
static inline int cq_share(int part, int whole)
{
  return (part > 0) + (20 * part > whole) + (8 * part > whole) + (4 * part > whole) +
         (2 * part > whole) + (10 * part > 9 * whole);
}

// How far a count can be trusted: below `enough`, below three times that, or more.
static inline int cq_amount(int count, int enough)
{
  return (count >= enough) + (count >= 3 * enough);
}

// Sorts an interval into six classes: unison, step, third, fourth or fifth, up to an octave, and
// more.
static inline int cq_leap(int interval)
{
  const int size = abs(interval);
  return (size > 0) + (size > 2) + (size > 4) + (size > 7) + (size > 12);
}

// Adds to the score of the option that has a value, if there is one.
void cq_choice_favour(cq_choice* choice, int value, float nats);

// Draws a value. Below a temperature of 1 the likelier options gain.
int cq_choice_draw(const cq_choice* choice, float temperature, cq_random* random);

// Starts zeroed, but for its weights.
typedef struct {
  cq_weights weights;
  float evidence[CQ_ROOM_FOR_WEIGHTS];
  float slopes[CQ_ROOM_FOR_WEIGHTS];
  uint64_t tones; // How many it has been offered, whether it studied them or not
} cq_weight_learner;

// Moves the learner's weights, which the choice was asked with, toward the option of this value, if
// it is there: one step of AdaGrad (Duchi, Hazan and Singer).
void cq_choice_learn(const cq_choice* choice, int value, cq_weight_learner* learner);

#endif
