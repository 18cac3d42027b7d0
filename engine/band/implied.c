#include "band/implied.h"

#include "support/vectors.h"

#include <string.h>

const cq_implied_model cq_shipped_implied_model = {{
#include "band/implied_model.generated.inc"
}};

// The chance in each beat that the tune starts afresh, in any key.
static const float fresh_start = 0.002F;

// An earlier passage scores for each beat that matches. A beat counts this much of the one after
// it.
static const float match_kept = 0.85F;

// With this score, the tune is as likely as not to go on as that passage did.
static const float even_match = 1.8F;

static const float every_tonic[CQ_IMPLIED_TONICS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

enum {
  BEATS_AHEAD = 4,
  MATCHED_BEATS = 16,
  STATES = CQ_IMPLIED_IDIOMS * CQ_IMPLIED_CHORDS, // In each key
};

cq_tune_beat cq_tune_beat_of(const cq_beat_keys* keys, cq_bar_place place)
{
  cq_tune_beat beat = {{[CQ_IMPLIED_LATER] = keys->later}, place};
  if (keys->count) {
    beat.classes[place == CQ_ON_WEAK_BEAT ? CQ_IMPLIED_WEAK : CQ_IMPLIED_STRONG] =
        cq_class_bit(keys->highest);
  } else if (keys->held) {
    beat.classes[CQ_IMPLIED_HELD] = cq_class_bit(keys->highest_held);
  }
  return beat;
}

// Carries odds over the start of a beat, forwards or backwards in time.
CQ_INLINE void cross(cq_implied_odds* odds, const cq_implied_model* model, cq_bar_place place,
                     bool forwards)
{
  const cq_implied_odds known = *odds;
  for (int state = 0; state < STATES; ++state) {
    const cq_implied_idiom* idiom = &model->idioms[state / CQ_IMPLIED_CHORDS];
    const int chord = state % CQ_IMPLIED_CHORDS;
    float sums[CQ_IMPLIED_TONICS] = {0};
    cq_floats_add(sums, every_tonic, forwards ? fresh_start / 12 * idiom->first[chord] : 0,
                  CQ_IMPLIED_TONICS);
    cq_floats_add(sums, known.of[state], 1 - idiom->changes[place][chord], CQ_IMPLIED_TONICS);
#pragma GCC unroll 12
    for (int other = 0; other < CQ_IMPLIED_CHORDS; ++other) {
      const int from = forwards ? other : chord;
      const int to = forwards ? chord : other;
      cq_floats_add(sums, known.of[state - chord + other],
                    idiom->changes[place][from] * idiom->next[from][to], CQ_IMPLIED_TONICS);
    }
    cq_floats_copy(odds->of[state], sums, CQ_IMPLIED_TONICS);
  }
}

// Multiplies the odds by how well a pitch class suits each chord in each key.
static void weigh_note(cq_implied_odds* odds, const cq_implied_model* model, int kind, int pitch)
{
  for (int tonic = 0; tonic < 12; ++tonic) {
    const int degree = cq_pitch_class(pitch - tonic);
    for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
#pragma GCC unroll 12
      for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
        odds->of[idiom * CQ_IMPLIED_CHORDS + chord][tonic] *=
            model->idioms[idiom].notes[kind][chord][degree];
      }
    }
  }
}

// Weighs odds by a beat's notes, and makes them sum to 1.
CQ_WIDE static void weigh(cq_implied_odds* odds, const cq_implied_model* model, cq_tune_beat beat)
{
  for (int kind = 0; kind < CQ_IMPLIED_NOTE_KINDS; ++kind) {
    for (unsigned left = beat.classes[kind]; left; left &= left - 1) {
      weigh_note(odds, model, kind, __builtin_ctz(left));
    }
  }
  float sums[CQ_IMPLIED_TONICS] = {0};
  for (int state = 0; state < STATES; ++state) {
    cq_floats_add(sums, odds->of[state], 1, CQ_IMPLIED_TONICS);
  }
  float sum = 0;
  for (int tonic = 0; tonic < 12; ++tonic) {
    sum += sums[tonic];
  }
  for (int state = 0; state < STATES; ++state) {
    float scaled[CQ_IMPLIED_TONICS] = {0};
    cq_floats_add(scaled, odds->of[state], 1 / sum, CQ_IMPLIED_TONICS);
    cq_floats_copy(odds->of[state], scaled, CQ_IMPLIED_TONICS);
  }
}

// One step of the forward algorithm.
CQ_WIDE static void step_forward(cq_implied_odds* odds, const cq_implied_model* model,
                                 cq_tune_beat beat)
{
  cross(odds, model, beat.place, true);
  weigh(odds, model, beat);
}

void cq_implied_hear(cq_followed_tune* tune, const cq_implied_model* model, cq_tune_beat beat)
{
  step_forward(&tune->odds, model, beat);
  tune->beats[tune->count++ % CQ_TUNE_BEATS] = beat;
}

// An earlier passage: so many beats ago, and so many semitones lower.
typedef struct {
  size_t lag;
  int shift;
  float score;
} passage;

static cq_tune_beat beat_ago(const cq_followed_tune* tune, size_t lag, int shift)
{
  cq_tune_beat beat = tune->beats[(tune->count - lag) % CQ_TUNE_BEATS];
  for (int kind = 0; kind < CQ_IMPLIED_NOTE_KINDS; ++kind) {
    beat.classes[kind] = cq_classes_moved(beat.classes[kind], (unsigned)shift);
  }
  return beat;
}

static unsigned struck_in(cq_tune_beat beat)
{
  return beat.classes[CQ_IMPLIED_STRONG] | beat.classes[CQ_IMPLIED_WEAK];
}

static float likeness(cq_tune_beat a, cq_tune_beat b)
{
  const bool same = !memcmp(a.classes, b.classes, sizeof(a.classes));
  return !same ? -1 : struck_in(a) || a.classes[CQ_IMPLIED_LATER] ? 1 : 0.3F;
}

static passage find_passage(const cq_followed_tune* tune, cq_tune_beat beat)
{
  const size_t kept = CQ_MIN(tune->count, CQ_TUNE_BEATS);
  const unsigned sounds = struck_in(beat) | beat.classes[CQ_IMPLIED_HELD];
  passage best = {0};
  for (size_t lag = 2; lag <= kept; ++lag) {
    const cq_tune_beat then = beat_ago(tune, lag, 0);
    const unsigned sounded = struck_in(then) | then.classes[CQ_IMPLIED_HELD];
    if (then.place != beat.place || !struck_in(then) != !struck_in(beat) || !sounded != !sounds) {
      continue;
    }
    const int shift = sounds ? cq_pitch_class(__builtin_ctz(sounds) - __builtin_ctz(sounded)) : 0;
    float sum = shift ? -1.0F : struck_in(beat) ? 1.0F : 0;
    float weight = 1;
    // It matches as far back as suits it best, since a repeat has to begin somewhere.
    for (size_t back = 1;; ++back) {
      best = sum > best.score ? (passage){lag, shift, sum} : best;
      if (sum <= -2 || back > MATCHED_BEATS || lag + back > kept) {
        break;
      }
      sum += weight * likeness(beat_ago(tune, back, 0), beat_ago(tune, lag + back, shift));
      weight *= match_kept;
    }
  }
  return best;
}

// Weighs the odds by what followed an earlier passage, with the backward algorithm.
CQ_WIDE static void look_ahead(cq_implied_odds* odds, const cq_followed_tune* tune,
                               const cq_implied_model* model, passage earlier)
{
  cq_implied_odds coming;
  for (int state = 0; state < STATES; ++state) {
    cq_floats_copy(coming.of[state], every_tonic, CQ_IMPLIED_TONICS);
  }
  for (size_t ahead = CQ_MIN((size_t)BEATS_AHEAD, earlier.lag - 1); ahead; --ahead) {
    const cq_tune_beat beat = beat_ago(tune, earlier.lag - ahead, earlier.shift);
    weigh(&coming, model, beat);
    cross(&coming, model, beat.place, false);
  }
  for (int state = 0; state < STATES; ++state) {
    for (int tonic = 0; tonic < CQ_IMPLIED_TONICS; ++tonic) {
      odds->of[state][tonic] *= coming.of[state][tonic];
    }
  }
  const unsigned later = beat_ago(tune, earlier.lag, earlier.shift).classes[CQ_IMPLIED_LATER];
  weigh(odds, model, (cq_tune_beat){.classes[CQ_IMPLIED_LATER] = later});
}

// Adds up the chance of each root, of a minor chord on it, and of each key.
CQ_WIDE static void add_up(cq_implied_guess* guess, const cq_implied_odds* odds, float weight)
{
  for (int degree = 0; degree < 12; ++degree) {
    float all[CQ_IMPLIED_TONICS] = {0};
    float minor[CQ_IMPLIED_TONICS] = {0};
    for (int state = degree; state < STATES; state += 12) {
      cq_floats_add(all, odds->of[state], weight, CQ_IMPLIED_TONICS);
    }
    for (int state = 12 + degree; state < STATES; state += CQ_IMPLIED_CHORDS) {
      cq_floats_add(minor, odds->of[state], weight, CQ_IMPLIED_TONICS);
    }
    for (int tonic = 0; tonic < 12; ++tonic) {
      guess->roots[(tonic + degree) % 12] += all[tonic];
      guess->minor[(tonic + degree) % 12] += minor[tonic];
      guess->tonics[tonic] += all[tonic];
    }
  }
}

cq_implied_guess cq_implied_guess_at(const cq_followed_tune* tune, const cq_implied_model* model,
                                     cq_tune_beat beat)
{
  cq_implied_guess last = {0};
  add_up(&last, &tune->odds, 1);
  cq_implied_odds odds = tune->odds;
  step_forward(&odds, model, beat);
  const passage earlier = find_passage(tune, beat);
  const float square = earlier.score * earlier.score;
  cq_implied_guess guess = {.repeats = square / (square + even_match * even_match)};
  memcpy(guess.before, last.roots, sizeof(guess.before));
  add_up(&guess, &odds, 1 - guess.repeats);
  if (earlier.lag) {
    look_ahead(&odds, tune, model, earlier);
    add_up(&guess, &odds, guess.repeats);
  }
  return guess;
}
