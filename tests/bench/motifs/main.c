// Measures the search for motifs. Usage: motifs fugues|patterns|evolution|completion|scale

#include "tests/bench/motifs/motifs.h"

#include "engine/support/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

ranked_piece rank_piece(const cq_midi_file* file)
{
  const clock_t start = clock();
  ranked_piece piece = {.heard = score_as_heard(file)};
  if (cq_rank_motifs(&piece.heard.score, &(cq_ranking){.runs = CQ_USUAL_RUNS}, &piece.list) !=
      CQ_OK) {
    abort();
  }
  piece.seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  return piece;
}

void ranked_piece_free(ranked_piece* piece)
{
  cq_patterns_free(&piece->list);
  free(piece->heard.notes);
}

int main(int argc, char** argv)
{
  static const struct {
    const char* name;
    void (*run)(void);
  } tasks[] = {{"fugues", bench_fugues},
               {"patterns", bench_patterns},
               {"evolution", bench_evolution},
               {"completion", bench_completion},
               {"scale", bench_scale}};
  for (size_t i = 0; argc == 2 && i < CQ_COUNT(tasks); ++i) {
    if (!strcmp(argv[1], tasks[i].name)) {
      tasks[i].run();
      return EXIT_SUCCESS;
    }
  }
  fputs("Usage: motifs fugues|patterns|evolution|completion|scale\n", stderr);
  return 2;
}
