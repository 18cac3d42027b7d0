#include "motifs/best_match.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  NON_PERFECT_PENALTY = 3,
  MULTIPLE_PENALTY = 6,
  SIMPLE_WEIGHT = 3,   // Of pitch and of length, against 1 for each degree
  COMPOUND_WEIGHT = 5, // The same, where weak edges have degrees too
  DEGREES = 2 * CQ_RELATIONS,
  UNCHOSEN = UINT8_MAX,
};

// Strong edges and then weak ones, by relation.
typedef struct {
  uint32_t of[DEGREES];
} degrees;

typedef struct {
  const cq_match_matrix* matrix;
  float least[CQ_LARGEST_MATRIX];     // Of each row
  uint8_t chooser[CQ_LARGEST_MATRIX]; // Of each column
  bool tried[CQ_LARGEST_MATRIX];
} matching;

// Finds the row a favourite of its own, moving others to other favourites if need be.
static bool augment(matching* match, uint8_t row)
{
  for (size_t column = 0; column < match->matrix->columns; ++column) {
    if (match->matrix->values[row][column] == match->least[row] && !match->tried[column]) {
      match->tried[column] = true;
      if (match->chooser[column] == UNCHOSEN || augment(match, match->chooser[column])) {
        match->chooser[column] = row;
        return true;
      }
    }
  }
  return false;
}

cq_best_match cq_find_best_match(const cq_match_matrix* matrix)
{
  matching match = {.matrix = matrix};
  cq_best_match best = {0};
  memset(match.chooser, UNCHOSEN, sizeof match.chooser);
  for (size_t row = 0; row < matrix->rows; ++row) {
    const float* values = matrix->values[row];
    for (size_t column = 1; column < matrix->columns; ++column) {
      best.columns[row] =
          values[column] < values[best.columns[row]] ? (uint8_t)column : best.columns[row];
    }
    match.least[row] = values[best.columns[row]];
    memset(match.tried, 0, sizeof match.tried);
    augment(&match, (uint8_t)row);
  }
  for (size_t column = 0; column < matrix->columns; ++column) {
    if (match.chooser[column] != UNCHOSEN) {
      best.columns[match.chooser[column]] = (uint8_t)column;
    }
  }
  int matches[CQ_LARGEST_MATRIX] = {0};
  for (size_t row = 0; row < matrix->rows; ++row) {
    ++matches[best.columns[row]];
  }
  double sum = 0;
  for (size_t row = 0; row < matrix->rows; ++row) {
    const int single = match.least[row] > 0 ? NON_PERFECT_PENALTY : 0;
    sum += (double)match.least[row] + (matches[best.columns[row]] > 1 ? MULTIPLE_PENALTY : single);
  }
  best.perfect = sum == 0;
  best.value = (1 + sum) / (1 + (MULTIPLE_PENALTY + 1) * (double)matrix->rows);
  return best;
}

static double view_difference(double a, double b)
{
  return 1 - 1 / (1 + fabs(a - b));
}

static void count_degrees(const cq_induced* induced, degrees counts[CQ_LARGEST_NON_SEQUENTIAL])
{
  memset(counts, 0, CQ_LARGEST_NON_SEQUENTIAL * sizeof *counts);
  for (const cq_edge* edge = induced->edges; edge < induced->edges + induced->count; ++edge) {
    const int kind = edge->weak ? CQ_RELATIONS : 0;
    counts[edge->from].of[kind + CQ_FOLLOWING] += !edge->simultaneous;
    ++counts[edge->to].of[kind + (edge->simultaneous ? CQ_SIMULTANEOUS : CQ_PRECEDING)];
  }
}

static double degree_differences(const degrees* a, const degrees* b)
{
  double sum = 0;
  for (int i = 0; i < DEGREES; ++i) {
    sum += a->of[i] == b->of[i] ? 0 : view_difference(a->of[i], b->of[i]);
  }
  return sum;
}

static double weighted_mean(const cq_music_graph* graph, double pitch, double length,
                            double topology)
{
  const bool compounds = graph->count > graph->simple_count;
  const double weight = compounds ? COMPOUND_WEIGHT : SIMPLE_WEIGHT;
  return (weight * (pitch + length) + topology) /
         (2 * weight + (compounds ? DEGREES : CQ_RELATIONS));
}

static double plios(const cq_music_graph* graph, uint32_t a, uint32_t b, double topology)
{
  const double ours = cq_view(graph, CQ_VIEW_AP, a, a, false);
  const double theirs = cq_view(graph, CQ_VIEW_AP, b, b, false);
  const bool notes = graph->vertices[a].note && graph->vertices[b].note;
  return weighted_mean(graph, notes ? view_difference(ours, theirs) : ours != theirs,
                       view_difference(cq_view(graph, CQ_VIEW_LI, a, b, false), 0), topology);
}

void cq_compare_vertices(const cq_music_graph* graph, const cq_induced* a, const cq_induced* b,
                         cq_match_matrix* matrix)
{
  degrees ours[CQ_LARGEST_NON_SEQUENTIAL];
  degrees theirs[CQ_LARGEST_NON_SEQUENTIAL];
  count_degrees(a, ours);
  count_degrees(b, theirs);
  matrix->rows = a->subgraph->count;
  matrix->columns = b->subgraph->count;
  for (size_t i = 0; i < matrix->rows; ++i) {
    for (size_t j = 0; j < matrix->columns; ++j) {
      matrix->values[i][j] = (float)plios(graph, a->subgraph->vertices[i], b->subgraph->vertices[j],
                                          degree_differences(&ours[i], &theirs[j]));
    }
  }
}

double cq_vertex_difference(const cq_music_graph* graph, uint32_t a, uint32_t b)
{
  degrees ours = {0};
  degrees theirs = {0};
  for (int relation = 0; relation < CQ_RELATIONS; ++relation) {
    ours.of[relation] = cq_range_size(graph->vertices[a].related[relation]);
    theirs.of[relation] = cq_range_size(graph->vertices[b].related[relation]);
  }
  return plios(graph, a, b, degree_differences(&ours, &theirs));
}

typedef struct {
  const cq_edge* edge;
  uint64_t pitch;  // The view of its anchors
  uint64_t length; // The view of its endpoints, if that is absolute
  double change;   // Otherwise
} edge_view;

typedef struct {
  size_t count;
  edge_view views[CQ_LARGEST_MATRIX];
  degrees counts[CQ_LARGEST_NON_SEQUENTIAL];
} edge_views;

static bool view_edges(const cq_music_graph* graph, cq_viewpoint pitch, cq_viewpoint length,
                       const cq_induced* induced, edge_views* seen)
{
  const bool strict = cq_is_absolute(length);
  seen->count = 0;
  count_degrees(induced, seen->counts);
  for (const cq_edge* edge = induced->edges; edge < induced->edges + induced->count; ++edge) {
    const uint32_t from = induced->subgraph->vertices[edge->from];
    const uint32_t to = induced->subgraph->vertices[edge->to];
    if (edge->simultaneous) {
      continue;
    }
    if (seen->count == CQ_LARGEST_MATRIX) {
      return false;
    }
    seen->views[seen->count++] =
        (edge_view){edge, cq_view_hash(graph, pitch, edge->from_anchor, edge->to_anchor, false),
                    strict ? cq_view_hash(graph, length, from, to, false) : 0,
                    strict ? 0 : cq_view(graph, length, from, to, false)};
  }
  return seen->count > 0;
}

bool cq_compare_edges(const cq_music_graph* graph, const cq_measure* measure, const cq_induced* a,
                      const cq_induced* b, cq_match_matrix* matrix)
{
  edge_views seen[2];
  if (!view_edges(graph, cq_upright(measure->pitch), measure->length, a, &seen[0]) ||
      !view_edges(graph, measure->pitch, measure->length, b, &seen[1])) {
    return false;
  }
  const edge_views* more = &seen[seen[1].count > seen[0].count];
  const edge_views* fewer = &seen[more == seen];
  float topology[CQ_LARGEST_NON_SEQUENTIAL][CQ_LARGEST_NON_SEQUENTIAL];
  for (size_t i = 0; i < a->subgraph->count; ++i) {
    for (size_t j = 0; j < a->subgraph->count; ++j) {
      topology[i][j] = (float)degree_differences(&more->counts[i], &fewer->counts[j]);
    }
  }
  matrix->rows = more->count;
  matrix->columns = fewer->count;
  for (size_t i = 0; i < matrix->rows; ++i) {
    for (size_t j = 0; j < matrix->columns; ++j) {
      const edge_view* x = &more->views[i];
      const edge_view* y = &fewer->views[j];
      const double length = x->length != y->length ? 1 : view_difference(x->change, y->change);
      const double ends =
          topology[x->edge->from][y->edge->from] + topology[x->edge->to][y->edge->to];
      matrix->values[i][j] =
          x->edge->weak != y->edge->weak
              ? 1
              : (float)weighted_mean(graph, x->pitch != y->pitch, length, ends / 2);
    }
  }
  return true;
}
