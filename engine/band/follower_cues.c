#include "band/follower_cues.h"

#include <stdlib.h>

const cq_quality cq_followed_qualities[CQ_FOLLOW_QUALITIES] = {
    CQ_CHORD_MAJ, CQ_CHORD_MIN,   CQ_CHORD_7,    CQ_CHORD_MIN7, CQ_CHORD_MAJ7,
    CQ_CHORD_DIM, CQ_CHORD_HDIM7, CQ_CHORD_SUS4, CQ_CHORD_SUS2};

// How far the tune's own model is trusted, and the chance below which it rules nothing further out.
static const float implied_weight = 0.6F;
static const float least_implied = 0.003F;

double cq_follower_step(const cq_chord_follower* follower)
{
  const cq_grid* grid = &follower->forecast.grid;
  return grid->stretch > 0 ? grid->stretch * cq_metre_chord_step(grid->metre) : 0;
}

static size_t kept_keys(const cq_chord_follower* follower)
{
  return CQ_MIN(follower->key_count, CQ_FOLLOWED_KEYS);
}

int cq_follower_sounding(const cq_chord_follower* follower, double from, double until,
                         float classes[12])
{
  const double step = cq_follower_step(follower);
  int lowest = CQ_PITCHES;
  for (const cq_followed_key* key = follower->keys; key < follower->keys + kept_keys(follower);
       ++key) {
    // A short note may be held by the pedal, and is heard for longer than it lasts.
    const double end = fmax((double)key->up, (double)key->down + step / 4);
    const double length = fmin(end, until) - fmax((double)key->down, from);
    if (length > step / 8) {
      classes[key->pitch % 12] += (float)(length / step);
      lowest = CQ_MIN(lowest, key->pitch);
    }
  }
  return lowest;
}

// From 0 for a key above middle C to 1 for one an octave below it.
static float depth_of(int pitch)
{
  return (float)CQ_CLAMP(62 - pitch, 0, 14) / 14;
}

// The square root lets a rare note of the scale count, beside the tonic.
static void write_shares(const float amounts[12], float shares[12])
{
  float most = 0.5F;
  for (int i = 0; i < 12; ++i) {
    most = fmaxf(most, amounts[i]);
  }
  for (int i = 0; i < 12; ++i) {
    shares[i] = sqrtf(amounts[i] / most);
  }
}

static void hear_attack(const cq_chord_follower* follower, cq_follower_cues* cues)
{
  const double step = cq_follower_step(follower);
  int highest = -1;
  const cq_followed_key* before = NULL;
  for (const cq_followed_key* key = follower->keys; key < follower->keys + kept_keys(follower);
       ++key) {
    const double place = ((double)key->down - follower->beat) / step;
    const int pitch = key->pitch;
    if (place >= -CQ_ATTACK_EARLY && place <= CQ_ATTACK_LATE) {
      cues->profiles[CQ_FOLLOW_STRUCK][pitch % 12] = 1;
      cues->shared[CQ_FOLLOW_ATTACK_SIZE] = fminf(cues->shared[CQ_FOLLOW_ATTACK_SIZE] + 0.25F, 1);
      cues->lowest = CQ_MIN(cues->lowest, pitch);
      highest = CQ_MAX(highest, pitch);
    } else if (place < 0) {
      before = !before || key->down > before->down ||
                       (key->down == before->down && key->pitch > before->pitch)
                   ? key
                   : before;
      const bool held = (double)key->up > follower->beat + CQ_ROUNDING;
      cues->holds_low |= held && depth_of(pitch) > 0;
      cues->profiles[CQ_FOLLOW_HELD][pitch % 12] += held ? 1 : 0;
      cues->profiles[CQ_FOLLOW_JUST_BEFORE][pitch % 12] +=
          place > -0.6 ? 0.5F + depth_of(pitch) : 0;
    }
  }
  if (before) {
    cues->profiles[CQ_FOLLOW_LAST_KEY][before->pitch % 12] = 1;
  }
  cues->highest = highest;
  cues->by_step = before && cues->lowest == highest && abs(before->pitch - highest) <= 2 &&
                  before->pitch != highest;
  if (highest >= 0) {
    cues->shared[CQ_FOLLOW_DEPTH] = depth_of(cues->lowest);
    cues->profiles[CQ_FOLLOW_STRUCK_LOWEST][cues->lowest % 12] = 2 * depth_of(cues->lowest);
    cues->profiles[CQ_FOLLOW_STRUCK_HIGHEST][highest % 12] = 1 - depth_of(highest);
  }
}

static void hear_past(const cq_chord_follower* follower, cq_follower_cues* cues)
{
  const double step = cq_follower_step(follower);
  const double until = follower->beat - CQ_ATTACK_EARLY * step;
  float last[12] = {0};
  float few[12] = {0};
  cq_follower_sounding(follower, until - step, until, last);
  const int lowest = cq_follower_sounding(follower, until - 3 * step, until, few);
  write_shares(last, cues->profiles[CQ_FOLLOW_LAST_BEAT]);
  write_shares(few, cues->profiles[CQ_FOLLOW_LAST_BEATS]);
  write_shares(follower->classes, cues->profiles[CQ_FOLLOW_LATELY]);
  write_shares(follower->all_classes, cues->profiles[CQ_FOLLOW_WHOLE_PIECE]);
  write_shares(follower->roots, cues->profiles[CQ_FOLLOW_ROOTS]);
  cues->profiles[CQ_FOLLOW_LAST_LOWEST][lowest % 12] = depth_of(lowest);
  cues->shared[CQ_FOLLOW_NEW_BASS] =
      depth_of(cues->lowest) * (float)CQ_CLAMP(lowest + 8 - cues->lowest, 0, 8) / 8;
}

static void hear_forecast(const cq_chord_follower* follower, cq_follower_cues* cues)
{
  const cq_chord_forecast* forecast = &follower->forecast;
  const cq_grid* grid = &forecast->grid;
  const cq_key key = forecast->key.scale ? forecast->key : forecast->heard_key;
  cues->profiles[key.minor ? CQ_FOLLOW_MINOR_TONIC : CQ_FOLLOW_MAJOR_TONIC][key.tonic] =
      key.confidence;
  const long long index =
      llround((follower->beat - (double)cq_grid_to_clock(grid, forecast->start)) /
              cq_follower_step(follower));
  if (index < 0 || index >= CQ_FORECAST_STEPS) {
    return;
  }
  const long long bar =
      forecast->bar + index * cq_metre_chord_step(grid->metre) / cq_metre_bar(grid->metre);
  cues->shared[CQ_FOLLOW_BAR_OF_FOUR + (bar & 3)] = 1;
  cues->shared[CQ_FOLLOW_LATER_FOUR] = bar & 4 ? 1.0F : 0.0F;
  // An attack that was not expected shows that the piece goes another way.
  const bool as_expected = cues->highest < 0 ? !forecast->struck[index]
                                             : cq_has_class(forecast->struck[index], cues->highest);
  const float trust = forecast->certainty * (as_expected ? 2.0F : 0.7F);
  cues->shared[CQ_FOLLOW_AS_EXPECTED] = as_expected ? forecast->certainty : 0;
  cues->expected = forecast->chords[index];
  cues->chosen = (forecast->chosen >> index) & 1;
  cues->profiles[CQ_FOLLOW_EXPECTED_ROOT][cues->expected.root] =
      cues->expected.quality == CQ_NO_CHORD ? 0 : trust;
  for (long long i = index; i < CQ_MIN(index + 4, CQ_FORECAST_STEPS); ++i) {
    float* classes =
        cues->profiles[i < index + 2 ? CQ_FOLLOW_EXPECTED_NOW : CQ_FOLLOW_EXPECTED_SOON];
    for (int pitch = 0; pitch < 12; ++pitch) {
      classes[pitch] = cq_has_class(forecast->struck[i], pitch) ? trust : classes[pitch];
    }
  }
}

static int32_t place_in_bar(const cq_chord_follower* follower)
{
  const cq_grid* grid = &follower->forecast.grid;
  const int32_t step = cq_metre_chord_step(grid->metre);
  return cq_grid_in_bar(grid, cq_grid_from_clock(grid, llround(follower->beat)) + step / 4) / step *
         step;
}

cq_tune_beat cq_follower_tune_beat(const cq_chord_follower* follower)
{
  const double step = cq_follower_step(follower);
  int struck = -1;
  int held = -1;
  unsigned later = 0;
  for (const cq_followed_key* key = follower->keys; key < follower->keys + kept_keys(follower);
       ++key) {
    const double place = ((double)key->down - follower->beat) / step;
    if (place < -CQ_ATTACK_EARLY) {
      held = (double)key->up > follower->beat + CQ_ROUNDING ? CQ_MAX(held, key->pitch) : held;
    } else if (place <= CQ_ATTACK_LATE) {
      struck = CQ_MAX(struck, key->pitch);
    } else if (place < 1 - CQ_ATTACK_EARLY) {
      later |= 1U << (key->pitch % 12U);
    }
  }
  const int32_t in_bar = place_in_bar(follower);
  const bool is_middle = 2 * in_bar == cq_metre_bar(follower->forecast.grid.metre);
  return (cq_tune_beat){(uint16_t)(struck < 0 ? 0 : 1U << (unsigned)(struck % 12)),
                        (uint16_t)(struck >= 0 || held < 0 ? 0 : 1U << (unsigned)(held % 12)),
                        (uint16_t)later,
                        (uint8_t)(in_bar == 0 ? 0
                                  : is_middle ? 1
                                              : 2)};
}

static void hear_tune(const cq_chord_follower* follower, cq_follower_cues* cues)
{
  cq_tune_beat beat = cq_follower_tune_beat(follower);
  beat.later = 0; // So that the chord is the same whenever in the beat it is asked for
  const cq_implied_guess guess =
      cq_implied_guess_at(&follower->tune, &cq_shipped_implied_model, beat);
  for (int i = 0; i < 12; ++i) {
    cues->profiles[CQ_FOLLOW_IMPLIED_ROOT][i] = sqrtf(guess.roots[i]);
    cues->profiles[CQ_FOLLOW_IMPLIED_MINOR][i] = sqrtf(guess.minor[i]);
    cues->profiles[CQ_FOLLOW_IMPLIED_BEFORE][i] = sqrtf(guess.before[i]);
    cues->profiles[CQ_FOLLOW_IMPLIED_TONIC][i] = sqrtf(guess.tonics[i]);
  }
  cues->shared[CQ_FOLLOW_REPEATS] = guess.repeats;
}

float cq_follower_implied(const cq_follower_cues* cues, int root)
{
  const float cue = cues->profiles[CQ_FOLLOW_IMPLIED_ROOT][root];
  return cues->alone ? implied_weight * logf(cue * cue + least_implied) : 0;
}

cq_follower_cues cq_follower_cues_of(const cq_chord_follower* follower)
{
  cq_follower_cues cues = {.lowest = CQ_PITCHES};
  hear_attack(follower, &cues);
  hear_past(follower, &cues);
  hear_forecast(follower, &cues);
  cues.alone = follower->accompanied <= 0.5F && cues.lowest >= CQ_MAX(cues.highest, CQ_LOWEST_TUNE);
  if (cues.alone) {
    hear_tune(follower, &cues);
  }

  const cq_grid* grid = &follower->forecast.grid;
  const int32_t step = cq_metre_chord_step(grid->metre);
  const int32_t bar = cq_metre_bar(grid->metre);
  const int32_t in_bar = place_in_bar(follower);
  const cq_chord before = follower->before;
  float heard = 0;
  for (int i = 0; i < 12; ++i) {
    heard += follower->roots[i];
  }
  float* shared = cues.shared;
  shared[CQ_FOLLOW_ONE] = 1;
  shared[CQ_FOLLOW_DOWNBEAT] = in_bar == 0 ? 1 : 0;
  shared[CQ_FOLLOW_HALF_BAR] = 2 * in_bar == bar ? 1 : 0;
  shared[CQ_FOLLOW_LAST_OF_BAR] = in_bar + step >= bar ? 1 : 0;
  shared[CQ_FOLLOW_IN_THREE] = bar == 3 * step ? 1 : 0;
  shared[CQ_FOLLOW_BEATS_HELD] = (float)CQ_MIN(follower->beats_held, 12) / 8;
  shared[CQ_FOLLOW_JUST_CHANGED] = follower->beats_held == 1 ? 1 : 0;
  shared[CQ_FOLLOW_ACCOMPANIED] = follower->accompanied;
  shared[CQ_FOLLOW_WAS_MINOR] = cq_has_class(cq_chord_classes(before), before.root + 3);
  shared[CQ_FOLLOW_WAS_DOMINANT] = before.quality == CQ_CHORD_7 ? 1 : 0;
  shared[CQ_FOLLOW_OPENING] = fmaxf(1 - heard / 12, 0);
  cues.profiles[CQ_FOLLOW_ROOT_BEFORE][before.root] = before.quality != CQ_NO_CHORD ? 1 : 0;
  cues.profiles[CQ_FOLLOW_ROOT_EARLIER][follower->earlier.root] =
      follower->earlier.quality != CQ_NO_CHORD ? 1 : 0;
  return cues;
}

void cq_follower_inputs(const cq_follower_cues* cues, int root, float inputs[CQ_FOLLOW_INPUTS])
{
  for (int i = 0; i < CQ_FOLLOW_SHARED; ++i) {
    *inputs++ = cues->shared[i];
  }
  for (int profile = 0; profile < CQ_FOLLOW_PROFILES; ++profile) {
    for (int i = root; i < root + 12; ++i) {
      *inputs++ = cues->profiles[profile][i < 12 ? i : i - 12];
    }
  }
}
