// Non-sequential measures that pair off vertices (PLIOS) or FOLLOW edges. Madsen and Jørgensen,
// sections 4.4.2, 4.4.3 and 5.3.1. Their search through all combinations of favourites is here a
// maximum bipartite matching, so it needs neither a time limit nor random ties.

#ifndef CQ_MOTIFS_BEST_MATCH_H
#define CQ_MOTIFS_BEST_MATCH_H

#include "motifs/measure.h"
#include "motifs/subgraph.h"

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

void cq_compare_vertices(const cq_music_graph* graph, const cq_induced* a, const cq_induced* b,
                         cq_match_matrix* matrix);

// Of subgraphs with as many vertices. False if either has no FOLLOW edges, or too many.
bool cq_compare_edges(const cq_music_graph* graph, const cq_measure* measure, const cq_induced* a,
                      const cq_induced* b, cq_match_matrix* matrix);

// One entry of the self-similarity matrix: PLIOS for two simple vertices in the whole graph.
double cq_vertex_difference(const cq_music_graph* graph, uint32_t a, uint32_t b);

#endif
