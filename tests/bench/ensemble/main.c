// build/bench/ensemble parts|speed|loading|thesis. `batches` is for pytorch.py.

#include "consequent/base.h"
#include "tests/bench/ensemble/ensemble.h"
#include "tests/support/corpus.h"
#include "tests/support/tasks.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void row(const char* what, const char* measure, double value)
{
  printf("%s\t%s\t%.3f\n", what, measure, value);
  fflush(stdout);
}

double processor_seconds(void)
{
  return (double)clock() / CLOCKS_PER_SEC;
}

void need(bool done)
{
  if (!done) {
    fputs("out of memory, or without OpenBLAS or a corpus\n", stderr);
    exit(1);
  }
}

cq_net* shipped_network(void)
{
  cq_net* net = NULL;
  need(cq_net_read_shipped(&net) == CQ_OK);
  return net;
}

cq_trainer* trainer_of(const cq_net_recipe* recipe, const cq_net_bars* bars)
{
  cq_net_machine machine;
  need(!cq_open_machine(1, &machine));
  cq_trainer* trainer = NULL;
  need(!cq_trainer_new(recipe, bars, &machine, &trainer));
  return trainer;
}

cq_net_bars* bars_of(const char* set)
{
  cq_corpus corpus = cq_corpus_open(set);
  cq_net_bars* bars = cq_read_scores(corpus.paths, corpus.count);
  need(bars);
  cq_corpus_free(&corpus);
  return bars;
}

int main(int argc, char** argv)
{
  static const bench_task tasks[] = {{"parts", bench_parts},
                                     {"speed", bench_speed},
                                     {"loading", bench_loading},
                                     {"thesis", bench_thesis},
                                     {"batches", bench_batches}};
  return run_named_task("ensemble", tasks, CQ_COUNT(tasks), argc, argv);
}
