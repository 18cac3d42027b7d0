// The thesis's tuning of the SimFinder: the mean size of the best statement about BWV 358, whose
// graph is not partwise, under seqMD_APAL.

#include "tests/bench/motifs/motifs.h"

#include "consequent/base.h"

#include <stdio.h>

enum {
  RUNS = 100
};

void bench_evolution(void)
{
  static const struct {
    double mutation;
    double fresh_blood;
    double crossover;
    uint32_t operations;
    uint32_t generations;
    double thesis;
  } rows[] = {{0, 0.3, 0, 1, 100, 3.0},    {0.1, 0.3, 0, 1, 100, 6.4}, {0.3, 0.3, 0, 1, 100, 9.5},
              {0.5, 0.3, 0, 1, 100, 10.7}, {0.3, 0.9, 0, 1, 100, 3.7}, {0.3, 1, 0, 1, 100, 3.0},
              {0.3, 0.3, 0, 3, 100, 4.3},  {0.3, 0.3, 0, 9, 100, 2.8}, {0.3, 0.3, 0, 1, 50, 6.2},
              {0.3, 0.3, 0.6, 1, 50, 3.4}};
  graphed_score* chorale = graph_of(score_of_bwv_358(), false, 1);
  puts("mutation\tfresh_blood\tcrossover\toperations\tgenerations\tthesis\tours");
  for (size_t i = 0; i < CQ_COUNT(rows); ++i) {
    cq_evolution evolution = cq_usual_evolutions[CQ_SEQ_MD];
    evolution.mutation = rows[i].mutation;
    evolution.fresh_blood = rows[i].fresh_blood;
    evolution.crossover = rows[i].crossover;
    evolution.operations = rows[i].operations;
    evolution.generations = rows[i].generations;
    printf("%g\t%g\t%g\t%u\t%u\t%.1f\t%.1f\n", evolution.mutation, evolution.fresh_blood,
           evolution.crossover, evolution.operations, evolution.generations, rows[i].thesis,
           mean_best_size(chorale, &evolution, RUNS));
  }
  graphed_score_free(chorale);
}
