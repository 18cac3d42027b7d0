#include "engine/memory/expectation/mixer.h"
#include "engine/memory/expectation/tune.h"

// Opinions run to several bits, so their weights must move in smaller steps than the others.
#define trust_scale TUNE(0, .2F)

void cq_mixer_mix(const cq_mixer* mixer, const cq_evidence* evidence, cq_mixture* mixture)
{
  int active = 0;
  for (int r = 0; r < CQ_UNIT_ROWS; r++) {
    cq_row sum = {0};
    for (int n = 0; n < evidence->clue_count; n++) {
      cq_row_add(&sum, &mixer->clues[evidence->clues[n]][r], evidence->strengths[n]);
    }
    CQ_EACH_QUAD(q) {
      mixture->units[r].quads[q] = cq_quad_clamp(sum.quads[q], 0, 4);
    }
    for (int n = 0; n < CQ_SYMBOLS; n++) {
      mixture->active[active] = (uint8_t)(r * CQ_SYMBOLS + n);
      active += mixture->units[r].at[n] > 0;
    }
  }
  mixture->active_count = active;

  cq_row trust = mixer->always.trust;
  for (int n = 0; n < active; n++) {
    const unsigned unit = mixture->active[n];
    cq_row_add(&trust, &mixer->votes[unit].trust,
               mixture->units[unit / CQ_SYMBOLS].at[unit % CQ_SYMBOLS]);
  }
  CQ_EACH_QUAD(q) {
    mixture->trust.quads[q] = trust.quads[q] * trust_scale;
  }
  cq_row bits = mixer->always.symbols;
  for (int n = 0; n < active; n++) {
    const unsigned unit = mixture->active[n];
    cq_row_add(&bits, &mixer->votes[unit].symbols,
               mixture->units[unit / CQ_SYMBOLS].at[unit % CQ_SYMBOLS]);
  }
  for (int n = 0; n < evidence->expert_count; n++) {
    cq_row_add(&bits, &evidence->opinions[n], mixture->trust.at[n]);
  }
  cq_row_softmax(&bits);
  mixture->probabilities = bits;
}

void cq_mixer_adapt(cq_mixer* mixer, const cq_evidence* evidence, const cq_mixture* mixture,
                    const cq_row* error, float rate)
{
  cq_vote wanted = {.symbols = *error};
  for (int n = 0; n < evidence->expert_count; n++) {
    wanted.trust.at[n] = trust_scale * cq_row_dot(error, &evidence->opinions[n]);
  }
  cq_row_add(&mixer->always.trust, &wanted.trust, rate);
  cq_row_add(&mixer->always.symbols, error, rate);

  cq_row blame[CQ_UNIT_ROWS] = {0};
  for (int n = 0; n < mixture->active_count; n++) {
    const unsigned unit = mixture->active[n];
    cq_vote* vote = &mixer->votes[unit];
    blame[unit / CQ_SYMBOLS].at[unit % CQ_SYMBOLS] =
        cq_row_dot(&vote->trust, &wanted.trust) + cq_row_dot(&vote->symbols, error);
    const float step = rate * mixture->units[unit / CQ_SYMBOLS].at[unit % CQ_SYMBOLS];
    cq_row_add(&vote->trust, &wanted.trust, step);
    cq_row_add(&vote->symbols, error, step);
  }
  for (int r = 0; r < CQ_UNIT_ROWS; r++) {
    cq_row step;
    CQ_EACH_QUAD(q) {
      step.quads[q] = rate * TUNE(1, .15F) * cq_quad_clamp(blame[r].quads[q], -2, 2);
    }
    for (int n = 0; n < evidence->clue_count; n++) {
      cq_row_add(&mixer->clues[evidence->clues[n]][r], &step, evidence->strengths[n]);
    }
  }
}
