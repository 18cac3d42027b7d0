#include "motifs/music_graph.h"

#include <stdlib.h>

enum {
  MOST_CONTEXT = 256 // Edges looked at for one compound, so that a cluster costs no more
};

// One for each note, and for each silence between the top notes of a voice.
static void list_vertices(cq_music_graph* graph, const cq_score* score)
{
  const cq_written* last[CQ_MOST_VOICES] = {0};
  for (const cq_written* note = score->notes; note < score->notes + score->count; ++note) {
    const uint32_t part = graph->partwise ? note->depth * CQ_MOST_VOICES + note->voice : 0;
    const cq_written* before = note->depth ? NULL : last[note->voice];
    if (before && before->onset + before->length < note->onset) {
      graph->vertices[graph->count] =
          (cq_vertex){before->onset + before->length, note->onset, .part = part, graph->count};
      ++graph->count;
    }
    graph->vertices[graph->count] =
        (cq_vertex){note->onset, note->onset + note->length, note, part, .first = graph->count};
    ++graph->count;
    last[note->voice] = note->depth ? last[note->voice] : note;
  }
  graph->list_size = graph->simple_count = graph->count;
}

static int compare_starts(const void* one, const void* other)
{
  const cq_vertex* a = one;
  const cq_vertex* b = other;
  return CQ_ORDER(CQ_SIGN(a->part, b->part), a->start - b->start, CQ_SIGN(a->first, b->first));
}

static int compare_ends(const void* one, const void* other)
{
  const cq_vertex* a = *(cq_vertex* const*)one;
  const cq_vertex* b = *(cq_vertex* const*)other;
  return CQ_ORDER(CQ_SIGN(a->part, b->part), a->end - b->end, a - b);
}

// Whether `a` ends before, when or after `b` starts, parts being taken one after another.
static int compare_end_to_start(const cq_vertex* a, const cq_vertex* b)
{
  return CQ_ORDER(CQ_SIGN(a->part, b->part), a->end - b->start);
}

static void connect(cq_music_graph* graph)
{
  cq_vertex* vertices = graph->vertices;
  const uint32_t count = graph->count;
  qsort(vertices, count, sizeof *vertices, compare_starts);
  for (uint32_t i = 0; i < count; ++i) {
    graph->by_end[i] = &vertices[i];
    graph->lists[i] = vertices[i].first = vertices[i].last = vertices[i].top = i;
    vertices[i].leaves = (cq_range){i, i + 1};
  }
  qsort((void*)graph->by_end, count, sizeof(cq_vertex*), compare_ends);
  for (cq_range starting = {0}, ending = {0}; starting.end < count; starting.begin = starting.end) {
    const cq_vertex* first = &vertices[starting.begin];
    while (starting.end < count && vertices[starting.end].part == first->part &&
           vertices[starting.end].start == first->start) {
      ++starting.end;
    }
    while (compare_end_to_start(graph->by_end[ending.begin], first) < 0) {
      ++ending.begin;
    }
    for (ending.end = ending.begin; !compare_end_to_start(graph->by_end[ending.end], first);) {
      graph->by_end[ending.end++]->related[CQ_FOLLOWING] = starting;
    }
    for (uint32_t i = starting.begin; i < starting.end; ++i) {
      vertices[i].related[CQ_PRECEDING] = ending;
      vertices[i].related[CQ_SIMULTANEOUS] = starting;
    }
  }
}

cq_music_graph* cq_music_graph_new(const cq_score* score, bool partwise, double gamma)
{
  cq_music_graph* graph = malloc(sizeof *graph);
  if (!graph) {
    return NULL;
  }
  // Each note may follow a rest, and there are fewer compounds than simple vertices.
  const size_t most_simple = 2 * score->count + 1;
  *graph = (cq_music_graph){score->notes,
                            partwise,
                            gamma,
                            .vertices = calloc(2 * most_simple, sizeof(cq_vertex)),
                            .by_end = (cq_vertex**)calloc(most_simple, sizeof(cq_vertex*)),
                            .lists = calloc(most_simple, sizeof(uint32_t)),
                            .list_capacity = most_simple};
  if (!graph->vertices || !graph->by_end || !graph->lists) {
    cq_music_graph_free(graph);
    return NULL;
  }
  list_vertices(graph, score);
  connect(graph);
  return graph;
}

void cq_music_graph_free(cq_music_graph* graph)
{
  if (graph) {
    free(graph->lists);
    free((void*)graph->by_end);
    free(graph->vertices);
    free(graph);
  }
}

uint32_t cq_vertex_count(const cq_music_graph* graph)
{
  return graph->count;
}

// Appends the vertices that an edge joins to the newest compound. One may be listed many times.
static cq_range list_context(cq_music_graph* graph, cq_range leaves)
{
  cq_range context = {leaves.end, leaves.end};
  for (uint32_t leaf = leaves.begin; leaf < leaves.end; ++leaf) {
    for (cq_relation relation = 0; relation < CQ_RELATIONS; ++relation) {
      const cq_range range = graph->vertices[graph->lists[leaf]].related[relation];
      for (uint32_t i = range.begin; i < range.end && cq_range_size(context) < MOST_CONTEXT; ++i) {
        graph->lists[context.end] = cq_anchor(graph, relation, i)->top;
        context.end += graph->lists[context.end] != graph->count;
      }
    }
  }
  return context;
}

cq_status cq_substitute(cq_music_graph* graph, const cq_subgraph* subgraph, uint32_t nonterminal,
                        const char* measure)
{
  // The compound has no more leaves than the graph has.
  const uint32_t begin = (uint32_t)graph->list_size;
  const uint32_t end = begin + subgraph->count;
  uint32_t* lists = cq_grow(graph->lists, &graph->list_capacity,
                            (size_t)end + graph->simple_count + MOST_CONTEXT, sizeof *lists);
  if (!lists) {
    return CQ_NO_MEMORY;
  }
  graph->lists = lists;
  cq_vertex compound = {.start = INT64_MAX,
                        .end = INT64_MIN,
                        .leaves = {end, end},
                        .nonterminal = nonterminal,
                        .members = {begin, end},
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
    compound.part = member->part;
  }
  compound.context = list_context(graph, compound.leaves);
  graph->list_size = compound.context.end;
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
    const cq_vertex* anchor = cq_anchor(graph, side, place);
    if ((forward ? vertices[anchor->top].first : vertices[anchor->top].last) == anchor->first) {
      neighbours[count++] = anchor->top;
    }
  }
  return count;
}
