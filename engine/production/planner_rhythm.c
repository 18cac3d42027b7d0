// Fits a rhythm to a segment's pitches (Maxwell 2014, section 4.2.5), and brings it in at the place
// in the beat where it was learnt, so that no syncopation arises that the music did not have.

#include "engine/production/planner_parts.h"
#include "engine/support/array.h"

#include <math.h>

enum {
  MOST_ENTRIES = 12 // The heaviest of a fan
};

// How much less a choice weighs for each wait that the beat has changed, and for an entry that
// leaves the plan.
#define MISFIT 0.02F
#define UNPLANNED_ENTRY 0.3F

// How much more a motif's own rhythm, or the plan's, weighs than one found by association.
#define FIRST_CHOICE 6.0F

// The weight of the plainest entry, against 1 for an entry heard once.
#define PLAIN_ENTRY 0.02F

// The spread of a segment's mean wait about the pace, in doublings.
#define PACE_SPREAD 0.6F

// The ways into the next boundary.
typedef struct {
  cq_tone last;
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
static float opening_chance(const cq_graph* graph, bool drums, int bed)
{
  const float opening = weight_of_entry(graph, cq_graph_phrase_end(drums, CQ_RHYTHM), bed);
  const float all = weight_of_entry(graph, cq_graph_any_terminal(drums, CQ_RHYTHM), bed);
  return (opening + 1.0F) / (fmaxf(opening, all) + 2.0F);
}

// How likely a rhythm is to end a phrase, by what has followed it.
static float closing_chance(const cq_graph* graph, const cq_path* path, bool drums)
{
  const cq_node_id terminal = cq_path_terminal(path, cq_graph_root(drums, CQ_RHYTHM, 0));
  cq_fan entries = cq_entries_after(graph, cq_position_at(graph, terminal), drums, CQ_RHYTHM);
  entries.count = CQ_MIN(entries.count, MOST_ENTRIES);
  float closing = 1.0F;
  for (size_t i = 0; i < entries.count; ++i) {
    closing += (float)entries.arcs[i].weight * opening_chance(graph, drums, entries.arcs[i].detail);
  }
  return closing / (cq_fan_weight(entries) + 2.0F);
}

// The model pools slow music with fast, and so a rhythm is weighed by how well it keeps the pace.
static float ease_of_pace(const cq_planner* planner, const cq_outline* outline)
{
  const bool entered = planner->heard && !planner->opens;
  const size_t waits = outline->count - 1 + entered;
  if (planner->pace <= 0.0F || !waits) {
    return 1.0F;
  }
  const cq_ticks span = outline->onsets[outline->count - 1] - (entered ? planner->recent[0].onset : outline->onsets[0]);
  const float change = (log2f((float)span / (float)waits) - planner->pace) / PACE_SPREAD;
  return expf(-change * change / 2.0F);
}

static entry_list list_entries(const cq_planner* planner, const cq_graph* graph, const cq_cue* cue)
{
  const cq_note note = cq_note_moved(&planner->first, planner->recent[0].onset);
  const cq_tone last = cq_tone_of(&note, (cq_key){0});
  const cq_tone* boundary = &planner->levels[0].boundary;
  const cq_ticks planned = boundary->onset - boundary->phase + graph->nodes[cue->rhythm].value;
  const cq_position terminal = planner->positions[planner->source][CQ_RHYTHM];
  const cq_fan fan = cq_entries_after(graph, terminal, last.drum, CQ_RHYTHM);

  // Only an Invariance node says where in the beat a segment ended, and so vouches for a syncopation.
  const cq_node_id ended = terminal.tiers[CQ_INVARIANCE];
  const bool vouched = ended >= CQ_ROOTS && cq_graph_fan(graph, ended, CQ_ENTRIES).count;
  entry_list entries = {.last = last, .count = CQ_MIN(fan.count, MOST_ENTRIES)};
  for (size_t i = 0; i < entries.count; ++i) {
    const int bed = entries.beds[i] = fan.arcs[i].detail;
    const bool fits = bed > last.phase && (vouched || !last.phase || bed <= last.beat);
    const float opening = opening_chance(graph, last.drum, bed);
    entries.weights[i] = (float)fan.arcs[i].weight * (fits ? 1.0F : MISFIT) *
                         (planner->opens ? opening : 1.0F - opening) *
                         (cq_bed_decode(&last, bed) == planned ? 1.0F : UNPLANNED_ENTRY);
  }
  return entries;
}

// Draws an onset, if it can one that is `phase` into its beat.
static cq_ticks choose_entry(const entry_list* entries, int phase, cq_random* random)
{
  const cq_tone* last = &entries->last;
  float weights[MOST_ENTRIES + 1];
  for (size_t i = 0; i < entries->count; ++i) {
    const bool in_phase = phase < 0 || entries->beds[i] % last->beat == phase;
    weights[i] = entries->weights[i] * (in_phase ? 1.0F : MISFIT);
  }
  // The last resort is the next such place, if this beat still has it, or else the next beat.
  const int plain = phase > last->phase && phase < last->beat ? phase : last->beat;
  weights[entries->count] = PLAIN_ENTRY;
  const size_t index = cq_random_choose(random, weights, entries->count + 1);
  return cq_bed_decode(last, index < entries->count ? entries->beds[index] : plain);
}

// The terminal links of the rhythm's own plan that suit the pitches and the beat.
static cq_node_id planned_terminal(const cq_planner* planner, const cq_graph* graph,
                                   const cq_cue* cue, size_t moves, cq_random* random)
{
  cq_terminals terminals = cq_terminals_for_boundary(graph, cue->rhythm, 0);
  for (size_t i = 0; i < terminals.count; ++i) {
    const cq_node_id node = terminals.nodes[i];
    terminals.weights[i] *= (float)(graph->nodes[node].depth == moves &&
                                    cq_suits_beat(graph, node, cq_metre_beat(planner->first.metre)));
  }
  return cq_choose_terminal(&terminals, random);
}

int32_t cq_planner_rhythm(const cq_planner* planner, const cq_graph* graph, const cq_cue* cue,
                          cq_random* random, cq_candidate* chosen)
{
  const entry_list entries = list_entries(planner, graph, cue);
  const cq_node_id own = chosen->terminals[CQ_RHYTHM];
  cq_outline outlines[CQ_CANDIDATES];
  float weights[CQ_CANDIDATES];
  // A reused motif's own rhythm is tried first, or else the plan's; then those associated with the
  // pitches.
  for (size_t i = 0; i < CQ_CANDIDATES; ++i) {
    const cq_graph* from = i > 0 || own ? chosen->graph : graph;
    cq_node_id terminal = 0;
    if (i == 0) {
      terminal = own ? own : planned_terminal(planner, graph, cue, chosen->outline.count - 1, random);
    }
    cq_path path;
    if (!cq_plan_from_terminal(from, terminal, random, &path)) {
      from = chosen->graph;
      path = cq_associated_rhythm(from, chosen->terminals[CQ_PITCH], &planner->first, random);
    }
    outlines[i] = chosen->outline;
    outlines[i].onsets[0] = planner->heard ? choose_entry(&entries, cq_path_phase(from, &path), random)
                                           : planner->first.onset;
    const unsigned misfits = cq_outline_onsets(&outlines[i], from, &path, &planner->first);
    weights[i] = powf(MISFIT, (float)misfits) * ease_of_pace(planner, &outlines[i]) * (terminal ? FIRST_CHOICE : 1.0F) *
                 (cue->phrase_end ? closing_chance(from, &path, entries.last.drum) : 1.0F);
  }
  chosen->outline = outlines[cq_random_choose(random, weights, CQ_CANDIDATES) % CQ_CANDIDATES];
  const cq_ticks wait = chosen->outline.onsets[0] - entries.last.onset;
  return planner->heard ? (int32_t)wait + entries.last.phase : 0;
}
