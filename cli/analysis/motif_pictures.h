// Pictures of a piece's repeats. Each is written whole or not at all, and each function returns
// NULL, or the cause of failure for people to read.

#ifndef CQ_ANALYSIS_MOTIF_PICTURES_H
#define CQ_ANALYSIS_MOTIF_PICTURES_H

#include "analysis/piece.h"

// The occurrences over the piano roll, as SVG.
const char* cq_motif_roll_write(const char* path, const char* title, const cq_analysed_piece* piece,
                                const cq_motif_list* motifs);

// The self-similarity matrix, as PNG: every vertex against every other under PLIOS, in order of
// time. Brighter is more alike, and red is the same.
const char* cq_self_similarity_write(const char* path, const cq_analysed_piece* piece);

#endif
