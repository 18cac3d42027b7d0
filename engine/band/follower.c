#include "band/follower.h"

#include "consequent/midi.h"
#include "music/sonority.h"

static const float chord_weights[CQ_FOLLOW_WEIGHTS] = {
#include "band/follower_weights.generated.inc"
};

static const float tune_weights[CQ_FOLLOW_WEIGHTS] = {
#include "band/follower_tune_weights.generated.inc"
};

static const cq_follower_weights shipped_weights = {{chord_weights, tune_weights}};

// What is left after each beat of the pitch classes heard lately, of those in the whole piece and
// its roots, and of the share of beats that were accompanied.
static const float lately_kept = 0.9F;
static const float piece_kept = 0.99F;
static const float accompanied_kept = 0.85F;

// And of the player's looseness, after each key that is nearer to its beat.
static const double looseness_kept = 0.97;

// A band that waited longer for a late player would drag.
static const double longest_wait_seconds = 0.0303;

// Chords in a bar, with no style. It then changes in mid-bar about as often as lead sheets do.
static const float usual_pace = 1.65F;

// The rest are in nats, and are added to the network's scores.

// For keeping the root on a beat where chords seldom change, as a change there sounds like a slip.
static const float weak_beat_hold = 0.9F;

// For keeping it in the middle of the bar, in a style with one chord in a bar. With two it is none.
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

// Against a seventh that a player who gives chords has not played.
static const float unplayed_seventh = 2.0F;

// For a chord that the player gave here the last time round, while they give none now.
static const float resting_forecast_weight = 12.0F;

enum {
  MOST_MISSED_BEATS = 8, // After so many with no call, the rest are passed over
  LOWEST_MUSIC = 28,     // A lower key is most likely a keyswitch
  HIGHEST_BASS = 55,
  STEERING = CQ_CHANNELS, // In place of a channel, for a chord that steers
  HIGHEST_CHORD_BOTTOM = 62,
};

CQ_WIDE static void score_root(const float* weights, const float* inputs, float* scores)
{
  cq_hidden_layer hidden;
  cq_perceptron_run(cq_follower_network(weights), inputs, &hidden, scores);
}

// The bonus for keeping the last root. The more chords the player gives, the less our own pace
// counts.
static float holding_bonus(const cq_chord_follower* self, const cq_follower_cues* cues)
{
  const float pace = self->forecast.pace > 0 ? self->forecast.pace : usual_pace;
  const float bonus = cues->shared[CQ_FOLLOW_DOWNBEAT] > 0 ? 2 * half_bar_hold * fmaxf(1 - pace, 0)
                      : cues->shared[CQ_FOLLOW_HALF_BAR] > 0 ? half_bar_hold * (2 - fminf(pace, 2))
                                                             : weak_beat_hold;
  return bonus * (1 - self->accompanied / 2);
}

static bool has_unplayed_seventh(const cq_follower_cues* cues, cq_chord chord)
{
  const int seventh = (chord.root + (chord.quality == CQ_CHORD_MAJ7 ? 11 : 10)) % 12;
  return cq_has_class(chord.tones, seventh) &&
         cues->profiles[CQ_FOLLOW_STRUCK][seventh] + cues->profiles[CQ_FOLLOW_HELD][seventh] == 0;
}

// The best quality for a root, given the network's scores. Returns what the scale or the tune has
// against it.
static float choose_quality(const cq_chord_follower* self, const cq_follower_cues* cues, int root,
                            const float* scores, cq_chord* chord)
{
  const cq_chord_forecast* forecast = &self->forecast;
  const cq_chord expected = cues->expected;
  float best = -INFINITY;
  float best_penalty = 0;
  const bool is_chord = self->accompanied > 0.5F;
  const bool may_pass = cues->by_step && root == self->before.root &&
                        cues->shared[CQ_FOLLOW_DOWNBEAT] + cues->shared[CQ_FOLLOW_HALF_BAR] == 0;
  const bool must_hold = forecast->consonant && cues->highest >= 0 && !may_pass;
  for (int i = 0; i < CQ_FOLLOW_QUALITIES; ++i) {
    const cq_chord tried = cq_chord_of(root, cq_followed_qualities[i]);
    const unsigned foreign = forecast->key.scale ? tried.tones & ~(unsigned)forecast->key.scale : 0;
    const bool clashes =
        must_hold && (!cq_chord_holds(tried, cues->highest) ||
                      (cues->alone && !cq_is_consonant(cq_pitch_class(cues->highest - root))));
    const float penalty =
        foreign_tone * (float)__builtin_popcount(foreign) + (clashes ? dissonance : 0);
    float score = scores[i] - penalty;
    score += root == self->before.root && tried.quality == self->before.quality ? quality_hold : 0;
    score += root == expected.root && tried.quality == expected.quality
                 ? forecast_weight * forecast->certainty
                 : 0;
    score += forecast->sevenths && __builtin_popcount(tried.tones) > 3
                 ? seventh_weight * (1 - self->accompanied)
                 : 0;
    score -= is_chord && has_unplayed_seventh(cues, tried) ? unplayed_seventh : 0;
    if (score > best) {
      best = score;
      best_penalty = penalty;
      *chord = tried;
    }
  }
  return best_penalty;
}

// A low key that the player puts under a new chord is its bass. Any other keeps the bass it had.
static void choose_bass(cq_chord_follower* self, const cq_follower_cues* cues)
{
  cq_chord* chord = &self->chord;
  const bool stays = self->before.quality != CQ_NO_CHORD && self->before.root == chord->root;
  if (stays && cues->shared[CQ_FOLLOW_DOWNBEAT] == 0) {
    chord->bass = self->before.bass;
  } else if (cues->lowest <= HIGHEST_BASS && self->accompanied > 0.5F &&
             cq_chord_holds(*chord, cues->lowest)) {
    chord->bass = (uint8_t)(cues->lowest % 12);
  }
}

void cq_follower_decide(cq_chord_follower* follower, const cq_follower_weights* weights)
{
  const cq_follower_cues cues = cq_follower_cues_of(follower);
  const cq_chord expected = cues.expected;
  const cq_chord before = follower->before;
  const float certainty = follower->forecast.certainty;
  const bool gives_none = follower->accompanied > 0.5F
                              ? cues.lowest > HIGHEST_CHORD_BOTTOM && !cues.holds_low
                              : cues.lowest >= cues.highest;
  const bool rests = gives_none && !expected.implied;
  cq_random random = {cq_mix(follower->forecast.seed, (uint64_t)follower->forecast.bar)};
  float best = -INFINITY;
  for (int root = 0; root < 12; ++root) {
    float inputs[CQ_FOLLOW_INPUTS];
    float scores[CQ_FOLLOW_OUTPUTS];
    cq_follower_inputs(&cues, root, inputs);
    score_root(weights->of[cues.alone], inputs, scores);
    cq_chord chord = {0};
    float score = scores[0] + cq_follower_implied(&cues, root) -
                  choose_quality(follower, &cues, root, scores + 1, &chord);
    if (before.quality != CQ_NO_CHORD && root == before.root) {
      score += holding_bonus(follower, &cues);
    }
    if (expected.quality != CQ_NO_CHORD && root == expected.root) {
      // Under a tune alone the forecast is mostly of our own guesses, and the network has weighed
      // it.
      const float weight = cues.alone ? 0 : forecast_weight;
      score += (rests ? resting_forecast_weight * certainty : weight) * certainty;
      score += follower->forecast.from_style ? style_weight * (1 - follower->accompanied) : 0;
    }
    score += follower->forecast.seed
                 ? most_chance * (1 - follower->accompanied) * (float)cq_random_unit(&random)
                 : 0;
    if (score > best) {
      best = score;
      follower->chord = chord;
    }
  }
  choose_bass(follower, &cues);
  // A chord that the player gave the last time round comes back as it was, with its bass.
  const bool returns =
      rests && cq_is_chord(expected) && follower->chord.root == expected.root &&
      (!follower->forecast.consonant || cues.highest < 0 || cq_chord_holds(expected, cues.highest));
  follower->chord = cues.chosen || returns ? expected : follower->chord;
  follower->decided = true;
}

static cq_chord present_chord(cq_chord_follower* self)
{
  if (self->steering.quality != CQ_NO_CHORD) {
    self->chord = self->steering;
  } else if (!self->decided && self->key_count && cq_follower_step(self) > 0) {
    cq_follower_decide(self, &shipped_weights);
  }
  return self->chord;
}

// Whether a left hand, or any chord, sounds between two times.
static bool is_accompanied(const cq_chord_follower* self, double from, double until)
{
  float classes[12] = {0};
  const int lowest = cq_follower_sounding(self, from, until, classes);
  float sum = 0;
  for (int i = 0; i < 12; ++i) {
    sum += classes[i];
  }
  return lowest < CQ_LOWEST_TUNE || sum > 1.6 * (until - from) / cq_follower_step(self);
}

static void end_beat(cq_chord_follower* self, double step)
{
  const cq_chord chord = present_chord(self);
  const double from = self->beat - CQ_ATTACK_EARLY * step;
  float classes[12] = {0};
  const bool sounds = cq_follower_sounding(self, from, from + step, classes) < CQ_PITCHES;
  // A rest changes nothing of what we know.
  for (int i = 0; i < 12 && sounds; ++i) {
    self->classes[i] = lately_kept * self->classes[i] + classes[i];
    self->all_classes[i] = piece_kept * self->all_classes[i] + classes[i];
    self->roots[i] = piece_kept * self->roots[i] + (i == chord.root ? 1.0F : 0.0F);
  }
  if (sounds) {
    const float now = is_accompanied(self, from, from + step) ? 1 : 0;
    const bool is_first = self->before.quality == CQ_NO_CHORD;
    self->accompanied = is_first ? now : now + accompanied_kept * (self->accompanied - now);
  }
  cq_implied_hear(&self->tune, &cq_shipped_implied_model, cq_follower_tune_beat(self));
  if (chord.root != self->before.root) {
    self->earlier = self->before;
    self->beats_held = 0;
  }
  self->beats_held = CQ_MIN(self->beats_held + 1, CQ_FOLLOWED_KEYS);
  self->before = chord;
  self->decided = false;
}

// The line of the grid that is nearest to a time.
static double nearest_beat(const cq_chord_follower* self, double clock)
{
  const double line = self->forecast.grid.clock_bar_line;
  const double step = cq_follower_step(self);
  return line + step * round((clock - line) / step);
}

static double beat_at(const cq_chord_follower* self, cq_ticks now)
{
  return nearest_beat(self, (double)now - (0.5 - CQ_ATTACK_EARLY) * cq_follower_step(self));
}

void cq_follower_advance(cq_chord_follower* follower, cq_ticks now)
{
  const double step = cq_follower_step(follower);
  for (int i = 0; step > 0 && follower->beat + step / 2 < beat_at(follower, now); ++i) {
    end_beat(follower, step);
    follower->beat = i < MOST_MISSED_BEATS ? follower->beat + step : beat_at(follower, now);
  }
}

static bool gives_chords(const cq_chord_follower* self)
{
  return self->accompanied > 0.5F || self->steering.quality != CQ_NO_CHORD;
}

typedef struct {
  int count;
  bool is_spread; // They did not go down together
} attack;

// The keys of a beat's attack that settle its chord: the left hand's, if the player gives chords.
static attack attack_at(const cq_chord_follower* self, double beat)
{
  const double step = cq_follower_step(self);
  const int highest = gives_chords(self) ? HIGHEST_CHORD_BOTTOM : CQ_PITCHES;
  attack found = {0};
  cq_ticks last = 0;
  for (const cq_followed_key* key = self->keys;
       key < self->keys + CQ_MIN(self->key_count, CQ_FOLLOWED_KEYS); ++key) {
    const double place = ((double)key->down - beat) / step;
    if (place >= -CQ_ATTACK_EARLY && place <= CQ_ATTACK_LATE &&
        (key->pitch <= highest || key->channel == STEERING)) {
      found.is_spread |= found.count++ && key->down != last;
      last = key->down;
    }
  }
  return found;
}

cq_ticks cq_chord_follower_wait(const cq_chord_follower* self)
{
  const cq_grid* grid = &self->forecast.grid;
  if (cq_follower_step(self) <= 0) {
    return INT64_MIN;
  }
  const attack then = attack_at(self, self->beat - grid->stretch * cq_metre_bar(grid->metre));
  if (attack_at(self, self->beat).count >= (then.is_spread ? then.count : CQ_MIN(then.count, 1))) {
    return INT64_MIN;
  }
  const double longest = grid->stretch * longest_wait_seconds / cq_seconds_per_tick(grid->tempo);
  return llround(self->beat +
                 (self->looseness > CQ_ROUNDING ? fmin(1.5 * self->looseness, longest) : 0));
}

// Of one key, or with a pitch of CQ_PITCHES of all.
static void release(cq_chord_follower* self, cq_ticks now, uint8_t channel, int pitch)
{
  cq_follower_advance(self, now);
  for (cq_followed_key* key = self->keys; key < self->keys + CQ_FOLLOWED_KEYS; ++key) {
    if (key->up == CQ_NEVER &&
        (pitch == CQ_PITCHES || (key->pitch == pitch && key->channel == channel))) {
      key->up = now;
    }
  }
  self->decided &= (double)now > self->beat + CQ_ROUNDING;
}

void cq_follower_press(cq_chord_follower* follower, cq_followed_key key)
{
  release(follower, key.down, key.channel, key.pitch);
  const double late = (double)key.down - follower->beat;
  const bool has_grid = cq_follower_step(follower) > 0;
  const bool in_time = late <= CQ_ROUNDING || key.down <= cq_chord_follower_wait(follower);
  const int earlier_keys = has_grid ? attack_at(follower, follower->beat).count : 0;
  // Under a tune alone the chord is ours to choose, and to change it once it sounds would be a
  // slip.
  const bool may_correct = gives_chords(follower) || follower->forecast.consonant || earlier_keys ||
                           key.pitch < CQ_LOWEST_TUNE;
  if (!in_time && !may_correct) {
    present_chord(follower);
  }
  follower->keys[follower->key_count++ % CQ_FOLLOWED_KEYS] = key;
  if (has_grid && late <= CQ_ATTACK_LATE * cq_follower_step(follower)) {
    follower->decided &= !in_time && !may_correct;
    follower->looseness = fmax(fabs(late), looseness_kept * follower->looseness);
  }
}

static void steer(cq_chord_follower* self, cq_ticks now, cq_chord chord)
{
  cq_follower_advance(self, now);
  if (chord.quality != CQ_NO_CHORD && !cq_chord_equals(chord, self->steering)) {
    // It counts as a short bass note, so that we learn when this player's chords come.
    cq_follower_press(self, (cq_followed_key){now, now, STEERING, (uint8_t)(36 + chord.bass)});
  }
  self->steering = chord;
}

void cq_chord_follower_hear(cq_chord_follower* self, const cq_event* event)
{
  const cq_ticks now = event->at.ticks;
  if (event->type == CQ_EVENT_KEY_DOWN && event->key.pitch >= LOWEST_MUSIC &&
      !cq_setup_is_drums(self->setup, event->key.channel)) {
    cq_follower_press(self, (cq_followed_key){now, CQ_NEVER, event->key.channel, event->key.pitch});
  } else if (event->type == CQ_EVENT_KEY_UP) {
    release(self, now, event->key.channel, event->key.pitch);
  } else if (event->type == CQ_EVENT_CHORD) {
    steer(self, now, cq_chord_of_steering(event->chord));
  } else if (event->type == CQ_EVENT_SETUP) {
    self->setup = event->setup;
  } else if (event->type == CQ_EVENT_TRANSPORT && event->transport.change == CQ_TRANSPORT_LOCATE) {
    *self = (cq_chord_follower){.setup = self->setup, .steering = self->steering};
  } else if (event->type == CQ_EVENT_SILENCE ||
             (event->type == CQ_EVENT_TRANSPORT && event->transport.change == CQ_TRANSPORT_STOP)) {
    release(self, now, 0, CQ_PITCHES);
  }
}

void cq_chord_follower_expect(cq_chord_follower* self, cq_ticks now,
                              const cq_chord_forecast* forecast)
{
  if (forecast->grid.stretch <= 0) {
    return;
  }
  const bool had_grid = cq_follower_step(self) > 0;
  cq_follower_advance(self, now);
  // A beat that has begun keeps its chord.
  present_chord(self);
  self->forecast = *forecast;
  self->beat = had_grid ? nearest_beat(self, self->beat)
                        : beat_at(self, self->key_count ? self->keys[0].down : now);
  self->decided &= (double)now > self->beat;
}

cq_chord cq_chord_follower_chord(cq_chord_follower* self, cq_ticks now)
{
  cq_follower_advance(self, now);
  return present_chord(self);
}

cq_ticks cq_chord_follower_beat(const cq_chord_follower* self)
{
  return cq_follower_step(self) > 0 ? llround(self->beat) : CQ_NEVER;
}

cq_ticks cq_chord_follower_next_beat(const cq_chord_follower* self)
{
  return cq_follower_step(self) > 0 ? llround(self->beat + cq_follower_step(self)) : CQ_NEVER;
}
