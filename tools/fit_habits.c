// Learns the habits that every layer starts with, from the sets that may be shipped:
//
//   build/tools/fit_habits > engine/memory/habits/first_habits.generated.inc
//
// The sets take turns, so that none outweighs the others and none is the last to be learnt.

#include "memory/habits/study.h"
#include "tests/support/corpus.h"
#include "tests/support/hearing.h"

#include <math.h>
#include <stdio.h>

enum {
  ROUNDS = 240,
  EXCERPT_NOTES = 400, // From the end of a piece
  PER_LINE = 24,
};

static const char* const sets[] = {
    "styles/baroque-keyboard", "styles/guitar",         "styles/hymns",
    "styles/japanese",         "styles/lieder",         "styles/ragtime-march",
    "styles/renaissance",      "styles/romantic-piano", "styles/hymns",
    "styles/swedish-dance",
};

int main(void)
{
  static cq_weight_learner learner;
  static cq_study study;
  cq_corpus corpora[CQ_COUNT(sets)];
  for (size_t set = 0; set < CQ_COUNT(sets); ++set) {
    corpora[set] = cq_corpus_open(sets[set]);
  }
  cq_random random = {0};
  for (size_t turn = 0; turn < ROUNDS * CQ_COUNT(sets); ++turn) {
    const cq_corpus* corpus = &corpora[turn % CQ_COUNT(sets)];
    size_t count = 0;
    cq_heard* notes =
        hear_file(corpus->paths[cq_random_below(&random, corpus->count)], &count, NULL);
    const size_t taken = CQ_MIN(count, EXCERPT_NOTES);
    cq_study_begin(&study, notes + count - taken, taken, true, 1);
    cq_study_on(&learner, &study, SIZE_MAX);
    free(notes);
  }
  printf("// Written by tools/fit_habits.c\n");
  for (int i = 0; i < CQ_WEIGHTS; ++i) {
    const bool breaks = i % PER_LINE == PER_LINE - 1 || i + 1 == CQ_WEIGHTS;
    printf("%ld,%s", lroundf(learner.weights.all[i] * CQ_WEIGHT_STEPS), breaks ? "\n" : "");
  }
  for (size_t set = 0; set < CQ_COUNT(sets); ++set) {
    cq_corpus_free(&corpora[set]);
  }
  return 0;
}
