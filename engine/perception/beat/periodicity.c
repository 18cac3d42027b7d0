#include "perception/beat/periodicity.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  PAIRS,
  NEIGHBOURS,
  ACCENTS,
  CONTOUR,
  PITCHES,
  TEXTURE,
};

static const float shortest_period = 0.25F;
static const float memory_seconds = 10.0F;

// 1/6, 1/4, 1/3, 1/2, 2/3, 3/4, 1, 3/2, 2, 3, 4 and 6 periods.
static const int related_lags[] = {-CQ_LAG_REACH, -24, -19, -12, -7, -5, 0, 7, 12, 19, 24,
                                   CQ_LAG_REACH};

float cq_period_index(float seconds)
{
  return 12.0F * log2f(seconds / shortest_period);
}

float cq_period_seconds(float index)
{
  return shortest_period * exp2f(index / 12.0F);
}

static void count_lag(cq_periodicity* self, double seconds, const float cues[CQ_LAG_CUES])
{
  const float index = cq_period_index((float)seconds) + CQ_LAG_REACH;
  if (index >= 0.0F && index < CQ_LAGS - 1) {
    const size_t below = (size_t)index;
    const float above = index - (float)below;
    for (size_t c = 0; c < CQ_LAG_CUES; ++c) {
      self->lags[below][c] += (1.0F - above) * cues[c];
      self->lags[below + 1][c] += above * cues[c];
    }
  }
}

static float step_likeness(int a, int b)
{
  return (a > 0) != (b > 0) || (a < 0) != (b < 0) ? 0.0F : abs(a - b) <= 1 ? 0.5F : 0.25F;
}

static void fade(cq_periodicity* self, float kept)
{
  for (size_t i = 0; i < CQ_LAGS; ++i) {
    for (size_t c = 0; c < CQ_LAG_CUES; ++c) {
      // What is too faint to matter is dropped before it becomes denormal.
      self->lags[i][c] *= fabsf(self->lags[i][c]) > 1e-6F ? kept : 0.0F;
    }
  }
}

void cq_periodicity_hear(cq_periodicity* self, const cq_attacks* attacks, double now)
{
  const size_t last = attacks->count - 1;
  const cq_attack* attack = cq_attack_at(attacks, last);
  const cq_attack* before = cq_attack_at(attacks, last - (last > 0));
  const float gap = (float)(now - attack->seconds);
  const float kept = expf(-fminf(gap, 1.0F) / memory_seconds);
  fade(self, kept);
  self->attacks = kept * self->attacks + 1.0F;
  self->seconds = kept * self->seconds + gap;
  self->keys = kept * self->keys + (float)attack->size;
  self->drums = kept * self->drums + (attack->drums ? 1.0F : 1e-6F);
  self->on_beat = kept * self->on_beat + attack->on_beat;
  self->range = kept * self->range + (float)abs(attack->low - before->low) + 1e-6F;
  count_lag(self, gap, (const float[CQ_LAG_CUES]){[NEIGHBOURS] = 1.0F});

  const float usual = self->on_beat / self->attacks;
  const size_t oldest = cq_attacks_oldest(attacks);
  for (size_t n = oldest; n < last; ++n) {
    const cq_attack* other = cq_attack_at(attacks, n);
    const cq_attack* its_before = cq_attack_at(attacks, n - (n > oldest));
    const float cues[CQ_LAG_CUES] = {
        [PAIRS] = 1.0F,
        [ACCENTS] = 8.0F * (attack->on_beat - usual) * (other->on_beat - usual),
        [CONTOUR] = step_likeness(attack->top - before->top, other->top - its_before->top) +
                    step_likeness(attack->low - before->low, other->low - its_before->low),
        [PITCHES] =
            (attack->top == other->top ? 0.5F : 0.0F) + (attack->low == other->low ? 0.5F : 0.0F),
        [TEXTURE] = (attack->size == other->size ? 0.5F : 0.0F) +
                    (abs(attack->low - other->low) <= 4 ? 0.5F : 0.0F),
    };
    count_lag(self, attack->seconds - other->seconds, cues);
  }
}

bool cq_periodicity_is_single_line(const cq_periodicity* self)
{
  return self->keys < 1.05F * self->attacks;
}

float cq_periodicity_share_below(const cq_periodicity* self, float seconds)
{
  float gaps = 0.0F;
  for (int i = 0; (float)(i - CQ_LAG_REACH) < cq_period_index(seconds); ++i) {
    gaps += self->lags[i][NEIGHBOURS];
  }
  return gaps / self->attacks;
}

void cq_periodicity_cues(const cq_periodicity* self, cq_period_cues* cues)
{
  const float gap = self->seconds / self->attacks;
  const float texture[CQ_TEXTURE_INPUTS] = {
      1.0F,
      logf(gap / 0.25F),
      logf(self->keys / self->attacks),
      self->drums / self->attacks,
      3.0F * self->on_beat / self->attacks - 1.5F,
      logf(1.0F + self->range / self->attacks) - 1.5F,
      2.0F / sqrtf(self->attacks),
      cq_periodicity_is_single_line(self) ? 1.0F : 0.0F,
  };
  memcpy(cues->texture, texture, sizeof texture);
  float totals[CQ_LAG_CUES] = {[PAIRS] = 1e-3F};
  for (size_t i = 0; i < CQ_LAGS; ++i) {
    for (size_t c = 0; c < CQ_LAG_CUES; ++c) {
      totals[c] += self->lags[i][c];
    }
  }
  // Each step holds this many pairs if the attacks fall at random; longer lags have wider steps.
  const float widening = cq_period_seconds(1.0F) / shortest_period;
  float by_chance = self->attacks * cq_period_seconds(-CQ_LAG_REACH) * (widening - 1.0F) / gap;
  for (size_t i = 0; i < CQ_LAGS; ++i) {
    const float* own = self->lags[i];
    const float* below = self->lags[i - (i > 0)];
    const float* above = self->lags[i + (i + 1 < CQ_LAGS)];
    float near[CQ_LAG_CUES];
    for (size_t c = 0; c < CQ_LAG_CUES; ++c) {
      near[c] = own[c] + 0.4F * (below[c] + above[c]);
    }
    float* out = cues->lags[i];
    out[PAIRS] = sqrtf(near[PAIRS] / (by_chance + 0.1F * self->attacks)) - 1.0F;
    out[NEIGHBOURS] = 2.0F * sqrtf(near[NEIGHBOURS] / self->attacks);
    const float pairs = near[PAIRS] + 0.15F * self->attacks + 1.0F;
    out[ACCENTS] = 2.0F * near[ACCENTS] / pairs;
    for (size_t c = CONTOUR; c < CQ_LAG_CUES; ++c) {
      out[c] = 6.0F * (near[c] - near[PAIRS] * totals[c] / totals[PAIRS]) / pairs;
    }
    by_chance *= widening;
  }
}

void cq_period_inputs(const cq_period_cues* cues, size_t period, float inputs[CQ_PERIOD_INPUTS])
{
  memcpy(inputs, cues->texture, sizeof cues->texture);
  float* out = inputs + CQ_TEXTURE_INPUTS;
  const float octaves = (float)period / 12.0F - 1.25F;
  *out++ = octaves;
  *out++ = octaves * octaves;
  for (size_t i = 0; i < CQ_COUNT(related_lags); ++i) {
    memcpy(out + i * CQ_LAG_CUES, cues->lags[(int)period + CQ_LAG_REACH + related_lags[i]],
           sizeof cues->lags[0]);
  }
}

CQ_WIDE void cq_periodicity_judge(const cq_periodicity* self, const float* weights,
                                  float chances[CQ_PERIODS * CQ_FEELS])
{
  cq_period_cues cues;
  cq_periodicity_cues(self, &cues);
  for (size_t period = 0; period < CQ_PERIODS; ++period) {
    float inputs[CQ_PERIOD_INPUTS];
    cq_period_inputs(&cues, period, inputs);
    cq_hidden_layer hidden;
    cq_perceptron_run(cq_period_network(weights), inputs, &hidden, &chances[period * CQ_FEELS]);
  }
  cq_log_softmax(chances, (size_t)CQ_PERIODS * CQ_FEELS);
}
