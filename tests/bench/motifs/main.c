// Measures the search for motifs. Usage: motifs fugues|patterns|evolution|completion|scale

#include "tests/bench/motifs/motifs.h"
#include "tests/support/tasks.h"

#include "consequent/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

ranked_piece rank_piece(const cq_midi_file* file)
{
  const clock_t start = clock();
  ranked_piece piece = {.heard = score_as_heard(file)};
  if (cq_rank_motifs(&piece.heard.score, &(cq_motif_search){.runs = CQ_USUAL_RUNS}, &piece.list) !=
      CQ_OK) {
    abort();
  }
  piece.seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  return piece;
}

void ranked_piece_free(ranked_piece* piece)
{
  cq_motif_list_free(&piece->list);
  free(piece->heard.notes);
}

int main(int argc, char** argv)
{
  static const bench_task tasks[] = {{"fugues", bench_fugues},
                                     {"patterns", bench_patterns},
                                     {"evolution", bench_evolution},
                                     {"completion", bench_completion},
                                     {"scale", bench_scale}};
  return run_named_task("motifs", tasks, CQ_COUNT(tasks), argc, argv);
}
