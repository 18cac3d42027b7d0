// The tasks of the motifs benchmark. Each prints a table.

#ifndef CQ_TESTS_BENCH_MOTIFS_MOTIFS_H
#define CQ_TESTS_BENCH_MOTIFS_MOTIFS_H

#include "tests/support/motif_scores.h"

void bench_fugues(void);
void bench_patterns(void);
void bench_evolution(void);
void bench_completion(void);
void bench_scale(void);

// What `consequent motifs` finds in a file, and the CPU time that hearing and ranking took.
typedef struct {
  owned_score heard;
  cq_motif_list list;
  double seconds;
} ranked_piece;

ranked_piece rank_piece(const cq_midi_file* file);
void ranked_piece_free(ranked_piece* piece);

#endif
