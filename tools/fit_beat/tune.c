// Tunes the tracker's constants, one at a time, on the performances that are not held out.

#include "midi/tapping.h"
#include "tests/support/beat_score.h"
#include "tests/support/corpus.h"
#include "tools/fit_beat/fit.h"
#include "tools/support/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_NOTES = 1200 // Of each piece
};

typedef struct {
  cq_midi_file file;
  cq_tap* truth;
  size_t truth_count;
} performance;

static double score(const performance* pieces, size_t count, const float* tuned)
{
  double sum = 0.0;
  for (const performance* piece = pieces; piece < pieces + count; ++piece) {
    size_t tap_count = 0;
    cq_tap* taps = cq_tap_file(&piece->file, tuned, &tap_count);
    sum += beat_f_measure(taps, tap_count, piece->truth, piece->truth_count, false);
    free(taps);
  }
  return sum / (double)count;
}

static performance read_opening(const cq_corpus* corpus, size_t index)
{
  performance piece = {.file = cq_corpus_read(corpus, index)};
  piece.truth = beat_truth(corpus->paths[index], &piece.truth_count);
  if (piece.file.note_count > MOST_NOTES) {
    piece.file.note_count = MOST_NOTES;
    const double end = cq_midi_file_seconds(&piece.file, piece.file.notes[MOST_NOTES].onset);
    while (piece.truth_count > 0 && piece.truth[piece.truth_count - 1].seconds > end) {
      --piece.truth_count;
    }
  }
  return piece;
}

void fit_tune(void)
{
  cq_corpus corpus = cq_corpus_open("performed");
  performance* pieces = fit_allocate(corpus.count, sizeof *pieces);
  size_t count = 0;
  for (size_t i = 0; i < corpus.count; ++i) {
    if (!cq_corpus_is_test(&corpus, i)) {
      pieces[count++] = read_opening(&corpus, i);
    }
  }
  float tuned[CQ_TUNED_COUNT];
  memcpy(tuned, cq_beat_tuned, sizeof tuned);
  double best = score(pieces, count, tuned);
  const double least_gain = 0.002; // Less than this is noise
  const float factors[] = {1.6F, 1.25F};
  for (size_t i = 0; i < (size_t)2 * CQ_TUNED_COUNT; ++i) {
    float* value = &tuned[i % CQ_TUNED_COUNT];
    float factor = factors[i / CQ_TUNED_COUNT];
    for (int failures = 0; failures < 2;) {
      const float old = *value;
      *value *= factor;
      const double tried = score(pieces, count, tuned);
      if (tried > best + least_gain) {
        best = tried;
        failures = 1;
      } else {
        *value = old;
        factor = 1.0F / factor;
        ++failures;
      }
    }
    fprintf(stderr, "constant %zu is %.4f: F-measure %.3f\n", i % CQ_TUNED_COUNT, *value, best);
  }
  table_write("perception/beat/tuned", "fit_beat tune", tuned, CQ_TUNED_COUNT, 4);
  for (size_t i = 0; i < count; ++i) {
    cq_midi_file_free(&pieces[i].file);
    free(pieces[i].truth);
  }
  free(pieces);
  cq_corpus_free(&corpus);
}
