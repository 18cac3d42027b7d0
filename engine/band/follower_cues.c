#include "band/follower_cues.h"

#include <string.h>

const cq_quality cq_followed_qualities[CQ_FOLLOW_QUALITIES] = {
    CQ_CHORD_MAJ, CQ_CHORD_MIN,   CQ_CHORD_7,    CQ_CHORD_MIN7, CQ_CHORD_MAJ7,
    CQ_CHORD_DIM, CQ_CHORD_HDIM7, CQ_CHORD_SUS4, CQ_CHORD_SUS2};

// The weight of the tune's hidden Markov model, and a floor that is added to its chances so that it
// never rules a root out.
static const float implied_weight = 0.6F;
static const float least_implied = 0.003F;

// The sums in cq_follower_past decay by these factors at each beat.
static const float lately_kept = 0.9F;
static const float overall_kept = 0.99F;
static const float accompanied_kept = 0.85F;

// With more notes than this sounding on average, a beat holds more than a legato tune.
static const float most_tune_notes = 1.6F;

static float sum_of(const float amounts[12])
{
  float sum = 0;
  for (int i = 0; i < 12; ++i) {
    sum += amounts[i];
  }
  return sum;
}

void cq_follower_past_add(cq_follower_past* past, const cq_recent_keys* keys, cq_chord_beat beat,
                          cq_chord chord)
{
  const cq_beat_keys played = cq_keys_at_beat(keys, beat, CQ_PITCHES);
  cq_implied_hear(&past->tune, &cq_shipped_implied_model, cq_tune_beat_of(&played, beat.place));
  float classes[12] = {0};
  beat.start += beat.length;
  const int lowest = cq_keys_before_beat(keys, beat, 1, classes);
  // A rest changes none of the sums.
  if (lowest < CQ_PITCHES) {
    const float now = lowest < CQ_LOWEST_TUNE || sum_of(classes) > most_tune_notes ? 1 : 0;
    const float kept = sum_of(past->roots) > 0 ? accompanied_kept : 0;
    past->accompanied = now + kept * (past->accompanied - now);
    for (int i = 0; i < 12; ++i) {
      past->lately[i] = lately_kept * past->lately[i] + classes[i];
      past->overall[i] = overall_kept * past->overall[i] + classes[i];
      past->roots[i] = overall_kept * past->roots[i] + (i == chord.root ? 1.0F : 0.0F);
    }
  }
  if (chord.root != past->before.root) {
    past->earlier = past->before;
    past->beats_held = 0;
  }
  past->beats_held = CQ_MIN(past->beats_held + 1, 12);
  past->before = chord;
}

static void mark(float profile[12], unsigned classes, float value)
{
  for (int i = 0; i < 12; ++i) {
    profile[i] = cq_has_class(classes, i) ? value : profile[i];
  }
}

// The square root lets a rare note of the scale count, beside the tonic.
static void write_shares(const float amounts[12], float shares[12])
{
  float most = 0.5F;
  for (int i = 0; i < 12; ++i) {
    most = CQ_MAX(most, amounts[i]);
  }
  for (int i = 0; i < 12; ++i) {
    shares[i] = sqrtf(amounts[i] / most);
  }
}

static void hear_keys(const cq_recent_keys* recent, cq_chord_beat beat, cq_follower_cues* cues)
{
  const cq_beat_keys* keys = &cues->keys;
  float(*profiles)[12] = cues->profiles;
  const float depth = cq_depth_of(keys->lowest);
  mark(profiles[CQ_FOLLOW_STRUCK], keys->struck, 1);
  mark(profiles[CQ_FOLLOW_STRUCK_LOWEST], cq_class_bit(keys->lowest), 2 * depth);
  mark(profiles[CQ_FOLLOW_STRUCK_HIGHEST], cq_class_bit(keys->highest),
       1 - cq_depth_of(keys->highest));
  mark(profiles[CQ_FOLLOW_HELD], keys->held, 1);
  mark(profiles[CQ_FOLLOW_LAST_KEY], cq_class_bit(keys->last), keys->last >= 0 ? 1 : 0);
  memcpy(profiles[CQ_FOLLOW_JUST_BEFORE], keys->just_before, sizeof(keys->just_before));

  float last[12] = {0};
  float few[12] = {0};
  cq_keys_before_beat(recent, beat, 1, last);
  const int lowest = cq_keys_before_beat(recent, beat, 3, few);
  write_shares(last, profiles[CQ_FOLLOW_LAST_BEAT]);
  write_shares(few, profiles[CQ_FOLLOW_LAST_BEATS]);
  mark(profiles[CQ_FOLLOW_LAST_LOWEST], cq_class_bit(lowest), cq_depth_of(lowest));
  cues->shared[CQ_FOLLOW_ATTACK_SIZE] = (float)CQ_MIN(keys->count, 4) / 4;
  cues->shared[CQ_FOLLOW_DEPTH] = depth;
  cues->shared[CQ_FOLLOW_NEW_BASS] = depth * (float)CQ_CLAMP(lowest + 8 - keys->lowest, 0, 8) / 8;
}

static void hear_past(const cq_follower_past* past, cq_follower_cues* cues)
{
  const cq_chord before = past->before;
  write_shares(past->lately, cues->profiles[CQ_FOLLOW_LATELY]);
  write_shares(past->overall, cues->profiles[CQ_FOLLOW_WHOLE_PIECE]);
  write_shares(past->roots, cues->profiles[CQ_FOLLOW_ROOTS]);
  cues->profiles[CQ_FOLLOW_ROOT_BEFORE][before.root] = cq_is_chord(before);
  cues->profiles[CQ_FOLLOW_ROOT_EARLIER][past->earlier.root] = cq_is_chord(past->earlier);
  cues->shared[CQ_FOLLOW_BEATS_HELD] = (float)past->beats_held / 8;
  cues->shared[CQ_FOLLOW_JUST_CHANGED] = past->beats_held == 1 ? 1 : 0;
  cues->shared[CQ_FOLLOW_ACCOMPANIED] = past->accompanied;
  cues->shared[CQ_FOLLOW_WAS_MINOR] = cq_has_class(cq_chord_classes(before), before.root + 3);
  cues->shared[CQ_FOLLOW_WAS_DOMINANT] = before.quality == CQ_CHORD_7 ? 1 : 0;
  cues->shared[CQ_FOLLOW_OPENING] = fmaxf(1 - sum_of(past->roots) / 12, 0);
}

static void hear_forecast(const cq_chord_forecast* forecast, cq_chord_beat beat,
                          cq_follower_cues* cues)
{
  const cq_grid* grid = &forecast->grid;
  const int32_t step = cq_metre_chord_step(grid->metre);
  const int32_t bar = cq_metre_bar(grid->metre);
  const cq_key key = forecast->key.scale ? forecast->key : forecast->heard_key;
  cues->profiles[key.minor ? CQ_FOLLOW_MINOR_TONIC : CQ_FOLLOW_MAJOR_TONIC][key.tonic] =
      key.confidence;
  cues->shared[CQ_FOLLOW_DOWNBEAT] = beat.place == CQ_ON_BAR_LINE ? 1 : 0;
  cues->shared[CQ_FOLLOW_HALF_BAR] = beat.place == CQ_IN_MID_BAR ? 1 : 0;
  cues->shared[CQ_FOLLOW_LAST_OF_BAR] = beat.in_bar + step >= bar ? 1 : 0;
  cues->shared[CQ_FOLLOW_IN_THREE] = bar == 3 * step ? 1 : 0;
  const long long index =
      llround((beat.start - (double)cq_grid_to_clock(grid, forecast->start)) / beat.length);
  if (index < 0 || index >= CQ_FORECAST_STEPS) {
    return;
  }
  const long long number = forecast->bar + index * step / bar;
  cues->shared[CQ_FOLLOW_BAR_OF_FOUR + (number & 3)] = 1;
  cues->shared[CQ_FOLLOW_LATER_FOUR] = number & 4 ? 1.0F : 0.0F;
  cues->expected = forecast->chords[index];
  cues->chosen = (forecast->chosen >> index) & 1;
  // An attack that was not expected shows that the piece goes another way.
  const bool as_expected = cues->keys.count
                               ? cq_has_class(forecast->struck[index], cues->keys.highest)
                               : !forecast->struck[index];
  const float trust = forecast->certainty * (as_expected ? 2.0F : 0.7F);
  cues->shared[CQ_FOLLOW_AS_EXPECTED] = as_expected ? forecast->certainty : 0;
  cues->profiles[CQ_FOLLOW_EXPECTED_ROOT][cues->expected.root] =
      cq_is_chord(cues->expected) ? trust : 0;
  for (long long i = index; i < CQ_MIN(index + 4, CQ_FORECAST_STEPS); ++i) {
    mark(cues->profiles[i < index + 2 ? CQ_FOLLOW_EXPECTED_NOW : CQ_FOLLOW_EXPECTED_SOON],
         forecast->struck[i], trust);
  }
}

static void hear_tune(const cq_followed_tune* tune, cq_bar_place place, cq_follower_cues* cues)
{
  cq_tune_beat beat = cq_tune_beat_of(&cues->keys, place);
  // The chord must be the same whenever in the beat it is asked for.
  beat.classes[CQ_IMPLIED_LATER] = 0;
  const cq_implied_guess guess = cq_implied_guess_at(tune, &cq_shipped_implied_model, beat);
  for (int i = 0; i < 12; ++i) {
    cues->profiles[CQ_FOLLOW_IMPLIED_ROOT][i] = sqrtf(guess.roots[i]);
    cues->profiles[CQ_FOLLOW_IMPLIED_MINOR][i] = sqrtf(guess.minor[i]);
    cues->profiles[CQ_FOLLOW_IMPLIED_BEFORE][i] = sqrtf(guess.before[i]);
    cues->profiles[CQ_FOLLOW_IMPLIED_TONIC][i] = sqrtf(guess.tonics[i]);
  }
  cues->shared[CQ_FOLLOW_REPEATS] = guess.repeats;
}

cq_follower_cues cq_follower_cues_of(const cq_follower_past* past, const cq_recent_keys* keys,
                                     const cq_chord_forecast* forecast, cq_chord_beat beat)
{
  cq_follower_cues cues = {.shared[CQ_FOLLOW_ONE] = 1,
                           .keys = cq_keys_at_beat(keys, beat, CQ_PITCHES)};
  hear_keys(keys, beat, &cues);
  hear_past(past, &cues);
  hear_forecast(forecast, beat, &cues);
  cues.alone =
      past->accompanied <= 0.5F && cues.keys.count <= 1 && cues.keys.lowest >= CQ_LOWEST_TUNE;
  if (cues.alone) {
    hear_tune(&past->tune, beat.place, &cues);
  }
  return cues;
}

float cq_follower_inputs(const cq_follower_cues* cues, int root, float inputs[CQ_FOLLOW_INPUTS])
{
  memcpy(inputs, cues->shared, sizeof(cues->shared));
  inputs += CQ_FOLLOW_SHARED;
  for (int profile = 0; profile < CQ_FOLLOW_PROFILES; ++profile) {
    // Written out twice, the profile can be read from any root without wrapping round.
    float twice[24];
    memcpy(twice, cues->profiles[profile], sizeof(float[12]));
    memcpy(twice + 12, cues->profiles[profile], sizeof(float[12]));
    memcpy(inputs, twice + root, sizeof(float[12]));
    inputs += 12;
  }
  const float cue = cues->profiles[CQ_FOLLOW_IMPLIED_ROOT][root];
  return cues->alone ? implied_weight * logf(cue * cue + least_implied) : 0;
}
