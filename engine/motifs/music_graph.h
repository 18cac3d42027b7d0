// The MusicGraph, with compound vertices. S. T. Madsen and M. E. Jørgensen, "Automatic Discovery of
// Parallelism and Hierarchy in Music", sections 4.2 and 5.1.
//
// Edges are not stored. The simple vertices are sorted, so those that follow one, or begin with it,
// are a range. An edge's anchors are two such vertices; its endpoints are the outermost compounds
// around them, and it is weak if the relation does not hold of the endpoints too.

#ifndef CQ_MOTIFS_MUSIC_GRAPH_H
#define CQ_MOTIFS_MUSIC_GRAPH_H

#include "consequent/motifs.h"

enum {
  CQ_SMALLEST_PATTERN = 3,
  CQ_LARGEST_SUBGRAPH = 100 // Where the measures' reward for size ends
};

typedef enum {
  CQ_FOLLOWING,
  CQ_PRECEDING,
  CQ_SIMULTANEOUS, // The vertex itself among them
  CQ_RELATIONS
} cq_relation;

typedef struct {
  uint32_t begin;
  uint32_t end;
} cq_range;

typedef struct {
  cq_ticks start;
  cq_ticks end;
  const cq_written* note; // NULL for a rest or a compound
  uint32_t part;
  uint32_t first; // Simple vertices that start and end as it does: itself, unless it is a compound
  uint32_t last;
  cq_range leaves; // In the graph's lists: its simple vertices

  // Of a simple vertex
  uint32_t top; // The outermost compound around it, or itself
  cq_range related[CQ_RELATIONS];

  // Of a compound
  uint32_t nonterminal; // From 1, and 0 for a simple vertex
  cq_range members;     // In the graph's lists: its subgraph
  cq_range context;     // Likewise: the vertices that an edge joined to it when it was made
  const char* measure;  // Under which it was found

  // What cq_boundary_value has found for each side, and the graph's count of vertices then
  double boundaries[2];
  uint32_t boundary_counts[2];
} cq_vertex;

// A sequential one lists its vertices in order of time.
typedef struct {
  uint32_t count;
  uint32_t vertices[CQ_LARGEST_SUBGRAPH];
} cq_subgraph;

struct cq_music_graph {
  const cq_written* notes;
  bool partwise; // Each note of a voice's chords then has a part of its own
  double gamma;
  uint32_t simple_count;
  uint32_t count;
  cq_vertex* vertices; // The simple ones, and then the compounds as they were made
  cq_vertex** by_end;
  uint32_t* lists;
  size_t list_size;
  size_t list_capacity;
};

// Compound substitution, of two or more present vertices. The compound is the graph's last vertex.
cq_status cq_substitute(cq_music_graph* graph, const cq_subgraph* subgraph, uint32_t nonterminal,
                        const char* measure);

static inline bool cq_is_rest(const cq_vertex* vertex)
{
  return !vertex->note && !vertex->nonterminal;
}

static inline uint32_t cq_range_size(cq_range range)
{
  return range.end - range.begin;
}

// Whether a vertex is in no compound.
static inline bool cq_is_present(const cq_music_graph* graph, uint32_t vertex)
{
  return graph->vertices[graph->vertices[vertex].first].top == vertex;
}

// Whether a strong FOLLOW edge leads from one vertex to another.
static inline bool cq_follows(const cq_music_graph* graph, uint32_t from, uint32_t to)
{
  return graph->vertices[from].end == graph->vertices[to].start &&
         graph->vertices[from].part == graph->vertices[to].part;
}

// The far anchor of an edge, from its place in a simple vertex's `related`.
static inline const cq_vertex* cq_anchor(const cq_music_graph* graph, cq_relation relation,
                                         uint32_t place)
{
  return relation == CQ_PRECEDING ? graph->by_end[place] : &graph->vertices[place];
}

// Lists the present vertices that a strong FOLLOW edge joins to this one, on the side given.
// Returns how many, which is no more than `most`.
size_t cq_strong_neighbours(const cq_music_graph* graph, uint32_t vertex, cq_relation side,
                            uint32_t* neighbours, size_t most);

#endif
