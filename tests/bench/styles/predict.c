// Bits a note that each style spends on the held-out pieces of each set.

#include "tests/bench/styles/bench.h"

#include "analysis/prediction.h"
#include "consequent/base.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  OPENING_NOTES = 200,
  NO_STYLE = FACTORY_LEARNT_STYLES,
};

static double piece_bits(cq_predictor* predictor, const cq_midi_file* file, size_t count)
{
  double bits = 0;
  for (size_t n = 0; n < count; ++n) {
    float odds[CQ_PITCHES];
    if (cq_predict_note(predictor, file, n, odds) != CQ_OK) {
      abort();
    }
    bits -= log2((double)odds[file->notes[n].pitch]);
  }
  return bits;
}

static int best_other(const double* bits, int own)
{
  int best = !own;
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    best = style != own && bits[style] < bits[best] ? style : best;
  }
  return best;
}

static void predict_set(cq_predictor* const* predictors, int set)
{
  cq_corpus corpus = factory_corpus(set);
  double sums[NO_STYLE + 1] = {0};
  double notes = 0;
  int pieces = 0;
  int won = 0;
  for (size_t i = 0; i < corpus.count; ++i) {
    if (cq_corpus_is_test(&corpus, i)) {
      cq_midi_file file = cq_corpus_read(&corpus, i);
      const size_t count = CQ_MIN(file.note_count, OPENING_NOTES);
      double bits[NO_STYLE + 1];
      for (int style = 0; style <= NO_STYLE; ++style) {
        bits[style] = piece_bits(predictors[style], &file, count);
        sums[style] += bits[style];
      }
      notes += (double)count;
      ++pieces;
      won += bits[set] < bits[best_other(bits, set)];
      cq_midi_file_free(&file);
    }
  }
  const int rival = best_other(sums, set);
  printf("%s\t%.3f\t%.3f\t%s\t%.3f\t%d/%d\n", cq_style_names[set], sums[set] / notes,
         sums[rival] / notes, cq_style_names[rival], sums[NO_STYLE] / notes, won, pieces);
  cq_corpus_free(&corpus);
}

void styles_predict(style_set styles)
{
  cq_predictor* predictors[NO_STYLE + 1];
  for (int style = 0; style <= NO_STYLE; ++style) {
    predictors[style] =
        cq_predictor_new((cq_layers){.style = style < NO_STYLE ? styles[style] : NULL});
  }
  puts("set\town style\tbest other\twhich\tno style\tpieces won");
  for (int set = 0; set < FACTORY_LEARNT_STYLES; ++set) {
    predict_set(predictors, set);
  }
  for (int style = 0; style <= NO_STYLE; ++style) {
    cq_predictor_free(predictors[style]);
  }
}
