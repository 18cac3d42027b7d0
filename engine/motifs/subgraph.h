// Sequential and non-sequential subgraphs: their edges, and the mutations that keep them what they
// are. Madsen and Jørgensen, sections 4.2.1, 4.3.4, 4.4.1 and 5.3.

#ifndef CQ_MOTIFS_SUBGRAPH_H
#define CQ_MOTIFS_SUBGRAPH_H

#include "motifs/music_graph.h"

enum {
  CQ_LARGEST_NON_SEQUENTIAL = 32,
  CQ_MOST_EDGES = 1024,
};

typedef struct {
  uint8_t from; // The endpoints, as places in the subgraph
  uint8_t to;
  bool simultaneous; // Or FOLLOW
  bool weak;
  uint32_t from_anchor;
  uint32_t to_anchor;
} cq_edge;

// How many edges a vertex has: strong ones and then weak ones, by relation.
typedef struct {
  uint16_t of[2][CQ_RELATIONS];
} cq_degrees;

// A non-sequential subgraph with all the edges among its vertices.
typedef struct {
  const cq_subgraph* subgraph;
  size_t count;
  cq_edge edges[CQ_MOST_EDGES]; // By `from`
  cq_degrees degrees[CQ_LARGEST_NON_SEQUENTIAL];
} cq_induced;

// False if the subgraph has too many vertices, simple vertices or edges.
bool cq_induce(const cq_music_graph* graph, const cq_subgraph* subgraph, cq_induced* induced);

// How many simple vertices some vertices hold, however deeply nested.
uint32_t cq_nested_size(const cq_music_graph* graph, const uint32_t* vertices, uint32_t count);

bool cq_subgraphs_overlap(const cq_subgraph* a, const cq_subgraph* b);

// Whether each vertex follows the one before by a strong edge.
bool cq_is_sequential(const cq_music_graph* graph, const cq_subgraph* subgraph);

// The mutations. One that cannot be made changes nothing, and an extension then returns false.
bool cq_extend_path(const cq_music_graph* graph, cq_subgraph* path, cq_relation side,
                    cq_random* random);
void cq_shorten_path(cq_subgraph* path, cq_relation side);
// Along an edge of the vertex at `place`.
bool cq_extend_from(const cq_music_graph* graph, cq_subgraph* subgraph, uint32_t place,
                    cq_relation relation, cq_random* random);
// By a vertex that the others stay connected without.
void cq_shorten_connected(const cq_music_graph* graph, cq_subgraph* subgraph, cq_random* random);

#endif
