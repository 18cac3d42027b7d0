// Non-sequential measures that pair off vertices (PLIOS) or FOLLOW edges. Madsen and Jørgensen,
// sections 4.4.2, 4.4.3 and 5.3.1. Their search through all combinations of favourites is here a
// maximum bipartite matching, so it needs neither a time limit nor random ties.

#ifndef CQ_MOTIFS_BEST_MATCH_H
#define CQ_MOTIFS_BEST_MATCH_H

#include "motifs/subgraph.h"
#include "motifs/viewpoints.h"

enum {
  CQ_LARGEST_MATRIX = 96
};

// Differences from 0 to 1. Each row chooses a column.
typedef struct {
  size_t rows;
  size_t columns;
  float values[CQ_LARGEST_MATRIX][CQ_LARGEST_MATRIX];
} cq_match_matrix;

typedef struct {
  double value; // From 0 to 1, before the size modifier
  bool perfect;
  uint8_t columns[CQ_LARGEST_MATRIX];
} cq_best_match;

cq_best_match cq_find_best_match(const cq_match_matrix* matrix);

void cq_compare_vertices(const cq_music_graph* graph, const cq_induced pair[2],
                         cq_match_matrix* matrix);

// False if either subgraph has no FOLLOW edges, or too many.
bool cq_compare_edges(const cq_music_graph* graph, cq_viewpoint pitch, cq_viewpoint length,
                      const cq_induced pair[2], cq_match_matrix* matrix);

#endif
