#include "motifs/measure.h"

#include "motifs/bags.h"
#include "motifs/best_match.h"
#include "motifs/grouping.h"

#include <stdio.h>
#include <string.h>

static const double LENGTH_WEIGHT = 0.001; // Of a mismatch under seqDC, against 1 for a pitch
static const double BONUS = 0.9;           // Of seqMD, for a view with no difference
static const double MU = 1e-7;             // Leaves seqMD something for size to scale
static const double FLATTENING = 40;       // The thesis's phi

enum {
  REST_SHARE = 3 // A subgraph is unfit if one vertex in this many is a rest
};

static const struct {
  const char* prefix;
  const char* grouping; // The suffix that adds the grouping value, if the family can have it
  double limit;
} FAMILIES[CQ_FAMILIES] = {{"seqDC_", "Grp", 2.0},
                           {"seqMD_", "", 0.0001},
                           {"nonSeqVertex_PLIOS", "", 0.05},
                           {"nonSeqEdge_", "", 0.06},
                           {"nonSeqBagIR_", "_Grp", 1.7}};

static bool bears_name(const cq_measure* measure)
{
  static const char* const viewpoints[CQ_VIEWPOINTS] = {"AP",  "PS",  "DAP", "PI", "PC", "DI",
                                                        "DFI", "DII", "AL",  "LI", "LC"};
  const bool vertex = measure->family == CQ_NON_SEQ_VERTEX;
  const bool invertible = measure->sequential && !cq_is_absolute(measure->pitch);
  char name[32];
  snprintf(name, sizeof name, "%s%s%s%s%s%s", FAMILIES[measure->family].prefix,
           vertex ? "" : viewpoints[measure->pitch],
           vertex || measure->family == CQ_NON_SEQ_BAG_IR ? "" : viewpoints[measure->length],
           measure->grouping ? FAMILIES[measure->family].grouping : "",
           measure->mirror.inverse && invertible ? "_Inv" : "",
           measure->mirror.reversed && measure->sequential ? "_Rev" : "");
  return !strcmp(name, measure->name);
}

// There are few enough measures to try them all, each before those that add to it.
cq_measure cq_measure_named(const char* name)
{
  for (cq_family family = 0; family < CQ_FAMILIES; ++family) {
    for (unsigned flags = 0; flags < 8; ++flags) {
      cq_measure measure = {name,
                            family,
                            .mirror = {flags & 2U, flags & 4U},
                            flags & 1U,
                            family <= CQ_SEQ_MD,
                            FAMILIES[family].limit};
      for (measure.pitch = 0; measure.pitch < CQ_VIEW_AL; ++measure.pitch) {
        for (measure.length = CQ_VIEW_AL; measure.length < CQ_VIEWPOINTS; ++measure.length) {
          if (bears_name(&measure)) {
            return measure;
          }
        }
      }
    }
  }
  return (cq_measure){0};
}

bool cq_is_measure(const char* name)
{
  return cq_measure_named(name).name;
}

double cq_modified_for_size(double value, double size)
{
  return value * (value + (1 - value) * FLATTENING / (size + FLATTENING - 1));
}

static double size_penalty(double size)
{
  return 1 - size / CQ_LARGEST_SUBGRAPH;
}

// From the mean differences of the two viewpoints, of which pitch counts twice.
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

double cq_side_fitness(cq_music_graph* graph, const cq_measure* measure, const uint32_t* path,
                       uint32_t count)
{
  uint32_t rests = 0;
  for (uint32_t i = 0; i < count; ++i) {
    rests += cq_is_rest(&graph->vertices[path[i]]);
  }
  if (rests * REST_SHARE >= cq_nested_size(graph, path, count)) {
    return CQ_UNFIT;
  }
  if (!measure->grouping || !measure->sequential) {
    return 0;
  }
  const double source = cq_boundary_value(graph, path[0], CQ_PRECEDING);
  return (source + cq_boundary_value(graph, path[count - 1], CQ_FOLLOWING)) / 4;
}

static void assess_paths(const cq_music_graph* graph, const cq_measure* measure, double size,
                         double grouping, cq_statement* statement)
{
  const cq_subgraph* sides = statement->sides;
  const double pitches = cq_difference_count(graph, measure->pitch, sides, measure->mirror);
  const double lengths = cq_difference_count(graph, measure->length, sides, measure->mirror);
  statement->perfect = pitches == 0 && (lengths == 0 || measure->family == CQ_SEQ_DC);
  if (measure->family == CQ_SEQ_DC) {
    statement->fitness = pitches + LENGTH_WEIGHT * lengths + size_penalty(size) + grouping;
  } else {
    const uint32_t changes = CQ_MAX(sides->count - 1, 1);
    statement->fitness =
        seq_md(pitches / (cq_is_absolute(measure->pitch) ? sides->count : changes),
               lengths / (cq_is_absolute(measure->length) ? sides->count : changes), size);
  }
}

static void assess_induced(cq_music_graph* graph, const cq_measure* measure, double size,
                           cq_statement* statement)
{
  cq_induced pair[2];
  if (!cq_induce(graph, &statement->sides[0], &pair[0]) ||
      !cq_induce(graph, &statement->sides[1], &pair[1])) {
    return;
  }
  if (measure->family == CQ_NON_SEQ_BAG_IR) {
    const double ratios = cq_bag_ir_sum(graph, measure->pitch, pair);
    statement->perfect = ratios == 0;
    statement->fitness = ratios + size_penalty(size);
    for (int side = 0; side < 2 && measure->grouping; ++side) {
      statement->fitness += cq_grouping_value(graph, &pair[side]) / 2;
    }
    return;
  }
  cq_match_matrix matrix;
  if (measure->family == CQ_NON_SEQ_VERTEX) {
    cq_compare_vertices(graph, pair, &matrix);
  } else if (!cq_compare_edges(graph, measure->pitch, measure->length, pair, &matrix)) {
    return;
  }
  const cq_best_match match = cq_find_best_match(&matrix);
  statement->perfect = match.perfect;
  statement->fitness = cq_modified_for_size(match.value, size);
  memcpy(statement->partners, match.columns, sizeof statement->partners);
}

void cq_assess(cq_music_graph* graph, const cq_measure* measure, cq_statement* statement)
{
  const cq_subgraph* a = &statement->sides[0];
  const cq_subgraph* b = &statement->sides[1];
  statement->fitness = CQ_UNFIT;
  statement->perfect = false;
  if (a->count != b->count || cq_subgraphs_overlap(a, b)) {
    return;
  }
  const double sides = cq_side_fitness(graph, measure, a->vertices, a->count) +
                       cq_side_fitness(graph, measure, b->vertices, b->count);
  const uint32_t sizes =
      cq_nested_size(graph, a->vertices, a->count) + cq_nested_size(graph, b->vertices, b->count);
  if (sides < CQ_UNFIT && measure->sequential) {
    assess_paths(graph, measure, sizes / 2.0, sides, statement);
  } else if (sides < CQ_UNFIT) {
    assess_induced(graph, measure, sizes / 2.0, statement);
  }
}
