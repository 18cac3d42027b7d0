#include "perception/beat/tracker.h"

#include <string.h>

enum {
  PENDING = CQ_ACCENT_REACH + 1,
  FEWEST_ATTACKS = 3, // That can set a tempo
};

// Periodicity changes slowly, and costs more than all else.
static const double judging_seconds = 0.2;

// A pause this long leaves no phase to follow. So does one of eight beats and half this length.
static const double lost_seconds = 4.0;
static const float lost_beats = 7.5F;

// The logarithm of the odds on a guess.
static const float transport_trust = 0.7F;
static const float player_trust = 3.0F;

// The logarithm of the odds that a single line gains for a beat of 180 to 200 a minute. In scores
// such notes are mostly sixteenths of a slower beat, but someone who plays a tune means eighths.
static const float brisk_tune_trust = 2.5F;

static const cq_hypothesis* best_of(const cq_tracker* self)
{
  return &self->beam.of[self->beam.best];
}

static double last_attack(const cq_tracker* self)
{
  return cq_attack_at(&self->attacks, self->attacks.count - 1)->seconds;
}

void cq_tracker_start(cq_tracker* self, const cq_beat_model* model, const float* tuned,
                      cq_beat_guess guess)
{
  const bool compound = cq_tracked_as_compound(guess.metre);
  memset(self, 0, offsetof(cq_tracker, beam));
  self->guess = guess;
  self->judged = -INFINITY;
  self->context = (cq_beam_context){
      .model = model,
      .tuned = tuned,
      .groupings = {cq_bar_groupings_for(false, guess.metre),
                    cq_bar_groupings_for(true, guess.metre)},
      .guess = (float)(cq_seconds_per_tick(guess.tempo) * cq_tracked_beat(compound)),
      .guessed_feel = compound      ? CQ_FEEL_COMPOUND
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

// The factors by which the accent of one attack changes the weights.
typedef struct {
  float change[CQ_BEAT_LEVELS]; // The same for all beats of a bar
  bool final;
} accent;

static accent judge_accent(cq_tracker* self, size_t number, double now)
{
  const float* shares = self->context.model->level_shares;
  const float* tuned = self->context.tuned;
  float levels[CQ_BEAT_LEVELS];
  cq_accent_judge(&self->attacks, self->context.model->accent, number, now, levels);
  const float on_beat = logf(expf(levels[CQ_LEVEL_DOWNBEAT]) + expf(levels[CQ_LEVEL_HALF_BAR]) +
                             expf(levels[CQ_LEVEL_BEAT]) + 1e-9F) -
                        logf(1.0F - shares[CQ_LEVEL_DIVISION] - shares[CQ_LEVEL_LOWER]);
  float* given = self->odds[number % PENDING];
  const bool first = number + 1 == self->attacks.count;
  accent result = {0};
  for (size_t i = 0; i < CQ_BEAT_LEVELS; ++i) {
    const float own = fmaxf(levels[i] - logf(shares[i]), -4.0F);
    const bool beat = i <= CQ_LEVEL_BEAT;
    const float odds =
        beat ? tuned[CQ_TUNED_ON_BEAT] * expf(tuned[CQ_TUNED_ACCENT] * fmaxf(on_beat, -4.0F))
             : expf(tuned[CQ_TUNED_ACCENT] * own);
    result.change[i] = odds / (first ? 1.0F : given[i]);
    if (beat) {
      self->context.bar_odds[number % CQ_ATTACKS][i] =
          expf(tuned[CQ_TUNED_BAR] * (own - fmaxf(on_beat, -4.0F)));
    }
    given[i] = odds;
  }
  return result;
}

// Weighs the accents of the latest attacks, newest first, in the light of what followed them.
static void weigh_accents(cq_hypothesis* hypothesis, const cq_beam_context* context,
                          const accent* accents, size_t count, size_t last)
{
  const bool compound = cq_hypothesis_is_compound(hypothesis);
  int32_t step = hypothesis->step;
  for (size_t lag = 0; lag < count; ++lag) {
    const int32_t steps = hypothesis->steps[(last - lag) % CQ_ATTACKS];
    const bool placed = steps > 0 || lag == last;
    const bool on_beat = placed && step % CQ_STEPS == 0;
    // Triplets are accented as any division is.
    const bool division =
        placed && (cq_step_is_division(compound, step) || step % (CQ_STEPS / 3) == 0);
    hypothesis->weight *= accents[lag].change[on_beat    ? CQ_LEVEL_BEAT
                                              : division ? CQ_LEVEL_DIVISION
                                                         : CQ_LEVEL_LOWER];
    if (accents[lag].final && lag <= hypothesis->age) {
      hypothesis->weight *= cq_hypothesis_hear_bars(hypothesis, context, last - lag, step);
    }
    step -= steps;
  }
}

// Without quick notes, the tune is as likely to be in eighths at half the tempo.
static float brisk_tune_odds(const cq_periodicity* periodicity)
{
  const float quick_seconds = 0.22F;
  const float telling_share = 0.2F;
  const float share = cq_periodicity_share_below(periodicity, quick_seconds);
  return cq_periodicity_is_single_line(periodicity)
             ? brisk_tune_trust * fminf(share / telling_share, 1.0F)
             : 0.0F;
}

// 1 for a brisk beat, and falling to 0 at 225 and at 143 a minute.
static float briskness(float period_index)
{
  return fmaxf(0.0F,
               fminf(1.0F, fminf((period_index - 1.0F) / 2.0F, (9.0F - period_index) / 4.0F)));
}

static void judge_periods(cq_tracker* self)
{
  cq_beam_context* context = &self->context;
  cq_periodicity_judge(&self->periodicity, context->model->period, context->periods);
  const float guessed = cq_period_index(context->guess);
  const float brisk = brisk_tune_odds(&self->periodicity);
  float most = -INFINITY;
  for (size_t period = 0; period < CQ_PERIODS; ++period) {
    float* chances = &context->periods[period * CQ_FEELS];
    // The guess counts for less as more is heard.
    const float nearness = fmaxf(0.0F, fminf(1.0F, 2.5F - fabsf((float)period - guessed)));
    chances[context->guessed_feel] +=
        nearness * context->trust / (1.0F + (float)self->attacks.count / CQ_ATTACKS);
    chances[CQ_FEEL_STRAIGHT] += brisk * briskness((float)period);
    for (size_t feel = 0; feel < CQ_FEELS; ++feel) {
      most = fmaxf(most, chances[feel]);
    }
  }
  for (size_t i = 0; i < (size_t)CQ_PERIODS * CQ_FEELS; ++i) {
    context->periods[i] -= most;
  }
}

static void weigh_period(cq_hypothesis* hypothesis, const cq_beam_context* context, float gap)
{
  const float worst = -8.0F;
  const float index =
      fminf(fmaxf(cq_period_index(hypothesis->pulse.period), 0.0F), CQ_PERIODS - 1.001F);
  const size_t below = (size_t)index;
  const float* chances = &context->periods[below * CQ_FEELS + hypothesis->feel];
  const float between = chances[0] + (index - (float)below) * (chances[CQ_FEELS] - chances[0]);
  const float chance = between > worst ? between : worst;
  const float favour = expf(context->tuned[CQ_TUNED_PERIOD_NOW] * chance);
  hypothesis->weight *=
      expf(context->tuned[CQ_TUNED_PERIOD] * gap * chance) * favour / hypothesis->favour;
  hypothesis->favour = favour;
}

// Weighs the last attack, now that it is complete.
static void weigh(cq_tracker* self, double now, bool ending)
{
  const size_t last = self->attacks.count - 1;
  const size_t count = last < PENDING ? last + 1 : PENDING;
  accent accents[PENDING];
  for (size_t lag = 0; lag < count; ++lag) {
    accents[lag] = judge_accent(self, last - lag, now);
    accents[lag].final = ending || lag == CQ_ACCENT_REACH;
  }
  cq_periodicity_hear(&self->periodicity, &self->attacks, now);
  if (now - self->judged >= judging_seconds) {
    self->judged = now;
    judge_periods(self);
  }
  // From the first few attacks periodicity knows little but what is usual, which counts once.
  const float gap =
      fminf((float)(now - last_attack(self)), 0.5F) * fminf((float)last / 24.0F, 1.0F);
  for (size_t i = 0; i < self->beam.count; ++i) {
    weigh_accents(&self->beam.of[i], &self->context, accents, count, last);
    if (last > 0) {
      weigh_period(&self->beam.of[i], &self->context, gap);
    }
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

void cq_tracker_key_up(cq_tracker* self, double seconds, uint8_t pitch)
{
  cq_attacks_key_up(&self->attacks, seconds, pitch);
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

// What each of the latest beats held, the last at 0, which is left out as it is not over.
static size_t recent_beats(const cq_tracker* self, cq_beat_content beats[CQ_COMPARED_BEATS])
{
  const cq_hypothesis* best = best_of(self);
  const size_t last = self->attacks.count - 1;
  const size_t oldest = cq_attacks_oldest(&self->attacks);
  memset(beats, 0, CQ_COMPARED_BEATS * sizeof *beats);
  int32_t step = best->step;
  size_t back = 0;
  for (size_t n = last + 1; n-- > oldest && last - n <= best->age;) {
    back = (size_t)(best->step / CQ_STEPS - step / CQ_STEPS);
    if (back >= CQ_COMPARED_BEATS) {
      return CQ_COMPARED_BEATS;
    }
    const cq_attack* attack = cq_attack_at(&self->attacks, n);
    const cq_attack* next = cq_attack_at(&self->attacks, n + (n < last));
    beats[back].steps |= 1U << (unsigned)(step % CQ_STEPS);
    beats[back].direction = (next->top > attack->top) - (next->top < attack->top);
    beats[back].accent = step % CQ_STEPS == 0 ? attack->downbeat : 0.0F;
    step -= best->steps[n % CQ_ATTACKS];
  }
  return back + 1;
}

static const cq_bar_grouping* grouping_of(const cq_tracker* self, const cq_hypothesis* hypothesis)
{
  const size_t heard = self->attacks.count - 1;
  const bool exact = hypothesis->exact >= (heard < CQ_ATTACKS ? heard : CQ_ATTACKS);
  cq_beat_content beats[CQ_COMPARED_BEATS];
  const size_t count = recent_beats(self, beats);
  return cq_bars_best(&hypothesis->bars,
                      &self->context.groupings[cq_hypothesis_is_compound(hypothesis)], beats + 1,
                      count - 1, exact);
}

// A straight line through the attacks from `first` to `last`, with those near `number` counting
// most. `steps` holds each one's step, by number. Gives the time of its place and the beat's
// length.
static void fit_line(const cq_tracker* self, cq_feel feel, const int32_t* steps, size_t first,
                     size_t last, size_t number, double* seconds, double* period)
{
  const double reach = best_of(self)->steady ? 5.0 : 2.0; // Beats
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
  // The attacks before a fresh start had a beat of their own.
  const size_t fresh = last - oldest > best->age ? last - best->age : oldest;
  const bool former = number < fresh;
  const cq_feel feel = former ? best->former_feel : best->feel;
  double period = best->pulse.period;
  cq_beat_reading reading = {0};
  fit_line(self, feel, steps, former ? oldest : fresh, former ? fresh - 1 : last, number,
           &reading.seconds, &period);

  const bool compound = feel == CQ_FEEL_COMPOUND;
  const int32_t beat = cq_tracked_beat(compound);
  const cq_bar_grouping* grouping = compound == cq_hypothesis_is_compound(best)
                                        ? grouping_of(self, best)
                                        : self->context.groupings[compound].of;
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
  const cq_beat_manner manner = cq_beat_manner_of(best->steady, self->context.tuned);
  const float beats = (float)ahead - cq_step_beats(best->feel, best->step % CQ_STEPS);
  const cq_pulse pulse = cq_pulse_ahead(best->pulse, beats, &manner);
  // A run of notes all but promises one on the beat, and a free player may hold it back. Otherwise
  // the beat may well be silent, and is not kept waiting.
  const float doubt = sqrtf(pulse.scale * fabsf(pulse.offset_variance));
  const bool promised = ahead == 1 && best->place > 0 && !best->steady;
  const float patience =
      promised ? fminf(self->context.tuned[CQ_TUNED_PATIENCE] * doubt, pulse.period / 4.0F)
               : fminf(doubt, best->steady ? 0.015F : 0.04F);
  return (cq_beat_forecast){
      .seconds = last_attack(self) + pulse.offset,
      .period = pulse.period,
      .patience = patience,
      .struck = ahead == 0 && best->place == 0,
      .downbeat = cq_beat_in_bar(grouping_of(self, best), best->step / CQ_STEPS + ahead) == 0,
  };
}
