#include "motifs/best_match.h"

#include <math.h>
#include <string.h>

enum {
  NON_PERFECT_PENALTY = 3,
  MULTIPLE_PENALTY = 6,
  SIMPLE_WEIGHT = 3,   // Of pitch and of length, against 1 for each degree
  COMPOUND_WEIGHT = 5, // The same, where weak edges have degrees too
  UNCHOSEN = UINT8_MAX,
};

typedef struct {
  const cq_match_matrix* matrix;
  float least[CQ_LARGEST_MATRIX];     // Of each row
  uint8_t chooser[CQ_LARGEST_MATRIX]; // Of each column
  bool tried[CQ_LARGEST_MATRIX];
} matching;

// Gives a row one of its best columns for itself, if need be by moving the row that has that column
// to another of its own best. This is the augmenting path of bipartite matching.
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

static double degree_differences(const cq_degrees* a, const cq_degrees* b)
{
  double sum = 0;
  for (int weak = 0; weak < 2; ++weak) {
    for (cq_relation relation = 0; relation < CQ_RELATIONS; ++relation) {
      sum += view_difference(a->of[weak][relation], b->of[weak][relation]);
    }
  }
  return sum;
}

static double weighted_mean(const cq_music_graph* graph, double pitch, double length,
                            double topology)
{
  const bool compounds = graph->count > graph->simple_count;
  const double weight = compounds ? COMPOUND_WEIGHT : SIMPLE_WEIGHT;
  return (weight * (pitch + length) + topology) /
         (2 * weight + (compounds ? 2 * CQ_RELATIONS : CQ_RELATIONS));
}

static double plios(const cq_music_graph* graph, uint32_t a, uint32_t b, double topology)
{
  const double ours = cq_view(graph, CQ_VIEW_AP, a, a, false);
  const double theirs = cq_view(graph, CQ_VIEW_AP, b, b, false);
  const bool notes = graph->vertices[a].note && graph->vertices[b].note;
  return weighted_mean(graph, notes ? view_difference(ours, theirs) : ours != theirs,
                       view_difference(cq_view(graph, CQ_VIEW_LI, a, b, false), 0), topology);
}

void cq_compare_vertices(const cq_music_graph* graph, const cq_induced pair[2],
                         cq_match_matrix* matrix)
{
  matrix->rows = matrix->columns = pair->subgraph->count;
  for (size_t i = 0; i < matrix->rows; ++i) {
    for (size_t j = 0; j < matrix->columns; ++j) {
      matrix->values[i][j] =
          (float)plios(graph, pair[0].subgraph->vertices[i], pair[1].subgraph->vertices[j],
                       degree_differences(&pair[0].degrees[i], &pair[1].degrees[j]));
    }
  }
}

double cq_vertex_difference(const cq_music_graph* graph, uint32_t a, uint32_t b)
{
  double topology = 0;
  for (cq_relation relation = 0; relation < CQ_RELATIONS; ++relation) {
    topology += view_difference(cq_range_size(graph->vertices[a].related[relation]),
                                cq_range_size(graph->vertices[b].related[relation]));
  }
  return plios(graph, a, b, topology);
}

typedef struct {
  bool weak;
  uint64_t pitch;  // The view of its anchors
  uint64_t length; // The view of its endpoints, if that is absolute
  double change;   // Otherwise
  const cq_degrees* from;
  const cq_degrees* to;
} edge_view;

// Lists the FOLLOW edges. Returns how many, or 0 if they are too many.
static size_t view_edges(const cq_music_graph* graph, cq_viewpoint pitch, cq_viewpoint length,
                         const cq_induced* induced, edge_view* views)
{
  const bool strict = cq_is_absolute(length);
  size_t count = 0;
  for (const cq_edge* edge = induced->edges; edge < induced->edges + induced->count; ++edge) {
    const uint32_t from = induced->subgraph->vertices[edge->from];
    const uint32_t to = induced->subgraph->vertices[edge->to];
    if (edge->simultaneous) {
      continue;
    }
    if (count == CQ_LARGEST_MATRIX) {
      return 0;
    }
    views[count++] =
        (edge_view){edge->weak,
                    cq_view_hash(graph, pitch, edge->from_anchor, edge->to_anchor, false),
                    strict ? cq_view_hash(graph, length, from, to, false) : 0,
                    strict ? 0 : cq_view(graph, length, from, to, false),
                    &induced->degrees[edge->from],
                    &induced->degrees[edge->to]};
  }
  return count;
}

static double edge_difference(const cq_music_graph* graph, const edge_view* a, const edge_view* b)
{
  const double length = a->length != b->length ? 1 : view_difference(a->change, b->change);
  const double ends = degree_differences(a->from, b->from) + degree_differences(a->to, b->to);
  return a->weak != b->weak ? 1 : weighted_mean(graph, a->pitch != b->pitch, length, ends / 2);
}

bool cq_compare_edges(const cq_music_graph* graph, cq_viewpoint pitch, cq_viewpoint length,
                      const cq_induced pair[2], cq_match_matrix* matrix)
{
  edge_view views[2][CQ_LARGEST_MATRIX];
  const size_t counts[] = {view_edges(graph, cq_upright(pitch), length, &pair[0], views[0]),
                           view_edges(graph, pitch, length, &pair[1], views[1])};
  const bool larger = counts[1] > counts[0];
  matrix->rows = counts[larger];
  matrix->columns = counts[!larger];
  for (size_t i = 0; i < matrix->rows; ++i) {
    for (size_t j = 0; j < matrix->columns; ++j) {
      matrix->values[i][j] = (float)edge_difference(graph, &views[larger][i], &views[!larger][j]);
    }
  }
  return matrix->columns > 0;
}
