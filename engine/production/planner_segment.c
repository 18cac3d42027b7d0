// Turns a boundary of the plan into notes: pitch first, then a rhythm fitted to it (section 4.2.5).
// Paths from different contexts do not always join well, so a few are drawn and one is kept, the
// more likely the better it joins, keeps to the register and the key, and sits on the beat.

#include "engine/production/planner_parts.h"
#include "engine/support/array.h"

#include <math.h>
#include <stdlib.h>

enum {
  CANDIDATES = 4,
  EASY_LEAP = 5, // Semitones
};

// The odds on taking a terminal straight from working memory, for a salience of 1 in all.
#define REUSE 0.25F

// The spread of a tune about its centre, in semitones (Temperley's range profile).
#define RANGE_SPREAD 5.4F

// How much less a candidate weighs: for a boundary that leaves the plan; for each semitone of a
// join beyond an easy leap; for each wait that the beat has changed; for an entry that the plan
// lacks.
#define UNPLANNED_BOUNDARY 0.1F
#define WIDE_JOIN 0.6F
#define MISFIT 0.02F
#define UNPLANNED_ENTRY 0.3F

// The weight of the plainest entry, against 1 for an entry heard once.
#define PLAIN_ENTRY 0.02F

typedef struct {
 cq_outline outline;
  const cq_graph* graph;
  cq_node_id terminals[CQ_ASPECTS]; // That of the rhythm only if it comes from working memory
  float salience;
} candidate;

static cq_tone last_on_grid(const cq_planner* planner)
{
  const cq_note note = cq_note_moved(&planner->first, planner->recent[0].onset);
  return cq_tone_of(&note, (cq_key){0});
}

// A terminal in working memory counts twice at full salience (Figure 4.20).
static void favour_reusable(const cq_planner* planner, cq_terminals* terminals)
{
  for (size_t i = 0; i < terminals->count; ++i) {
    terminals->weights[i] *= 1.0F + cq_planner_salience(planner, terminals->nodes[i]);
  }
}

// Sometimes takes a motif of working memory that no link of the boundary need lead to.
static bool reuse(const cq_planner* planner, const cq_sources* sources, cq_random* random,
                  candidate* chosen)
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
      *chosen = (candidate){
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
static float place_boundary(const cq_planner* planner, const cq_graph* graph, const cq_cue* cue,
                            bool by_plan, cq_random* random, cq_outline* outline)
{
  const bool drums = cq_note_is_drum(&planner->first);
  const int last = planner->heard ? planner->recent[0].pitch : planner->first.pitch;
  if (cue->pitch >= 0 && (by_plan || drums)) {
    outline->pitches[0] = (uint8_t)cue->pitch;
    outline->steps[0] = (int16_t)(drums ? 0 : cq_usual_steps(cue->pitch - last));
    return drums ? 1.0F : ease_of_join(cue->pitch - last);
  }
  const cq_arc* entry = cq_choose_arc(
      cq_entries_after(graph, planner->positions[planner->source][CQ_PITCH], drums, CQ_PITCH),
      random);
  if (drums) {
    outline->pitches[0] = (uint8_t)(entry ? CQ_CLAMP(entry->detail, 0, CQ_PITCHES - 1) : last);
    return 1.0F;
  }
  const int semitones = entry && planner->heard ? entry->detail : 0;
  outline->steps[0] = (int16_t)cq_usual_steps(semitones);
  outline->pitches[0] = cq_fitted_pitch(planner->key, last, outline->steps[0], semitones);
  return cue->pitch >= 0 ? UNPLANNED_BOUNDARY : 1.0F;
}

static float ease_of_register(const cq_planner* planner, const cq_outline* outline)
{
  float furthest = 0.0F;
  for (size_t i = 0; i < outline->count; ++i) {
    furthest = fmaxf(furthest, fabsf((float)outline->pitches[i] - planner->centre));
  }
  // Capped, so that far from home the nearest candidate still has a weight.
  return expf(
      -fminf(furthest * furthest / (2.0F * RANGE_SPREAD * RANGE_SPREAD), 40.0F + furthest / 8));
}

// Intervals know no tonic, so the degrees that they reach are weighed by how much the source uses each.
static float ease_of_degrees(const cq_planner* planner, const cq_graph* graph, const cq_outline* outline)
{
  const cq_fan strokes = cq_graph_fan(graph, cq_graph_strokes(false), CQ_CONTENTS);
  float uses[7] = {0};
  float total = 0.0F;
  for (size_t i = 0; i < strokes.count; ++i) {
    const int degree = strokes.arcs[i].detail;
    if (degree >= 0 && degree < 7) {
      total += uses[degree] = strokes.arcs[i].weight;
    }
  }
  float ease = 1.0F;
  for (size_t i = 0; i < outline->count && planner->key.confidence >= CQ_LEAST_KEY_CONFIDENCE; ++i) {
    ease *= 7.0F * (uses[cq_key_step(planner->key, outline->pitches[i]) % 7] + 1.0F) / (total + 7.0F);
  }
  return ease;
}

static candidate choose_pitches(const cq_planner* planner, const cq_sources* sources,
                                const cq_cue* cue, cq_random* random)
{
  const bool drums = cq_note_is_drum(&planner->first);
  const cq_graph* graph = cq_source_graph(sources, planner->source, drums);
  cq_terminals terminals = cq_terminals_for_boundary(graph, cue->boundary, cue->goal);
  favour_reusable(planner, &terminals);

  candidate candidates[CANDIDATES];
  float weights[CANDIDATES];
  for (size_t i = 0; i < CANDIDATES; ++i) {
    candidate* drawn = &candidates[i];
    if (!reuse(planner, sources, random, drawn)) {
      const cq_node_id terminal = cq_choose_terminal(&terminals, random);
      *drawn = (candidate){.graph = graph,
                           .terminals = {terminal},
                           .salience = cq_planner_salience(planner, terminal)};
    }
    cq_path path;
    if (!cq_plan_from_terminal(drawn->graph, drawn->terminals[CQ_PITCH], random, &path)) {
      path = cq_forward_plan(graph, cq_graph_root(drums, CQ_PITCH, 0), 0, 0, random);
      *drawn =
          (candidate){.graph = graph, .terminals = {path.count ? path.nodes[path.count - 1] : 0}};
    }
    weights[i] = place_boundary(planner, graph, cue, i + 1 < CANDIDATES, random, &drawn->outline);
    cq_outline_pitches(&drawn->outline, drawn->graph, &path, planner->key, drums);
    weights[i] *= drums ? 1.0F : ease_of_register(planner, &drawn->outline) * ease_of_degrees(planner, graph, &drawn->outline);
  }
  const size_t kept = cq_random_choose(random, weights, CANDIDATES);
  return candidates[CQ_MIN(kept, CANDIDATES - 1)];
}

// How well an entry suits the start of a phrase, or its middle: phrases end on longer waits.
static float ease_of_entry(const cq_graph* graph, bool drums, bool opens_phrase, int bed)
{
  const cq_node_id nodes[2] = {cq_graph_phrase_end(drums, CQ_RHYTHM), cq_graph_any_terminal(drums, CQ_RHYTHM)};
  float weights[2] = {0};
  for (size_t i = 0; i < 2; ++i) {
    const cq_fan entries = cq_graph_fan(graph, nodes[i], CQ_ENTRIES);
    for (size_t j = 0; j < entries.count && weights[i] <= 0.0F; ++j) {
      weights[i] = entries.arcs[j].detail == bed ? (float)entries.arcs[j].weight : 0.0F;
    }
  }
  const float opening = (weights[0] + 1.0F) / (fmaxf(weights[0], weights[1]) + 2.0F);
  return opens_phrase ? opening : 1.0F - opening;
}

// Draws the boundary's onset from the last segment's entries, preferring one that puts it where in
// the beat its rhythm began (`phase`), and as far from the last boundary as the plan has it.
static cq_ticks choose_entry(const cq_planner* planner, const cq_graph* graph, const cq_cue* cue,
                             int phase, cq_random* random)
{
  if (!planner->heard) {
    return planner->first.onset;
  }
  const cq_tone last = last_on_grid(planner);
  const cq_tone* boundary = &planner->levels[0].boundary;
  const cq_ticks planned = boundary->onset - boundary->phase + graph->nodes[cue->rhythm].value;
  const cq_position terminal = planner->positions[planner->source][CQ_RHYTHM];
const cq_fan entries = cq_entries_after(graph, terminal, last.drum, CQ_RHYTHM);
// Only an Invariance node says where in the beat a segment ended, and so vouches for a syncopation.
const cq_node_id ended = terminal.tiers[CQ_INVARIANCE];
const bool vouched = ended >= CQ_ROOTS && cq_graph_fan(graph, ended, CQ_ENTRIES).count;
  float weights[CQ_MOST_ARCS + 1];
  for (size_t i = 0; i < entries.count; ++i) {
    const int bed = entries.arcs[i].detail;
    const bool fits = bed > last.phase && (vouched || !last.phase || bed <= last.beat);
weights[i] = (float)entries.arcs[i].weight * (fits ? 1.0F : MISFIT) * ease_of_entry(graph, last.drum, planner->opens > 0, bed) *
                 (phase < 0 || bed % last.beat == phase ? 1.0F : MISFIT) *
                 (cq_bed_decode(&last, bed) == planned ? 1.0F : UNPLANNED_ENTRY);
  }
  // If none suits, the next such place in a beat does, unless it too would be a syncopation.
const int plain = phase > 0 && phase < last.beat ? phase : last.beat;
weights[entries.count] = plain > last.phase ? PLAIN_ENTRY : MISFIT * PLAIN_ENTRY;
const size_t index = cq_random_choose(random, weights, entries.count + 1);
return cq_bed_decode(&last, index < entries.count ? entries.arcs[index].detail : plain);
}

static void choose_onsets(const cq_planner* planner, const cq_graph* graph, const cq_cue* cue,
                          cq_random* random, candidate* chosen)
{
  const int32_t beat = cq_metre_beat(planner->first.metre);
cq_terminals planned = cq_terminals_for_boundary(graph, cue->rhythm, 0);
  for (size_t i = 0; i < planned.count; ++i) {
    const cq_node_id node = planned.nodes[i];
planned.weights[i] *= (float)(graph->nodes[node].depth + 1U == chosen->outline.count && cq_suits_beat(graph, node, beat));
  }
  cq_outline outlines[CANDIDATES];
  float weights[CANDIDATES] = {0};
  // The motif's own rhythm is tried first, or else the plan's; then those associated with its
  // pitch.
  for (size_t i = 0; i < CANDIDATES && (i == 0 || weights[i - 1] < 1.0F); ++i) {
    const cq_node_id own = chosen->terminals[CQ_RHYTHM];
    const cq_graph* from = own ? chosen->graph : graph;
    cq_path path;
    if (i > 0 || !cq_plan_from_terminal(from, own ? own : cq_choose_terminal(&planned, random),
                                        random, &path)) {
      from = chosen->graph;
      path = cq_associated_rhythm(from, chosen->terminals[CQ_PITCH], &planner->first, random);
    }
    outlines[i] = chosen->outline;
    outlines[i].onsets[0] = choose_entry(planner, graph, cue, cq_path_phase(from, &path), random);
    const unsigned misfits = cq_outline_onsets(&outlines[i], from, &path, &planner->first);
weights[i] = powf(MISFIT, (float)misfits);
  }
  chosen->outline = outlines[cq_random_choose(random, weights, CANDIDATES) % CANDIDATES];
}

void cq_planner_segment(const cq_planner* planner, const cq_sources* sources, const cq_cue* cue,
                        cq_random* random, cq_motif* motif)
{
  const cq_graph* graph =
      cq_source_graph(sources, planner->source, cq_note_is_drum(&planner->first));
  candidate chosen = choose_pitches(planner, sources, cue, random);
  choose_onsets(planner, graph, cue, random, &chosen);
  cq_motif_write(motif, &chosen.outline, 0, &planner->first, planner->key);
  motif->salience = chosen.salience;
  if (planner->heard) {
    const cq_tone last = last_on_grid(planner);
    motif->beds[0] = (int32_t)(chosen.outline.onsets[0] - last.onset) + last.phase;
  }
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
  cq_outline outline = {.onsets = {last->onset}, .pitches = {last->pitch}};
  cq_outline_pitches(&outline, graph, &pitches, planner->key, last->drum);
  if (cq_outline_onsets(&outline, graph, &rhythm, &planner->first)) { return false; }
cq_motif_write(motif, &outline, 1, &planner->first, planner->key);
  return true;
}
