#include "motifs/music_graph.h"

#include "consequent/base.h"

#include <stdlib.h>

// A vertex's place in time, among those that it may be joined to.
typedef struct {
  uint32_t part;
  uint32_t vertex;
  cq_ticks time;
} moment;

static int compare_times(const moment* a, const moment* b)
{
  return CQ_ORDER((int64_t)a->part - b->part, a->time - b->time);
}

static int compare_moments(const void* one, const void* other)
{
  const int order = compare_times(one, other);
  return order ? order : CQ_SIGN(((const moment*)one)->vertex, ((const moment*)other)->vertex);
}

static uint32_t bound(const moment* moments, uint32_t count, const moment* key, int below)
{
  uint32_t low = 0;
  for (uint32_t high = count; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (compare_times(&moments[middle], key) < below) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static cq_range range_at(const moment* moments, uint32_t count, uint32_t part, cq_ticks time)
{
  const moment key = {part, 0, time};
  return (cq_range){bound(moments, count, &key, 0), bound(moments, count, &key, 1)};
}

// One for each note, and for each silence between the top notes of a voice.
static uint32_t list_vertices(const cq_score* score, bool partwise, cq_vertex* vertices)
{
  const cq_written* last[CQ_MOST_VOICES] = {0};
  uint32_t count = 0;
  for (const cq_written* note = score->notes; note < score->notes + score->count; ++note) {
    const uint32_t part = partwise ? note->depth * CQ_MOST_VOICES + note->voice : 0;
    const cq_written* before = note->depth ? NULL : last[note->voice];
    if (before && before->onset + before->length < note->onset) {
      vertices[count++] =
          (cq_vertex){.start = before->onset + before->length, .end = note->onset, .part = part};
    }
    vertices[count++] = (cq_vertex){
        .start = note->onset, .end = note->onset + note->length, .note = note, .part = part};
    last[note->voice] = note->depth ? last[note->voice] : note;
  }
  return count;
}

static void connect(cq_music_graph* graph, const cq_vertex* unsorted, moment* starts, moment* ends)
{
  const uint32_t count = graph->count;
  for (uint32_t i = 0; i < count; ++i) {
    starts[i] = (moment){unsorted[i].part, i, unsorted[i].start};
  }
  qsort(starts, count, sizeof *starts, compare_moments);
  for (uint32_t i = 0; i < count; ++i) {
    graph->vertices[i] = unsorted[starts[i].vertex];
    ends[i] = (moment){graph->vertices[i].part, i, graph->vertices[i].end};
  }
  qsort(ends, count, sizeof *ends, compare_moments);
  for (uint32_t i = 0; i < count; ++i) {
    cq_vertex* vertex = &graph->vertices[i];
    graph->by_end[i] = ends[i].vertex;
    graph->lists[i] = vertex->first = vertex->last = vertex->top = i;
    vertex->leaves = (cq_range){i, i + 1};
    vertex->related[CQ_FOLLOWING] = range_at(starts, count, vertex->part, vertex->end);
    vertex->related[CQ_PRECEDING] = range_at(ends, count, vertex->part, vertex->start);
    vertex->related[CQ_SIMULTANEOUS] = range_at(starts, count, vertex->part, vertex->start);
  }
}

cq_status cq_music_graph_build(cq_music_graph* graph, const cq_score* score, bool partwise)
{
  *graph = (cq_music_graph){.partwise = partwise};
  cq_vertex* unsorted = calloc(2 * score->count + 1, sizeof *unsorted);
  const size_t count = unsorted ? list_vertices(score, partwise, unsorted) : 0;
  moment* moments = calloc(2 * count + 1, sizeof *moments);
  graph->vertices = calloc(2 * count + 1, sizeof(cq_vertex)); // A compound has two members or more
  graph->by_end = calloc(count + 1, sizeof(uint32_t));
  graph->lists = cq_grow(NULL, &graph->list_capacity, count + 1, sizeof(uint32_t));
  const bool made = unsorted && moments && graph->vertices && graph->by_end && graph->lists;
  if (made) {
    graph->list_size = graph->count = graph->simple_count = (uint32_t)count;
    connect(graph, unsorted, moments, moments + count);
  }
  free(moments);
  free(unsorted);
  return made ? CQ_OK : CQ_NO_MEMORY;
}

void cq_music_graph_free(cq_music_graph* graph)
{
  free(graph->lists);
  free(graph->by_end);
  free(graph->vertices);
}

cq_status cq_substitute(cq_music_graph* graph, const cq_subgraph* subgraph, uint32_t nonterminal,
                        uint32_t measure)
{
  size_t wanted = graph->list_size + subgraph->count;
  for (uint32_t i = 0; i < subgraph->count; ++i) {
    wanted += cq_range_size(graph->vertices[subgraph->vertices[i]].leaves);
  }
  uint32_t* lists = cq_grow(graph->lists, &graph->list_capacity, wanted, sizeof *lists);
  if (!lists) {
    return CQ_NO_MEMORY;
  }
  const uint32_t begin = (uint32_t)graph->list_size;
  cq_vertex compound = {.start = INT64_MAX,
                        .end = INT64_MIN,
                        .members = {begin, begin + subgraph->count},
                        .leaves = {begin + subgraph->count, begin + subgraph->count},
                        .nonterminal = nonterminal,
                        .measure = measure};
  for (uint32_t i = 0; i < subgraph->count; ++i) {
    const cq_vertex* member = &graph->vertices[subgraph->vertices[i]];
    lists[begin + i] = subgraph->vertices[i];
    for (uint32_t leaf = member->leaves.begin; leaf < member->leaves.end; ++leaf) {
      lists[compound.leaves.end++] = lists[leaf];
      graph->vertices[lists[leaf]].top = graph->count;
    }
    compound.first = member->start < compound.start ? member->first : compound.first;
    compound.last = member->end > compound.end ? member->last : compound.last;
    compound.start = CQ_MIN(compound.start, member->start);
    compound.end = CQ_MAX(compound.end, member->end);
    compound.depth = CQ_MAX(compound.depth, member->depth + 1);
    compound.part = member->part;
  }
  graph->lists = lists;
  graph->list_size = wanted;
  graph->vertices[graph->count++] = compound;
  return CQ_OK;
}

size_t cq_strong_neighbours(const cq_music_graph* graph, uint32_t vertex, cq_relation side,
                            uint32_t* neighbours, size_t most)
{
  const cq_vertex* vertices = graph->vertices;
  const bool forward = side == CQ_FOLLOWING;
  const cq_range range =
      vertices[forward ? vertices[vertex].last : vertices[vertex].first].related[side];
  size_t count = 0;
  for (uint32_t place = range.begin; place < range.end && count < most; ++place) {
    const uint32_t anchor = cq_anchor(graph, side, place);
    const uint32_t top = vertices[anchor].top;
    if ((forward ? vertices[top].first : vertices[top].last) == anchor) {
      neighbours[count++] = top;
    }
  }
  return count;
}
