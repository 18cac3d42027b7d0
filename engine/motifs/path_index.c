#include "motifs/path_index.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  OPENING = 3,      // Vertices
  MOST_BEFORE = 32, // More than one only where the notes of a part overlap
};

uint64_t cq_edge_token(const cq_music_graph* graph, const cq_measure* measure, uint32_t from,
                       uint32_t to, bool second)
{
  uint64_t hash = cq_view_hash(graph, second ? measure->pitch : cq_upright(measure->pitch), from,
                               to, second && measure->mirror.inverse);
  if (measure->family == CQ_SEQ_MD) {
    hash = cq_mix(hash, cq_view_hash(graph, measure->length, from, to, false));
  }
  return cq_mix(hash, (uint64_t)cq_vertex_kind(&graph->vertices[from]) << 32U |
                          cq_vertex_kind(&graph->vertices[to]));
}

// Its lower half is 0.
static uint64_t hash_opening(const cq_path_index* index, const uint32_t path[OPENING], bool second)
{
  const cq_music_graph* graph = &index->grammar->graph;
  return cq_mix(cq_edge_token(graph, index->measure, path[0], path[1], second),
                cq_edge_token(graph, index->measure, path[1], path[2], second))
         << 32U;
}

static int compare_openings(const void* one, const void* other)
{
  return CQ_SIGN(*(const uint64_t*)one, *(const uint64_t*)other);
}

// Only a partwise graph has a single way on from each vertex.
cq_status cq_path_index_build(cq_path_index* index, const cq_grammar* grammar,
                              const cq_measure* measure, bool second)
{
  const cq_music_graph* graph = &grammar->graph;
  *index = (cq_path_index){.grammar = grammar, .measure = measure};
  if (!graph->partwise || (second && measure->mirror.reversed)) {
    return CQ_OK;
  }
  index->openings = calloc(graph->simple_count + 1, sizeof *index->openings);
  if (!index->openings) {
    return CQ_NO_MEMORY;
  }
  for (uint32_t first = 0; first < graph->simple_count; ++first) {
    uint32_t path[OPENING] = {first};
    size_t count = 1;
    while (count < OPENING &&
           cq_range_size(graph->vertices[path[count - 1]].related[CQ_FOLLOWING])) {
      path[count] = graph->vertices[path[count - 1]].related[CQ_FOLLOWING].begin;
      ++count;
    }
    if (count == OPENING) {
      index->openings[index->count++] = hash_opening(index, path, second) | first;
    }
  }
  qsort(index->openings, index->count, sizeof *index->openings, compare_openings);
  return CQ_OK;
}

// Lists the vertices that lie so many edges before a present one.
static size_t list_before(const cq_music_graph* graph, uint32_t vertex, uint32_t edges,
                          uint32_t* starts)
{
  if (!edges) {
    *starts = vertex;
    return 1;
  }
  uint32_t before[MOST_BEFORE];
  size_t listed = 0;
  for (size_t i = cq_strong_neighbours(graph, vertex, CQ_PRECEDING, before, MOST_BEFORE); i--;) {
    listed += list_before(graph, before[i], edges - 1, starts + listed);
  }
  return listed;
}

// A compound is matched only by the productions of its own non-terminal.
static size_t list_by_compound(const cq_grammar* grammar, uint32_t compound, uint32_t place,
                               uint32_t* starts)
{
  const cq_range productions = cq_grammar_productions(grammar, compound);
  size_t listed = 0;
  for (uint32_t other = productions.begin; other < productions.end; ++other) {
    if (cq_is_present(&grammar->graph, other)) {
      listed += list_before(&grammar->graph, other, place, starts + listed);
    }
  }
  qsort(starts, listed, sizeof *starts, cq_compare_indices);
  return listed;
}

static size_t list_by_opening(const cq_path_index* index, const uint32_t* path, uint32_t* starts)
{
  const uint64_t hash = hash_opening(index, path, false);
  size_t low = 0;
  for (size_t high = index->count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (index->openings[middle] < hash) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  size_t listed = 0;
  for (; low < index->count && index->openings[low] - hash <= UINT32_MAX; ++low) {
    starts[listed] = (uint32_t)index->openings[low];
    listed += cq_is_present(&index->grammar->graph, starts[listed]);
  }
  return listed;
}

size_t cq_path_starts(const cq_path_index* index, const uint32_t* path, uint32_t count,
                      uint32_t* starts)
{
  const cq_music_graph* graph = &index->grammar->graph;
  for (uint32_t i = 0; index->openings && i < CQ_MIN(count, OPENING); ++i) {
    if (cq_is_compound(&graph->vertices[path[i]])) {
      return list_by_compound(index->grammar, path[i], i, starts);
    }
  }
  if (index->openings && count >= OPENING) {
    return list_by_opening(index, path, starts);
  }
  size_t listed = 0;
  for (uint32_t vertex = 0; vertex < graph->count; ++vertex) {
    if (cq_is_present(graph, vertex)) {
      starts[listed++] = vertex;
    }
  }
  return listed;
}
