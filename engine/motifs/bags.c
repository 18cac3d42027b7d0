#include "motifs/bags.h"

// A subgraph's vertices and edges, encoded.
typedef struct {
  const cq_induced* induced;
  uint64_t vertices[CQ_LARGEST_NON_SEQUENTIAL];
  uint64_t edges[CQ_MOST_EDGES];
  size_t first_edge[CQ_LARGEST_NON_SEQUENTIAL + 1];
  uint32_t longest_from[CQ_LARGEST_NON_SEQUENTIAL]; // The longest path from each, in vertices
  uint32_t longest;
} encoding;

static void put(cq_bag* bag, uint64_t item)
{
  if (bag->count < CQ_LARGEST_BAG) {
    bag->items[bag->count] = item;
  }
  bag->count += bag->count <= CQ_LARGEST_BAG;
}

double cq_bag_ir(cq_bag* a, const cq_bag* b)
{
  const size_t size = a->count;
  if (!size || !b->count || CQ_MAX(size, b->count) > CQ_LARGEST_BAG) {
    return size || b->count;
  }
  for (size_t j = 0; j < b->count; ++j) {
    size_t i = 0;
    while (i < a->count && a->items[i] != b->items[j]) {
      ++i;
    }
    if (i < a->count) {
      a->items[i] = a->items[--a->count];
    }
  }
  const double shared = (double)(size - a->count);
  return 1 - (shared / (double)size + shared / (double)b->count) / 2;
}

static bool is_on_a_path(const cq_edge* edge)
{
  return !edge->simultaneous && !edge->weak;
}

// Remembers what it finds in `longest_from`.
static uint32_t longest_from(encoding* code, uint32_t place)
{
  if (!code->longest_from[place]) {
    uint32_t rest = 0;
    for (size_t i = code->first_edge[place]; i < code->first_edge[place + 1]; ++i) {
      const cq_edge* edge = &code->induced->edges[i];
      const uint32_t length = is_on_a_path(edge) ? longest_from(code, edge->to) : 0;
      rest = CQ_MAX(rest, length);
    }
    code->longest_from[place] = rest + 1;
    code->longest = CQ_MAX(code->longest, rest + 1);
  }
  return code->longest_from[place];
}

static void encode(const cq_music_graph* graph, cq_viewpoint viewpoint, const cq_induced* induced,
                   encoding* code)
{
  const cq_subgraph* subgraph = induced->subgraph;
  size_t at = 0;
  code->induced = induced;
  code->longest = 0;
  for (uint32_t i = 0; i < subgraph->count; ++i) {
    const uint32_t index = subgraph->vertices[i];
    const cq_vertex* vertex = &graph->vertices[index];
    const uint64_t pitch =
        cq_is_absolute(viewpoint) ? cq_view_hash(graph, viewpoint, index, index, false) : 0;
    code->vertices[i] = vertex->nonterminal
                            ? cq_mix(cq_mix(1, vertex->nonterminal), (uintptr_t)vertex->measure)
                            : cq_mix(pitch, (uint64_t)(vertex->end - vertex->start));
    code->longest_from[i] = 0;
    code->first_edge[i] = at;
    while (at < induced->count && induced->edges[at].from == i) {
      ++at;
    }
  }
  code->first_edge[subgraph->count] = at;
  for (size_t i = 0; i < induced->count; ++i) {
    const cq_edge* edge = &induced->edges[i];
    const uint64_t view = cq_view_hash(graph, viewpoint, edge->from_anchor, edge->to_anchor, false);
    code->edges[i] = cq_mix(cq_mix(view, code->vertices[edge->from]), code->vertices[edge->to]);
    longest_from(code, edge->from);
    longest_from(code, edge->to);
  }
}

static void put_paths(const encoding* code, uint32_t place, uint32_t size, uint64_t so_far,
                      cq_bag* bag)
{
  if (size == 1) {
    put(bag, so_far);
    return;
  }
  for (size_t i = code->first_edge[place]; i < code->first_edge[place + 1]; ++i) {
    const cq_edge* edge = &code->induced->edges[i];
    if (is_on_a_path(edge) && code->longest_from[edge->to] >= size - 1 &&
        bag->count <= CQ_LARGEST_BAG) {
      put_paths(code, edge->to, size - 1, cq_mix(so_far, code->edges[i]), bag);
    }
  }
}

typedef enum {
  SIMULTANEOUS_EDGES,
  FOLLOW_EDGES,
  PATHS,
  VERTICES
} contents;

static void fill(cq_bag* bag, const encoding* code, contents what, uint32_t path_size)
{
  bag->count = 0;
  for (size_t i = 0; what <= FOLLOW_EDGES && i < code->induced->count; ++i) {
    if (code->induced->edges[i].simultaneous == (what == SIMULTANEOUS_EDGES)) {
      put(bag, code->edges[i]);
    }
  }
  for (uint32_t place = 0; what >= PATHS && place < code->induced->subgraph->count; ++place) {
    put_paths(code, place, what == PATHS ? path_size : 1, code->vertices[place], bag);
  }
}

double cq_bag_ir_sum(const cq_music_graph* graph, cq_viewpoint viewpoint, const cq_induced pair[2])
{
  encoding codes[2];
  encode(graph, cq_upright(viewpoint), &pair[0], &codes[0]);
  encode(graph, viewpoint, &pair[1], &codes[1]);
  const uint32_t path_size = CQ_MAX(CQ_MIN(codes[0].longest, codes[1].longest) / 2, 2);
  cq_bag bags[2];
  double sum = 0;
  for (contents what = 0; what <= (cq_is_absolute(viewpoint) ? VERTICES : PATHS); ++what) {
    fill(&bags[0], &codes[0], what, path_size);
    fill(&bags[1], &codes[1], what, path_size);
    sum += cq_bag_ir(&bags[0], &bags[1]);
    sum += what == FOLLOW_EDGES && sum == 2;
  }
  return sum;
}
