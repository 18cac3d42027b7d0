#include "engine/memory/habits/choice.h"

#include <math.h>

static const float learning_rate = 0.12F;

// Evidence that each weight starts with, so that a first example cannot throw it far.
static const float doubt = 1.0F;

// An option this many nats below the best is as good as impossible.
static const float hopeless = 12.0F;

static float weigh(const cq_choice* choice, float temperature, float* odds)
{
  float best = -INFINITY;
  for (int i = 0; i < choice->count; ++i) {
    best = CQ_MAX(best, choice->options[i].score);
  }
  float sum = 0;
  for (int i = 0; i < choice->count; ++i) {
    const float below = (best - choice->options[i].score) / temperature;
    odds[i] = below < hopeless ? expf(-below) : 0;
    sum += odds[i];
  }
  return sum;
}

int cq_choice_draw(const cq_choice* choice, float temperature, cq_random* random)
{
  float odds[CQ_MOST_OPTIONS];
  weigh(choice, temperature, odds);
  const size_t drawn = cq_random_choose(random, odds, (size_t)choice->count);
  return choice->options[drawn % (size_t)choice->count].value;
}

void cq_choice_learn(const cq_choice* choice, int value, cq_learner* learner)
{
  int taken = 0;
  while (taken < choice->count && choice->options[taken].value != value) {
    ++taken;
  }
  if (taken == choice->count) {
    return;
  }
  float odds[CQ_MOST_OPTIONS];
  const float sum = weigh(choice, 1, odds);
  // Options share traits, so a trait's errors are summed before it takes its one step.
  uint16_t sloping[CQ_MOST_OPTIONS * CQ_MOST_TRAITS];
  int count = 0;
  for (int i = 0; i < choice->count; ++i) {
    const cq_option* option = &choice->options[i];
    const float error = (float)(i == taken) - odds[i] / sum;
    for (int t = 0; error != 0 && t < option->trait_count; ++t) {
      const ptrdiff_t trait = option->traits[t] - learner->weights.all;
      sloping[count] = (uint16_t)trait;
      count += learner->slopes[trait] == 0 ? 1 : 0;
      learner->slopes[trait] += error;
    }
  }
  for (int n = 0; n < count; ++n) {
    const int trait = sloping[n];
    const float slope = learner->slopes[trait];
    learner->evidence[trait] += slope * slope;
    learner->weights.all[trait] += learning_rate * slope / sqrtf(doubt + learner->evidence[trait]);
    learner->slopes[trait] = 0;
  }
}
