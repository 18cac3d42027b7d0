#include "motifs/patterns.h"

#include "consequent/base.h"

#include <stdio.h>
#include <stdlib.h>

const char* cq_transformation_name(cq_transformation how, char name[CQ_OCCURRENCE_NAME_SIZE])
{
  static const char* const likenesses[] = {"repetition", "transposition", "diatonic transposition"};
  static const char* const mirrors[2][2] = {{NULL, "inversion"},
                                            {"retrograde", "retrograde inversion"}};
  static const char* const paces[CQ_PACES][2] = {
      {NULL, ""}, {"augmentation", ", augmented"}, {"diminution", ", diminished"}};
  const char* mirror = mirrors[how.mirror.reversed][how.mirror.inverse];
  const char* upright = how.pace == CQ_SAME_PACE ? likenesses[how.likeness] : paces[how.pace][0];
  snprintf(name, CQ_OCCURRENCE_NAME_SIZE, "%s%s%s", how.varied ? "varied " : "",
           mirror ? mirror : upright, mirror ? paces[how.pace][1] : "");
  return name;
}

void cq_patterns_free(cq_patterns* list)
{
  free(list->notes);
  free(list->occurrences);
  free(list->patterns);
}

// Returns the items, with room for one more unless the list has failed.
static void* with_room(cq_patterns* list, void* items, size_t* capacity, size_t count, size_t size)
{
  void* grown = list->status == CQ_OK ? cq_grow(items, capacity, count + 1, size) : NULL;
  list->status = grown ? CQ_OK : CQ_NO_MEMORY;
  return grown ? grown : items;
}

void cq_patterns_add_note(cq_patterns* list, uint32_t note)
{
  list->notes = with_room(list, list->notes, &list->capacities[0], list->note_count, sizeof note);
  if (list->status == CQ_OK) {
    list->notes[list->note_count++] = note;
  }
}

// Occurrences are sorted when their pattern ends, so the last need not hold the last notes.
static uint32_t notes_taken(const cq_patterns* list)
{
  const size_t ended = list->count ? list->patterns[list->count - 1].occurrences.end : 0;
  if (list->occurrence_count > ended) {
    return list->occurrences[list->occurrence_count - 1].notes.end;
  }
  uint32_t taken = 0;
  for (size_t i = ended ? list->patterns[list->count - 1].occurrences.begin : 0; i < ended; ++i) {
    taken = CQ_MAX(taken, list->occurrences[i].notes.end);
  }
  return taken;
}

void cq_patterns_end_occurrence(cq_patterns* list, cq_occurrence occurrence)
{
  list->occurrences = with_room(list, list->occurrences, &list->capacities[1],
                                list->occurrence_count, sizeof occurrence);
  if (list->status == CQ_OK) {
    occurrence.notes = (cq_range){notes_taken(list), (uint32_t)list->note_count};
    qsort(list->notes + occurrence.notes.begin, cq_range_size(occurrence.notes), sizeof(uint32_t),
          cq_compare_indices);
    occurrence.first = list->notes[occurrence.notes.begin];
    list->occurrences[list->occurrence_count++] = occurrence;
  }
}

static int compare_occurrences(const void* one, const void* other)
{
  const cq_occurrence* a = one;
  const cq_occurrence* b = other;
  return CQ_ORDER(CQ_SIGN(a->first, b->first), CQ_SIGN(a->notes.begin, b->notes.begin));
}

void cq_patterns_end_pattern(cq_patterns* list, cq_pattern_kind kind, float weight)
{
  list->patterns =
      with_room(list, list->patterns, &list->capacities[2], list->count, sizeof(cq_pattern));
  if (list->status != CQ_OK) {
    return;
  }
  const cq_range range = {list->count ? list->patterns[list->count - 1].occurrences.end : 0,
                          (uint32_t)list->occurrence_count};
  if (cq_range_size(range) < 2) {
    list->occurrence_count = range.begin;
    list->note_count = notes_taken(list);
    return;
  }
  qsort(list->occurrences + range.begin + 1, cq_range_size(range) - 1, sizeof(cq_occurrence),
        compare_occurrences);
  list->patterns[list->count++] = (cq_pattern){kind, range, weight, 0};
}

static int compare_patterns(const void* one, const void* other)
{
  const cq_pattern* a = one;
  const cq_pattern* b = other;
  return CQ_ORDER(CQ_SIGN(b->salience, a->salience),
                  CQ_SIGN(a->occurrences.begin, b->occurrences.begin));
}

void cq_patterns_of_grammar(cq_patterns* list, const cq_grammar* grammar, const cq_score* score)
{
  const cq_music_graph* graph = &grammar->graph;
  for (uint32_t compound = graph->simple_count; compound < graph->count;) {
    const cq_range productions = cq_grammar_productions(grammar, compound);
    const size_t before = list->note_count;
    bool chords = false;
    for (; compound < productions.end; ++compound) {
      const cq_vertex* vertex = &graph->vertices[compound];
      cq_ticks lengths = 0;
      for (uint32_t i = vertex->leaves.begin; i < vertex->leaves.end; ++i) {
        const cq_vertex* leaf = &graph->vertices[graph->lists[i]];
        lengths += leaf->end - leaf->start;
        if (leaf->note) {
          cq_patterns_add_note(list, (uint32_t)(leaf->note - score->notes));
        }
      }
      chords = chords || lengths > vertex->end - vertex->start;
      cq_patterns_end_occurrence(list, (cq_occurrence){.measure = vertex->measure});
    }
    cq_patterns_end_pattern(list, chords ? CQ_PATTERN_CHORDS : CQ_PATTERN_LINE, 1);
    if (list->status != CQ_OK) {
      return;
    }
    list->patterns[list->count - 1].salience =
        (float)(list->note_count - before) * (1 - 1 / (float)cq_range_size(productions));
  }
  if (list->count) {
    qsort(list->patterns, list->count, sizeof(cq_pattern), compare_patterns);
  }
}
