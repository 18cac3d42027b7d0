#include "motifs/fitness.h"

#include "motifs/bags.h"
#include "motifs/grouping.h"

#include <stdlib.h>

static const double LENGTH_WEIGHT = 0.001; // Of a mismatch under seqDC, against 1 for a pitch
static const double BONUS = 0.9;           // Of seqMD, for a view with no difference
static const double MU = 1e-7;             // Leaves seqMD something for size to scale

enum {
  REST_SHARE = 3 // A subgraph is unfit if one vertex in this many is a rest
};

typedef struct {
  double value;
  uint32_t revision; // The graph's count of vertices when it was found
} boundary;

struct cq_assessor {
  const cq_music_graph* graph;
  double gamma;
  cq_induced induced[2];
  cq_match_matrix matrix;
  cq_bags bags;
  boundary boundaries[]; // Two for each vertex
};

cq_assessor* cq_assessor_new(const cq_music_graph* graph, double gamma)
{
  cq_assessor* assessor =
      calloc(1, sizeof(cq_assessor) + 4 * sizeof(boundary) * graph->simple_count);
  if (assessor) {
    assessor->graph = graph;
    assessor->gamma = gamma;
  }
  return assessor;
}

void cq_assessor_free(cq_assessor* assessor)
{
  free(assessor);
}

const cq_music_graph* cq_assessor_graph(const cq_assessor* assessor)
{
  return assessor->graph;
}

static double boundary_value(cq_assessor* assessor, uint32_t vertex, cq_relation side)
{
  boundary* known = &assessor->boundaries[2 * vertex + side];
  if (known->revision != assessor->graph->count) {
    *known = (boundary){cq_boundary_value(assessor->graph, vertex, side, assessor->gamma),
                        assessor->graph->count};
  }
  return known->value;
}

static bool is_mostly_rests(const cq_music_graph* graph, const uint32_t* vertices, uint32_t count)
{
  uint32_t rests = 0;
  uint32_t size = 0;
  for (uint32_t i = 0; i < count; ++i) {
    rests += cq_is_rest(&graph->vertices[vertices[i]]);
    size += cq_range_size(graph->vertices[vertices[i]].leaves);
  }
  return rests * REST_SHARE >= size;
}

double cq_side_fitness(cq_assessor* assessor, const cq_measure* measure, const uint32_t* path,
                       uint32_t count)
{
  if (is_mostly_rests(assessor->graph, path, count)) {
    return CQ_UNFIT;
  }
  return measure->grouping ? (boundary_value(assessor, path[0], CQ_PRECEDING) +
                              boundary_value(assessor, path[count - 1], CQ_FOLLOWING)) /
                                 4
                           : 0;
}

// The mean over its sources and sinks.
static double grouping_value(cq_assessor* assessor, const cq_induced* induced)
{
  bool inside[CQ_LARGEST_NON_SEQUENTIAL][2] = {0};
  for (const cq_edge* edge = induced->edges; edge < induced->edges + induced->count; ++edge) {
    if (!edge->simultaneous) {
      inside[edge->from][CQ_FOLLOWING] = inside[edge->to][CQ_PRECEDING] = true;
    }
  }
  double sum = 0;
  int ends = 0;
  for (uint32_t i = 0; i < induced->subgraph->count; ++i) {
    for (cq_relation side = CQ_FOLLOWING; side <= CQ_PRECEDING; ++side) {
      sum += inside[i][side] ? 0 : boundary_value(assessor, induced->subgraph->vertices[i], side);
      ends += !inside[i][side];
    }
  }
  return ends ? sum / ends : 1;
}

static double size_penalty(double size)
{
  return 1 - size / CQ_LARGEST_SUBGRAPH;
}

// The pitch viewpoint counts twice.
static double seq_md(double pitch, double length, double size)
{
  const double pitch_factor = pitch == 0 ? BONUS : 1 + pitch;
  const double product = pitch_factor * pitch_factor * (length == 0 ? BONUS : 1 + length);
  const double least = BONUS * BONUS * BONUS;
  return cq_modified_for_size((product - least + MU) / (2 * 2 * 2 - least + MU), size);
}

double cq_perfect_fitness(const cq_measure* measure, double size)
{
  return measure->family == CQ_SEQ_MD ? seq_md(0, 0, size) : size_penalty(size);
}

static void assess_paths(cq_assessor* assessor, const cq_measure* measure, double size,
                         cq_statement* statement)
{
  const cq_music_graph* graph = assessor->graph;
  const cq_subgraph* a = &statement->sides[0];
  const cq_subgraph* b = &statement->sides[1];
  if (measure->family == CQ_SEQ_MD) {
    const double pitch = cq_mean_difference(graph, measure->pitch, a, b, measure->mirror);
    const double length = cq_mean_difference(graph, measure->length, a, b, measure->mirror);
    statement->perfect = pitch == 0 && length == 0;
    statement->fitness = seq_md(pitch, length, size);
    return;
  }
  const uint32_t pitches = cq_difference_count(graph, measure->pitch, a, b, measure->mirror);
  const uint32_t lengths = cq_difference_count(graph, measure->length, a, b, measure->mirror);
  statement->perfect = !pitches;
  statement->fitness = pitches + LENGTH_WEIGHT * lengths + size_penalty(size) +
                       (cq_side_fitness(assessor, measure, a->vertices, a->count) +
                        cq_side_fitness(assessor, measure, b->vertices, b->count));
}

static void assess_induced(cq_assessor* assessor, const cq_measure* measure, double size,
                           cq_statement* statement)
{
  const cq_induced* pair = assessor->induced;
  if (measure->family == CQ_NON_SEQ_BAG_IR) {
    const double ratios = cq_bag_ir_sum(&assessor->bags, assessor->graph, measure->pitch, pair);
    statement->perfect = ratios == 0;
    statement->fitness = ratios + size_penalty(size);
    for (int side = 0; side < 2 && measure->grouping; ++side) {
      statement->fitness += grouping_value(assessor, &pair[side]) / 2;
    }
    return;
  }
  const bool vertices = measure->family == CQ_NON_SEQ_VERTEX;
  if (vertices) {
    cq_compare_vertices(assessor->graph, &pair[0], &pair[1], &assessor->matrix);
  } else if (!cq_compare_edges(assessor->graph, measure, &pair[0], &pair[1], &assessor->matrix)) {
    return;
  }
  const cq_best_match match = cq_find_best_match(&assessor->matrix);
  statement->perfect = match.perfect;
  statement->fitness = cq_modified_for_size(match.value, size);
  for (uint32_t i = 0; vertices && i < statement->sides[0].count; ++i) {
    statement->partners[i] = match.columns[i];
  }
}

void cq_assess(cq_assessor* assessor, const cq_measure* measure, cq_statement* statement)
{
  const cq_music_graph* graph = assessor->graph;
  const cq_subgraph* a = &statement->sides[0];
  const cq_subgraph* b = &statement->sides[1];
  statement->fitness = CQ_UNFIT;
  statement->perfect = false;
  if (a->count != b->count || cq_subgraphs_overlap(a, b) ||
      is_mostly_rests(graph, a->vertices, a->count) ||
      is_mostly_rests(graph, b->vertices, b->count)) {
    return;
  }
  const double size = (cq_nested_size(graph, a) + cq_nested_size(graph, b)) / 2.0;
  if (cq_measure_is_sequential(measure)) {
    assess_paths(assessor, measure, size, statement);
  } else if (cq_induce(graph, a, &assessor->induced[0]) &&
             cq_induce(graph, b, &assessor->induced[1])) {
    assess_induced(assessor, measure, size, statement);
  }
}
