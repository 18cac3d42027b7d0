#include "motifs/grammar.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  MOST_CONTEXT = 256 // Edges looked at for one production, so that a cluster costs no more
};

void cq_grammar_free(cq_grammar* grammar)
{
  free(grammar->neighbours);
  free(grammar->contexts);
  cq_music_graph_free(&grammar->graph);
}

// Returns how many different vertices it wrote.
static uint32_t list_context(const cq_music_graph* graph, uint32_t compound, uint32_t* context)
{
  const cq_range leaves = graph->vertices[compound].leaves;
  uint32_t count = 0;
  for (uint32_t leaf = leaves.begin; leaf < leaves.end; ++leaf) {
    for (cq_relation relation = 0; relation < CQ_RELATIONS; ++relation) {
      const cq_range range = graph->vertices[graph->lists[leaf]].related[relation];
      for (uint32_t place = range.begin; place < range.end && count < MOST_CONTEXT; ++place) {
        context[count] = graph->vertices[cq_anchor(graph, relation, place)].top;
        count += context[count] != compound;
      }
    }
  }
  qsort(context, count, sizeof *context, cq_compare_indices);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (!kept || context[i] != context[kept - 1]) {
      context[kept++] = context[i];
    }
  }
  return kept;
}

cq_status cq_grammar_add(cq_grammar* grammar, const cq_subgraph* subgraph, uint32_t measure)
{
  cq_music_graph* graph = &grammar->graph;
  const size_t production = graph->count - graph->simple_count;
  const uint32_t begin = (uint32_t)grammar->neighbour_count;
  cq_range* contexts =
      cq_grow(grammar->contexts, &grammar->context_capacity, production + 1, sizeof *contexts);
  uint32_t* neighbours = cq_grow(grammar->neighbours, &grammar->neighbour_capacity,
                                 begin + MOST_CONTEXT, sizeof *neighbours);
  grammar->contexts = contexts ? contexts : grammar->contexts;
  grammar->neighbours = neighbours ? neighbours : grammar->neighbours;
  if (!contexts || !neighbours ||
      cq_substitute(graph, subgraph, grammar->nonterminals - 1, measure) != CQ_OK) {
    return CQ_NO_MEMORY;
  }
  contexts[production] =
      (cq_range){begin, begin + list_context(graph, graph->count - 1, neighbours + begin)};
  grammar->neighbour_count = contexts[production].end;
  return CQ_OK;
}

cq_range cq_grammar_productions(const cq_grammar* grammar, uint32_t compound)
{
  const cq_music_graph* graph = &grammar->graph;
  const uint32_t nonterminal = graph->vertices[compound].nonterminal;
  cq_range range = {compound, compound + 1};
  while (range.begin > graph->simple_count &&
         graph->vertices[range.begin - 1].nonterminal == nonterminal) {
    --range.begin;
  }
  while (range.end < graph->count && graph->vertices[range.end].nonterminal == nonterminal) {
    ++range.end;
  }
  return range;
}

typedef struct {
  const cq_grammar* grammar;
  cq_random* random;
  cq_written* notes;
  size_t count;
  size_t most;
} derivation;

static bool sound_alike(const cq_music_graph* graph, const cq_vertex* a, const cq_vertex* b)
{
  bool alike = cq_range_size(a->leaves) == cq_range_size(b->leaves);
  for (uint32_t i = 0; alike && i < cq_range_size(a->leaves); ++i) {
    const cq_vertex* ours = &graph->vertices[graph->lists[a->leaves.begin + i]];
    const cq_vertex* theirs = &graph->vertices[graph->lists[b->leaves.begin + i]];
    alike = ours->start - a->start == theirs->start - b->start &&
            (ours->note ? ours->note->pitch : -1) == (theirs->note ? theirs->note->pitch : -1);
  }
  return alike;
}

static const cq_vertex* choose_production(const derivation* derived, uint32_t compound)
{
  const cq_vertex* vertices = derived->grammar->graph.vertices;
  const cq_vertex* own = &vertices[compound];
  const cq_range range = cq_grammar_productions(derived->grammar, compound);
  const cq_vertex* chosen = own;
  size_t seen = 0;
  for (const cq_vertex* other = vertices + range.begin; other < vertices + range.end; ++other) {
    if (other->end - other->start == own->end - own->start &&
        !sound_alike(&derived->grammar->graph, own, other) &&
        !cq_random_below(derived->random, ++seen)) {
      chosen = other;
    }
  }
  return chosen;
}

// What has been exchanged is expanded as it is, or its parts could be exchanged back.
static void expand(derivation* derived, uint32_t index, cq_ticks onset, bool exchanging)
{
  const cq_music_graph* graph = &derived->grammar->graph;
  const cq_vertex* vertex = &graph->vertices[index];
  if (vertex->note && derived->count < derived->most) {
    derived->notes[derived->count] = *vertex->note;
    derived->notes[derived->count++].onset = onset;
  } else if (cq_is_compound(vertex)) {
    const cq_vertex* production = exchanging ? choose_production(derived, index) : vertex;
    for (uint32_t i = production->members.begin; i < production->members.end; ++i) {
      const uint32_t member = graph->lists[i];
      expand(derived, member, onset + graph->vertices[member].start - production->start,
             exchanging && production == vertex);
    }
  }
}

size_t cq_grammar_expand(const cq_grammar* grammar, cq_random* random, cq_written* notes,
                         size_t most)
{
  derivation derived = {grammar, random, notes, 0, most};
  for (uint32_t i = 0; i < grammar->graph.count; ++i) {
    if (cq_is_present(&grammar->graph, i)) {
      expand(&derived, i, grammar->graph.vertices[i].start, random != NULL);
    }
  }
  return derived.count;
}
