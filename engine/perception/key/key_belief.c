#include "perception/key/key_belief.h"

#include "support/vectors.h"

#include <stddef.h>
#include <string.h>

// The chance at each note of a move to the dominant, the subdominant or the relative key, and to
// any one other key.
typedef struct {
  float near;
  float far;
} move_chances;

// In a single line, a near move takes a few notes to prove, and a far one about a bar.
static const move_chances line_moves = {1e-3F, 1e-4F};

// Music with chords changes key with a chord, and borrows many notes from other keys in between.
static const move_chances moves_at_chord = {3e-3F, 3e-3F};
static const move_chances moves_within_chord = {1e-6F, 1e-6F};

// The share of major keys that are blues, and the chance at each note that this changes.
static const float blues_share = 0.2F;
static const float blues_move = 1e-4F;

// After a silence the player may well begin anew, so a move to any other key has this chance.
static const double pause_seconds = 2.0;
static const float move_after_pause = 0.02F;

// The profiles were fitted to passages named by their main key even where they stray from it, so
// they are too forgiving to follow a single line's few notes into a new key. Chords give enough
// evidence as they are.
static const float single_line_gain = 0.8F;

// Songs and dances are in major far more often than the music that the profiles come from.
static const float major_share = 0.67F;

void cq_key_belief_init(cq_key_belief* belief)
{
  *belief = (cq_key_belief){0};
  for (int key = 0; key < CQ_KEYS; ++key) {
    belief->of[key] = (key < 12 ? major_share : 1.0F - major_share) / 12;
    belief->blues[key % 12] = blues_share;
  }
}

// Writes the odds that the cues of one note or chord give to each of `keys` keys.
static inline void weigh(const float* profiles, int keys, const float* amounts, int cues,
                         float gain, int pitch, float* odds)
{
  float profile[CQ_HARMONY_KEYS];
  for (int i = 0; i < keys; ++i) {
    float log_odds = 0.0F;
#pragma GCC unroll 16
    for (int cue = 0; cue < cues; ++cue) {
      log_odds += amounts[cue] * profiles[cue * keys + i];
    }
    profile[i] = cq_exp(gain * log_odds);
  }
  for (ptrdiff_t mode = 0; mode < keys; mode += 12) {
    // Two octaves of the mode's profile, so that every key finds the note at a fixed distance.
    float octaves[2 * 12];
    memcpy(octaves, profile + mode, 12 * sizeof(float));
    memcpy(octaves + 12, profile + mode, 12 * sizeof(float));
    const float* above_c = octaves + 12 + pitch % 12;
#pragma GCC unroll 12
    for (int tonic = 0; tonic < 12; ++tonic) {
      odds[mode + tonic] = above_c[-tonic];
    }
  }
}

// One step of the filter, for a note that the context has just taken in. `leaving` is the part of
// each key's probability that may move to a near key.
static inline void update(cq_key_belief* belief, const float odds[CQ_KEYS], move_chances moves,
                          const float leaving[CQ_KEYS])
{
  const uint32_t notes_before = belief->context.notes - 1;
  const float* of = belief->of;
  float arriving[CQ_KEYS];
  float next[CQ_KEYS];
  float sum = 0.0F;
#pragma GCC unroll 24
  for (int key = 0; key < CQ_KEYS; ++key) {
    arriving[key] =
        moves.far + moves.near * (leaving[cq_key_above(key, 5)] + leaving[cq_key_above(key, 7)] +
                                  leaving[cq_key_relative(key)]);
    next[key] = (of[key] + arriving[key]) * odds[key];
    sum += next[key];
  }
  for (int key = 0; key < CQ_KEYS; ++key) {
    belief->since[key] += (arriving[key] > of[key]) * (notes_before - belief->since[key]);
    belief->of[key] = next[key] / sum;
  }
}

// The chances of a move at a note that the context has not yet taken in.
static move_chances moves_at(const cq_key_context* context, const cq_note* note, move_chances usual)
{
  const double silence = (double)(note->onset - context->end) * cq_seconds_per_tick(note->tempo);
  usual.far = context->notes > 0 && silence >= pause_seconds ? move_after_pause : usual.far;
  return usual;
}

CQ_WIDE void cq_key_belief_hear(cq_key_belief* belief, const cq_heard* heard)
{
  if (cq_note_is_drum(&heard->note)) {
    return;
  }
  const move_chances moves = moves_at(&belief->context, &heard->note, line_moves);
  float amounts[CQ_KEY_CUES];
  cq_key_cues(&belief->context, heard, amounts);
  const float gain = 1.0F + single_line_gain * (1.0F - belief->context.texture);
  float odds[CQ_KEYS];
  weigh((const float*)cq_key_profiles, CQ_KEYS, amounts, CQ_KEY_CUES, gain, heard->note.pitch,
        odds);
  update(belief, odds, moves, belief->of);
}

// Gives each major key the odds of its plain and its blues profile together.
static inline void fold_in_blues(cq_key_belief* belief, float far, float odds[CQ_HARMONY_KEYS])
{
  for (int tonic = 0; tonic < 12; ++tonic) {
    // A key that the music would only now be moving to has no past that could show a blues.
    const float afresh = blues_move + (1.0F - blues_move) * far / (belief->of[tonic] + far);
    const float before = belief->blues[tonic] + afresh * (blues_share - belief->blues[tonic]);
    const float of_blues = before * odds[CQ_BLUES + tonic];
    odds[tonic] = of_blues + (1.0F - before) * odds[tonic];
    belief->blues[tonic] = of_blues / odds[tonic];
  }
}

// `of_chord` is NULL unless the note starts a chord.
CQ_WIDE static void hear_harmony(cq_key_belief* belief, const cq_heard* heard,
                                 const float* of_chord)
{
  const move_chances moves =
      moves_at(&belief->context, &heard->note, of_chord ? moves_at_chord : moves_within_chord);
  float of_note[CQ_KEY_CUES];
  cq_key_cues(&belief->context, heard, of_note);
  float odds[CQ_HARMONY_KEYS];
  weigh((const float*)cq_harmony_profiles, CQ_HARMONY_KEYS, of_note, CQ_KEY_CUES, 1.0F,
        heard->note.pitch, odds);
  if (of_chord) {
    float more[CQ_HARMONY_KEYS];
    weigh((const float*)(cq_harmony_profiles + CQ_KEY_CUES), CQ_HARMONY_KEYS, of_chord,
          CQ_CHORD_CUES, 1.0F, heard->chord.root, more);
    for (int key = 0; key < CQ_HARMONY_KEYS; ++key) {
      odds[key] *= more[key];
    }
  }
  // A blues stays in its key through bars of its subdominant and dominant.
  float leaving[CQ_KEYS];
  for (int key = 0; key < CQ_KEYS; ++key) {
    leaving[key] = belief->of[key] * (key < 12 ? 1.0F - belief->blues[key] : 1.0F);
  }
  fold_in_blues(belief, moves.far, odds);
  update(belief, odds, moves, leaving);
}

void cq_key_belief_hear_with_chord(cq_key_belief* belief, const cq_heard* heard)
{
  float of_chord[CQ_CHORD_CUES];
  const bool starts_chord = cq_chord_cues(&belief->chords, heard, of_chord);
  if (cq_chords_are_played(&belief->chords)) {
    hear_harmony(belief, heard, starts_chord ? of_chord : NULL);
  } else {
    cq_key_belief_hear(belief, heard);
  }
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
