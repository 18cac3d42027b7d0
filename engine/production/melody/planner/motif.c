#include "production/melody/planner/motif.h"

#include "consequent/base.h"

cq_note cq_note_moved(const cq_note* like, cq_ticks onset)
{
  const cq_ticks from_bar_line = like->in_bar + onset - like->onset;
  cq_note note = *like;
  note.onset = onset;
  note.deviation = 0;
  note.in_bar = (int32_t)(from_bar_line - cq_floor_to(from_bar_line, cq_metre_bar(like->metre)));
  return note;
}

uint8_t cq_fitted_pitch(cq_key key, int pitch, int steps, int semitones)
{
  int fitted = cq_pitch_after(key, pitch, steps, semitones);
  fitted += fitted < 0 ? (int)cq_ceil_to(-fitted, 12) : 0;
  fitted -= fitted >= CQ_PITCHES ? (int)cq_ceil_to(fitted + 1 - CQ_PITCHES, 12) : 0;
  if (!steps || key.confidence < CQ_LEAST_KEY_CONFIDENCE || cq_key_holds(key, fitted)) {
    return (uint8_t)fitted;
  }
  // In a gapped scale the nearest note may be the one just left; the contour then wants the next.
  const int direction = steps > 0 ? 1 : -1;
  const int nearest = cq_key_fit(key, fitted, direction);
  const int onward = CQ_CLAMP(fitted + direction, 0, CQ_PITCHES - 1);
  return (uint8_t)(nearest == pitch ? cq_key_fit(key, onward, direction) : nearest);
}

void cq_motif_outline_pitches(cq_motif_outline* outline, const cq_graph* graph, const cq_path* path,
                              cq_key key)
{
  outline->count = path->count + 1;
  for (size_t i = 0; i < path->count; ++i) {
    const cq_node* node = &graph->nodes[path->nodes[i]];
    const int usual = cq_node_semitones(graph, path->nodes[i]);
    outline->steps[i + 1] = node->value;
    outline->pitches[i + 1] =
        cq_fitted_pitch(key, outline->pitches[i], node->value,
                        path->exact[i] == CQ_INEXACT ? usual : path->exact[i]);
  }
}

bool cq_suits_beat(const cq_graph* graph, cq_node_id node, int32_t beat)
{
  return node < CQ_ROOTS ||
         cq_schema_has_beat(graph->nodes[graph->nodes[node].container].value, beat);
}

int32_t cq_common_value(int32_t one, int32_t other)
{
  while (other) {
    const int32_t rest = one % other;
    one = other;
    other = rest;
  }
  return one;
}

cq_ticks cq_whole_wait(const cq_tone* from, cq_ticks wait)
{
  const int plain = CQ_QUARTER / 16; // All but tuplets fall on 64th notes
  if (!from->phase || (from->phase % plain == 0 && wait % plain == 0)) {
    return wait;
  }
  return cq_common_value(from->beat, from->phase);
}

unsigned cq_motif_outline_onsets(cq_motif_outline* outline, const cq_graph* graph,
                                 const cq_path* path, const cq_note* like)
{
  const cq_note first = cq_note_moved(like, outline->onsets[0]);
  cq_tone tone = cq_tone_of(&first, (cq_key){0});
  cq_ticks wait = tone.beat;
  unsigned misfits = path->count && !cq_suits_beat(graph, path->nodes[0], tone.beat);
  for (size_t i = 0; i + 1 < outline->count; ++i) {
    if (i < path->count) {
      const cq_node* node = &graph->nodes[path->nodes[i]];
      const cq_ticks before = wait;
      wait = cq_bed_decode(&tone, node->value) - tone.onset;
      const bool syncopated = tone.phase && tone.phase + wait > tone.beat;
      misfits +=
          (path->exact[i] == CQ_INEXACT ? syncopated : path->exact[i] != wait) ||
          (i > 0 && !cq_schema_has_contour(graph->nodes[node->container].value, before, wait));
    } else {
      ++misfits;
    }
    if (i >= path->count || path->exact[i] != wait) {
      wait = cq_whole_wait(&tone, wait);
    }
    tone.onset += wait;
    tone.phase = (int16_t)((tone.phase + wait) % tone.beat);
    outline->onsets[i + 1] = tone.onset;
  }
  return misfits;
}

int cq_path_phase(const cq_graph* graph, const cq_path* path)
{
  const bool known = path->count && path->exact[0] != CQ_INEXACT;
  return known ? graph->nodes[path->nodes[0]].value - path->exact[0] : -1;
}

void cq_motif_write(cq_motif* motif, const cq_motif_outline* outline, size_t from,
                    const cq_note* like, cq_key key)
{
  const int32_t beat = cq_metre_beat(like->metre);
  motif->count = outline->count - from;
  motif->salience = 0.0F;
  motif->phrase_end = false;
  int32_t bed = 0;
  for (size_t i = 0; i < outline->count; ++i) {
    cq_note note = cq_note_moved(like, outline->onsets[i]);
    const int32_t phase = note.in_bar % beat;
    note.pitch = outline->pitches[i];
    note.length =
        i + 1 < outline->count ? (int32_t)(outline->onsets[i + 1] - note.onset) : beat - phase;
    if (i >= from) {
      motif->notes[i - from] =
          (cq_heard){.note = note, .key = key, .segment_start = i == 0, .own = true};
      motif->steps[i - from] = outline->steps[i];
      motif->beds[i - from] = bed;
    }
    bed = phase + note.length;
  }
}

cq_path cq_associated_rhythm(const cq_graph* graph, cq_node_id terminal, const cq_note* like,
                             cq_random* random)
{
  const cq_node* node = &graph->nodes[terminal];
  const cq_node_id associates[] = {terminal, node->container};
  cq_path path = {0};
  for (size_t i = 0; i < CQ_COUNT(associates) && node->depth; ++i) {
    const cq_fan fan = cq_graph_fan(graph, associates[i], CQ_ASPECT);
    cq_terminals rhythms = {.count = fan.count};
    for (size_t j = 0; j < fan.count; ++j) {
      rhythms.nodes[j] = fan.arcs[j].to;
      rhythms.weights[j] = cq_suits_beat(graph, fan.arcs[j].to, cq_metre_beat(like->metre))
                               ? (float)fan.arcs[j].weight
                               : 0.0F;
    }
    if (cq_plan_from_terminal(graph, cq_choose_terminal(&rhythms, random), random, &path)) {
      return path;
    }
  }
  const cq_position root = cq_graph_root(CQ_RHYTHM, 0);
  return node->depth ? cq_forward_plan(graph, root, 0, node->depth, random) : path;
}

void cq_infer_segment(const cq_graph* graph, const cq_tone* tones, size_t count,
                      cq_position terminals[CQ_ASPECTS])
{
  for (cq_aspect aspect = 0; aspect < CQ_ASPECTS; ++aspect) {
    terminals[aspect] = cq_graph_root(aspect, 0);
    for (size_t i = 1; i < count && terminals[aspect].tiers[CQ_SCHEMA]; ++i) {
      const cq_descriptor move =
          cq_describe(aspect, i > 1 ? &tones[i - 2] : NULL, &tones[i - 1], &tones[i]);
      terminals[aspect] = cq_graph_infer(graph, terminals[aspect], &move);
    }
  }
}
