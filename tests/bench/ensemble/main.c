// build/bench/ensemble parts|speed|loading|thesis. `batches` is for pytorch.py.

#include "engine/support/array.h"
#include "tests/bench/ensemble/ensemble.h"
#include "tests/support/corpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

cq_repertoire repertoire_of(const char* set)
{
  cq_corpus corpus = cq_corpus_open(set);
  cq_repertoire repertoire = {.most_events = CQ_USUAL_BAR_EVENTS};
  need(!cq_repertoire_read(&repertoire, corpus.paths, corpus.count));
  cq_corpus_free(&corpus);
  return repertoire;
}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(void);
  } tasks[] = {{"parts", bench_parts},
               {"speed", bench_speed},
               {"loading", bench_loading},
               {"thesis", bench_thesis},
               {"batches", bench_batches}};
  for (size_t i = 0; argc == 2 && i < CQ_COUNT(tasks); ++i) {
    if (!strcmp(argv[1], tasks[i].name)) {
      tasks[i].run();
      return 0;
    }
  }
  fputs("usage: ensemble parts|speed|loading|thesis|batches\n", stderr);
  return 2;
}
