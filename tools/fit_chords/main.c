// Fits the chord finder's weights and writes them into the source tree. A number of thousands of
// passages to learn from may be given, for a quick trial.

#include "tools/fit_chords/fit.h"

#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <stdlib.h>

enum {
  PASSAGES_IN_A_BATCH = 4,
  USUAL_THOUSANDS = 400,
  REPORTS = 5,
};

static const float source_shares[SOURCES] = {
    [SOURCE_SONGS] = 13,     [SOURCE_PEDALLED_SONGS] = 13, [SOURCE_SONG_ACCOMPANIMENTS] = 5,
    [SOURCE_SONG_TUNES] = 4, [SOURCE_POP_CHARTS] = 12,     [SOURCE_PROGRESSIONS] = 50,
    [SOURCE_FOLK_TUNES] = 5};

// Learns from a few whole bars, drawn by lot. Returns the log probability for each step.
static float learn_passage(const examples* from, trainer* fit, cq_random* random)
{
  const size_t margin = (size_t)2 * PASSAGE_STEPS;
  size_t first = 1 + cq_random_below(random, from->count - 2 * margin);
  for (size_t left = margin; left > 0 && !from->steps[first].starts_bar; --left) {
    ++first;
  }
  int count = PASSAGE_STEPS;
  while (count > 1 && !from->steps[first + (size_t)count].starts_bar) {
    --count;
  }
  return add_gradient(from->steps + first, from->labels + first, count,
                      (const cq_chord_weights*)fit->weights, (cq_chord_weights*)fit->gradient) /
         (float)count;
}

static void write_weights(const cq_chord_weights* weights)
{
  enum {
    DECIMALS = 3
  };
  FILE* table = table_create("perception/chords/chord_weights", "fit_chords");
  fputs("{\n", table);
  table_add(table, weights->network, CQ_SPAN_WEIGHTS, DECIMALS);
  fputs("}, {\n", table);
  for (int from = 0; from < CQ_CHORD_FAMILIES; ++from) {
    fputs("{\n", table);
    for (int up = 0; up < 12; ++up) {
      fputs("{", table);
      table_add(table, weights->changes[from][up], CQ_CHORD_FAMILIES, DECIMALS);
      fputs("},", table);
    }
    fputs("},\n", table);
  }
  fputs("}, {\n", table);
  table_add(table, weights->holds, CQ_COUNT(weights->holds), DECIMALS);
  fputs("}\n", table);
  table_close(table);
}

int main(int argc, char** argv)
{
  const long passages = 1000 * (argc > 1 ? strtol(argv[1], NULL, 10) : USUAL_THOUSANDS);
  if (argc > 2 || passages <= 0) {
    fputs("usage: fit_chords [THOUSANDS]\n", stderr);
    return 2;
  }
  examples all[SOURCES] = {{0}};
  gather_examples(all);
  cq_random random = {2};
  trainer fit = trainer_new(sizeof(cq_chord_weights) / sizeof(float), TRAINER_ADAM, 0.02F);
  trainer_randomise(fit.weights, CQ_SPAN_WEIGHTS, 0.08F, &random);
  float lately[SOURCES] = {0};
  for (long done = 1; done <= passages; ++done) {
    const size_t source = cq_random_choose(&random, source_shares, SOURCES);
    lately[source] += 0.002F * (learn_passage(&all[source], &fit, &random) - lately[source]);
    if (done % PASSAGES_IN_A_BATCH == 0) {
      trainer_step(&fit, 0.008F * (1.02F - (float)done / (float)passages));
    }
    for (int each = 0; done % (passages / REPORTS) == 0 && each < SOURCES; ++each) {
      fprintf(stderr, "%.3f%c", (double)lately[each], each + 1 < SOURCES ? '\t' : '\n');
    }
  }
  write_weights((const cq_chord_weights*)fit.average);
  trainer_free(&fit);
  for (int each = 0; each < SOURCES; ++each) {
    free(all[each].steps);
    free(all[each].labels);
  }
  return 0;
}
