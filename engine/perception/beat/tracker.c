#include "perception/beat/tracker.h"

#include <string.h>

enum {
  FEWEST_ATTACKS = 3, // That can set a tempo
};

// A pause of so many beats leaves no phase to follow. It must last half of these seconds at least,
// and need not last longer than all of them.
static const double lost_seconds = 4.0;
static const float lost_beats = 7.5F;

// A beat on which no key has been struck is waited for this long at most.
static const float longest_patience_seconds = 0.015F;

// The logarithm of the odds on a guess.
static const float transport_trust = 0.7F;
static const float player_trust = 3.0F;

static const cq_hypothesis* best_of(const cq_tracker* self)
{
  return &self->beam.of[self->beam.best];
}

static double last_attack(const cq_tracker* self)
{
  return cq_attack_at(&self->attacks, self->attacks.count - 1)->seconds;
}

void cq_tracker_start(cq_tracker* self, const float* tuned, cq_beat_guess guess)
{
  const bool compound = cq_tracked_as_compound(guess.metre);
  memset(self, 0, offsetof(cq_tracker, beam));
  self->guess = guess;
  self->context.tuned = tuned;
  self->context.groupings[0] = cq_bar_groupings_for(false, guess.metre);
  self->context.groupings[1] = cq_bar_groupings_for(true, guess.metre);
  self->context.prior = (cq_beat_prior){
      .period_seconds = (float)(cq_seconds_per_tick(guess.tempo) * cq_tracked_beat(compound)),
      .feel = compound      ? CQ_FEEL_COMPOUND
              : guess.swung ? CQ_FEEL_SWUNG
                            : CQ_FEEL_STRAIGHT,
      .trust = guess.heard ? player_trust : transport_trust,
  };
}

bool cq_tracker_is_lost(const cq_tracker* self, double seconds)
{
  return self->attacks.count > 0 &&
         seconds - last_attack(self) >
             fmin(lost_seconds, fmax(lost_seconds / 2, lost_beats * best_of(self)->pulse.period));
}

cq_beat_guess cq_tracker_guess(const cq_tracker* self)
{
  if (self->attacks.count < FEWEST_ATTACKS) {
    return self->guess;
  }
  const cq_beat_reading last = cq_tracker_read(self, self->attacks.count - 1);
  return (cq_beat_guess){last.tempo, last.metre, best_of(self)->feel == CQ_FEEL_SWUNG,
                         self->guess.heard || self->attacks.count >= (size_t)2 * FEWEST_ATTACKS};
}

// Weighs the last attack, now that it is complete. Unless it is `ending`, another comes `now`.
static void weigh(cq_tracker* self, double now, bool ending)
{
  cq_beam_context* context = &self->context;
  cq_metre_scores scores;
  cq_beat_network_hear(&self->network, &self->attacks, now, &scores);
  if (ending) {
    scores.judgements[0] = scores.judgements[1];
  }
  cq_beat_evidence_take(&context->evidence, &scores, &self->attacks, &context->prior,
                        context->tuned);
  // After only a few attacks the network mostly repeats what is usual, so its estimate of the
  // period counts for less. Otherwise that same prior would be counted at every attack.
  const size_t last = self->attacks.count - 1;
  const float seconds =
      fminf((float)(now - last_attack(self)), 0.5F) * fminf((float)last / 24.0F, 1.0F);
  for (size_t i = 0; i < self->beam.count; ++i) {
    cq_hypothesis_weigh(&self->beam.of[i], context, last, seconds);
  }
  cq_beam_rank(&self->beam);
}

void cq_tracker_key_down(cq_tracker* self, double seconds, uint8_t pitch, uint8_t velocity,
                         bool drum)
{
  if (self->attacks.count == 0) {
    cq_beam_start(&self->beam, &self->context);
  } else if (!cq_attacks_joins(&self->attacks, seconds)) {
    weigh(self, seconds, false);
    cq_beam_extend(&self->beam, &self->context, self->attacks.count,
                   (float)(seconds - last_attack(self)));
  }
  cq_attacks_key_down(&self->attacks, seconds, pitch, velocity, drum);
}

void cq_tracker_finish(cq_tracker* self, double seconds)
{
  if (self->attacks.count > 0) {
    // The last note lasts a beat at least, and the silence after it says nothing.
    const double beat = best_of(self)->pulse.period;
    weigh(self, last_attack(self) + fmin(fmax(seconds - last_attack(self), beat), 2.0 * beat),
          true);
  }
}

void cq_tracker_commit(cq_tracker* self, float share)
{
  const float period = best_of(self)->pulse.period;
  for (size_t i = 0; i < self->beam.count; ++i) {
    cq_hypothesis* other = &self->beam.of[i];
    const float ratio = fmaxf(other->pulse.period / period, period / other->pulse.period);
    other->weight *= fabsf(ratio - 2.0F) < 0.25F ? share : 1.0F;
  }
}

// The likeliest bars. Playing that has kept the guessed tempo exactly keeps the guessed metre too.
static const cq_bar_grouping* grouping_of(const cq_tracker* self)
{
  const cq_hypothesis* hypothesis = best_of(self);
  const size_t heard = self->attacks.count - 1;
  const bool exact = hypothesis->exact >= (heard < CQ_ATTACKS ? heard : CQ_ATTACKS);
  const cq_bar_groupings* groupings =
      &self->context.groupings[cq_hypothesis_is_compound(hypothesis)];
  cq_bar_belief belief = hypothesis->bars;
  if (heard > 0) {
    cq_bars_hear(&belief, groupings, hypothesis->step / CQ_STEPS,
                 &self->context.evidence.latest_bar, 0.0F);
  }
  return cq_bars_best(&belief, groupings, exact);
}

// A straight line through the attacks from `first` to `last`, with those near `number` counting
// most. `steps` holds each one's step, by number. Gives the time of its place and the beat's
// length.
static void fit_line(const cq_tracker* self, const int32_t* steps, size_t first, size_t last,
                     size_t number, double* seconds, double* period)
{
  const cq_beat_feel feel = best_of(self)->feel;
  const double reach = best_of(self)->steady ? 3.0 : 2.0; // Beats
  const int32_t own = steps[number % CQ_ATTACKS];
  const int32_t base = steps[first % CQ_ATTACKS] / CQ_STEPS * CQ_STEPS;
  const double origin = cq_attack_at(&self->attacks, number)->seconds;
  double sum = 0.0;
  double x_sum = 0.0;
  double y_sum = 0.0;
  double xx_sum = 0.0;
  double xy_sum = 0.0;
  for (size_t n = first; n <= last; ++n) {
    const int32_t step = steps[n % CQ_ATTACKS];
    if (n > first && step == steps[(n - 1) % CQ_ATTACKS]) {
      continue;
    }
    const double x = cq_step_beats(feel, step - base) - (double)(own - base) / CQ_STEPS;
    const double y = cq_attack_at(&self->attacks, n)->seconds - origin;
    const double doubt = feel == CQ_FEEL_SWUNG && step % CQ_STEPS != 0 ? 0.2 : 1.0;
    const double weight = doubt * exp(-x * x / (2.0 * reach * reach));
    sum += weight;
    x_sum += weight * x;
    y_sum += weight * y;
    xx_sum += weight * x * x;
    xy_sum += weight * x * y;
  }
  const double spread = xx_sum - x_sum * x_sum / sum;
  if (spread > 0.1) {
    *period = fmin(fmax((xy_sum - x_sum * y_sum / sum) / spread, 0.15), 3.0);
  }
  *seconds = origin + (y_sum - *period * x_sum) / sum;
}

// Too few attacks to set a tempo lie on the guess's grid, from a bar line at the first.
static cq_beat_reading read_by_guess(const cq_tracker* self, size_t number)
{
  const double tick = cq_seconds_per_tick(self->guess.tempo);
  const double first = cq_attack_at(&self->attacks, 0)->seconds;
  const double ticks = (cq_attack_at(&self->attacks, number)->seconds - first) / tick;
  const int32_t unit = ticks < 0.4 * CQ_QUARTER ? CQ_QUARTER / 4 : CQ_QUARTER / 2;
  const int32_t interval = (int32_t)lrint(ticks / unit) * unit;
  return (cq_beat_reading){first + interval * tick, self->guess.tempo, self->guess.metre,
                           interval % cq_metre_bar(self->guess.metre), interval};
}

cq_beat_reading cq_tracker_read(const cq_tracker* self, size_t number)
{
  if (self->attacks.count < FEWEST_ATTACKS) {
    return read_by_guess(self, number);
  }
  const cq_hypothesis* best = best_of(self);
  const size_t oldest = cq_attacks_oldest(&self->attacks);
  const size_t last = self->attacks.count - 1;
  int32_t steps[CQ_ATTACKS];
  int32_t step = best->step;
  for (size_t n = last + 1; n-- > oldest;) {
    steps[n % CQ_ATTACKS] = step;
    step -= best->steps[n % CQ_ATTACKS];
  }
  // The attacks before a fresh start had a phase of their own.
  const size_t fresh = last - oldest > best->age ? last - best->age : oldest;
  const bool former = number < fresh;
  double period = best->pulse.period;
  cq_beat_reading reading = {0};
  fit_line(self, steps, former ? oldest : fresh, former ? fresh - 1 : last, number,
           &reading.seconds, &period);

  const bool compound = cq_hypothesis_is_compound(best);
  const int32_t beat = cq_tracked_beat(compound);
  const cq_bar_grouping* grouping = grouping_of(self);
  step = steps[number % CQ_ATTACKS];
  reading.tempo = (float)(60.0 / period * beat / CQ_QUARTER);
  reading.metre = grouping->metre;
  reading.in_bar =
      (cq_beat_in_bar(grouping, step / CQ_STEPS) * beat + step % CQ_STEPS * beat / CQ_STEPS) %
      cq_metre_bar(reading.metre);
  reading.interval = best->steps[number % CQ_ATTACKS] * beat / CQ_STEPS;
  return reading;
}

cq_beat_forecast cq_tracker_forecast(const cq_tracker* self, int32_t ahead)
{
  const cq_hypothesis* best = best_of(self);
  const cq_timekeeping timing = cq_timekeeping_of(best->steady, self->context.tuned);
  const float beats = (float)ahead - cq_step_beats(best->feel, best->step % CQ_STEPS);
  const cq_pulse pulse = cq_pulse_ahead(best->pulse, beats, &timing);
  // Whether a free player has reached a beat is seldom known until a key is struck on it.
  const float doubt = sqrtf(pulse.scale * fabsf(pulse.offset_variance));
  return (cq_beat_forecast){
      .seconds = last_attack(self) + pulse.offset,
      .period = pulse.period,
      .patience = fminf(doubt, longest_patience_seconds),
      .struck = ahead == 0 && best->place == 0,
      .certain = best->steady || doubt < longest_patience_seconds,
      .downbeat = cq_beat_in_bar(grouping_of(self), best->step / CQ_STEPS + ahead) == 0,
  };
}
