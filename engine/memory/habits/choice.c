#include "memory/habits/choice.h"

#include "support/vectors.h"

#include <math.h>
#include <string.h>

enum {
  BLOCK = 8
};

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

void cq_choice_favour(cq_choice* choice, int value, float nats)
{
  for (int i = 0; i < choice->count; ++i) {
    choice->options[i].score += choice->options[i].value == value ? nats : 0;
  }
}

int cq_choice_draw(const cq_choice* choice, float temperature, cq_random* random)
{
  float odds[CQ_MOST_OPTIONS];
  weigh(choice, temperature, odds);
  const size_t drawn = cq_random_choose(random, odds, (size_t)choice->count);
  return choice->options[drawn % (size_t)choice->count].value;
}

// Neighbouring weights step together, as one vector. Those with no slope stay where they are.
static void step(cq_weight_learner* learner, size_t first)
{
  for (size_t n = 0; n < BLOCK; ++n) {
    const float slope = learner->slopes[first + n];
    learner->evidence[first + n] += slope * slope;
    learner->weights.all[first + n] +=
        learning_rate * slope / sqrtf(doubt + learner->evidence[first + n]);
    learner->slopes[first + n] = 0;
  }
}

CQ_WIDE void cq_choice_learn(const cq_choice* choice, int value, cq_weight_learner* learner)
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
  uint8_t sloping[CQ_ROOM_FOR_WEIGHTS / BLOCK] = {0};
  for (int i = 0; i < choice->count; ++i) {
    const cq_outcome* option = &choice->options[i];
    const float error = (float)(i == taken) - odds[i] / sum;
    const int count = error != 0 ? option->trait_count : 0;
    for (int t = 0; t < count; ++t) {
      const size_t trait = (size_t)(option->traits[t] - learner->weights.all);
      sloping[trait / BLOCK] = 1;
      learner->slopes[trait] += error;
    }
  }
  const uint8_t* const end = sloping + sizeof sloping;
  for (const uint8_t* at = sloping; (at = memchr(at, 1, (size_t)(end - at))); ++at) {
    step(learner, (size_t)(at - sloping) * BLOCK);
  }
}
