#include "perception/beat/hypothesis.h"

// The player of a simple tune: keeps the beat, with 25 ms of scatter and a slow drift.
static const cq_timekeeping steady_timing = {
    .jitter = 0.024F, .rubato = 0.004F, .drift = 0.012F, .even = true};

float cq_step_beats(cq_beat_feel feel, int32_t step)
{
  const float swing = 0.135F; // The halves are as 7 to 4
  const int32_t within = step % CQ_STEPS;
  const float beats = (float)step / CQ_STEPS;
  if (feel != CQ_FEEL_SWUNG || within % 3 != 0) {
    return beats;
  }
  return beats + swing * (1.0F - fabsf((float)within * 2.0F / CQ_STEPS - 1.0F));
}

cq_timekeeping cq_timekeeping_of(bool steady, const float* tuned)
{
  return steady ? steady_timing
                : (cq_timekeeping){tuned[CQ_TUNED_JITTER], tuned[CQ_TUNED_RUBATO],
                                   tuned[CQ_TUNED_DRIFT], false};
}

// Tells the bars of attack `number`, which lies at `step`. Returns the factor for the weight.
static float hear_bars(cq_hypothesis* hypothesis, const cq_beam_context* context, size_t number,
                       int32_t step)
{
  return cq_bars_hear(&hypothesis->bars, &context->groupings[cq_hypothesis_is_compound(hypothesis)],
                      step / CQ_STEPS, &context->evidence.bars[number % CQ_ATTACKS],
                      context->tuned[CQ_TUNED_BAR_CHANGE]);
}

void cq_hypothesis_weigh(cq_hypothesis* hypothesis, const cq_beam_context* context, size_t last,
                         float seconds)
{
  const bool compound = cq_hypothesis_is_compound(hypothesis);
  int32_t step = hypothesis->step;
  size_t number = last;
  // The first judgement is of the attack that is still to be placed.
  for (size_t j = 1; j < CQ_JUDGEMENTS && cq_judgement_lag(j) <= last + 1; ++j) {
    for (; number + cq_judgement_lag(j) > last + 1; --number) {
      step -= hypothesis->steps[number % CQ_ATTACKS];
    }
    hypothesis->weight *=
        context->evidence.places[j][compound][cq_step_place(compound, step % CQ_STEPS)];
    if (j + 1 == CQ_JUDGEMENTS) {
      hypothesis->weight *= hear_bars(hypothesis, context, number, step);
    }
  }
  const float log_chance =
      cq_beat_evidence_period(&context->evidence, hypothesis->feel, hypothesis->pulse.period);
  hypothesis->weight *= expf(context->tuned[CQ_TUNED_PERIOD] * seconds * log_chance);
}

// The step of the place that is nearest to a time in beats, with a leaning to the beat's divisions.
static int32_t nearest_step(cq_beat_feel feel, float beats)
{
  const bool compound = feel == CQ_FEEL_COMPOUND;
  const int32_t whole = (int32_t)beats;
  const float part = beats - (float)whole;
  int32_t best = CQ_STEPS;
  float least = 1.0F - part;
  for (int place = 0; place < CQ_ATTACK_PLACES; ++place) {
    const int32_t step = cq_place_step(compound, place);
    const float distance = fabsf(cq_step_beats(feel, step) - part) +
                           (cq_step_is_division(compound, step) ? 0.0F : 0.05F);
    if (distance < least) {
      least = distance;
      best = step;
    }
  }
  return whole * CQ_STEPS + best;
}

void cq_hypothesis_recount(cq_hypothesis* hypothesis, const cq_beam_context* context, size_t number,
                           float ratio, cq_beat_feel feel)
{
  const size_t first = number < CQ_ATTACKS ? 0 : number + 1 - CQ_ATTACKS;
  const cq_beat_feel old_feel = hypothesis->feel;
  float back[CQ_ATTACKS]; // How many new beats ago each attack was
  int32_t step = hypothesis->step;
  back[number % CQ_ATTACKS] = 0.0F;
  for (size_t n = number; n > first; --n) {
    const int32_t steps = hypothesis->steps[n % CQ_ATTACKS];
    step -= steps;
    const float beats =
        cq_step_beats(old_feel, step % CQ_STEPS + steps) - cq_step_beats(old_feel, step % CQ_STEPS);
    back[(n - 1) % CQ_ATTACKS] = back[n % CQ_ATTACKS] + fminf(ratio * beats, CQ_MOST_BEATS);
  }
  const float last_beat = ceilf(back[first % CQ_ATTACKS]) + 1.0F;
  const cq_bar_groupings* groupings = &context->groupings[feel == CQ_FEEL_COMPOUND];
  step = nearest_step(feel, last_beat - back[first % CQ_ATTACKS]);
  hypothesis->feel = (uint8_t)feel;
  hypothesis->bars =
      first == 0 ? cq_bars_start(groupings, (step + CQ_STEPS - 1) / CQ_STEPS, step % CQ_STEPS > 0)
                 : cq_bars_unknown(groupings);
  for (size_t n = first; n <= number; ++n) {
    if (n > first) {
      const int32_t next = nearest_step(feel, last_beat - back[n % CQ_ATTACKS]);
      hypothesis->steps[n % CQ_ATTACKS] = (uint8_t)(next - step);
      step = next;
    }
    // The latest attacks have not had their last judgement yet.
    if (n + cq_judgement_lag(CQ_JUDGEMENTS - 1) <= number) {
      hear_bars(hypothesis, context, n, step);
    }
  }
  hypothesis->step = step;
}
