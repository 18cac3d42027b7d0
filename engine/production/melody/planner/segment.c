// Turns a boundary of the plan into notes: pitch first, then a rhythm fitted to it (section 4.2.5).
// Paths from different contexts do not always join well, so a few are drawn and one is kept, the
// more likely the better it joins and keeps to the register and the key.

#include "production/melody/planner/segment.h"
#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

enum {
  EASY_LEAP = 5, // Semitones
};

// The odds on taking a terminal straight from working memory, for a salience of 1 in all.
#define REUSE 0.25F

// The spread of a tune about its centre, in semitones (Temperley's range profile).
#define RANGE_SPREAD 5.4F

// How much less a candidate weighs: for a boundary that leaves the plan, and for each semitone of a
// join beyond an easy leap.
#define UNPLANNED_BOUNDARY 0.1F
#define WIDE_JOIN 0.6F

// The salience of a pitch terminal of the present source, or 0 if it is not in mind.
static float salience_of(const cq_planner* planner, cq_node_id terminal)
{
  float salience = 0.0F;
  for (size_t i = 0; i < CQ_MOST_REUSED && terminal; ++i) {
    const cq_reusable* motif = &planner->reusable[i];
    if (motif->terminals[planner->source][CQ_PITCH] == terminal) {
      salience = CQ_MAX(salience, motif->salience);
    }
  }
  return salience;
}

// A terminal in working memory counts twice at full salience (Figure 4.20).
static void favour_reusable(const cq_planner* planner, cq_terminals* terminals)
{
  for (size_t i = 0; i < terminals->count; ++i) {
    terminals->weights[i] *= 1.0F + salience_of(planner, terminals->nodes[i]);
  }
}

// Sometimes takes a motif of working memory that no link of the boundary need lead to.
static bool reuse(const cq_planner* planner, const cq_sources* sources, cq_random* random,
                  cq_segment_option* chosen)
{
  float weights[CQ_MOST_REUSED + 1];
  for (size_t i = 0; i < CQ_MOST_REUSED; ++i) {
    weights[i] = REUSE * planner->reusable[i].salience;
  }
  weights[CQ_MOST_REUSED] = 1.0F;
  const size_t index = cq_random_choose(random, weights, CQ_COUNT(weights));
  for (unsigned source = 0; source < CQ_SOURCES && index < CQ_MOST_REUSED; ++source) {
    const cq_reusable* motif = &planner->reusable[index];
    if (motif->terminals[source][CQ_PITCH]) {
      *chosen = (cq_segment_option){
          .graph = cq_cueing_graph(sources->layers[source]),
          .terminals = {motif->terminals[source][CQ_PITCH], motif->terminals[source][CQ_RHYTHM]},
          .salience = motif->salience};
      return true;
    }
  }
  return false;
}

static float ease_of_join(int semitones)
{
  return powf(WIDE_JOIN, (float)CQ_MAX(abs(semitones) - EASY_LEAP, 0));
}

// Places the boundary where the plan has it, or by a cueing link. Returns a weight.
static float place_boundary(const cq_planner* planner, const cq_graph* graph,
                            const cq_waypoint* point, bool by_plan, cq_random* random,
                            cq_motif_outline* outline)
{
  const int last = planner->heard ? planner->recent[0].pitch : planner->first.pitch;
  if (point->pitch >= 0 && by_plan) {
    outline->pitches[0] = (uint8_t)point->pitch;
    outline->steps[0] = (int16_t)cq_usual_steps(point->pitch - last);
    return ease_of_join(point->pitch - last);
  }
  const cq_arc* entry = cq_choose_arc(
      cq_entries_after(graph, planner->positions[planner->source][CQ_PITCH], CQ_PITCH), random);
  const int semitones = entry && planner->heard ? entry->detail : 0;
  outline->steps[0] = (int16_t)cq_usual_steps(semitones);
  outline->pitches[0] = cq_fitted_pitch(planner->key, last, outline->steps[0], semitones);
  return point->pitch >= 0 ? UNPLANNED_BOUNDARY : 1.0F;
}

// A line that has strayed an octave from its register comes back by that leap.
static void keep_register(const cq_planner* planner, cq_motif_outline* outline)
{
  const float strayed = (float)outline->pitches[0] - planner->centre;
  const int octaves = (int)(strayed / 12.0F);
  outline->pitches[0] = (uint8_t)(outline->pitches[0] - 12 * octaves);
  outline->steps[0] = (int16_t)(outline->steps[0] - 7 * octaves);
}

static float ease_of_register(const cq_planner* planner, const cq_motif_outline* outline)
{
  float furthest = 0.0F;
  for (size_t i = 0; i < outline->count; ++i) {
    furthest = fmaxf(furthest, fabsf((float)outline->pitches[i] - planner->centre));
  }
  return expf(-furthest * furthest / (2.0F * RANGE_SPREAD * RANGE_SPREAD));
}

// Intervals know no tonic, so the degrees that they reach are weighed by how much the source uses
// each.
static float ease_of_degrees(const cq_planner* planner, const cq_graph* graph,
                             const cq_motif_outline* outline)
{
  const cq_fan degrees = cq_graph_fan(graph, cq_graph_degrees(), CQ_CONTENTS);
  float uses[7] = {0};
  float total = 0.0F;
  for (size_t i = 0; i < degrees.count; ++i) {
    const int degree = degrees.arcs[i].detail;
    if (degree >= 0 && degree < 7) {
      total += uses[degree] = degrees.arcs[i].weight;
    }
  }
  float ease = 1.0F;
  for (size_t i = 0; i < outline->count && planner->key.confidence >= CQ_LEAST_KEY_CONFIDENCE;
       ++i) {
    ease *=
        7.0F * (uses[cq_key_step(planner->key, outline->pitches[i]) % 7] + 1.0F) / (total + 7.0F);
  }
  return ease;
}

static cq_segment_option choose_pitches(const cq_planner* planner, const cq_sources* sources,
                                        const cq_waypoint* point, cq_random* random)
{
  const cq_graph* graph = cq_source_graph(sources, planner->source);
  cq_terminals terminals = cq_terminals_for_boundary(graph, point->boundary, point->goal);
  favour_reusable(planner, &terminals);

  const cq_position root = cq_graph_root(CQ_PITCH, 0);
  cq_segment_option candidates[CQ_CANDIDATES];
  float weights[CQ_CANDIDATES];
  for (size_t i = 0; i < CQ_CANDIDATES; ++i) {
    cq_segment_option* drawn = &candidates[i];
    cq_path path;
    if (!reuse(planner, sources, random, drawn) ||
        !cq_plan_from_terminal(drawn->graph, drawn->terminals[CQ_PITCH], random, &path)) {
      path = cq_path_for_boundary(graph, &terminals, root, 0, random);
      const cq_node_id terminal = cq_path_terminal(&path, root);
      *drawn = (cq_segment_option){
          .graph = graph, .terminals = {terminal}, .salience = salience_of(planner, terminal)};
    }
    weights[i] =
        place_boundary(planner, graph, point, i + 1 < CQ_CANDIDATES, random, &drawn->outline);
    keep_register(planner, &drawn->outline);
    cq_motif_outline_pitches(&drawn->outline, drawn->graph, &path, planner->key);
    weights[i] *= ease_of_register(planner, &drawn->outline) *
                  ease_of_degrees(planner, graph, &drawn->outline);
  }
  const size_t kept = cq_random_choose(random, weights, CQ_CANDIDATES);
  return candidates[CQ_MIN(kept, CQ_CANDIDATES - 1)];
}

void cq_planner_segment(const cq_planner* planner, const cq_sources* sources,
                        const cq_waypoint* point, cq_random* random, cq_motif* motif)
{
  const cq_graph* graph = cq_source_graph(sources, planner->source);
  cq_segment_option chosen = choose_pitches(planner, sources, point, random);
  const int32_t entry = cq_planner_rhythm(planner, graph, point, random, &chosen);
  cq_motif_write(motif, &chosen.outline, 0, &planner->first, planner->key);
  motif->salience = chosen.salience;
  motif->beds[0] = entry;
}

bool cq_planner_complete(const cq_planner* planner, const cq_graph* graph, cq_random* random,
                         cq_motif* motif)
{
  const cq_position* positions = planner->positions[planner->source];
  const cq_path pitches = cq_forward_plan(graph, positions[CQ_PITCH], 0, 0, random);
  if (!pitches.count) {
    return false;
  }
  const cq_path rhythm = cq_forward_plan(graph, positions[CQ_RHYTHM], 0, pitches.count, random);

  const cq_tone* last = &planner->recent[0];
  cq_motif_outline outline = {.onsets = {last->onset}, .pitches = {last->pitch}};
  cq_motif_outline_pitches(&outline, graph, &pitches, planner->key);
  if (cq_motif_outline_onsets(&outline, graph, &rhythm, &planner->first)) {
    return false;
  }
  cq_motif_write(motif, &outline, 1, &planner->first, planner->key);
  return true;
}
