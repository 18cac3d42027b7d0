// The SimSegmenter. Madsen and Jørgensen, section 5.4.1.

#include "consequent/motifs.h"
#include "motifs/exact_search.h"
#include "motifs/occurrences.h"
#include "motifs/simfinder.h"

#include <stdlib.h>

enum {
  // Every motif is sought wherever its opening is, which in a very long file takes quadratic time.
  // After so many places no more motifs are made.
  MOST_TRIED = 20000000,
  VERTICES_A_STATEMENT = 1000, // A larger graph takes several from one search, to stay near linear
  PATIENCE = 3,                // Runs of the SimFinder that must fail, one after another
  MOST_RUNS = 2000,            // Of the SimFinder in all, so that a long piece ends
};

typedef struct {
  cq_music_graph* graph;
  const cq_motif_search* search;
  cq_measure measures[CQ_MOST_MEASURES];
  cq_path_index* indices[CQ_MOST_MEASURES]; // For each measure whose occurrences are sought exactly
  size_t measure_count;
  uint32_t nonterminals;
  uint32_t runs;
  uint32_t absorbed; // Vertices that have left the graph
  size_t tried;      // Places at which an occurrence was sought
  bool failed;       // Memory ran out
} segmenter;

// A statement must be perfect too, since a long and well grouped one could keep within the
// measure's limit in spite of a wrong pitch.
static bool is_accepted(const segmenter* work, const cq_measure* measure,
                        const cq_statement* statement)
{
  const cq_subgraph* side = statement->sides;
  return statement->perfect && statement->fitness <= measure->limit && side->count > 1 &&
         cq_nested_size(work->graph, side->vertices, side->count) >= CQ_SMALLEST_PATTERN;
}

static bool applies(const segmenter* work, const cq_measure* measure, const cq_subgraph* subgraph)
{
  return !measure->sequential || cq_is_sequential(work->graph, subgraph);
}

static void substitute(segmenter* work, const cq_subgraph* subgraph, const cq_measure* measure)
{
  work->absorbed += subgraph->count - 1;
  work->failed =
      work->failed || cq_substitute(work->graph, subgraph, work->nonterminals, measure->name);
}

// Substitutes the statement's second side, under the strongest measure that it bears.
static void substitute_second(segmenter* work, cq_statement* statement, const cq_measure* found_by)
{
  const cq_measure* measure = work->measures;
  for (; measure < found_by; ++measure) {
    cq_assess(work->graph, measure, statement);
    if (statement->perfect && applies(work, measure, &statement->sides[0]) &&
        applies(work, measure, &statement->sides[1])) {
      break;
    }
  }
  substitute(work, &statement->sides[1], measure);
}

// Returns whether some run of the SimFinder gave an acceptable statement.
static bool evolve(segmenter* work, const cq_measure* measure, const cq_subgraph* pattern,
                   cq_statement* statement)
{
  cq_evolution evolution = cq_usual_evolutions[measure->family];
  if (work->search->generations) {
    evolution.generations = work->search->generations;
  }
  for (int i = 0; i < (pattern ? 1 : PATIENCE) && !work->failed && work->runs < MOST_RUNS; ++i) {
    work->failed = cq_find_similarity(work->graph, measure, &evolution, pattern,
                                      cq_mix(work->search->seed, work->runs++), statement);
    if (!work->failed && is_accepted(work, measure, statement)) {
      return true;
    }
  }
  return false;
}

static void add_nonterminal(segmenter* work, cq_statement* statement, const cq_measure* found_by)
{
  const cq_subgraph pattern = statement->sides[0];
  ++work->nonterminals;
  substitute(work, &pattern, work->measures);
  substitute_second(work, statement, found_by);
  for (size_t i = 0; i < work->measure_count; ++i) {
    const cq_measure* measure = &work->measures[i];
    uint32_t cursor = 0;
    while (!work->failed && applies(work, measure, &pattern) &&
           (work->indices[i]
                ? cq_next_occurrence(work->indices[i], statement, &cursor, &work->tried)
                : evolve(work, measure, &pattern, statement))) {
      substitute_second(work, statement, measure);
    }
  }
}

// The thesis wants the smaller patterns first. The SimFinder tends that way, but exact search does
// not, so its statements are cut down to what recurs under the weakest plain measure.
static void trim(segmenter* work, const cq_measure* found_by, cq_statement* statement)
{
  size_t end = found_by->mirror.reversed ? 0 : work->measure_count;
  while (end && (!work->indices[end - 1] || cq_is_mirrored(&work->measures[end - 1]))) {
    --end;
  }
  if (end) {
    cq_statement trimmed = *statement;
    cq_trim_to_motif(work->indices[end - 1], &trimmed);
    cq_assess(work->graph, found_by, &trimmed);
    *statement = is_accepted(work, found_by, &trimmed) ? trimmed : *statement;
  }
}

static void add_exact_nonterminals(segmenter* work, const cq_measure* measure)
{
  cq_exact_search* search = cq_exact_search_new(work->graph, measure);
  work->failed = work->failed || !search;
  cq_statement statement;
  for (uint32_t left = 1 + work->graph->simple_count / VERTICES_A_STATEMENT;
       left && !work->failed && work->tried < MOST_TRIED && cq_next_statement(search, &statement);
       --left) {
    if (is_accepted(work, measure, &statement)) {
      trim(work, measure, &statement);
      add_nonterminal(work, &statement, measure);
    }
  }
  cq_exact_search_free(search);
}

// Searches the graph once. Returns whether that gave a new non-terminal.
static bool segment_once(segmenter* work, const cq_measure* measure)
{
  const uint32_t before = work->nonterminals;
  for (size_t i = 0; i < work->measure_count; ++i) {
    if (work->measures[i].sequential && !work->search->genetic) {
      work->indices[i] = cq_path_index_new(work->graph, &work->measures[i]);
      work->failed = work->failed || !work->indices[i];
    }
  }
  cq_statement statement;
  if (measure->sequential && work->graph->partwise && !work->search->genetic) {
    add_exact_nonterminals(work, measure);
  } else if (evolve(work, measure, NULL, &statement)) {
    add_nonterminal(work, &statement, measure);
  }
  for (size_t i = 0; i < work->measure_count; ++i) {
    free(work->indices[i]);
  }
  if (work->search->progress) {
    work->search->progress(work->absorbed, work->graph->simple_count);
  }
  return work->nonterminals > before;
}

cq_status cq_segment(cq_music_graph* graph, const cq_motif_search* search)
{
  static const char* const usual[] = {"seqDC_DAPALGrp", "seqDC_PIALGrp",  "seqDC_DIALGrp",
                                      "seqDC_DIIALGrp", "seqDC_DFIALGrp", NULL};
  segmenter work = {graph, .search = search};
  for (const char* const* name = *search->measures ? search->measures : usual; *name; ++name) {
    work.measures[work.measure_count++] = cq_measure_named(*name);
  }
  for (size_t i = 0; graph->count && i < work.measure_count;) {
    const bool goes_on =
        !work.failed && work.tried < MOST_TRIED && segment_once(&work, &work.measures[i]);
    i += !goes_on;
  }
  return work.failed ? CQ_NO_MEMORY : CQ_OK;
}
