#include "perception/beat/evidence.h"

#include "consequent/base.h"
#include "support/perceptron.h"

// The network is at times sure and wrong, so no estimate rules a place or a period out.
static const float least_place_chance = 0.0001F;
static const float least_period_log = -8.0F;

// The cost at first of a beat twice as long. It keeps a simple tune at 180 from being heard at 90.
static const float quick_start_log = 0.8F;

static void take_places(float factors[2][CQ_ATTACK_PLACES], float* scores, float weight)
{
  cq_softmax(scores, (size_t)2 * CQ_ATTACK_PLACES);
  for (size_t i = 0; i < (size_t)2 * CQ_ATTACK_PLACES; ++i) {
    factors[i / CQ_ATTACK_PLACES][i % CQ_ATTACK_PLACES] =
        powf(scores[i] + least_place_chance, weight);
  }
}

static void take_periods(cq_beat_evidence* self, float* scores, const cq_beat_prior* prior,
                         size_t heard)
{
  // The prior counts within about a tenth of its tempo, and for less as more is heard.
  const float guessed = cq_period_index(prior->period_seconds);
  const float trust = prior->trust / (1.0F + (float)heard / CQ_ATTACKS);
  for (size_t period = 0; period < CQ_PERIODS; ++period) {
    const float nearness = 2.5F - 1.5F * fabsf((float)period - guessed);
    scores[prior->feel * CQ_PERIODS + period] += trust * CQ_CLAMP(nearness, 0.0F, 1.0F);
  }
  // A few even notes are more often beats than halves of one, so at first quick beats are favoured.
  const float opening = fmaxf(1.0F - (float)heard / CQ_ATTACKS, 0.0F);
  const float slowness_cost = opening * quick_start_log / CQ_PERIODS_IN_DOUBLING;
  float most = -INFINITY;
  for (size_t i = 0; i < CQ_FEELS * CQ_PERIODS; ++i) {
    scores[i] -= slowness_cost * (float)(i % CQ_PERIODS);
    most = CQ_MAX(most, scores[i]);
  }
  for (size_t i = 0; i < CQ_FEELS * CQ_PERIODS; ++i) {
    self->periods[i / CQ_PERIODS][i % CQ_PERIODS] = CQ_MAX(scores[i] - most, least_period_log);
  }
}

void cq_beat_evidence_take(cq_beat_evidence* self, cq_metre_scores* scores,
                           const cq_attacks* attacks, const cq_beat_prior* prior,
                           const float* tuned)
{
  for (size_t j = 0; j < CQ_JUDGEMENTS; ++j) {
    take_places(self->places[j], scores->judgements[j].places, tuned[CQ_TUNED_FIRST_PLACE + j]);
  }
  take_periods(self, scores->periods, prior, attacks->count);
  const size_t last = CQ_JUDGEMENTS - 1;
  if (attacks->count >= cq_judgement_lag(last)) {
    self->bars[(attacks->count - cq_judgement_lag(last)) % CQ_ATTACKS] =
        cq_bar_evidence_of(scores->judgements[last].bar_beats, tuned[CQ_TUNED_BAR]);
  }
  self->latest_bar = cq_bar_evidence_of(scores->judgements[0].bar_beats, tuned[CQ_TUNED_BAR_NOW]);
}

float cq_beat_evidence_period(const cq_beat_evidence* self, cq_beat_feel feel, float period_seconds)
{
  const float exact = cq_period_index(period_seconds);
  const float index = CQ_CLAMP(exact, 0.0F, CQ_PERIODS - 1.001F);
  const float* logs = &self->periods[feel][(size_t)index];
  return logs[0] + (index - floorf(index)) * (logs[1] - logs[0]);
}
