#include "motifs/grammar.h"

#include "motifs/motif_list.h"

#include <stdio.h>
#include <stdlib.h>

cq_range cq_grammar_productions(const cq_music_graph* graph, uint32_t compound)
{
  const uint32_t nonterminal = graph->vertices[compound].nonterminal;
  cq_range range = {compound, compound + 1};
  while (graph->vertices[range.begin - 1].nonterminal == nonterminal) {
    --range.begin;
  }
  while (range.end < graph->count && graph->vertices[range.end].nonterminal == nonterminal) {
    ++range.end;
  }
  return range;
}

cq_grammar_vertex cq_grammar_vertex_at(const cq_music_graph* graph, uint32_t number)
{
  const cq_vertex* vertex = &graph->vertices[number];
  return (cq_grammar_vertex){.note = vertex->note,
                             .outermost = cq_is_present(graph, number),
                             .production =
                                 vertex->nonterminal ? number - graph->simple_count + 1 : 0,
                             .nonterminal = vertex->nonterminal,
                             .measure = vertex->measure,
                             .members = graph->lists + vertex->members.begin,
                             .member_count = cq_range_size(vertex->members),
                             .context = graph->lists + vertex->context.begin,
                             .context_count = cq_range_size(vertex->context)};
}

static void add_production(const cq_music_graph* graph, const cq_vertex* production,
                           cq_motif_list* list)
{
  cq_occurrence* occurrence =
      cq_add_occurrence(list, cq_range_size(production->leaves), 0, (cq_transformation){0});
  if (!occurrence) {
    return;
  }
  snprintf(occurrence->name, sizeof occurrence->name, "%s", production->measure);
  cq_ticks lengths = 0;
  for (uint32_t i = production->leaves.begin; i < production->leaves.end; ++i) {
    const cq_vertex* leaf = &graph->vertices[graph->lists[i]];
    lengths += leaf->end - leaf->start;
    if (leaf->note) {
      occurrence->notes[occurrence->count++] = (uint32_t)(leaf->note - graph->notes);
    }
  }
  cq_found_motif* motif = &list->motifs[list->count - 1];
  motif->kind = lengths > production->end - production->start ? CQ_MOTIF_CHORDS : motif->kind;
  motif->salience += (float)occurrence->count;
}

static int compare_saliences(const void* one, const void* other)
{
  const cq_found_motif* a = one;
  const cq_found_motif* b = other;
  return CQ_ORDER(CQ_SIGN(b->salience, a->salience),
                  CQ_SIGN(a->occurrences->notes[0], b->occurrences->notes[0]),
                  CQ_SIGN(a->occurrences->count, b->occurrences->count));
}

cq_status cq_list_nonterminals(const cq_music_graph* graph, size_t most, cq_motif_list* list)
{
  for (uint32_t compound = graph->simple_count; compound < graph->count;) {
    cq_begin_motif(list, CQ_MOTIF_LINE, 1);
    for (const uint32_t end = cq_grammar_productions(graph, compound).end; compound < end;) {
      add_production(graph, &graph->vertices[compound++], list);
    }
    cq_end_motif(list);
  }
  if (list->count && !list->failed) {
    for (cq_found_motif* motif = list->motifs; motif < list->motifs + list->count; ++motif) {
      motif->salience *= 1 - 1 / (float)motif->count; // One occurrence has to be written out
    }
    qsort(list->motifs, list->count, sizeof *list->motifs, compare_saliences);
    cq_keep_motifs(list, most ? most : list->count);
  }
  return list->failed ? CQ_NO_MEMORY : CQ_OK;
}

typedef struct {
  const cq_music_graph* graph;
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
  const cq_vertex* vertices = derived->graph->vertices;
  const cq_vertex* own = &vertices[compound];
  const cq_range range = cq_grammar_productions(derived->graph, compound);
  const cq_vertex* chosen = own;
  size_t seen = 0;
  for (const cq_vertex* other = vertices + range.begin; other < vertices + range.end; ++other) {
    if (other->end - other->start == own->end - own->start &&
        !sound_alike(derived->graph, own, other) && !cq_random_below(derived->random, ++seen)) {
      chosen = other;
    }
  }
  return chosen;
}

// Inside a production that has replaced another, nothing more is exchanged, since that could bring
// the original back.
static void expand(derivation* derived, uint32_t index, cq_ticks onset, bool exchanging)
{
  const cq_music_graph* graph = derived->graph;
  const cq_vertex* vertex = &graph->vertices[index];
  if (vertex->note && derived->count < derived->most) {
    derived->notes[derived->count] = *vertex->note;
    derived->notes[derived->count++].onset = onset;
  } else if (vertex->nonterminal) {
    const cq_vertex* production = exchanging ? choose_production(derived, index) : vertex;
    for (uint32_t i = production->members.begin; i < production->members.end; ++i) {
      const uint32_t member = graph->lists[i];
      expand(derived, member, onset + graph->vertices[member].start - production->start,
             exchanging && production == vertex);
    }
  }
}

size_t cq_grammar_expand(const cq_music_graph* graph, cq_random* random, cq_written* notes,
                         size_t most)
{
  derivation derived = {graph, random, notes, 0, most};
  for (uint32_t i = 0; i < graph->count; ++i) {
    if (cq_is_present(graph, i)) {
      expand(&derived, i, graph->vertices[i].start, random != NULL);
    }
  }
  return derived.count;
}
