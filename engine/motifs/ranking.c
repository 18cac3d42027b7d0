// A piece's motifs, the most salient first. The thesis leaves them unranked; this is our own.
//
// Candidates come from exact search, for melodies (lines.h) and for sections (sections.h), and from
// the SimFinder, for paths across voices and for chords. The most salient is the one whose
// occurrences save the most bits. Its repeats then count as explained, and so on with the rest.

#include "consequent/motifs.h"
#include "motifs/lines.h"
#include "motifs/sections.h"
#include "motifs/simfinder.h"

#include <math.h>
#include <stdlib.h>

static const float SLIGHT = 0.12F; // Of the first motif's salience: others must have more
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

// Runs the SimFinder, for a path or for chords in turn, and adds the earlier side of what it finds.
static void add_evolved(cq_motif_list* list, cq_layout* layout, cq_music_graph* graph,
                        uint32_t seed, uint32_t run)
{
  const cq_measure measure = cq_measure_named(run % 2 ? "nonSeqBagIR_PI_Grp" : "seqDC_DIALGrp");
  cq_evolution evolution = cq_usual_evolutions[measure.family];
  evolution.generations = measure.sequential ? evolution.generations : GENERATIONS;
  cq_statement best;
  list->failed = cq_find_similarity(graph, &measure, &evolution, NULL, cq_mix(seed, run), &best);
  if (list->failed || !best.perfect) {
    return;
  }
  const cq_vertex* vertices = graph->vertices;
  const cq_subgraph* side = &best.sides[vertices[best.sides[0].vertices[0]].start >
                                        vertices[best.sides[1].vertices[0]].start];
  uint32_t notes[CQ_LARGEST_SUBGRAPH];
  uint32_t count = 0;
  for (uint32_t i = 0; i < side->count; ++i) {
    if (vertices[side->vertices[i]].note) {
      notes[count++] = (uint32_t)(vertices[side->vertices[i]].note - layout->notes);
    }
  }
  qsort(notes, count, sizeof *notes, cq_compare_indices);
  if (measure.sequential) {
    cq_add_line(list, layout, notes, count);
  } else {
    cq_add_chords(list, layout, notes, count);
  }
}

// The bits that a motif saves on notes that are not yet explained. `explained` has, for each note,
// the size of the largest ranked motif in whose repeats it lies. That counts only if it is at least
// half as large as this motif. One occurrence has to be written out, and saves nothing.
static float salience_of(const cq_found_motif* motif, const uint32_t* explained)
{
  float sum = 0;
  float most = 0;
  for (const cq_occurrence* each = motif->occurrences; each < motif->occurrences + motif->count;
       ++each) {
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < each->count; ++i) {
      fresh += 2 * explained[each->notes[i]] < motif->occurrences->count;
    }
    const float share = (float)fresh / (float)each->count;
    sum += each->bits * share * share;
    most = fmaxf(most, each->bits * share * share);
  }
  return (sum - most) * motif->prominence;
}

static void explain(const cq_found_motif* motif, uint32_t* explained)
{
  for (const cq_occurrence* each = motif->occurrences + 1; each < motif->occurrences + motif->count;
       ++each) {
    for (uint32_t i = 0; i < each->count; ++i) {
      explained[each->notes[i]] = CQ_MAX(explained[each->notes[i]], motif->occurrences->count);
    }
  }
}

// Whether a motif is among those that matter, after so many others and so many lines among them.
static bool matters(const cq_motif_list* list, const cq_found_motif* motif, size_t ranked,
                    size_t lines)
{
  return ranked < LEAST_USUAL || (motif->kind == CQ_MOTIF_LINE && lines < LEAST_LINES) ||
         (motif->salience > SLIGHT * list->motifs->salience &&
          ranked + LEAST_LINES < MOST_USUAL + CQ_MIN(lines, LEAST_LINES));
}

static void rank(cq_motif_list* list, size_t most, uint32_t* explained)
{
  size_t ranked = 0;
  for (size_t lines = 0; ranked < CQ_MIN(list->count, most ? most : MOST_USUAL); ++ranked) {
    cq_found_motif* best = NULL;
    for (cq_found_motif* next = list->motifs + ranked; next < list->motifs + list->count; ++next) {
      next->salience = salience_of(next, explained);
      if (next->salience > (best ? best->salience : 1) &&
          (most || matters(list, next, ranked, lines))) {
        best = next;
      }
    }
    if (!best) {
      break;
    }
    const cq_found_motif chosen = *best;
    *best = list->motifs[ranked];
    list->motifs[ranked] = chosen;
    lines += chosen.kind == CQ_MOTIF_LINE;
    explain(&chosen, explained);
  }
  cq_keep_motifs(list, ranked);
}

// Each candidate is sought through the whole score, so a long score gets fewer candidates.
static size_t affordable(size_t most, const cq_score* score)
{
  return CQ_CLAMP(most * FULLY_SEARCHED / CQ_MAX(score->count, 1), 2, most);
}

static void add_candidates(cq_motif_list* list, cq_layout* layout, const cq_score* score,
                           const cq_motif_search* search)
{
  uint32_t starts[MOST_LINES];
  cq_range ranges[MOST_SECTIONS];
  const size_t lines = cq_find_line_starts(list, layout, starts, affordable(MOST_LINES, score));
  const size_t sections = cq_find_sections(list, layout, ranges, affordable(MOST_SECTIONS, score));
  const size_t steps = lines + sections + 2 * (size_t)search->runs;
  cq_add_solo_opening(list, layout);
  cq_music_graph* graph = cq_music_graph_new(score, false, GAMMA);
  if (!graph) {
    list->failed = true;
    return;
  }
  for (size_t step = 0; step < steps && !list->failed; ++step) {
    if (step < lines) {
      cq_add_line_from(list, layout, starts[step]);
    } else if (step < lines + sections) {
      cq_add_section(list, layout, ranges[step - lines]);
    } else {
      add_evolved(list, layout, graph, search->seed, (uint32_t)(step - lines - sections));
    }
    if (search->progress) {
      search->progress(step + 1, steps);
    }
  }
  cq_music_graph_free(graph);
}

cq_status cq_rank_motifs(const cq_score* score, const cq_motif_search* search, cq_motif_list* list)
{
  cq_layout layout;
  uint32_t* explained = calloc(score->count + 1, sizeof *explained);
  list->failed = !cq_layout_build(&layout, score) || !explained;
  if (!list->failed && score->count) {
    add_candidates(list, &layout, score, search);
  }
  if (!list->failed) {
    rank(list, search->most, explained);
  }
  free(explained);
  cq_layout_free(&layout);
  return list->failed ? CQ_NO_MEMORY : CQ_OK;
}
