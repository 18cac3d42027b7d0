#include "perception/key/key_belief.h"

#include "support/vectors.h"

#include <stddef.h>
#include <string.h>

// The chance at each note of a move to the dominant, the subdominant or the relative key, and to
// any one other key. A near move takes a few notes to prove; a far one takes about a bar.
static const float near_move = 1e-3F;
static const float far_move = 1e-4F;

// After a silence the player may well begin anew: the same chance, for any one other key.
static const double pause_seconds = 2.0;
static const float move_after_pause = 0.02F;

// The profiles were fitted to passages named by their main key even where they stray from it, so
// they are too forgiving to follow a single line's few notes into a new key. Chords have enough.
static const float single_line_gain = 0.8F;

// Songs and dances are in major far more often than the music that the profiles come from.
static const float major_share = 0.67F;

// Of numbers from -80 to 80, to seven digits. Unlike expf, it is turned into vector instructions.
static inline float exponential(float value)
{
  const int32_t exponent = (int32_t)(value * 1.442695F + 127.5F);
  const float twos = (float)(exponent - 127);
  const float x = (value - twos * 0.693359375F) + twos * 2.1219444e-4F; // ln 2, in two parts
  const uint32_t bits = (uint32_t)exponent << 23U;
  float power = 0.0F;
  memcpy(&power, &bits, sizeof power);
  const float tail = 1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120 + x * (1.0F / 720)));
  return power * (1.0F + x * (1.0F + x * (0.5F + x * tail)));
}

void cq_key_belief_init(cq_key_belief* belief)
{
  *belief = (cq_key_belief){0};
  for (int key = 0; key < CQ_KEYS; ++key) {
    belief->of[key] = (key < 12 ? major_share : 1.0F - major_share) / 12;
  }
}

CQ_WIDE void cq_key_belief_hear(cq_key_belief* belief, const cq_heard* heard)
{
  if (cq_note_is_drum(&heard->note)) {
    return;
  }
  const uint32_t notes_before = belief->context.notes;
  const double silence =
      (double)(heard->note.onset - belief->context.end) * cq_seconds_per_tick(heard->note.tempo);
  const float any_move = notes_before > 0 && silence >= pause_seconds ? move_after_pause : far_move;
  float amounts[CQ_KEY_CUES];
  cq_key_cues(&belief->context, heard, amounts);
  const float gain = 1.0F + single_line_gain * (1.0F - belief->context.texture);
  float profile[CQ_KEYS];
  for (int i = 0; i < CQ_KEYS; ++i) {
    float log_odds = 0.0F;
#pragma GCC unroll 16
    for (int cue = 0; cue < CQ_KEY_CUES; ++cue) {
      log_odds += amounts[cue] * cq_key_profiles[cue][i];
    }
    profile[i] = exponential(gain * log_odds);
  }

  // Two octaves of each mode's profile, so that every key finds the note at a fixed distance.
  float octaves[2][2 * 12];
  for (size_t half = 0; half < 4; ++half) {
    memcpy(octaves[half / 2] + half % 2 * 12, profile + half / 2 * 12, 12 * sizeof(float));
  }
  const ptrdiff_t above_c = 12 + heard->note.pitch % 12;
  const float* of = belief->of;
  float arriving[CQ_KEYS];
  float next[CQ_KEYS];
  float sum = 0.0F;
#pragma GCC unroll 24
  for (int key = 0; key < CQ_KEYS; ++key) {
    arriving[key] = any_move + near_move * (of[cq_key_above(key, 5)] + of[cq_key_above(key, 7)] +
                                            of[cq_key_relative(key)]);
    next[key] = (of[key] + arriving[key]) * octaves[key / 12][above_c - key % 12];
    sum += next[key];
  }
  for (int key = 0; key < CQ_KEYS; ++key) {
    belief->since[key] += (arriving[key] > of[key]) * (notes_before - belief->since[key]);
    belief->of[key] = next[key] / sum;
  }
}

int cq_key_belief_best(const cq_key_belief* belief)
{
  return cq_key_with_most(belief->of);
}

int cq_key_with_most(const float scores[CQ_KEYS])
{
  int best = 0;
  float most = scores[0];
  for (int key = 1; key < CQ_KEYS; ++key) {
    best = scores[key] > most ? key : best;
    most = scores[key] > most ? scores[key] : most;
  }
  return best;
}
