#include "motifs/subgraph.h"

#include <string.h>

enum {
  MOST_CHOICES = 64 // Of the next vertex of a path
};

static bool holds(const cq_subgraph* subgraph, uint32_t vertex)
{
  for (uint32_t i = 0; i < subgraph->count; ++i) {
    if (subgraph->vertices[i] == vertex) {
      return true;
    }
  }
  return false;
}

uint32_t cq_nested_size(const cq_music_graph* graph, const uint32_t* vertices, uint32_t count)
{
  uint32_t size = 0;
  for (uint32_t i = 0; i < count; ++i) {
    size += cq_range_size(graph->vertices[vertices[i]].leaves);
  }
  return size;
}

bool cq_subgraphs_overlap(const cq_subgraph* a, const cq_subgraph* b)
{
  uint64_t sieve = 0; // Spares most of the searches
  for (uint32_t i = 0; i < b->count; ++i) {
    sieve |= 1ULL << b->vertices[i] % 64;
  }
  for (uint32_t i = 0; i < a->count; ++i) {
    if (sieve >> a->vertices[i] % 64 & 1U && holds(b, a->vertices[i])) {
      return true;
    }
  }
  return false;
}

bool cq_is_sequential(const cq_music_graph* graph, const cq_subgraph* subgraph)
{
  for (uint32_t i = 1; i < subgraph->count; ++i) {
    if (!cq_follows(graph, subgraph->vertices[i - 1], subgraph->vertices[i])) {
      return false;
    }
  }
  return true;
}

static bool add_edges(const cq_music_graph* graph, uint8_t from, uint8_t to, cq_induced* induced)
{
  const cq_vertex* a = &graph->vertices[induced->subgraph->vertices[from]];
  const cq_vertex* b = &graph->vertices[induced->subgraph->vertices[to]];
  if (from == to || a->part != b->part || b->start > a->end || b->end <= a->start) {
    return true;
  }
  for (uint32_t i = a->leaves.begin; i < a->leaves.end; ++i) {
    const cq_vertex* origin = &graph->vertices[graph->lists[i]];
    for (uint32_t j = b->leaves.begin; j < b->leaves.end; ++j) {
      const cq_ticks start = graph->vertices[graph->lists[j]].start;
      const bool simultaneous = start == origin->start;
      if (!simultaneous && start != origin->end) {
        continue;
      }
      if (induced->count == CQ_MOST_EDGES) {
        return false;
      }
      const bool weak = b->start != (simultaneous ? a->start : a->end);
      induced->edges[induced->count++] =
          (cq_edge){from, to, simultaneous, weak, graph->lists[i], graph->lists[j]};
      induced->degrees[from].of[weak][CQ_FOLLOWING] += !simultaneous;
      ++induced->degrees[to].of[weak][simultaneous ? CQ_SIMULTANEOUS : CQ_PRECEDING];
    }
  }
  return true;
}

bool cq_induce(const cq_music_graph* graph, const cq_subgraph* subgraph, cq_induced* induced)
{
  induced->subgraph = subgraph;
  induced->count = 0;
  memset(induced->degrees, 0, sizeof induced->degrees);
  bool fits = subgraph->count <= CQ_LARGEST_NON_SEQUENTIAL &&
              cq_nested_size(graph, subgraph->vertices, subgraph->count) <= CQ_LARGEST_SUBGRAPH;
  for (uint32_t from = 0; fits && from < subgraph->count; ++from) {
    for (uint32_t to = 0; fits && to < subgraph->count; ++to) {
      fits = add_edges(graph, (uint8_t)from, (uint8_t)to, induced);
    }
  }
  return fits;
}

static void remove_at(cq_subgraph* subgraph, uint32_t place)
{
  --subgraph->count;
  memmove(subgraph->vertices + place, subgraph->vertices + place + 1,
          (subgraph->count - place) * sizeof(uint32_t));
}

bool cq_extend_path(const cq_music_graph* graph, cq_subgraph* path, cq_relation side,
                    cq_random* random)
{
  uint32_t choices[MOST_CHOICES];
  const bool forward = side == CQ_FOLLOWING;
  const size_t count = cq_strong_neighbours(graph, path->vertices[forward ? path->count - 1 : 0],
                                            side, choices, MOST_CHOICES);
  if (!count || path->count == CQ_LARGEST_SUBGRAPH) {
    return false;
  }
  if (!forward) {
    memmove(path->vertices + 1, path->vertices, path->count * sizeof(uint32_t));
  }
  path->vertices[forward ? path->count : 0] = choices[cq_random_below(random, count)];
  ++path->count;
  return true;
}

void cq_shorten_path(cq_subgraph* path, cq_relation side)
{
  if (path->count > 1) {
    remove_at(path, side == CQ_FOLLOWING ? path->count - 1 : 0);
  }
}

bool cq_extend_from(const cq_music_graph* graph, cq_subgraph* subgraph, uint32_t place,
                    cq_relation relation, cq_random* random)
{
  const cq_range leaves = graph->vertices[subgraph->vertices[place]].leaves;
  const uint32_t leaf = graph->lists[leaves.begin + cq_random_below(random, cq_range_size(leaves))];
  const cq_range range = graph->vertices[leaf].related[relation];
  const uint32_t size = cq_range_size(range);
  const uint32_t offset = size ? (uint32_t)cq_random_below(random, size) : 0;
  for (uint32_t i = 0; i < size && subgraph->count < CQ_LARGEST_NON_SEQUENTIAL; ++i) {
    const uint32_t top = cq_anchor(graph, relation, range.begin + (offset + i) % size)->top;
    if (!holds(subgraph, top)) {
      subgraph->vertices[subgraph->count++] = top;
      return true;
    }
  }
  return false;
}

// Sets of vertices are bits, by their places in the subgraph.
static bool is_connected(const uint64_t* adjacent, uint32_t count, uint64_t set)
{
  uint64_t reached = set & -set;
  for (uint64_t before = 0; before != reached;) {
    before = reached;
    for (uint32_t i = 0; i < count; ++i) {
      reached |= reached >> i & 1U ? adjacent[i] & set : 0;
    }
  }
  return reached == set;
}

void cq_shorten_connected(const cq_music_graph* graph, cq_subgraph* subgraph, cq_random* random)
{
  const uint32_t count = subgraph->count;
  cq_induced induced;
  if (count < 2 || !cq_induce(graph, subgraph, &induced)) {
    return;
  }
  uint64_t adjacent[CQ_LARGEST_NON_SEQUENTIAL] = {0};
  for (const cq_edge* edge = induced.edges; edge < induced.edges + induced.count; ++edge) {
    adjacent[edge->from] |= 1ULL << edge->to;
    adjacent[edge->to] |= 1ULL << edge->from;
  }
  const uint32_t offset = (uint32_t)cq_random_below(random, count);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t place = (offset + i) % count;
    if (is_connected(adjacent, count, ((1ULL << count) - 1) & ~(1ULL << place))) {
      remove_at(subgraph, place);
      return;
    }
  }
}
