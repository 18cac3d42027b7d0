// Tunes the tracker's constants on the performances and songs that are not held out.
//
// The F-measure is rough, so trying one constant at a time would follow its noise. All are tried at
// once instead, by simultaneous perturbation (Spall, 1992), and the small steps average it out.

#include "perception/beat/model.h"
#include "tests/support/beat_score.h"
#include "tests/support/heard_piece.h"
#include "tools/fit_beat/fit.h"
#include "tools/support/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  ROUNDS = 60,
  PERFORMANCE_NOTES = 1500,
  SONG_NOTES = 600,
  SONG_SPACING = 8, // Every so many songs are used
};

typedef struct {
  beat_piece* pieces;
  size_t count;
} piece_set;

static piece_set read_set(const char* name, beat_piece (*read)(const cq_corpus*, size_t),
                          size_t spacing, size_t notes)
{
  cq_corpus corpus = cq_corpus_open(name);
  piece_set set = {heard_allocate(corpus.count, sizeof *set.pieces), 0};
  for (size_t i = 0; i < corpus.count; i += spacing) {
    if (!cq_corpus_is_test(&corpus, i)) {
      set.pieces[set.count] = read(&corpus, i);
      beat_piece_shorten(&set.pieces[set.count++], notes);
    }
  }
  cq_corpus_free(&corpus);
  return set;
}

static void free_set(piece_set* set)
{
  for (size_t i = 0; i < set->count; ++i) {
    beat_piece_free(&set->pieces[i]);
  }
  free(set->pieces);
}

// Beats count twice as much as downbeats.
static double score_set(const piece_set* set, const float* tuned)
{
  double sum = 0.0;
  for (size_t i = 0; i < set->count; ++i) {
    const beat_measures measures = beat_measure(&set->pieces[i], tuned);
    sum += (2.0 * measures.beats + measures.downbeats) / 3.0;
  }
  return sum / (double)set->count;
}

// Multiplies each constant whose bit is set in `signs` by e to the `power`, and divides the others.
static void perturb(const float* from, uint64_t signs, double power, float* to)
{
  for (size_t i = 0; i < CQ_TUNED_COUNT; ++i) {
    to[i] = from[i] * (float)exp((signs >> i & 1U) ? power : -power);
  }
}

void fit_tune(void)
{
  const double reach = 0.25;
  const double gain = 8.0;
  piece_set performances = read_set("performed", beat_performance, 1, PERFORMANCE_NOTES);
  piece_set songs = read_set("songs", beat_song, SONG_SPACING, SONG_NOTES);
  cq_random random = {0};
  float tuned[CQ_TUNED_COUNT];
  memcpy(tuned, cq_beat_tuned, sizeof tuned);
  for (int round = 0; round < ROUNDS; ++round) {
    const uint64_t signs = cq_random_next(&random);
    double scores[2];
    for (int side = 0; side < 2; ++side) {
      float tried[CQ_TUNED_COUNT];
      perturb(tuned, signs, side ? reach : -reach, tried);
      scores[side] = 0.75 * score_set(&performances, tried) + 0.25 * score_set(&songs, tried);
    }
    perturb(tuned, signs, gain * (1.0 - 0.7 * round / ROUNDS) * (scores[1] - scores[0]), tuned);
    fprintf(stderr, "Round %d: %.3f\n", round + 1, (scores[0] + scores[1]) / 2.0);
  }
  table_write("perception/beat/tuned", "fit_beat tune", tuned, CQ_TUNED_COUNT, 4);
  free_set(&performances);
  free_set(&songs);
}
