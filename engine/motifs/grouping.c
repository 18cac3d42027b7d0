#include "motifs/grouping.h"

enum {
  MOST_NEIGHBOURS = 6 // Bounds the contexts in a thick texture
};

typedef struct {
  size_t count;
  uint32_t vertices[MOST_NEIGHBOURS];
} notes;

// The notes and compounds next to a vertex, perhaps beyond a rest.
static notes notes_beside(const cq_music_graph* graph, uint32_t vertex, cq_relation side)
{
  uint32_t near[MOST_NEIGHBOURS];
  const size_t count = cq_strong_neighbours(graph, vertex, side, near, MOST_NEIGHBOURS);
  notes found = {0};
  for (size_t i = 0; i < count; ++i) {
    uint32_t note = near[i];
    if (cq_is_rest(&graph->vertices[note])) {
      cq_strong_neighbours(graph, near[i], side, &note, 1);
    }
    if (!cq_is_rest(&graph->vertices[note])) {
      found.vertices[found.count++] = note;
    }
  }
  return found;
}

// How many rules put a boundary between the second and the third.
static int rules_firing(const cq_music_graph* graph, const cq_vertex* const n[4])
{
  cq_ticks rests[3];
  cq_ticks attacks[3];
  bool changes[3]; // Of length
  for (int i = 0; i < 3; ++i) {
    rests[i] = n[i + 1]->start - n[i]->end;
    attacks[i] = n[i + 1]->start - n[i]->start;
    changes[i] = n[i + 1]->end - n[i + 1]->start != n[i]->end - n[i]->start;
  }
  const cq_written* last = graph->vertices[n[1]->last].note;
  return (rests[1] > rests[0] && rests[1] > rests[2]) +
         (attacks[1] > attacks[0] && attacks[1] > attacks[2]) +
         (changes[1] && !changes[0] && !changes[2]) + (last && last->fermata);
}

// `from_inside` is the context, starting within the subgraph.
static double context_value(const cq_music_graph* graph, const uint32_t from_inside[4],
                            cq_relation side)
{
  const cq_vertex* n[4];
  for (int i = 0; i < 4; ++i) {
    n[side == CQ_FOLLOWING ? i : 3 - i] = &graph->vertices[from_inside[i]];
  }
  const bool compound = graph->vertices[from_inside[1]].nonterminal;
  if (!compound && graph->vertices[from_inside[0]].nonterminal) {
    return 1; // It would be a group of one note
  }
  double value = 1;
  for (int rules = rules_firing(graph, n) + compound; rules; --rules) {
    value *= graph->gamma;
  }
  return value;
}

static double mean_over_contexts(const cq_music_graph* graph, uint32_t vertex, cq_relation side)
{
  if (cq_is_rest(&graph->vertices[vertex])) {
    return 1;
  }
  const notes outer = notes_beside(graph, vertex, side);
  if (!outer.count) {
    return graph->gamma;
  }
  const notes inner =
      notes_beside(graph, vertex, side == CQ_FOLLOWING ? CQ_PRECEDING : CQ_FOLLOWING);
  double sum = 0;
  int contexts = 0;
  for (size_t i = 0; i < outer.count; ++i) {
    const notes beyond = notes_beside(graph, outer.vertices[i], side);
    for (size_t j = 0; j < beyond.count * inner.count; ++j, ++contexts) {
      const uint32_t context[] = {inner.vertices[j % inner.count], vertex, outer.vertices[i],
                                  beyond.vertices[j / inner.count]};
      sum += context_value(graph, context, side);
    }
  }
  return contexts ? sum / contexts : 1;
}

double cq_boundary_value(cq_music_graph* graph, uint32_t vertex, cq_relation side)
{
  cq_vertex* own = &graph->vertices[vertex];
  if (own->boundary_counts[side] != graph->count) {
    own->boundary_counts[side] = graph->count;
    own->boundaries[side] = mean_over_contexts(graph, vertex, side);
  }
  return own->boundaries[side];
}

double cq_grouping_value(cq_music_graph* graph, const cq_induced* induced)
{
  double sum = 0;
  int ends = 0;
  for (uint32_t i = 0; i < induced->subgraph->count; ++i) {
    for (cq_relation side = CQ_FOLLOWING; side <= CQ_PRECEDING; ++side) {
      if (!induced->degrees[i].of[false][side] && !induced->degrees[i].of[true][side]) {
        sum += cq_boundary_value(graph, induced->subgraph->vertices[i], side);
        ++ends;
      }
    }
  }
  return ends ? sum / ends : 1;
}
