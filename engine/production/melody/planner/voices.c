// What the planner's sources associate with a line: another voice's segment, or a chord under it.

#include "consequent/base.h"
#include "production/melody/planner/planner.h"

#include <stdlib.h>

// An association drawn from those that `side` allows, or any if that is 0.
static const cq_arc* choose_on_side(cq_fan fan, int side, cq_random* random)
{
  float weights[CQ_MOST_LINKS];
  for (size_t i = 0; i < fan.count; ++i) {
    weights[i] = !side || fan.arcs[i].detail * side > 0 ? (float)fan.arcs[i].weight : 0.0F;
  }
  const size_t index = cq_random_choose(random, weights, fan.count);
  return index < fan.count ? &fan.arcs[index] : NULL;
}

// A rhythm of so many moves that has sounded against `terminal`, and how long after it began.
static bool companion_rhythm(const cq_graph* graph, cq_node_id terminal, size_t moves, int32_t beat,
                             cq_random* random, cq_path* path, cq_ticks* delay)
{
  const cq_fan fan = cq_graph_fan(graph, terminal, CQ_VOICES);
  float weights[CQ_MOST_LINKS];
  for (size_t i = 0; i < fan.count; ++i) {
    const cq_node_id other = fan.arcs[i].to;
    weights[i] = graph->nodes[other].depth == moves && cq_suits_beat(graph, other, beat)
                     ? (float)fan.arcs[i].weight
                     : 0.0F;
  }
  const size_t index = cq_random_choose(random, weights, fan.count);
  if (index == fan.count || !cq_plan_from_terminal(graph, fan.arcs[index].to, random, path)) {
    return false;
  }
  *delay = fan.arcs[index].detail;
  return true;
}

static bool companion_in(const cq_graph* graph, const cq_heard* first, const cq_tone* tones,
                         size_t count, int side, cq_random* random, cq_motif* motif)
{
  cq_position terminals[CQ_ASPECTS];
  cq_infer_segment(graph, tones, count, terminals);
  const cq_arc* other =
      choose_on_side(cq_graph_fan(graph, terminals[CQ_PITCH].tiers[CQ_INVARIANCE], CQ_VOICES),
                     tones->drum ? 0 : side, random);
  cq_path pitches;
  if (!other || !cq_plan_from_terminal(graph, other->to, random, &pitches)) {
    return false;
  }
  cq_motif_outline outline = {.steps = {(int16_t)(tones->drum ? 0 : other->detail)}};
  outline.pitches[0] = tones->drum ? (uint8_t)CQ_CLAMP(other->detail, 0, CQ_PITCHES - 1)
                                   : cq_fitted_pitch(first->key, tones->pitch, other->detail,
                                                     cq_usual_semitones(other->detail));
  cq_motif_outline_pitches(&outline, graph, &pitches, first->key, tones->drum);

  cq_path rhythm;
  cq_ticks delay = 0;
  if (!companion_rhythm(graph, terminals[CQ_RHYTHM].tiers[CQ_INVARIANCE], pitches.count,
                        tones->beat, random, &rhythm, &delay)) {
    rhythm = cq_associated_rhythm(graph, other->to, &first->note, random);
    const int phase = cq_path_phase(graph, &rhythm);
    delay = phase < 0 ? 0 : phase - tones->phase;
  }
  outline.onsets[0] = tones->onset + delay;
  cq_motif_outline_onsets(&outline, graph, &rhythm, &first->note);
  cq_motif_write(motif, &outline, 0, &first->note, first->key);
  return true;
}

bool cq_planner_companion(const cq_sources* sources, const cq_heard* segment, size_t count,
                          int side, cq_random* random, cq_motif* motif)
{
  cq_tone tones[CQ_MOST_SEGMENT_NOTES];
  count = CQ_MIN(count, CQ_MOST_SEGMENT_NOTES);
  for (size_t i = 0; i < count; ++i) {
    tones[i] = cq_tone_of(&segment[i].note, segment[i].key);
  }
  // A segment that no source has heard against another may open like one that has.
  for (; count > 0; --count) {
    cq_sources untried = *sources;
    for (unsigned source = cq_choose_source(&untried, tones->drum, random); source < CQ_SOURCES;
         source = cq_choose_source(&untried, tones->drum, random)) {
      if (companion_in(cq_source_graph(sources, source, tones->drum), segment, tones, count, side,
                       random, motif)) {
        return true;
      }
      untried.weights[source] = 0.0F;
    }
  }
  return false;
}

size_t cq_planner_chord(const cq_sources* sources, const cq_heard* top, cq_random* random,
                        uint8_t pitches[CQ_MOST_STRUCK])
{
  const cq_tone tone = cq_tone_of(&top->note, top->key);
  cq_fan chords[CQ_SOURCES] = {0};
  float weights[CQ_SOURCES] = {0};
  for (unsigned source = 0; source < CQ_SOURCES; ++source) {
    const cq_graph* graph = cq_source_graph(sources, source, tone.drum);
    if (graph) {
      const cq_fan strokes = cq_graph_fan(graph, cq_graph_strokes(tone.drum), CQ_CONTENTS);
      chords[source] = cq_graph_fan(graph, cq_fan_find(strokes, cq_stroke_of(&tone)), CQ_VOICES);
      weights[source] = chords[source].count ? sources->weights[source] : 0.0F;
    }
  }
  const size_t source = cq_random_choose(random, weights, CQ_SOURCES);
  return source < CQ_SOURCES
             ? cq_chord_pitches(cq_choose_arc(chords[source], random)->detail, top, pitches)
             : 0;
}
