#include "motifs/bags.h"

#include "consequent/base.h"

#include <string.h>

// A subgraph's vertices and edges, encoded.
typedef struct {
  const cq_induced* induced;
  uint64_t vertices[CQ_LARGEST_NON_SEQUENTIAL];
  uint64_t edges[CQ_MOST_EDGES];
  size_t first_edge[CQ_LARGEST_NON_SEQUENTIAL + 1];
  uint32_t longest_from[CQ_LARGEST_NON_SEQUENTIAL]; // In vertices; 0 until known
} encoding;

static void put(cq_bag* bag, uint64_t item)
{
  if (bag->count < CQ_LARGEST_BAG) {
    bag->items[bag->count] = item;
  }
  bag->count += bag->count <= CQ_LARGEST_BAG;
}

double cq_bag_ir(cq_bags* bags)
{
  const size_t sizes[] = {bags->bags[0].count, bags->bags[1].count};
  if (!sizes[0] || !sizes[1] || CQ_MAX(sizes[0], sizes[1]) > CQ_LARGEST_BAG) {
    return sizes[0] || sizes[1];
  }
  size_t slots = 2;
  while (slots < 2 * sizes[0]) {
    slots *= 2;
  }
  memset(bags->table, 0, slots * sizeof *bags->table);
  double shared = 0;
  for (int side = 0; side < 2; ++side) {
    for (size_t i = 0; i < sizes[side]; ++i) {
      const uint64_t item = bags->bags[side].items[i];
      size_t slot = item & (slots - 1);
      while (bags->table[slot].used && bags->table[slot].item != item) {
        slot = (slot + 1) & (slots - 1);
      }
      if (!side) {
        bags->table[slot].used = true;
        bags->table[slot].item = item;
        ++bags->table[slot].count;
      } else if (bags->table[slot].count) {
        --bags->table[slot].count;
        ++shared;
      }
    }
  }
  return 1 - (shared / (double)sizes[0] + shared / (double)sizes[1]) / 2;
}

static void encode(const cq_music_graph* graph, cq_viewpoint viewpoint, const cq_induced* induced,
                   encoding* code)
{
  const cq_subgraph* subgraph = induced->subgraph;
  size_t at = 0;
  code->induced = induced;
  for (uint32_t i = 0; i < subgraph->count; ++i) {
    const uint32_t index = subgraph->vertices[i];
    const cq_vertex* vertex = &graph->vertices[index];
    const uint64_t pitch =
        cq_is_absolute(viewpoint) ? cq_view_hash(graph, viewpoint, index, index, false) : 0;
    code->vertices[i] = cq_is_compound(vertex)
                            ? cq_mix(cq_mix(1, vertex->nonterminal), vertex->measure)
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
  }
}

static bool is_on_a_path(const cq_edge* edge)
{
  return !edge->simultaneous && !edge->weak;
}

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
  }
  return code->longest_from[place];
}

static uint32_t longest_path(encoding* code)
{
  uint32_t longest = 0;
  for (uint32_t place = 0; place < code->induced->subgraph->count; ++place) {
    const uint32_t length = longest_from(code, place);
    longest = CQ_MAX(longest, length);
  }
  return longest;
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

double cq_bag_ir_sum(cq_bags* bags, const cq_music_graph* graph, cq_viewpoint viewpoint,
                     const cq_induced pair[2])
{
  encoding codes[2];
  encode(graph, cq_upright(viewpoint), &pair[0], &codes[0]);
  encode(graph, viewpoint, &pair[1], &codes[1]);
  const uint32_t longest[] = {longest_path(&codes[0]), longest_path(&codes[1])};
  const uint32_t path_size = CQ_MAX(CQ_MIN(longest[0], longest[1]) / 2, 2);
  double sum = 0;
  for (contents what = 0; what <= (cq_is_absolute(viewpoint) ? VERTICES : PATHS); ++what) {
    fill(&bags->bags[0], &codes[0], what, path_size);
    fill(&bags->bags[1], &codes[1], what, path_size);
    sum += cq_bag_ir(bags);
    sum += what == FOLLOW_EDGES && sum == 2;
  }
  return sum;
}
