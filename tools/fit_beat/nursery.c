#include "tools/fit_beat/nursery.h"

#include "tools/fit_beat/excerpt.h"

#include <stdlib.h>

enum {
  BARS = 16,
  RHYTHMS = 12,
  ENDINGS = 4,
  EIGHTH = CQ_QUARTER / 2,
  HIGHEST_DEGREE = 11,
};

// A rhythm has a digit for each note's length in eighths. The commoner ones come first.
typedef struct {
  cq_metre metre;
  const char* rhythms[RHYTHMS];
  const char* endings[ENDINGS];
} metre_rhythms;

static const metre_rhythms metres[] = {
    {{4, 4},
     {"2222", "224", "22112", "3122", "111122", "21122", "112112", "211211", "11111111", "422",
      "221111", "3131"},
     {"224", "314", "44", "62"}},
    {{3, 4},
     {"222", "42", "312", "2211", "1122", "21111", "42", "222", "111111", "3111", "411", "24"},
     {"6", "42", "6", "24"}},
    {{6, 8},
     {"2121", "11121", "21111", "111111", "213", "1113", "2121", "321", "33", "3111", "11121",
      "2121"},
     {"33", "51", "213", "1113"}},
};

// The root of each bar's chord is one of these degrees.
static const int roots[] = {0, 0, 0, 4, 4, 3};

static bool is_in_triad(int degree, int root)
{
  const int above = (degree + 7 - root) % 7;
  return above == 0 || above == 2 || above == 4;
}

// Mostly a step, or a repeat of the note before on a weak place. A strong place takes a chord tone.
static int next_degree(int degree, int root, bool strong, double repeats, cq_random* random)
{
  float weights[HIGHEST_DEGREE + 1];
  for (int to = 0; to <= HIGHEST_DEGREE; ++to) {
    const int leap = abs(to - degree);
    const double by_motion = leap == 0   ? repeats * (strong ? 0.25 : 1.0)
                             : leap == 1 ? 1.0
                                         : 1.2 / (leap * leap);
    weights[to] = (float)(by_motion * (is_in_triad(to, root) ? 1.0 : strong ? 0.12 : 0.6));
  }
  return (int)cq_random_choose(random, weights, CQ_COUNT(weights));
}

static const char* choose_rhythm(const metre_rhythms* from, cq_random* random)
{
  return from->rhythms[cq_random_below(random, 1 + cq_random_below(random, RHYTHMS))];
}

size_t nursery_invent(cq_note notes[NURSERY_NOTES], cq_random* random)
{
  static const float shares[CQ_COUNT(metres)] = {6, 2, 1.5F};
  static const uint8_t major[7] = {0, 2, 4, 5, 7, 9, 11};
  const metre_rhythms* from = &metres[cq_random_choose(random, shares, CQ_COUNT(shares))];
  const int32_t bar_ticks = cq_metre_bar(from->metre);
  const int32_t strong_ticks = from->metre.count == 3 ? bar_ticks : bar_ticks / 2;
  const int phrase_bars = from->metre.count == 4 && random_chance(random, 0.7) ? 2 : 4;
  const bool minor = random_chance(random, 0.25);
  const double repeats = random_between(random, 0.1, 2.5);
  const char* motif[2] = {choose_rhythm(from, random), choose_rhythm(from, random)};
  size_t count = 0;
  int degree = 2 * (int)cq_random_below(random, 3);
  for (int bar = 0; bar < BARS; ++bar) {
    const char* rhythm = bar % phrase_bars == phrase_bars - 1
                             ? from->endings[cq_random_below(random, ENDINGS)]
                         : random_chance(random, 0.5) ? motif[bar % 2]
                                                      : choose_rhythm(from, random);
    const int root = roots[cq_random_below(random, CQ_COUNT(roots))];
    for (int32_t in_bar = 0; *rhythm; in_bar += (*rhythm++ - '0') * EIGHTH) {
      degree = next_degree(degree, root, in_bar % strong_ticks == 0, repeats, random);
      const int step = degree + (minor ? 5 : 0);
      notes[count++] = (cq_note){.onset = (cq_ticks)bar * bar_ticks + in_bar,
                                 .length = (*rhythm - '0') * EIGHTH,
                                 .in_bar = in_bar,
                                 .tempo = CQ_DEFAULT_TEMPO,
                                 .metre = from->metre,
                                 .pitch = (uint8_t)(60 + step / 7 * 12 + major[step % 7]),
                                 .velocity = 80};
    }
  }
  return count;
}
