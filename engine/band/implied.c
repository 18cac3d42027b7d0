#include "band/implied.h"

#include "support/vectors.h"

#include <string.h>

const cq_implied_model cq_shipped_implied_model = {{
#include "band/implied_model.generated.inc"
}};

// The chance in each beat that the tune starts afresh, in any key.
static const float fresh_start = 0.002F;

// An earlier passage is scored by the beats that match, each counting for this much of the next.
static const float match_kept = 0.85F;
static const float mismatch = 1.0F;
static const float moved_match = 1.0F;

// With this score it is as likely as not to go on alike.
static const float even_match = 1.8F;

enum {
  BEATS_AHEAD = 4,
  MATCHED_BEATS = 16,
};

static void normalise(cq_implied_odds* odds)
{
  float sums[CQ_IMPLIED_TONICS] = {0};
  for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      cq_floats_add(sums, odds->of[idiom][chord], 1, CQ_IMPLIED_TONICS);
    }
  }
  float sum = 0;
  for (int tonic = 0; tonic < 12; ++tonic) {
    sum += sums[tonic];
  }
  const float scale = 1 / sum;
  for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      for (int tonic = 0; tonic < CQ_IMPLIED_TONICS; ++tonic) {
        odds->of[idiom][chord][tonic] *= scale;
      }
    }
  }
}

static void weigh_notes(cq_implied_odds* odds, const cq_implied_model* model,
                        cq_implied_note_kind kind, unsigned classes)
{
  for (; classes; classes &= classes - 1) {
    const int pitch = __builtin_ctz(classes);
    for (int tonic = 0; tonic < 12; ++tonic) {
      const int degree = cq_pitch_class(pitch - tonic);
      for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
        for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
          odds->of[idiom][chord][tonic] *= model->idioms[idiom].notes[kind][chord][degree];
        }
      }
    }
  }
}

static void weigh_beat(cq_implied_odds* odds, const cq_implied_model* model, cq_tune_beat beat)
{
  weigh_notes(odds, model, beat.place < 2 ? CQ_IMPLIED_STRONG : CQ_IMPLIED_WEAK, beat.struck);
  weigh_notes(odds, model, CQ_IMPLIED_HELD, beat.held);
  weigh_notes(odds, model, CQ_IMPLIED_LATER, beat.later);
  normalise(odds);
}

// Carries odds over the start of a beat, forwards or backwards in time.
CQ_WIDE static void cross(cq_implied_odds* odds, const cq_implied_model* model, int place,
                          bool forwards)
{
  const cq_implied_odds known = *odds;
  for (int i = 0; i < CQ_IMPLIED_IDIOMS; ++i) {
    const cq_implied_idiom* idiom = &model->idioms[i];
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      float sums[CQ_IMPLIED_TONICS] = {0};
      cq_floats_add(sums, known.of[i][chord], 1 - idiom->changes[place][chord], CQ_IMPLIED_TONICS);
      for (int other = 0; other < CQ_IMPLIED_CHORDS; ++other) {
        const int from = forwards ? other : chord;
        const int to = forwards ? chord : other;
        cq_floats_add(sums, known.of[i][other], idiom->changes[place][from] * idiom->next[from][to],
                      CQ_IMPLIED_TONICS);
      }
      cq_floats_copy(odds->of[i][chord], sums, CQ_IMPLIED_TONICS);
    }
  }
}

static void step(cq_implied_odds* odds, const cq_implied_model* model, cq_tune_beat beat)
{
  cross(odds, model, beat.place, true);
  for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      const float fresh = fresh_start / 12 * model->idioms[idiom].first[chord];
      for (int tonic = 0; tonic < 12; ++tonic) {
        odds->of[idiom][chord][tonic] += fresh;
      }
    }
  }
  weigh_beat(odds, model, beat);
}

void cq_implied_hear(cq_followed_tune* tune, const cq_implied_model* model, cq_tune_beat beat)
{
  if (tune->count || beat.struck || beat.later) {
    step(&tune->odds, model, beat);
    tune->beats[tune->count++ % CQ_TUNE_BEATS] = beat;
  }
}

// An earlier passage: so many beats ago, and so many semitones lower.
typedef struct {
  size_t lag;
  unsigned shift;
  float score;
} passage;

static cq_tune_beat beat_ago(const cq_followed_tune* tune, size_t lag, unsigned shift)
{
  const cq_tune_beat beat = tune->beats[(tune->count - lag) % CQ_TUNE_BEATS];
  return (cq_tune_beat){(uint16_t)cq_classes_moved(beat.struck, shift),
                        (uint16_t)cq_classes_moved(beat.held, shift),
                        (uint16_t)cq_classes_moved(beat.later, shift), beat.place};
}

static float likeness(cq_tune_beat a, cq_tune_beat b)
{
  const bool same = a.struck == b.struck && a.held == b.held && a.later == b.later;
  return !same ? -mismatch : a.struck || a.later ? 1 : 0.3F;
}

static passage find_passage(const cq_followed_tune* tune, cq_tune_beat beat)
{
  const size_t kept = CQ_MIN(tune->count, CQ_TUNE_BEATS);
  passage best = {0};
  for (size_t lag = 2; lag <= kept; ++lag) {
    cq_tune_beat then = beat_ago(tune, lag, 0);
    const unsigned sounded = then.struck | then.held;
    const unsigned sounds = beat.struck | beat.held;
    if (then.place != beat.place || !then.struck != !beat.struck || !sounded != !sounds) {
      continue;
    }
    const int shift = sounds ? cq_pitch_class(__builtin_ctz(sounds) - __builtin_ctz(sounded)) : 0;
    passage tried = {lag, (unsigned)shift, shift ? -moved_match : beat.struck ? 1 : 0};
    float weight = 1;
    float sum = tried.score;
    // It matches as far back as suits it best, since a repeat has to begin somewhere.
    for (size_t back = 1; back <= MATCHED_BEATS && lag + back <= kept && sum > -2; ++back) {
      sum += weight * likeness(beat_ago(tune, back, 0), beat_ago(tune, lag + back, tried.shift));
      tried.score = fmaxf(tried.score, sum);
      weight *= match_kept;
    }
    best = tried.score > best.score ? tried : best;
  }
  return best;
}

// Weighs the odds by what followed an earlier passage.
static void look_ahead(cq_implied_odds* odds, const cq_followed_tune* tune,
                       const cq_implied_model* model, passage earlier)
{
  cq_implied_odds coming = {0};
  for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      for (int tonic = 0; tonic < 12; ++tonic) {
        coming.of[idiom][chord][tonic] = 1;
      }
    }
  }
  for (size_t ahead = CQ_MIN((size_t)BEATS_AHEAD, earlier.lag - 1); ahead; --ahead) {
    const cq_tune_beat beat = beat_ago(tune, earlier.lag - ahead, earlier.shift);
    weigh_beat(&coming, model, beat);
    cross(&coming, model, beat.place, false);
  }
  weigh_notes(&coming, model, CQ_IMPLIED_LATER, beat_ago(tune, earlier.lag, earlier.shift).later);
  for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      for (int tonic = 0; tonic < CQ_IMPLIED_TONICS; ++tonic) {
        odds->of[idiom][chord][tonic] *= coming.of[idiom][chord][tonic];
      }
    }
  }
  normalise(odds);
}

static void add_up(cq_implied_guess* guess, const cq_implied_odds* odds, float weight)
{
  for (int idiom = 0; idiom < CQ_IMPLIED_IDIOMS; ++idiom) {
    for (int chord = 0; chord < CQ_IMPLIED_CHORDS; ++chord) {
      for (int tonic = 0; tonic < 12; ++tonic) {
        const float chance = weight * odds->of[idiom][chord][tonic];
        const int root = (tonic + chord) % 12;
        guess->roots[root] += chance;
        guess->minor[root] += chord / 12 == 1 ? chance : 0;
        guess->tonics[tonic] += chance;
      }
    }
  }
}

cq_implied_guess cq_implied_guess_at(const cq_followed_tune* tune, const cq_implied_model* model,
                                     cq_tune_beat beat)
{
  cq_implied_odds odds = tune->odds;
  step(&odds, model, beat);
  const passage earlier = find_passage(tune, beat);
  const float square = earlier.score * earlier.score;
  cq_implied_guess guess = {.repeats = square / (square + even_match * even_match)};
  cq_implied_guess last = {0};
  add_up(&last, &tune->odds, 1);
  memcpy(guess.before, last.roots, sizeof(guess.before));
  add_up(&guess, &odds, 1 - guess.repeats);
  if (earlier.lag) {
    look_ahead(&odds, tune, model, earlier);
    add_up(&guess, &odds, guess.repeats);
  }
  return guess;
}
