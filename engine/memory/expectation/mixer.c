#include "memory/expectation/mixer.h"

#include "support/vectors.h"

// Dozens of clues move together for each note, so each takes a smaller step.
static const float clue_rate = .15F;

// Units saturate and their errors are bounded, so that no music can make the weights run away.
static const float fullest_unit = 4;
static const float greatest_error = 2;

CQ_WIDE void cq_mixer_mix(const cq_mixer* mixer, const cq_evidence* evidence, cq_mixture* mixture)
{
  cq_row sum = {0};
  for (int n = 0; n < evidence->clue_count; n++) {
    cq_row_add(&sum, &mixer->clues[evidence->clues[n]], evidence->strengths[n]);
  }
  CQ_EACH_PART(p)
  {
    mixture->units.parts[p] = cq_vector_clamp(sum.parts[p], 0, fullest_unit);
  }
  int active = 0;
  for (int unit = 0; unit < CQ_UNITS; unit++) {
    mixture->active[active] = (uint8_t)unit;
    active += mixture->units.at[unit] > 0;
  }
  mixture->active_count = active;

  cq_row trust;
  cq_row_copy(&trust, &mixer->always.trust);
  for (int n = 0; n < active; n++) {
    const int unit = mixture->active[n];
    cq_row_add(&trust, &mixer->votes[unit].trust, mixture->units.at[unit]);
  }
  CQ_EACH_PART(p)
  {
    mixture->trust.parts[p] = trust.parts[p] * CQ_TRUST_SCALE;
  }
  cq_row bits;
  cq_row_copy(&bits, &mixer->always.symbols);
  for (int n = 0; n < active; n++) {
    const int unit = mixture->active[n];
    cq_row_add(&bits, &mixer->votes[unit].symbols, mixture->units.at[unit]);
  }
  for (int n = 0; n < evidence->expert_count; n++) {
    cq_row_add(&bits, &evidence->opinions[n], mixture->trust.at[n]);
  }
  cq_row_softmax(&bits);
  cq_row_copy(&mixture->probabilities, &bits);
}

CQ_WIDE void cq_mixer_adapt(cq_mixer* mixer, const cq_evidence* evidence, const cq_mixture* mixture,
                            const cq_row* error, float rate)
{
  cq_row trust = {0};
  for (int n = 0; n < evidence->expert_count; n++) {
    cq_sums gain = {0};
    cq_row_multiply(error, &evidence->opinions[n], &gain);
    trust.at[n] = CQ_TRUST_SCALE * cq_sums_total(&gain);
  }
  cq_row_add(&mixer->always.trust, &trust, rate);
  cq_row_add(&mixer->always.symbols, error, rate);

  cq_row unit_errors = {0};
  for (int n = 0; n < mixture->active_count; n++) {
    const int unit = mixture->active[n];
    cq_vote* vote = &mixer->votes[unit];
    cq_sums gain = {0};
    cq_row_multiply(&vote->trust, &trust, &gain);
    cq_row_multiply(&vote->symbols, error, &gain);
    unit_errors.at[unit] = cq_sums_total(&gain);
    cq_row_add(&vote->trust, &trust, rate * mixture->units.at[unit]);
    cq_row_add(&vote->symbols, error, rate * mixture->units.at[unit]);
  }
  cq_row step;
  CQ_EACH_PART(p)
  {
    step.parts[p] =
        rate * clue_rate * cq_vector_clamp(unit_errors.parts[p], -greatest_error, greatest_error);
  }
  for (int n = 0; n < evidence->clue_count; n++) {
    cq_row_add(&mixer->clues[evidence->clues[n]], &step, evidence->strengths[n]);
  }
}
