// The planner's hearing and its formal planning. planner_segment.c fills in the notes.

#include "production/melody/planner/planner.h"

#include "consequent/base.h"
#include "memory/working/working_memory.h"
#include "production/melody/planner/segment.h"

#include <math.h>
#include <string.h>

// With each segment the motifs in mind fade this much, about as they would in a second.
#define FADING 0.92F

// A motif that we have just played ourselves keeps this much of its salience.
#define HABITUATION 0.7F
#define FRESH_SALIENCE 0.8F

// How quickly pace and register follow the notes. Our own leave the register, so it cannot drift.
#define FOLLOWING 0.15F

// The length of a phrase for a source that has not yet heard one end.
enum {
  PLAIN_PHRASE = 4
};

static cq_plan_level* level_of(cq_planner* planner, unsigned level)
{
  return &planner->levels[level - 1];
}

// Keeps a segment in mind, in place of its like or of the least salient.
static void keep_in_mind(cq_planner* planner, cq_position terminals[CQ_SOURCES][CQ_ASPECTS],
                         float salience, bool own)
{
  cq_reusable fresh = {.salience = salience};
  bool has_contour = false;
  for (unsigned source = 0; source < CQ_SOURCES; ++source) {
    for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
      fresh.terminals[source][aspect] = terminals[source][aspect].tiers[CQ_INVARIANCE];
    }
    has_contour = has_contour || fresh.terminals[source][CQ_PITCH] >= CQ_ROOTS;
  }
  cq_reusable* weakest = planner->reusable;
  for (size_t i = 0; i < CQ_MOST_REUSED && has_contour; ++i) {
    cq_reusable* held = &planner->reusable[i];
    if (!memcmp(held->terminals, fresh.terminals, sizeof fresh.terminals)) {
      held->salience = own ? held->salience * HABITUATION : CQ_MAX(held->salience, salience);
      return;
    }
    weakest = held->salience < weakest->salience ? held : weakest;
  }
  if (has_contour && weakest->salience <= salience) {
    *weakest = fresh;
  }
}

void cq_planner_start(cq_planner* planner, const cq_sources* sources, const cq_planner_place* place)
{
  *planner = (cq_planner){
      .first = place->first, .key = place->key, .centre = place->first.pitch, .finished = true};
  const cq_cueing* live = sources->layers[CQ_SOURCE_SHORT_TERM];
  const cq_stream* stream = live ? cq_cueing_stream(live, place->voice) : NULL;
  if (!stream) {
    return;
  }
  const size_t held = CQ_MIN(stream->end - stream->oldest, 2 * CQ_MOST_REUSED);
  for (size_t number = stream->end - held; number < stream->end; ++number) {
    const cq_segment* segment = cq_stream_segment(stream, number);
    const float salience = cq_stream_salience(stream, number);
    if (salience <= 0.0F) {
      continue;
    }
    cq_tone tones[CQ_MOST_SEGMENT_NOTES] = {segment->member.boundary};
    for (size_t i = 1; i < segment->count; ++i) {
      tones[i] = cq_tone_of(&segment->notes[i], segment->key);
    }
    cq_position terminals[CQ_SOURCES][CQ_ASPECTS] = {0};
    for (unsigned source = 0; source < CQ_SOURCES; ++source) {
      const cq_graph* graph = cq_source_graph(sources, source);
      if (graph) {
        cq_infer_segment(graph, tones, segment->count, terminals[source]);
      }
    }
    keep_in_mind(planner, terminals, salience, false);
  }
}

static void drop_plans(cq_planner* planner, bool inferred)
{
  for (unsigned level = 1; level < CQ_LEVELS; ++level) {
    cq_plan_level* state = level_of(planner, level);
    state->inferred = inferred;
    for (unsigned source = 0; source < CQ_SOURCES; ++source) {
      state->used[source] = state->plans[source].count = 0;
    }
  }
}

// Moves each level on to a boundary that opens the groups up to level `opens`.
static void hear_boundary(cq_planner* planner, const cq_sources* sources, const cq_tone* tone,
                          unsigned opens)
{
  for (unsigned source = 0; source < CQ_SOURCES; ++source) {
    const cq_graph* graph = cq_source_graph(sources, source);
    cq_node_id cue = planner->positions[source][CQ_PITCH].tiers[CQ_INVARIANCE];
    for (unsigned level = 1; graph && level <= opens + 1 && level < CQ_LEVELS; ++level) {
      cq_plan_level* state = level_of(planner, level);
      cq_position* position = &state->positions[source];
      const cq_descriptor move =
          cq_describe(CQ_PITCH, NULL, state->started ? &state->boundary : tone, tone);
      const cq_node_id terminal = position->tiers[CQ_INVARIANCE];
      const cq_position root = cq_graph_root(CQ_PITCH, level);
      *position =
          cq_graph_infer(graph, level <= opens || !state->started ? root : *position, &move);
      // Where the level has lost its place, a cueing link may find it again.
      const cq_fan links = cq_graph_fan(graph, cue, CQ_LINKS_UP);
      for (size_t i = 0; i < links.count && !position->tiers[CQ_SCHEMA]; ++i) {
        if (graph->nodes[links.arcs[i].to].value == move.tiers[CQ_INVARIANCE]) {
          *position = cq_position_at(graph, links.arcs[i].to);
        }
      }
      cue = terminal;
    }
  }
  for (unsigned level = 1; level <= opens + 1 && level < CQ_LEVELS; ++level) {
    level_of(planner, level)->boundary = *tone;
    level_of(planner, level)->started = true;
  }
}

static void hear_in_segment(cq_planner* planner, const cq_sources* sources, const cq_tone* tone,
                            bool starts)
{
  if (starts && planner->heard) {
    for (size_t i = 0; i < CQ_MOST_REUSED; ++i) {
      planner->reusable[i].salience *= FADING;
    }
    keep_in_mind(planner, planner->positions, FRESH_SALIENCE * (planner->own ? HABITUATION : 1.0F),
                 planner->own);
  }
  for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
    const cq_descriptor move =
        starts ? (cq_descriptor){0}
               : cq_describe(aspect, planner->heard > 1 ? &planner->recent[1] : NULL,
                             &planner->recent[0], tone);
    for (unsigned source = 0; source < CQ_SOURCES; ++source) {
      const cq_graph* graph = cq_source_graph(sources, source);
      cq_position* position = &planner->positions[source][aspect];
      if (graph) {
        *position = starts ? cq_graph_root(aspect, 0) : cq_graph_infer(graph, *position, &move);
      }
    }
  }
  planner->heard = starts ? 1 : planner->heard + 1;
  planner->recent[1] = planner->recent[0];
  planner->recent[0] = *tone;
}

static void hear_note(cq_planner* planner, const cq_sources* sources, const cq_heard* heard)
{
  const cq_tone tone = cq_tone_of(&heard->note, heard->key);
  const bool planned_boundary =
      planner->awaited && planner->awaited == planner->proposed && planner->bounded;
  const bool planned = planner->awaited && !(heard->phrase_start && !planned_boundary);
  const bool starts = planned_boundary || heard->segment_start || heard->phrase_start ||
                      !planner->heard || planner->heard == CQ_MOST_SEGMENT_NOTES;
  if (planned_boundary) {
    hear_boundary(planner, sources, &tone, planner->opens);
  } else if (starts && !planned) {
    // Figure 4.21: a boundary heard inside a planned segment is not where the plan moves on from.
    drop_plans(planner, true);
    hear_boundary(planner, sources, &tone, heard->phrase_start);
  }
  const cq_ticks wait = tone.onset - planner->recent[0].onset;
  planner->pulse =
      planner->heard && wait == planner->recent[0].onset - planner->recent[1].onset ? wait : 0;
  if (planner->heard && !heard->phrase_start && wait > 0) {
    planner->pace +=
        (planner->pace > 0.0F ? FOLLOWING : 1.0F) * (log2f((float)wait) - planner->pace);
  }
  hear_in_segment(planner, sources, &tone, starts);
  planner->awaited = planned ? planner->awaited - 1 : 0;
  planner->finished = planned;
  planner->own = heard->own;
  if (!heard->own) {
    planner->centre += FOLLOWING * ((float)tone.pitch - planner->centre);
  }
}

void cq_planner_hear(cq_planner* planner, const cq_sources* sources, const cq_heard* notes,
                     size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    if (!notes[i].under_chord) {
      hear_note(planner, sources, &notes[i]);
    }
  }
}

void cq_planner_plan(cq_planner* planner, const cq_sources* sources, cq_random* random)
{
  drop_plans(planner, false);
  planner->finished = true;
  for (unsigned source = 0; source < CQ_SOURCES; ++source) {
    const cq_graph* graph = cq_source_graph(sources, source);
    if (graph) {
      level_of(planner, CQ_LEVELS - 1)->plans[source] =
          cq_forward_plan(graph, cq_graph_root(CQ_PITCH, CQ_LEVELS - 1), 0, 0, random);
    }
  }
}

static cq_node_id upcoming(const cq_plan_level* state, unsigned source)
{
  const cq_path* plan = &state->plans[source];
  return state->used[source] < plan->count ? plan->nodes[state->used[source]] : 0;
}

// Takes the next boundary from a level's plan. When that is spent, the group that was heard is
// continued bottom-up, or else a new one is unwound from the next boundary of the level above.
static cq_node_id next_boundary(cq_planner* planner, const cq_graph* graph, unsigned level,
                                cq_random* random, cq_waypoint* point)
{
  const unsigned source = planner->source;
  cq_plan_level* state = level_of(planner, level);
  cq_path* plan = &state->plans[source];
  const cq_position below = level > 1 ? level_of(planner, level - 1)->positions[source]
                                      : planner->positions[source][CQ_PITCH];
  if (state->inferred) {
    *plan = cq_forward_plan(graph, state->positions[source], below.tiers[CQ_INVARIANCE], 0, random);
    state->used[source] = 0;
    state->inferred = false;
  }
  if (state->used[source] == plan->count) {
    planner->opens = level;
    cq_terminals terminals = {0};
    if (level + 1 < CQ_LEVELS) {
      const cq_node_id above = next_boundary(planner, graph, level + 1, random, point);
      terminals =
          cq_terminals_for_boundary(graph, above, upcoming(level_of(planner, level + 1), source));
    }
    *plan = cq_path_for_boundary(graph, &terminals, cq_graph_root(CQ_PITCH, level),
                                 below.tiers[CQ_INVARIANCE], random);
    if (!plan->count) {
      *plan = (cq_path){.count = PLAIN_PHRASE};
    }
    state->used[source] = 0;
  }
  const size_t index = state->used[source]++;
  const cq_node_id node = plan->nodes[index];
  if (node && point->pitch < 0 && state->started) { // The highest level places it
    const cq_path move = {1, {node}, {plan->exact[index]}};
    cq_motif_outline outline = {.pitches = {state->boundary.pitch}};
    cq_motif_outline_pitches(&outline, graph, &move, planner->key);
    point->pitch = outline.pitches[1];
  }
  return node;
}

bool cq_planner_next(cq_planner* planner, const cq_sources* sources, cq_random* random,
                     cq_motif* motif)
{
  const cq_plan_level* phrase = level_of(planner, 1);
  const bool plan_spent = phrase->used[planner->source] == phrase->plans[planner->source].count;
  const unsigned source = plan_spent ? cq_choose_source(sources, random) : planner->source;
  if (source == CQ_SOURCES) {
    return false;
  }
  const cq_graph* graph = cq_source_graph(sources, source);
  planner->source = source;
  planner->opens = 0;
  planner->bounded = planner->finished || !cq_planner_complete(planner, graph, random, motif);
  if (planner->bounded) {
    cq_waypoint point = {.pitch = -1};
    point.boundary = next_boundary(planner, graph, 1, random, &point);
    point.goal = upcoming(phrase, source);
    point.phrase_end = phrase->used[source] == phrase->plans[source].count;
    if (plan_spent) {
      planner->rhythm_plan =
          cq_forward_plan(graph, cq_graph_root(CQ_RHYTHM, 1),
                          planner->positions[source][CQ_RHYTHM].tiers[CQ_INVARIANCE],
                          phrase->plans[source].count, random);
    }
    const size_t index = phrase->used[source] - 1;
    point.rhythm = index < planner->rhythm_plan.count ? planner->rhythm_plan.nodes[index] : 0;
    cq_planner_segment(planner, sources, &point, random, motif);
    motif->notes[0].phrase_start = planner->opens > 0;
    motif->phrase_end = point.phrase_end;
  }
  planner->awaited = planner->proposed = motif->count;
  return true;
}
