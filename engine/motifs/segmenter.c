#include "motifs/segmenter.h"

#include "consequent/base.h"
#include "motifs/exact_search.h"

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
  const cq_segmentation* settings;
  cq_grammar* grammar;
  cq_assessor* assessor;
  uint32_t runs;
  uint32_t absorbed;                       // Vertices that have left the graph
  cq_path_index seconds[CQ_MOST_MEASURES]; // For each sequential measure
  cq_path_index weakest;                   // Of first sides, under the last of them
  uint32_t* starts;                        // Room for cq_path_starts
  size_t tried;                            // Places at which an occurrence was sought
} segmenter;

cq_segmentation cq_usual_segmentation(void)
{
  static const cq_viewpoint pitches[] = {CQ_VIEW_DAP, CQ_VIEW_PI, CQ_VIEW_DI, CQ_VIEW_DII,
                                         CQ_VIEW_DFI};
  cq_segmentation settings = {.gamma = CQ_USUAL_GAMMA, .partwise = true};
  for (size_t i = 0; i < CQ_COUNT(pitches); ++i) {
    settings.measures[settings.measure_count++] =
        (cq_measure){CQ_SEQ_DC, pitches[i], CQ_VIEW_AL, .grouping = true};
  }
  return settings;
}

// The limit alone would let a wrong pitch through in a long, well grouped statement.
static bool is_accepted(const segmenter* work, const cq_measure* measure,
                        const cq_statement* statement)
{
  return statement->perfect && statement->fitness <= cq_measure_limit(measure) &&
         cq_nested_size(&work->grammar->graph, &statement->sides[0]) >= CQ_SMALLEST_PATTERN &&
         statement->sides[0].count > 1;
}

static bool applies(const segmenter* work, const cq_measure* measure, const cq_subgraph* subgraph)
{
  return !cq_measure_is_sequential(measure) || cq_is_sequential(&work->grammar->graph, subgraph);
}

static bool is_intact(const cq_music_graph* graph, const cq_subgraph* subgraph)
{
  bool intact = true;
  for (uint32_t i = 0; i < subgraph->count; ++i) {
    intact = intact && cq_is_present(graph, subgraph->vertices[i]);
  }
  return intact;
}

static cq_status substitute(segmenter* work, const cq_subgraph* subgraph, uint32_t measure)
{
  work->absorbed += subgraph->count - 1;
  return cq_grammar_add(work->grammar, subgraph, measure);
}

// Substitutes the statement's second side, under the strongest measure that it bears.
static cq_status substitute_second(segmenter* work, cq_statement* statement, uint32_t found_by)
{
  uint32_t strongest = 0;
  for (; strongest < found_by; ++strongest) {
    const cq_measure* measure = &work->settings->measures[strongest];
    if (applies(work, measure, &statement->sides[0]) &&
        applies(work, measure, &statement->sides[1])) {
      cq_assess(work->assessor, measure, statement);
      if (statement->perfect) {
        break;
      }
    }
  }
  return substitute(work, &statement->sides[1], strongest);
}

// Sets `*found` to whether some run gave an acceptable statement.
static cq_status evolve(segmenter* work, const cq_measure* measure, const cq_subgraph* pattern,
                        cq_statement* statement, bool* found)
{
  cq_evolution evolution = cq_usual_evolution(measure->family);
  evolution.generations =
      work->settings->generations ? work->settings->generations : evolution.generations;
  cq_status status = CQ_OK;
  *found = false;
  for (int i = 0;
       i < (pattern ? 1 : PATIENCE) && status == CQ_OK && !*found && work->runs < MOST_RUNS; ++i) {
    status = cq_find_similarity(work->assessor, measure, &evolution, pattern,
                                cq_mix(work->settings->seed, work->runs++), statement);
    *found = status == CQ_OK && is_accepted(work, measure, statement);
  }
  return status;
}

static cq_status add_occurrences(segmenter* work, const cq_subgraph* pattern, uint32_t index)
{
  const cq_measure* measure = &work->settings->measures[index];
  const bool exact = cq_measure_is_sequential(measure) && !work->settings->genetic;
  cq_statement statement = {.sides = {*pattern}};
  cq_status status = CQ_OK;
  cq_starts starts = {work->starts, exact ? cq_path_starts(&work->seconds[index], pattern->vertices,
                                                           pattern->count, work->starts)
                                          : 0};
  work->tried += starts.count;
  for (bool found = applies(work, measure, pattern); found && status == CQ_OK;) {
    if (exact) {
      found = cq_exact_occurrence(work->assessor, measure, &statement, &starts);
    } else {
      status = evolve(work, measure, pattern, &statement, &found);
    }
    status = found ? substitute_second(work, &statement, index) : status;
  }
  return status;
}

static cq_status add_nonterminal(segmenter* work, cq_statement* statement, uint32_t found_by)
{
  ++work->grammar->nonterminals;
  cq_status status = substitute(work, &statement->sides[0], 0);
  status = status == CQ_OK ? substitute_second(work, statement, found_by) : status;
  for (uint32_t i = 0; i < work->settings->measure_count && status == CQ_OK; ++i) {
    status = add_occurrences(work, &statement->sides[0], i);
  }
  return status;
}

// The thesis wants the smaller patterns first. The SimFinder tends that way; exact search does not.
static void trim(segmenter* work, const cq_measure* found_by, cq_statement* statement)
{
  cq_statement trimmed = *statement;
  if (!found_by->mirror.reversed) {
    cq_trim_to_motif(work->assessor, &work->weakest, work->starts, &trimmed);
    cq_assess(work->assessor, found_by, &trimmed);
  }
  *statement = is_accepted(work, found_by, &trimmed) ? trimmed : *statement;
}

static cq_status segment_by(segmenter* work, uint32_t index, cq_statement* statements, size_t most)
{
  const cq_segmentation* settings = work->settings;
  const cq_measure* measure = &settings->measures[index];
  const cq_music_graph* graph = &work->grammar->graph;
  const bool exact = cq_measure_is_sequential(measure) && settings->partwise && !settings->genetic;
  cq_status status = CQ_OK;
  for (bool found = work->tried < MOST_TRIED; found && status == CQ_OK;) {
    size_t count = most;
    if (exact) {
      status = cq_exact_statements(work->assessor, measure, statements, &count);
    } else {
      status = evolve(work, measure, NULL, statements, &found);
      count = found;
    }
    found = false;
    for (cq_statement* next = statements; next < statements + count && status == CQ_OK; ++next) {
      if (work->tried < MOST_TRIED && is_accepted(work, measure, next) &&
          is_intact(graph, &next->sides[0]) && is_intact(graph, &next->sides[1])) {
        found = true;
        if (exact) {
          trim(work, measure, next);
        }
        status = add_nonterminal(work, next, index);
      }
    }
    if (settings->progress) {
      settings->progress(work->absorbed, graph->simple_count);
    }
  }
  return status;
}

static cq_status index_paths(segmenter* work)
{
  const cq_measure* weakest = NULL;
  cq_status status = CQ_OK;
  for (uint32_t i = 0; i < work->settings->measure_count && status == CQ_OK; ++i) {
    if (cq_measure_is_sequential(&work->settings->measures[i])) {
      weakest = &work->settings->measures[i];
      status = cq_path_index_build(&work->seconds[i], work->grammar, weakest, true);
    }
  }
  return weakest && status == CQ_OK
             ? cq_path_index_build(&work->weakest, work->grammar, weakest, false)
             : status;
}

cq_status cq_segment(const cq_score* score, const cq_segmentation* settings, cq_grammar* grammar)
{
  *grammar = (cq_grammar){0};
  cq_status status = cq_music_graph_build(&grammar->graph, score, settings->partwise);
  if (status != CQ_OK || !score->count) {
    return status;
  }
  const size_t most = 1 + grammar->graph.simple_count / VERTICES_A_STATEMENT;
  cq_statement* statements = calloc(most, sizeof *statements);
  segmenter work = {settings, grammar,
                    .assessor = cq_assessor_new(&grammar->graph, settings->gamma),
                    .starts = calloc(grammar->graph.simple_count, sizeof(uint32_t))};
  status = statements && work.assessor && work.starts ? index_paths(&work) : CQ_NO_MEMORY;
  for (uint32_t i = 0; i < settings->measure_count && status == CQ_OK; ++i) {
    status = segment_by(&work, i, statements, most);
  }
  for (uint32_t i = 0; i < settings->measure_count; ++i) {
    free(work.seconds[i].openings);
  }
  free(work.weakest.openings);
  free(work.starts);
  cq_assessor_free(work.assessor);
  free(statements);
  return status;
}
