#include "realtime/accompanist.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

static const cq_frames no_frame = INT64_MAX;

// A note is on the beat within this long, or an eighth of the beat if that is less.
static const double on_beat_seconds = 0.0703;

// Between the beats, a clash is put right only if our last notes have had this long to be heard.
static const double least_hold_seconds = 0.2003;

// After a rest this long, the voices start afresh.
static const double rest_seconds = 4.003;

void cq_accompanist_init(cq_accompanist* self, const cq_clock* clock, cq_ring* tables,
                         cq_output* output, const cq_cue_rules* rules, cq_chord_follower* follower)
{
  self->rules = rules;
  self->follower = follower;
  self->clock = clock;
  self->tables = tables;
  self->output = output;
  self->transport.song = CQ_NOWHERE;
  self->voided_seconds = self->replied_seconds = -INFINITY;
  self->ends = no_frame;
}

// Ends the notes that have been released and have lasted long enough by a frame. Returns the frame
// at which the next of the others will have.
static cq_frames end_notes(cq_accompanist* self, cq_frames by)
{
  cq_frames next = no_frame;
  for (size_t i = self->note_count; i--;) {
    const cq_accompanying_note note = self->notes[i];
    if (note.released && note.least_end <= by) {
      cq_output_release(self->output, note.key);
      self->notes[i] = self->notes[--self->note_count];
    } else if (note.released) {
      next = CQ_MIN(next, note.least_end);
    }
  }
  return next;
}

// Releases all our notes, or those that clash with a pitch.
static void release(cq_accompanist* self, const uint8_t* against)
{
  for (cq_accompanying_note* note = self->notes; note < self->notes + self->note_count; ++note) {
    note->released |= !against || cq_is_clash(*against - note->key % CQ_PITCHES);
  }
  end_notes(self, self->now);
}

static bool is_silent(const cq_accompanist* self)
{
  size_t held = 0;
  for (size_t i = 0; i < self->note_count; ++i) {
    held += !self->notes[i].released;
  }
  return !held;
}

static void strike(cq_accompanist* self, cq_key_id key, uint8_t velocity)
{
  // A note that has only just begun goes on.
  for (size_t i = 0; i < self->note_count; ++i) {
    if (self->notes[i].key == key) {
      self->notes[i].released = false;
      return;
    }
  }
  if (self->note_count < CQ_COUNT(self->notes) && cq_output_strike(self->output, key, velocity)) {
    self->notes[self->note_count++] = (cq_accompanying_note){
        self->now + cq_clock_frames(self->clock, CQ_SHORTEST_NOTE_SECONDS), key, false};
  }
}

static void forget(cq_accompanist* self, const cq_event* event)
{
  release(self, NULL);
  self->top = (cq_top_voice){0};
  self->chord = (cq_chord){0};
  self->struck.type = CQ_EVENT_TIME;
  self->context.played_classes = 0;
  self->replied_seconds = -INFINITY;
  self->voided_seconds = event->at.seconds;
  cq_replies_clear(&self->replies);
}

static void hear_control(cq_accompanist* self, const cq_event* event)
{
  const cq_control id = event->control.id;
  const bool was_active = self->active;
  self->active =
      cq_controls_accompany(self->rules->controls) && !cq_controls_have_band(self->rules->controls);
  if (was_active && !self->active) {
    forget(self, event);
  } else if (id == CQ_CONTROL_CHANNEL || id == CQ_CONTROL_SEPARATE_CHANNELS ||
             id == CQ_CONTROL_ACCOMPANIMENT) {
    release(self, NULL);
  }
}

static void let_go(cq_accompanist* self)
{
  release(self, NULL);
  self->top.down = (cq_keys){{0}};
}

static void hear_transport(cq_accompanist* self, const cq_event* event)
{
  const cq_transport_change change = event->transport.change;
  const bool lifts = cq_move_lifts_keys(change, self->transport.song != CQ_NOWHERE);
  self->transport = event->transport;
  if (change == CQ_TRANSPORT_LOCATE && self->active) {
    forget(self, event);
  } else if (lifts) {
    let_go(self);
  } else if (change == CQ_TRANSPORT_LOOP &&
             event->at.seconds - self->replied_seconds > CQ_ON_TIME_SECONDS) {
    // Not a note on the loop's first beat that was rounded to just before the jump.
    release(self, NULL);
  }
}

static void hear_key(cq_accompanist* self, cq_frames frame, const cq_event* event)
{
  const cq_key_id key = cq_key_id_of(event->key.channel, event->key.pitch);
  if (event->type == CQ_EVENT_KEY_UP) {
    cq_top_voice_release(&self->top, key);
    if (cq_keys_next(&self->top.down, 0) == CQ_KEY_IDS && self->ends == no_frame) {
      self->ends = frame + cq_clock_frames(self->clock, CQ_LEGATO_SECONDS);
    }
    return;
  }
  cq_top_voice_press(&self->top, key, event->at.seconds);
  self->context.played_classes |= (uint16_t)(1U << (event->key.pitch % 12U));
  self->ends = no_frame;
  if (self->struck.type != CQ_EVENT_KEY_DOWN || event->key.pitch > self->struck.key.pitch) {
    self->struck = *event;
  }
}

void cq_accompanist_hear(cq_accompanist* self, cq_frames frame, const cq_event* event,
                         cq_cue_effect effect)
{
  self->now = frame;
  if (event->type == CQ_EVENT_KEY_DOWN || event->type == CQ_EVENT_KEY_UP) {
    if (!cq_setup_is_drums(self->follower->setup, event->key.channel) && self->active) {
      hear_key(self, frame, event);
    }
  } else if (event->type == CQ_EVENT_CONTROL) {
    hear_control(self, event);
  } else if (event->type == CQ_EVENT_SILENCE) {
    let_go(self);
  } else if (event->type == CQ_EVENT_RESTORED ||
             (event->type == CQ_EVENT_COMMAND && event->command.id == CQ_COMMAND_INTERRUPT)) {
    release(self, NULL);
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    hear_transport(self, event);
  }
  end_notes(self, effect == CQ_CUES_SILENCED ? no_frame : frame);
}

// Returns when the next one counts.
static cq_frames take_tables(cq_accompanist* self, cq_frames frame)
{
  double made_seconds = 0;
  while (cq_ring_peek(self->tables, &made_seconds, sizeof(made_seconds))) {
    const cq_frames counts = cq_clock_frames(self->clock, cq_cue_counts_from(made_seconds));
    if (counts > frame) {
      return counts;
    }
    cq_ring_read(self->tables, &self->replies, sizeof(cq_replies));
    if (made_seconds <= self->voided_seconds) {
      cq_replies_clear(&self->replies);
    } else {
      cq_chord_follower_expect(self->follower, cq_clock_moment(self->clock, frame).ticks,
                               &self->replies.forecast);
    }
  }
  return no_frame;
}

typedef struct {
  bool from_host;
  bool on_beat;
  bool on_bar_line;
  double beat_seconds; // 0 if unknown
} timing;

static double off_line(double ticks, double step)
{
  return fabs(ticks - step * round(ticks / step));
}

static timing time_note(const cq_accompanist* self, cq_ticks ticks)
{
  const cq_transport* transport = &self->transport;
  const bool from_host =
      transport->song != CQ_NOWHERE && self->rules->controls[CQ_CONTROL_CLOCK] != CQ_CLOCK_PLAYER;
  const cq_grid* grid = &self->replies.forecast.grid;
  const double beat = from_host           ? cq_metre_beat(transport->metre)
                      : grid->stretch > 0 ? grid->stretch * cq_metre_beat(grid->metre)
                                          : 0;
  if (beat <= 0) {
    return (timing){0};
  }
  const double since =
      (double)ticks - (from_host ? (double)transport->bar_line : grid->clock_bar_line);
  const double tick_seconds = cq_seconds_per_tick(self->clock->tempo);
  const double slack = CQ_MIN(on_beat_seconds / tick_seconds, beat / 8);
  return (timing){from_host, off_line(since, beat) <= slack,
                  from_host && off_line(since, cq_metre_bar(transport->metre)) <= slack,
                  beat * tick_seconds};
}

// The voices move with the beat and with the chord, and other notes pass over them. Until there is
// a chord, a clash is put right, unless it passes by step on the host's beat.
static bool wants_new_voicing(const cq_accompanist* self, timing time, cq_chord chord, bool clashes)
{
  const double held_seconds = self->struck.at.seconds - self->replied_seconds;
  const int pitch = self->struck.key.pitch;
  const bool is_due =
      time.on_beat || held_seconds >= (time.from_host ? 1.9 : 0.9) * time.beat_seconds;
  if (chord.quality != CQ_NO_CHORD && self->chord.quality != CQ_NO_CHORD) {
    return !cq_chord_equals(chord, self->chord) || held_seconds > rest_seconds ||
           (is_due && cq_chord_holds(chord, pitch));
  }
  const bool passes = time.from_host && abs(pitch - self->context.tune.through) <= 2;
  return is_due ||
         (clashes && (is_silent(self) || (held_seconds >= least_hold_seconds && !passes)));
}

static void sound(cq_accompanist* self)
{
  release(self, NULL);
  const cq_voiced_chord* voicing = &self->context.present;
  const cq_voicing_limits* limits = &self->context.limits;
  const uint8_t velocity = cq_accompanying_velocity(limits->kind, self->struck.key.velocity);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = voicing->pitches[voice];
    const bool is_keyswitch = pitch == (int)self->rules->controls[CQ_CONTROL_SHORT_KEY] ||
                              pitch == (int)self->rules->controls[CQ_CONTROL_LONG_KEY];
    if (cq_limits_allow(limits, pitch) && !is_keyswitch) {
      const unsigned part = limits->kind == CQ_THREE_PARTS ? voice + 1 : 1;
      const uint8_t channel = cq_controls_channel(
          self->rules->controls,
          cq_setup_instrument(self->follower->setup, self->struck.key.channel), part);
      const cq_key_id key = cq_key_id_of(channel, (uint8_t)pitch);
      cq_output_choose_program(self->output, channel,
                               (uint8_t)self->rules->controls[CQ_CONTROL_PROGRAM]);
      strike(self, key, velocity);
    }
  }
}

static void reply(cq_accompanist* self)
{
  cq_reply_context* context = &self->context;
  if (self->struck.at.seconds - self->replied_seconds > rest_seconds) {
    context->present = context->earlier = cq_silent_voicing();
  }
  unsigned classes = 0;
  if (cq_top_voice_held(&self->top, context->held) > 1) {
    // The tune's last note may only be overlapping its next.
    for (unsigned pitch = 0; pitch < CQ_PITCHES; ++pitch) {
      classes |= context->held[pitch] && pitch != context->tune.through ? 1U << pitch % 12 : 0;
    }
  }
  context->held_classes = classes & (classes - 1) ? (uint16_t)classes : 0; // Two or more
  context->chord = self->chord;
  const cq_voiced_chord voicing = cq_replies_look_up(&self->replies, context);
  context->earlier = context->present;
  context->present = voicing;
  context->tune.from = context->tune.to;
  self->replied_seconds = self->struck.at.seconds;
  sound(self);
}

static void meet(cq_accompanist* self, cq_standing standing)
{
  cq_reply_context* context = &self->context;
  const uint8_t pitch = self->struck.key.pitch;
  const timing time = time_note(self, self->struck.at.ticks);
  const bool clashes = cq_voicing_clashes(&context->present, pitch);
  const cq_chord chord = cq_chord_follower_chord(self->follower, self->struck.at.ticks);
  const cq_accompaniment kind = context->limits.kind;
  context->limits = cq_controls_limits(self->rules->controls);
  context->tune.through = context->tune.to;
  context->tune.to = pitch;
  context->tune.accented = time.on_bar_line;
  if (kind != context->limits.kind) {
    self->replied_seconds = -INFINITY;
  }
  if (standing == CQ_NEW_TUNE_NOTE) {
    self->may_revoice = true;
    if (wants_new_voicing(self, time, chord, clashes)) {
      self->chord = chord;
      reply(self);
    } else if (is_silent(self)) {
      sound(self);
    }
  } else if (self->may_revoice && (clashes || standing == CQ_TOP_OF_CHORD)) {
    self->may_revoice = false;
    self->chord = chord;
    reply(self);
  } else {
    release(self, &pitch);
  }
}

cq_frames cq_accompanist_play(cq_accompanist* self, cq_frames frame)
{
  self->now = frame;
  const cq_frames next_table = take_tables(self, frame);
  if (self->struck.type == CQ_EVENT_KEY_DOWN) {
    const cq_standing standing = cq_top_voice_place(&self->top, self->struck.key.pitch);
    if (standing != CQ_UNDER_TUNE && cq_keys_next(&self->top.down, 0) < CQ_KEY_IDS) {
      meet(self, standing);
    }
    self->struck.type = CQ_EVENT_TIME;
  }
  if (self->ends <= frame) {
    release(self, NULL);
    self->ends = no_frame;
  }
  const cq_frames next_end = end_notes(self, frame);
  return CQ_MIN(self->ends, CQ_MIN(next_end, next_table));
}
