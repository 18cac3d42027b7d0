#include "band/follower.h"

#include "consequent/midi.h"
#include "music/sonority.h"

static const float chord_weights[CQ_FOLLOW_WEIGHTS] = {
#include "band/follower_weights.generated.inc"
};

static const float tune_weights[CQ_FOLLOW_WEIGHTS] = {
#include "band/follower_tune_weights.generated.inc"
};

// The estimate of the player's looseness shrinks by this factor with each key that is more exact.
static const double looseness_kept = 0.97;

// A band that waited longer for a late player would drag.
static const double longest_wait_seconds = 0.0303;

// How many chords a bar has if no style says. With this, the chord changes in the middle of a bar
// about as often as in lead sheets.
static const float usual_pace = 1.65F;

// The rest are in nats, and are added to the network's scores.

// For keeping the root on a beat where chords seldom change, as a change there sounds like a slip.
static const float weak_beat_hold = 0.9F;

// For keeping the root in the middle of the bar, if the style has one chord in a bar. It falls to 0
// for a style with two.
static const float half_bar_hold = 0.8F;

// The most that a seed adds to a root under a tune alone.
static const float most_chance = 1.0F;

// For a chord that is forecast with full certainty, and for a seventh in a style that likes them.
static const float forecast_weight = 0.5F;
static const float seventh_weight = 1.5F;

// For the chord that the style would go on with, under a tune alone.
static const float style_weight = 0.6F;

// For keeping the quality of a root that stays, and against each tone outside a fixed scale.
static const float quality_hold = 1.0F;
static const float foreign_tone = 4.0F;

// Against a chord without the tune's note, for voices that move with the tune.
static const float dissonance = 8.0F;

// Against a seventh, or a minor third, that a player who gives chords has not played.
static const float unplayed_tone = 2.0F;

// For a chord that the player gave here the last time round, while they give none now.
static const float returning_weight = 12.0F;

enum {
  LOWEST_MUSIC = 28, // A lower key is most likely a keyswitch
  HIGHEST_BASS = 55,
  STEERING = CQ_CHANNELS, // In place of a channel, for a chord that steers
};

struct cq_chord_follower {
  const float* weights[2]; // By cq_follower_cues.alone
  cq_setup setup;
  cq_chord steering;
  cq_chord_forecast forecast;
  cq_recent_keys keys;
  cq_follower_past past;
  double looseness;   // By how many ticks the player's keys have lately missed the beat
  cq_chord_beat beat; // The present one. It has no length until there is a grid
  bool decided;
  cq_chord chord; // For the present beat, once decided
};

cq_chord_follower* cq_chord_follower_new(void)
{
  cq_chord_follower* self = calloc(1, sizeof(cq_chord_follower));
  if (self) {
    cq_follower_use_weights(self, chord_weights, tune_weights);
  }
  return self;
}

void cq_chord_follower_free(cq_chord_follower* self)
{
  free(self);
}

void cq_follower_use_weights(cq_chord_follower* self, const float* chords, const float* tune)
{
  self->weights[false] = chords;
  self->weights[true] = tune;
}

cq_follower_cues cq_follower_present_cues(const cq_chord_follower* self)
{
  return cq_follower_cues_of(&self->past, &self->keys, &self->forecast, self->beat);
}

// 1. Choosing a beat's chord

CQ_WIDE static void run_network(const float* weights, const float* inputs, float* scores)
{
  cq_hidden_layer hidden;
  cq_perceptron_run(cq_follower_network(weights), inputs, &hidden, scores);
}

static bool gives_chords(const cq_chord_follower* self)
{
  return self->past.accompanied > 0.5F || cq_is_chord(self->steering);
}

// The penalty for a chord that leaves the fixed scale, or that clashes with the tune's note when
// the forecast asks for consonance.
static float objection(const cq_chord_follower* self, const cq_follower_cues* cues, cq_chord chord)
{
  const cq_beat_keys* keys = &cues->keys;
  const unsigned scale = self->forecast.key.scale ? self->forecast.key.scale : CQ_ALL_CLASSES;
  const bool passes = self->beat.place == CQ_ON_WEAK_BEAT && chord.root == self->past.before.root &&
                      keys->count == 1 && cq_is_step(keys->highest - keys->last);
  const bool fits = cq_chord_holds(chord, keys->highest) &&
                    (!cues->alone || cq_is_consonant(cq_pitch_class(keys->highest - chord.root)));
  // Over a chord that the player holds, the tune may have any note.
  const bool is_held = keys->holds_low && __builtin_popcount(keys->held) >= 3;
  const bool clashes = self->forecast.consonant && keys->count && !passes && !fits && !is_held;
  return foreign_tone * (float)__builtin_popcount(chord.tones & ~scale) +
         (clashes ? dissonance : 0);
}

// What is added to the network's score for a chord's quality.
static float quality_bonus(const cq_chord_follower* self, const cq_follower_cues* cues,
                           cq_chord chord)
{
  const cq_chord before = self->past.before;
  const cq_chord expected = cues->expected;
  const unsigned sevenths =
      chord.tones & (cq_class_bit(chord.root + 10) | cq_class_bit(chord.root + 11));
  float bonus =
      sevenths && self->forecast.sevenths ? seventh_weight * (1 - self->past.accompanied) : 0;
  bonus += chord.root == before.root && chord.quality == before.quality ? quality_hold : 0;
  if (chord.root == expected.root && chord.quality == expected.quality) {
    bonus += forecast_weight * self->forecast.certainty;
  }
  if (gives_chords(self)) {
    const unsigned unplayed = ~(cues->keys.struck | cues->keys.held);
    const int third = (chord.root + 3) % 12;
    bonus -= sevenths & unplayed ? unplayed_tone : 0;
    bonus -= cq_has_class(chord.tones & unplayed, third) && self->past.overall[third] == 0
                 ? unplayed_tone
                 : 0;
  }
  return bonus;
}

// Whether the forecast chord is one that the player gave before, while they give none now.
static bool may_return(const cq_chord_follower* self, const cq_follower_cues* cues)
{
  const cq_beat_keys* keys = &cues->keys;
  const bool gives_none = gives_chords(self)
                              ? keys->lowest > CQ_HIGHEST_LEFT_HAND && !keys->holds_low
                              : keys->count <= 1;
  return gives_none && cq_is_chord(cues->expected) && !cues->expected.implied;
}

// What is added to the network's score for a root.
static float root_bonus(const cq_chord_follower* self, const cq_follower_cues* cues, int root)
{
  const cq_chord_forecast* forecast = &self->forecast;
  const float accompanied = self->past.accompanied;
  float bonus = 0;
  if (cq_is_chord(self->past.before) && root == self->past.before.root) {
    const float pace = forecast->pace > 0 ? forecast->pace : usual_pace;
    const float holds[CQ_BAR_PLACES] = {2 * half_bar_hold * fmaxf(1 - pace, 0),
                                        half_bar_hold * fmaxf(2 - pace, 0), weak_beat_hold};
    // The more chords the player gives, the less our own pace counts.
    bonus += holds[self->beat.place] * (1 - accompanied / 2);
  }
  if (cq_is_chord(cues->expected) && root == cues->expected.root) {
    // Under a tune alone the forecast is mostly our own guesses, which the network has weighed.
    const float weight = may_return(self, cues) ? returning_weight * forecast->certainty
                         : cues->alone          ? 0
                                                : forecast_weight;
    bonus += weight * forecast->certainty;
    bonus += forecast->from_style ? style_weight * (1 - accompanied) : 0;
  }
  if (forecast->seed) {
    cq_random random = {cq_mix(forecast->seed, (uint64_t)forecast->bar) + (uint64_t)root};
    bonus += most_chance * (1 - accompanied) * (float)cq_random_unit(&random);
  }
  return bonus;
}

// The best chord on a root, and its score.
static float score_root(const cq_chord_follower* self, const cq_follower_cues* cues, int root,
                        cq_chord* chord)
{
  float inputs[CQ_FOLLOW_INPUTS];
  float scores[CQ_FOLLOW_OUTPUTS];
  const float implied = cq_follower_inputs(cues, root, inputs);
  run_network(self->weights[cues->alone], inputs, scores);
  float best = -INFINITY;
  for (int i = 0; i < CQ_FOLLOW_QUALITIES; ++i) {
    const cq_chord tried = cq_chord_of(root, cq_followed_qualities[i]);
    const float score =
        scores[1 + i] + quality_bonus(self, cues, tried) - objection(self, cues, tried);
    *chord = score > best ? tried : *chord;
    best = CQ_MAX(score, best);
  }
  return scores[0] + implied + root_bonus(self, cues, root) - objection(self, cues, *chord);
}

static cq_chord choose_chord(const cq_chord_follower* self)
{
  const cq_follower_cues cues = cq_follower_present_cues(self);
  cq_chord chord = {0};
  float best = -INFINITY;
  for (int root = 0; root < 12; ++root) {
    cq_chord tried = {0};
    const float score = score_root(self, &cues, root, &tried);
    chord = score > best ? tried : chord;
    best = CQ_MAX(score, best);
  }
  // A chord that the player gave the last time round comes back as it was, with its bass.
  if (cues.chosen || (may_return(self, &cues) && chord.root == cues.expected.root &&
                      objection(self, &cues, cues.expected) == 0)) {
    return cues.expected;
  }
  // A low key under a new chord is its bass. Within a bar, a chord keeps the bass that it had.
  const cq_chord before = self->past.before;
  const int lowest = cues.keys.lowest;
  if (cq_is_chord(before) && before.root == chord.root && self->beat.place != CQ_ON_BAR_LINE) {
    chord.bass = before.bass;
  } else if (lowest <= HIGHEST_BASS && gives_chords(self) && cq_chord_holds(chord, lowest)) {
    chord.bass = (uint8_t)(lowest % 12);
  }
  return chord;
}

// 2. Keeping time

static cq_chord present_chord(cq_chord_follower* self)
{
  if (cq_is_chord(self->steering)) {
    self->chord = self->steering;
  } else if (!self->decided && self->keys.count && self->beat.length > 0) {
    self->chord = choose_chord(self);
    self->decided = true;
  }
  return self->chord;
}

// The beat that a time belongs to, counting its early attack.
static cq_chord_beat beat_at(const cq_chord_follower* self, cq_ticks now)
{
  return cq_chord_beat_near(&self->forecast.grid,
                            (double)now - (0.5 - CQ_ATTACK_EARLY) * self->beat.length);
}

static void advance(cq_chord_follower* self, cq_ticks now)
{
  if (self->beat.length <= 0) {
    return;
  }
  const cq_chord_beat last = beat_at(self, now);
  while (self->beat.start + last.length / 2 < last.start) {
    // If more than one beat has gone by with no call, they are skipped. No key moved in them, and
    // naming a chord for each would take the audio thread too long.
    const bool skips = last.start - self->beat.start > 2.5 * last.length;
    if (self->keys.count) {
      cq_follower_past_add(&self->past, &self->keys, self->beat,
                           skips ? self->chord : present_chord(self));
    }
    self->decided = false;
    self->beat =
        skips ? last : cq_chord_beat_near(&self->forecast.grid, self->beat.start + last.length);
  }
}

// The keys that settle a beat's chord: the left hand's, if the player gives chords.
static cq_beat_keys settling_keys(const cq_chord_follower* self, cq_chord_beat beat)
{
  return cq_keys_at_beat(&self->keys, beat, gives_chords(self) ? CQ_HIGHEST_LEFT_HAND : CQ_PITCHES);
}

cq_ticks cq_chord_follower_wait(cq_chord_follower* self, cq_ticks now)
{
  advance(self, now);
  if (self->beat.length <= 0) {
    return INT64_MIN;
  }
  const cq_grid* grid = &self->forecast.grid;
  cq_chord_beat bar_ago = self->beat;
  bar_ago.start -= grid->stretch * cq_metre_bar(grid->metre);
  const cq_beat_keys then = settling_keys(self, bar_ago);
  if (settling_keys(self, self->beat).count >=
      (then.is_spread ? then.count : CQ_MIN(then.count, 1))) {
    return INT64_MIN;
  }
  const double longest = grid->stretch * longest_wait_seconds / cq_seconds_per_tick(grid->tempo);
  return llround(self->beat.start +
                 (self->looseness > CQ_ROUNDING ? fmin(1.5 * self->looseness, longest) : 0));
}

static void release(cq_chord_follower* self, cq_ticks now, uint8_t channel, int pitch)
{
  advance(self, now);
  cq_recent_keys_release(&self->keys, now, channel, pitch);
  self->decided &= (double)now > self->beat.start + CQ_ROUNDING;
}

void cq_follower_press(cq_chord_follower* self, cq_recent_key key)
{
  release(self, key.down, key.channel, key.pitch);
  const double late = (double)key.down - self->beat.start;
  if (self->beat.length > 0 && late <= CQ_ATTACK_LATE * self->beat.length) {
    const bool in_time = late <= CQ_ROUNDING || key.down <= cq_chord_follower_wait(self, key.down);
    // Under a tune alone the chord is ours, and to change it once it sounds would be a slip.
    if (in_time || gives_chords(self) || self->forecast.consonant || key.pitch < CQ_LOWEST_TUNE ||
        settling_keys(self, self->beat).count) {
      self->decided = false;
    } else {
      present_chord(self);
    }
    self->looseness = fmax(fabs(late), looseness_kept * self->looseness);
  }
  cq_recent_keys_add(&self->keys, key);
}

static void steer(cq_chord_follower* self, cq_ticks now, cq_chord chord)
{
  advance(self, now);
  if (cq_is_chord(chord) && !cq_chord_equals(chord, self->steering)) {
    // It counts as a short bass note, so that we learn when this player's chords come.
    cq_follower_press(self, (cq_recent_key){now, now, STEERING, (uint8_t)(36 + chord.bass)});
  }
  self->steering = chord;
}

void cq_chord_follower_hear(cq_chord_follower* self, const cq_event* event)
{
  const cq_ticks now = event->at.ticks;
  const bool moves = event->type == CQ_EVENT_TRANSPORT;
  if (event->type == CQ_EVENT_KEY_DOWN && event->key.pitch >= LOWEST_MUSIC &&
      !cq_setup_is_drums(self->setup, event->key.channel)) {
    cq_follower_press(self, (cq_recent_key){now, CQ_NEVER, event->key.channel, event->key.pitch});
  } else if (event->type == CQ_EVENT_KEY_UP) {
    release(self, now, event->key.channel, event->key.pitch);
  } else if (event->type == CQ_EVENT_CHORD) {
    steer(self, now, cq_chord_of_steering(event->chord));
  } else if (event->type == CQ_EVENT_SETUP) {
    self->setup = event->setup;
  } else if (moves && event->transport.change == CQ_TRANSPORT_LOCATE) {
    *self = (cq_chord_follower){
        {self->weights[0], self->weights[1]}, self->setup, .steering = self->steering};
  } else if (event->type == CQ_EVENT_SILENCE ||
             (moves && event->transport.change == CQ_TRANSPORT_STOP)) {
    release(self, now, 0, CQ_PITCHES);
  }
}

void cq_chord_follower_expect(cq_chord_follower* self, cq_ticks now,
                              const cq_chord_forecast* forecast)
{
  if (forecast->grid.stretch <= 0) {
    return;
  }
  advance(self, now);
  const bool had_grid = self->beat.length > 0;
  const cq_chord_beat beat = cq_chord_beat_near(&forecast->grid, self->beat.start);
  // A beat that has begun keeps the chord that the old forecast gives it.
  if ((double)now > beat.start) {
    present_chord(self);
  }
  self->forecast = *forecast;
  self->beat = beat;
  if (!had_grid) {
    self->beat = beat_at(self, self->keys.count ? self->keys.ring[0].down : now);
  }
  self->decided &= (double)now > self->beat.start;
}

cq_chord cq_chord_follower_chord(cq_chord_follower* self, cq_ticks now)
{
  advance(self, now);
  return present_chord(self);
}

cq_chord cq_chord_follower_guess(const cq_chord_follower* self, cq_ticks time)
{
  cq_chord_follower copy = *self;
  return cq_chord_follower_chord(&copy, time);
}

cq_ticks cq_chord_follower_beat(const cq_chord_follower* self, int ahead)
{
  return self->beat.length > 0 ? llround(self->beat.start + ahead * self->beat.length) : CQ_NEVER;
}
