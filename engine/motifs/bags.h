// BagIR: two non-sequential subgraphs are alike if they hold the same vertices, edges and melodies.
// Madsen and Jørgensen, sections 4.4.4 and 5.3.1. Hashes stand in for their strings and trie.

#ifndef CQ_MOTIFS_BAGS_H
#define CQ_MOTIFS_BAGS_H

#include "motifs/subgraph.h"
#include "motifs/viewpoints.h"

enum {
  CQ_LARGEST_BAG = 2048
};

typedef struct {
  size_t count; // One more than it can hold, if it has overflowed
  uint64_t items[CQ_LARGEST_BAG];
} cq_bag;

// The intersection ratio of the two bags: 0 if they are equal or both empty, and 1 if they share
// nothing or one has overflowed. The first bag is used up.
double cq_bag_ir(cq_bag* a, const cq_bag* b);

// The sum of the ratios for SIMULTANEOUS edges, FOLLOW edges, sequential subgraphs and, under an
// absolute viewpoint, vertices. 1 more if no edge at all is shared.
double cq_bag_ir_sum(const cq_music_graph* graph, cq_viewpoint viewpoint, const cq_induced pair[2]);

#endif
