// Fits a rhythm to a segment's pitches (Maxwell 2014, section 4.2.5), and brings it in at the place
// in the beat where it was learnt, so that no syncopation arises that the music did not have.

#include "production/melody/planner/rhythm.h"
#include "consequent/base.h"

#include <math.h>

enum {
  MOST_ENTRIES = 12 // The heaviest of a fan
};

// How much less a choice weighs for each wait that the beat has changed, and for an entry that
// leaves the plan.
#define MISFIT 0.002F
#define UNPLANNED_ENTRY 0.3F

// How much more a motif's own rhythm, or the plan's, weighs than any other.
#define FIRST_CHOICE 3.0F

// The weight of even notes, which fit but need not have been learnt, against 1 for a rhythm that
// was.
#define PULSE 0.1F

// The weight of the plainest entry, against 1 for an entry heard once.
#define PLAIN_ENTRY 0.02F

// The spread of a segment's mean wait about the pace, in doublings.
#define PACE_SPREAD 0.6F

// The counts into the next boundary.
typedef struct {
  cq_tone last;
  int pulse; // The wait of the even notes just heard, if it divides the beat; else 0
  size_t count;
  int beds[MOST_ENTRIES];
  float weights[MOST_ENTRIES];
} entry_list;

static float weight_of_entry(const cq_graph* graph, cq_node_id node, int bed)
{
  const cq_fan entries = cq_graph_fan(graph, node, CQ_ENTRIES);
  for (size_t i = 0; i < entries.count; ++i) {
    if (entries.arcs[i].detail == bed) {
      return entries.arcs[i].weight;
    }
  }
  return 0.0F;
}

// How likely a boundary that is entered so is to open a phrase.
static float opening_chance(const cq_graph* graph, int bed)
{
  const float opening = weight_of_entry(graph, cq_graph_phrase_end(CQ_RHYTHM), bed);
  const float all = weight_of_entry(graph, cq_graph_any_terminal(CQ_RHYTHM), bed);
  return (opening + 1.0F) / (fmaxf(opening, all) + 2.0F);
}

// How likely a rhythm is to end a phrase, by what has followed it.
static float closing_chance(const cq_graph* graph, const cq_path* path)
{
  const cq_node_id terminal = cq_path_terminal(path, cq_graph_root(CQ_RHYTHM, 0));
  cq_fan entries = cq_entries_after(graph, cq_position_at(graph, terminal), CQ_RHYTHM);
  entries.count = CQ_MIN(entries.count, MOST_ENTRIES);
  float closing = 1.0F;
  for (size_t i = 0; i < entries.count; ++i) {
    closing += (float)entries.arcs[i].weight * opening_chance(graph, entries.arcs[i].detail);
  }
  return closing / (cq_fan_weight(entries) + 2.0F);
}

// The model pools slow music with fast, and so a rhythm is weighed by how well it keeps the pace.
static float ease_of_pace(const cq_planner* planner, const cq_motif_outline* outline)
{
  const bool entered = planner->heard && !planner->opens;
  const size_t waits = outline->count - 1 + entered;
  if (planner->pace <= 0.0F || !waits) {
    return 1.0F;
  }
  const cq_ticks span = outline->onsets[outline->count - 1] -
                        (entered ? planner->recent[0].onset : outline->onsets[0]);
  const float change = (log2f((float)span / (float)waits) - planner->pace) / PACE_SPREAD;
  return expf(-change * change / 2.0F);
}

static entry_list list_entries(const cq_planner* planner, const cq_graph* graph,
                               const cq_waypoint* point)
{
  const cq_note note = cq_note_moved(&planner->first, planner->recent[0].onset);
  const cq_tone last = cq_tone_of(&note, (cq_key){0});
  const cq_tone* boundary = &planner->levels[0].boundary;
  const cq_ticks planned = boundary->onset - boundary->phase + graph->nodes[point->rhythm].value;
  const cq_position terminal = planner->positions[planner->source][CQ_RHYTHM];
  const cq_fan fan = cq_entries_after(graph, terminal, CQ_RHYTHM);

  // Only an Invariance node says where in the beat a segment ended, and so vouches for a
  // syncopation or a break in even notes.
  const cq_node_id ended = terminal.tiers[CQ_INVARIANCE];
  const bool vouched = ended >= CQ_ROOTS && cq_graph_fan(graph, ended, CQ_ENTRIES).count;
  const bool pulsing =
      planner->pulse > 0 && last.beat % planner->pulse == 0 && last.phase % planner->pulse == 0;
  entry_list entries = {.last = last, .pulse = pulsing ? (int)planner->pulse : 0};
  for (size_t i = 0; i < CQ_MIN(fan.count, MOST_ENTRIES); ++i) {
    const int bed = fan.arcs[i].detail;
    const float opening = opening_chance(graph, bed);
    const bool even =
        !entries.pulse || bed - last.phase == entries.pulse || (planner->opens && opening > 0.5F);
    const bool whole = cq_whole_wait(&last, bed - last.phase) == bed - last.phase;
    const bool syncopated = last.phase && bed > last.beat;
    if (bed <= last.phase || !(vouched || (even && whole && !syncopated))) {
      continue;
    }
    entries.beds[entries.count] = bed;
    entries.weights[entries.count++] =
        (float)fan.arcs[i].weight * (planner->opens ? opening : 1.0F - opening) *
        (cq_bed_decode(&last, bed) == planned ? 1.0F : UNPLANNED_ENTRY);
  }
  return entries;
}

// Draws an onset, if it can one that is `phase` into its beat, and tells how likely those are.
static cq_ticks choose_entry(const entry_list* entries, int phase, cq_random* random, float* share)
{
  float all = PLAIN_ENTRY;
  float suited = PLAIN_ENTRY * MISFIT;
  const cq_tone* last = &entries->last;
  float weights[MOST_ENTRIES + 1];
  for (size_t i = 0; i < entries->count; ++i) {
    const bool in_phase = phase < 0 || entries->beds[i] % last->beat == phase;
    weights[i] = entries->weights[i] * (in_phase ? 1.0F : MISFIT);
    all += entries->weights[i];
    suited += weights[i];
  }
  *share = suited / all;
  // The last resort is the next pulse, or such a place if this beat still has it, or the next beat.
  const int place = phase > last->phase && phase < last->beat ? phase : last->beat;
  const cq_ticks plain = cq_whole_wait(last, entries->pulse ? entries->pulse : place - last->phase);
  weights[entries->count] = PLAIN_ENTRY;
  const size_t index = cq_random_choose(random, weights, entries->count + 1);
  return index < entries->count ? cq_bed_decode(last, entries->beds[index]) : last->onset + plain;
}

// The terminal links of the rhythm's own plan that suit the pitches and the beat.
static cq_node_id planned_terminal(const cq_planner* planner, const cq_graph* graph,
                                   const cq_waypoint* point, size_t moves, cq_random* random)
{
  cq_terminals terminals = cq_terminals_for_boundary(graph, point->rhythm, 0);
  for (size_t i = 0; i < terminals.count; ++i) {
    const cq_node_id node = terminals.nodes[i];
    terminals.weights[i] *=
        (float)(graph->nodes[node].depth == moves &&
                cq_suits_beat(graph, node, cq_metre_beat(planner->first.metre)));
  }
  return cq_choose_terminal(&terminals, random);
}

// Bottom-up: a rhythm of so many moves that goes on from an entry. Returns how likely it ends
// there.
static float rhythm_after(const cq_planner* planner, const cq_graph* graph, int entry, size_t moves,
                          cq_random* random, cq_path* path)
{
  const cq_node_id cues[] = {cq_position_node(planner->positions[planner->source][CQ_RHYTHM]),
                             cq_graph_any_terminal(CQ_RHYTHM)};
  cq_arc arcs[CQ_MOST_ARCS];
  const cq_arc* opening = NULL;
  for (size_t i = 0; i < CQ_COUNT(cues) && !opening; ++i) {
    opening = cq_choose_arc(cq_graph_openings(graph, cues[i], entry, arcs), random);
  }
  *path = (cq_path){0};
  if (!opening || !moves) {
    return 1.0F;
  }
  *path = (cq_path){1, {opening->to}, {CQ_INEXACT}};
  if (moves > 1) {
    const cq_path rest =
        cq_forward_plan(graph, cq_position_at(graph, opening->to), 0, moves - 1, random);
    for (size_t i = 0; i < rest.count; ++i) {
      path->nodes[path->count] = rest.nodes[i];
      path->exact[path->count++] = rest.exact[i];
    }
  }
  return cq_graph_ending(graph, path->nodes[path->count - 1]);
}

// The counts to a rhythm, one for each candidate. The last serves for all that remain.
enum {
  BY_TERMINAL, // A reused motif's own, or else the plan's
  BY_ASSOCIATION,
  BY_ENTRY
};

// Sets the onsets of one candidate, and returns its weight.
static float draw_rhythm(const cq_planner* planner, const cq_graph* graph, const cq_waypoint* point,
                         const entry_list* entries, size_t way, cq_random* random,
                         cq_segment_option* drawn)
{
  const size_t moves = drawn->outline.count - 1;
  cq_ticks* onset = &drawn->outline.onsets[0];
  cq_path path;
  float weight = 1.0F;
  float share = 1.0F;
  if (way >= BY_ENTRY && planner->heard) {
    *onset = choose_entry(entries, -1, random, &share);
    const cq_tone boundary = {.onset = *onset};
    weight = rhythm_after(planner, graph, cq_bed_encode(&entries->last, &boundary), moves, random,
                          &path);
  } else {
    const cq_node_id own = drawn->terminals[CQ_RHYTHM];
    if (way == BY_TERMINAL &&
        cq_plan_from_terminal(own ? drawn->graph : graph,
                              own ? own : planned_terminal(planner, graph, point, moves, random),
                              random, &path)) {
      graph = own ? drawn->graph : graph;
      weight = FIRST_CHOICE;
    } else {
      graph = drawn->graph;
      path = cq_associated_rhythm(graph, drawn->terminals[CQ_PITCH], &planner->first, random);
    }
    *onset = planner->heard ? choose_entry(entries, cq_path_phase(graph, &path), random, &share)
                            : planner->first.onset;
  }
  const unsigned misfits = cq_motif_outline_onsets(&drawn->outline, graph, &path, &planner->first);
  return weight * share * powf(MISFIT, (float)misfits) * ease_of_pace(planner, &drawn->outline) *
         (point->phrase_end ? closing_chance(graph, &path) : 1.0F);
}

// A small model lacks most lengths of rhythm at most places in the beat. Even notes may always go
// on. Returns a weight.
static float keep_pulse(const cq_planner* planner, const entry_list* entries,
                        cq_motif_outline* outline)
{
  if (!entries->pulse) {
    return 0.0F;
  }
  for (size_t i = 0; i < outline->count; ++i) {
    outline->onsets[i] = entries->last.onset + (cq_ticks)(i + 1) * entries->pulse;
  }
  return PULSE * ease_of_pace(planner, outline);
}

int32_t cq_planner_rhythm(const cq_planner* planner, const cq_graph* graph,
                          const cq_waypoint* point, cq_random* random, cq_segment_option* chosen)
{
  const entry_list entries = list_entries(planner, graph, point);
  cq_segment_option candidates[CQ_CANDIDATES + 1];
  float weights[CQ_CANDIDATES + 1];
  for (size_t way = 0; way < CQ_CANDIDATES; ++way) {
    candidates[way] = *chosen;
    weights[way] = draw_rhythm(planner, graph, point, &entries, way, random, &candidates[way]);
  }
  candidates[CQ_CANDIDATES] = *chosen;
  weights[CQ_CANDIDATES] = keep_pulse(planner, &entries, &candidates[CQ_CANDIDATES].outline);
  *chosen = candidates[cq_random_choose(random, weights, CQ_COUNT(weights)) % CQ_COUNT(weights)];
  const cq_ticks wait = chosen->outline.onsets[0] - entries.last.onset;
  return planner->heard ? (int32_t)wait + entries.last.phase : 0;
}
