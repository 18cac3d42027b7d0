#include "motifs/ranking.h"

#include "consequent/base.h"
#include "motifs/lines.h"
#include "motifs/sections.h"
#include "motifs/simfinder.h"

#include <math.h>
#include <stdlib.h>

static const float SLIGHT = 0.12F; // A motif with this share of the first one's salience, or less
static const double GAMMA = 0.7;   // As the thesis segments its chorale

enum {
  MOST_USUAL = 12,
  LEAST_USUAL = 5,
  LEAST_LINES = 2, // However long the sections, the themes are wanted too
  GENERATIONS = 60,
  MOST_LINES = 128,
  MOST_SECTIONS = 64,
  FULLY_SEARCHED = 25000, // Notes
};

static void add_statement(cq_patterns* list, const cq_layout* layout, const cq_music_graph* graph,
                          const cq_subgraph* side, bool sequential)
{
  uint32_t notes[CQ_LARGEST_SUBGRAPH];
  uint32_t count = 0;
  for (uint32_t i = 0; i < side->count; ++i) {
    const cq_written* note = graph->vertices[side->vertices[i]].note;
    if (note) {
      notes[count++] = (uint32_t)(note - layout->notes);
    }
  }
  qsort(notes, count, sizeof *notes, cq_compare_indices);
  (sequential ? cq_add_line : cq_add_chords)(list, layout, notes, count);
}

static void add_evolved(cq_patterns* list, const cq_layout* layout, const cq_score* score,
                        const cq_ranking* settings, cq_step_count* steps)
{
  static const cq_measure measures[] = {
      {CQ_SEQ_DC, CQ_VIEW_DI, CQ_VIEW_AL, .grouping = true},
      {CQ_NON_SEQ_BAG_IR, CQ_VIEW_PI, CQ_VIEW_AL, .grouping = true}};
  cq_music_graph graph;
  const bool built = cq_music_graph_build(&graph, score, false) == CQ_OK;
  cq_assessor* assessor = built ? cq_assessor_new(&graph, GAMMA) : NULL;
  list->status = assessor ? list->status : CQ_NO_MEMORY;
  for (uint32_t run = 0; run < 2 * settings->runs && list->status == CQ_OK;
       ++run, cq_count_step(steps)) {
    const cq_measure* measure = &measures[run % 2];
    cq_evolution evolution = cq_usual_evolution(measure->family);
    evolution.generations = cq_measure_is_sequential(measure) ? evolution.generations : GENERATIONS;
    cq_statement best;
    list->status =
        cq_find_similarity(assessor, measure, &evolution, NULL, cq_mix(settings->seed, run), &best);
    if (list->status == CQ_OK && best.perfect) {
      const bool later = graph.vertices[best.sides[0].vertices[0]].start >
                         graph.vertices[best.sides[1].vertices[0]].start;
      add_statement(list, layout, &graph, &best.sides[later], cq_measure_is_sequential(measure));
    }
  }
  cq_assessor_free(assessor);
  cq_music_graph_free(&graph);
}

static uint32_t size_of(const cq_patterns* list, const cq_pattern* pattern)
{
  return cq_range_size(list->occurrences[pattern->occurrences.begin].notes);
}

// `explained` has, for each note, the size of the largest motif that it repeats. A part does not
// explain a whole that is twice as large. One occurrence has to be written out, and saves nothing.
static float salience_of(const cq_patterns* list, const cq_pattern* pattern,
                         const uint32_t* explained)
{
  float sum = 0;
  float most = 0;
  for (uint32_t i = pattern->occurrences.begin; i < pattern->occurrences.end; ++i) {
    const cq_occurrence* occurrence = &list->occurrences[i];
    uint32_t fresh = 0;
    for (uint32_t note = occurrence->notes.begin; note < occurrence->notes.end; ++note) {
      fresh += 2 * explained[list->notes[note]] < size_of(list, pattern);
    }
    const float share = (float)fresh / (float)cq_range_size(occurrence->notes);
    const float bits = occurrence->bits * share * share;
    sum += bits;
    most = fmaxf(most, bits);
  }
  return (sum - most) * pattern->weight;
}

static void explain(const cq_patterns* list, const cq_pattern* pattern, uint32_t* explained)
{
  for (uint32_t i = pattern->occurrences.begin + 1; i < pattern->occurrences.end; ++i) {
    const cq_range notes = list->occurrences[i].notes;
    for (uint32_t note = notes.begin; note < notes.end; ++note) {
      explained[list->notes[note]] = CQ_MAX(explained[list->notes[note]], size_of(list, pattern));
    }
  }
}

static bool is_wanted(const cq_patterns* list, const cq_pattern* pattern, size_t ranked,
                      size_t lines)
{
  return ranked < LEAST_USUAL || (pattern->kind == CQ_PATTERN_LINE && lines < LEAST_LINES) ||
         (pattern->salience > SLIGHT * list->patterns->salience &&
          ranked + LEAST_LINES < MOST_USUAL + CQ_MIN(lines, LEAST_LINES));
}

static void rank(cq_patterns* list, size_t most, uint32_t* explained)
{
  size_t ranked = 0;
  for (size_t lines = 0; ranked < (most ? most : MOST_USUAL); ++ranked) {
    cq_pattern* best = NULL;
    for (cq_pattern* next = list->patterns + ranked; next < list->patterns + list->count; ++next) {
      next->salience = salience_of(list, next, explained);
      if (next->salience > (best ? best->salience : 1) &&
          (most || is_wanted(list, next, ranked, lines))) {
        best = next;
      }
    }
    if (!best) {
      break;
    }
    const cq_pattern chosen = *best;
    *best = list->patterns[ranked];
    list->patterns[ranked] = chosen;
    lines += chosen.kind == CQ_PATTERN_LINE;
    explain(list, &chosen, explained);
  }
  list->count = ranked;
}

// Each candidate is sought through the whole score, so a longer one has fewer, the most promising.
static size_t affordable(size_t most, const cq_score* score)
{
  return CQ_CLAMP(most * FULLY_SEARCHED / CQ_MAX(score->count, 1), 2, most);
}

cq_status cq_rank_motifs(const cq_score* score, const cq_ranking* settings, cq_patterns* list)
{
  const size_t lines = affordable(MOST_LINES, score);
  const size_t sections = affordable(MOST_SECTIONS, score);
  cq_step_count steps = {settings->progress, 0, lines + sections + 2 * (size_t)settings->runs};
  cq_layout layout;
  *list = (cq_patterns){.status = cq_layout_build(&layout, score)};
  uint32_t* explained = calloc(score->count + 1, sizeof *explained);
  list->status = explained ? list->status : CQ_NO_MEMORY;
  if (list->status == CQ_OK && score->count) {
    cq_add_lines(list, &layout, lines, &steps);
    cq_add_sections(list, &layout, sections, &steps);
    add_evolved(list, &layout, score, settings, &steps);
  }
  if (list->status == CQ_OK && list->count) {
    rank(list, settings->most, explained);
  }
  free(explained);
  cq_layout_free(&layout);
  return list->status;
}
