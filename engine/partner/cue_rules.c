#include "consequent/cues.h"

#include <string.h>

void cq_cue_rules_init(cq_cue_rules* rules)
{
  *rules = (cq_cue_rules){
      .pressed = {-INFINITY, INT64_MIN}, .voided_seconds = -INFINITY, .chord_seconds = -INFINITY};
}

static void move_key(cq_cue_rules* rules, const cq_event* event, bool down)
{
  bool* key = &rules->down[event->key.channel][event->key.pitch];
  rules->held = rules->held - *key + down;
  *key = down;
}

static void lift_keys(cq_cue_rules* rules)
{
  memset(rules->down, 0, sizeof(rules->down));
  rules->held = 0;
}

static cq_cue_effect hear_control(cq_cue_rules* rules, const cq_event* event)
{
  const cq_control id = event->control.id;
  const bool on = event->control.value > 0;
  if (rules->controls[id] == event->control.value) {
    return CQ_CUES_GO_ON;
  }
  rules->controls[id] = event->control.value;
  if (id == CQ_CONTROL_ENABLED && !on) {
    lift_keys(rules);
    return CQ_CUES_SILENCED;
  }
  if (id == CQ_CONTROL_MODE || (id == CQ_CONTROL_GENERATE && !on)) {
    return CQ_CUES_VOID;
  }
  if (id == CQ_CONTROL_GENERATE) {
    rules->generate_seconds = event->at.seconds;
  }
  return id == CQ_CONTROL_CHANNEL ? CQ_CUES_END_NOTES : CQ_CUES_GO_ON;
}

static cq_cue_effect hear_transport(cq_cue_rules* rules, const cq_transport* transport)
{
  if (cq_move_lifts_keys(transport->change, rules->rolling)) {
    lift_keys(rules);
  }
  rules->rolling = transport->song != CQ_NOWHERE;
  if (transport->change == CQ_TRANSPORT_STOP || transport->change == CQ_TRANSPORT_LOCATE) {
    return CQ_CUES_SILENCED;
  }
  return transport->change == CQ_TRANSPORT_LOOP ? CQ_CUES_END_NOTES : CQ_CUES_GO_ON;
}

static void hear_chord(cq_cue_rules* rules, const cq_event* event)
{
  const cq_chord chord = cq_chord_of_steering(event->chord);
  if (!cq_chord_equals(chord, rules->chord) || chord.tones != rules->chord.tones) {
    rules->chord = chord;
    rules->chord_seconds = event->at.seconds;
  }
}

static cq_cue_effect follow(cq_cue_rules* rules, const cq_event* event)
{
  switch (event->type) {
  case CQ_EVENT_KEY_DOWN:
    if (rules->controls[CQ_CONTROL_ENABLED] == 0) {
      return CQ_CUES_GO_ON;
    }
    move_key(rules, event, true);
    rules->pressed = event->at;
    return CQ_CUES_MAY_YIELD;
  case CQ_EVENT_KEY_UP:
    move_key(rules, event, false);
    return CQ_CUES_GO_ON;
  case CQ_EVENT_SILENCE:
    lift_keys(rules);
    return CQ_CUES_SILENCED;
  case CQ_EVENT_RESTORED:
    return CQ_CUES_SILENCED;
  case CQ_EVENT_TRANSPORT:
    return hear_transport(rules, &event->transport);
  case CQ_EVENT_CONTROL:
    return hear_control(rules, event);
  case CQ_EVENT_COMMAND:
    return event->command.id == CQ_COMMAND_INTERRUPT ? CQ_CUES_VOID : CQ_CUES_GO_ON;
  case CQ_EVENT_CHORD:
    hear_chord(rules, event);
    return CQ_CUES_GO_ON;
  default:
    return CQ_CUES_GO_ON;
  }
}

cq_cue_effect cq_cue_rules_hear(cq_cue_rules* rules, const cq_event* event)
{
  const cq_cue_effect effect = follow(rules, event);
  if (effect >= CQ_CUES_VOID) {
    rules->voided_seconds = event->at.seconds;
  }
  return effect;
}

bool cq_cue_is_void(const cq_cue_rules* rules, const cq_cue* cue)
{
  return rules->voided_seconds >= cue->made_seconds ||
         (rules->pressed.seconds >= cue->made_seconds &&
          cq_cue_has_yielded(rules, cue->yields_from));
}

bool cq_cue_is_rolled(const cq_cue_rules* rules, const cq_cue* cue, const cq_transport* transport)
{
  return !cq_cue_is_void(rules, cue) && transport->change == cue->awaits &&
         transport->song > cue->start - cq_metre_beat(transport->metre) &&
         transport->song <= cue->start + CQ_ROUNDING;
}

cq_note_verdict cq_cue_judge_note(const cq_cue_rules* rules, double start_seconds,
                                  cq_ticks yields_from)
{
  if (rules->controls[CQ_CONTROL_GENERATE] == 0) {
    return CQ_NOTE_WAITS_FOR_GENERATE;
  }
  if (rules->generate_seconds > start_seconds + CQ_ON_TIME_SECONDS ||
      rules->controls[CQ_CONTROL_ENABLED] == 0) {
    return CQ_NOTE_IS_LEFT_OUT;
  }
  return yields_from != CQ_NEVER && rules->held ? CQ_NOTE_WAITS_FOR_KEYS : CQ_NOTE_PLAYS;
}
