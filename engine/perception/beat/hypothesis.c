#include "perception/beat/hypothesis.h"

#include "consequent/base.h"

#include <string.h>

// The player of a simple tune: keeps the beat, with 25 ms of scatter and a slow drift.
static const cq_beat_manner steady_manner = {
    .jitter = 0.024F, .rubato = 0.004F, .drift = 0.012F, .even = true};

float cq_step_beats(cq_feel feel, int32_t step)
{
  const float swing = 0.135F; // The halves are as 7 to 4
  const int32_t within = step % CQ_STEPS;
  const float beats = (float)step / CQ_STEPS;
  if (feel != CQ_FEEL_SWUNG || within % 3 != 0) {
    return beats;
  }
  return beats + swing * (1.0F - fabsf((float)within * 2.0F / CQ_STEPS - 1.0F));
}

cq_beat_manner cq_beat_manner_of(bool steady, const float* tuned)
{
  return steady ? steady_manner
                : (cq_beat_manner){tuned[CQ_TUNED_JITTER], tuned[CQ_TUNED_RUBATO],
                                   tuned[CQ_TUNED_DRIFT], false};
}

float cq_hypothesis_hear_bars(cq_hypothesis* hypothesis, const cq_beam_context* context,
                              size_t number, int32_t step)
{
  const cq_bar_groupings* groupings = &context->groupings[cq_hypothesis_is_compound(hypothesis)];
  const int32_t steps = hypothesis->steps[number % CQ_ATTACKS];
  // Nothing is known of the beats before a fresh start.
  for (int32_t beat = (step - steps) / CQ_STEPS + 1;
       step != hypothesis->fresh_step && beat * CQ_STEPS < step; ++beat) {
    cq_bars_rest(&hypothesis->bars, groupings, beat);
  }
  if (step % CQ_STEPS != 0 || (steps == 0 && number > 0)) {
    return 1.0F;
  }
  return cq_bars_hear(&hypothesis->bars, groupings, step / CQ_STEPS,
                      context->bar_odds[number % CQ_ATTACKS]);
}

// The step of the place that is nearest to a time in beats, with a leaning to the beat's divisions.
static int32_t nearest_step(cq_feel feel, float beats)
{
  const bool compound = feel == CQ_FEEL_COMPOUND;
  const int32_t whole = (int32_t)beats;
  const float part = beats - (float)whole;
  int32_t best = CQ_STEPS;
  float least = 1.0F - part;
  for (int place = 0; place < CQ_BEAT_PLACES; ++place) {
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

float cq_hypothesis_recount(cq_hypothesis* hypothesis, const cq_beam_context* context,
                            size_t number, float ratio, cq_feel feel)
{
  const size_t first = number < CQ_ATTACKS ? 0 : number + 1 - CQ_ATTACKS;
  const cq_feel old_feel = hypothesis->feel;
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
  hypothesis->feel = hypothesis->former_feel = (uint8_t)feel;
  hypothesis->fresh_step = step;
  hypothesis->bars =
      first == 0 ? cq_bars_start(groupings, (step + CQ_STEPS - 1) / CQ_STEPS, step % CQ_STEPS > 0)
                 : cq_bars_unknown(groupings);
  float fit = 1.0F;
  memset(hypothesis->recall, 0, sizeof hypothesis->recall);
  for (size_t n = first; n <= number; ++n) {
    if (n > first) {
      const int32_t next = nearest_step(feel, last_beat - back[n % CQ_ATTACKS]);
      hypothesis->steps[n % CQ_ATTACKS] = (uint8_t)(next - step);
      const bool odd =
          next - step > 0 && (next - step) % 6 != 0 && (next - step) % 4 != 0 && next - step != 3;
      fit *= odd && n + CQ_BEAT_PLACES > number ? 0.5F : 1.0F;
      step = next;
    }
    // The later accents are not final yet.
    if (n + CQ_ACCENT_REACH < number) {
      cq_hypothesis_hear_bars(hypothesis, context, n, step);
    }
  }
  hypothesis->step = step;
  return fit;
}
