#include "realtime/accompanist.h"

static const cq_frames no_frame = INT64_MAX;

// Keys that go down within this long of the first are one attack.
static const double spread_seconds = 0.0503;

// A note is on the beat within this long, or an eighth of the beat if that is less.
static const double on_beat_seconds = 0.0703;

// A note off the beat moves the voices only once they have stood for so many beats.
static const double longest_hold_beats = 1.9;

// After a rest this long, the voices start afresh.
static const double rest_seconds = 4.003;

enum {
  THIRD = 4,
  FIFTH = 7,
  OCTAVE = 12,
};

void cq_accompanist_init(cq_accompanist* self, cq_player* player)
{
  self->player = player;
  self->transport.song = CQ_NOWHERE;
  self->voiced_seconds = -INFINITY;
  self->ends = no_frame;
}

static void hear_key(cq_accompanist* self, cq_frames frame, const cq_event* event)
{
  const bool down = event->type == CQ_EVENT_KEY_DOWN;
  if (down) {
    cq_pitch_set_add(&self->voices.held, event->key.pitch);
  } else {
    cq_pitch_set_remove(&self->voices.held, event->key.pitch);
    if (!cq_pitch_set_count(&self->voices.held) && self->ends == no_frame) {
      self->ends = frame + cq_clock_frames(self->player->clock, CQ_LEGATO_SECONDS);
    }
    return;
  }
  if (!self->attack.keys || event->at.seconds - self->attack.seconds > spread_seconds) {
    self->last_attack = self->attack;
    self->attack = (cq_attack){.seconds = event->at.seconds};
  }
  ++self->attack.keys;
  self->ends = no_frame;
  if (self->struck.type != CQ_EVENT_KEY_DOWN || event->key.pitch > self->struck.key.pitch) {
    self->struck = *event;
  }
}

void cq_accompanist_hear(cq_accompanist* self, cq_frames frame, const cq_event* event)
{
  const float* controls = self->player->rules.controls;
  const bool active = cq_controls_accompany(controls) && !cq_controls_have_band(controls);
  bool forgets = !active || event->type == CQ_EVENT_SILENCE;
  if (event->type == CQ_EVENT_KEY_DOWN || event->type == CQ_EVENT_KEY_UP) {
    // A channel may turn to drums while a key is down, and that key must still end our notes.
    const cq_key_id key = cq_key_id_of(event->key.channel, event->key.pitch);
    const bool down = event->type == CQ_EVENT_KEY_DOWN;
    const bool pitched = !cq_setup_is_drums(self->setup, event->key.channel);
    if (active && (pitched || (!down && cq_keys_has(&self->down, key)))) {
      cq_keys_set(&self->down, key, down);
      hear_key(self, frame, event);
    }
  } else if (event->type == CQ_EVENT_SETUP) {
    self->setup = event->setup;
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    const cq_transport_change change = event->transport.change;
    forgets |= change == CQ_TRANSPORT_LOCATE ||
               cq_move_lifts_keys(change, self->transport.song != CQ_NOWHERE);
    self->transport = event->transport;
  } else if (event->type == CQ_EVENT_CONTROL &&
             (event->control.id == CQ_CONTROL_ACCOMPANIMENT ||
              event->control.id == CQ_CONTROL_SEPARATE_CHANNELS)) {
    // The player ends our notes by itself for all that would end a cue's.
    cq_player_let_go(self->player, frame, NULL);
    self->voiced_seconds = -INFINITY;
  }
  if (forgets) {
    self->voices = (cq_live_voices){0};
    self->attack = (cq_attack){0};
    self->struck.type = CQ_EVENT_TIME;
  }
}

// Whether a key is the tune's next note, or lies under the tune. How long the notes will last is
// yet unknown, so cq_top_line cannot tell.
static bool is_tune(const cq_accompanist* self, int pitch)
{
  const cq_pitch_set* held = &self->voices.held;
  const int tune = self->voices.tune.to;
  const int fall = tune - pitch;
  if (fall < 0 || self->attack.tune) {
    return fall < 0;
  }
  // Where the player strikes chords, a key that is far under the tune is a bass come early.
  const bool after_chord = self->last_attack.keys > 1 && self->last_attack.tune;
  if (!cq_pitch_set_has(held, tune)) {
    return !after_chord || fall <= FIFTH || self->attack.keys > 2;
  }
  // A key under the held tune is played legato, if it lies nearer to that than to any other.
  for (int other = CQ_MAX(pitch - fall, 0); other < tune; ++other) {
    if (cq_pitch_set_has(held, other) && other != pitch) {
      return false;
    }
  }
  return fall <= (after_chord || cq_pitch_set_count(&self->voices.held) > 2 ? THIRD : OCTAVE);
}

// Until the engine's first forecast, the follower has the host's beat, or one that starts now.
static void assume_beat(cq_accompanist* self)
{
  const cq_transport* host = &self->transport;
  const bool keeps_time =
      host->song != CQ_NOWHERE && self->player->rules.controls[CQ_CONTROL_CLOCK] != CQ_CLOCK_PLAYER;
  const cq_metre metre = keeps_time ? host->metre : (cq_metre){4, 4};
  const cq_ticks now = self->struck.at.ticks;
  const cq_ticks line = keeps_time ? host->bar_line : now;
  const bool alone = cq_pitch_set_count(&self->voices.held) == 1;
  const cq_chord_forecast forecast = {
      .grid = {line, (double)line, 1, (float)self->player->clock->tempo, metre},
      .start = cq_floor_to(now - line + CQ_QUARTER / 8, cq_metre_chord_step(metre)) + line,
      // One note tells nothing of the key, so a bare fifth is safest under it.
      .chords = {cq_chord_of(self->struck.key.pitch, alone ? CQ_CHORD_5 : CQ_NO_CHORD)},
      .chosen = alone,
      .key = self->voices.limits.key,
      .consonant = true};
  cq_chord_follower_expect(self->player->follower, now, &forecast);
}

// The voices move with the chord, and with a note of it on the beat. Other notes pass over them.
static bool wants_new_voicing(const cq_accompanist* self, cq_chord chord)
{
  const cq_chord_follower* follower = self->player->follower;
  const double tick_seconds = cq_seconds_per_tick(self->player->clock->tempo);
  const cq_ticks beat = cq_chord_follower_beat(follower, 0);
  const double beat_seconds = (double)(cq_chord_follower_beat(follower, 1) - beat) * tick_seconds;
  const double off_beat_seconds = (double)llabs(self->struck.at.ticks - beat) * tick_seconds;
  const double held_seconds = self->struck.at.seconds - self->voiced_seconds;
  const bool is_due = off_beat_seconds <= CQ_MIN(on_beat_seconds, beat_seconds / 8) ||
                      held_seconds >= longest_hold_beats * beat_seconds;
  return !cq_chord_equals(chord, self->voices.present.chord) ||
         (is_due && cq_chord_holds(chord, self->struck.key.pitch));
}

static void sound(cq_accompanist* self, cq_frames frame)
{
  cq_player_let_go(self->player, frame, NULL);
  const float* controls = self->player->rules.controls;
  const cq_voicing_limits* limits = &self->voices.limits;
  const uint8_t input = cq_setup_instrument(self->setup, self->struck.key.channel);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const uint8_t pitch = self->voices.present.pitches[voice];
    const bool is_keyswitch =
        pitch == (int)controls[CQ_CONTROL_SHORT_KEY] || pitch == (int)controls[CQ_CONTROL_LONG_KEY];
    if (cq_limits_allow(limits, pitch) && !is_keyswitch) {
      const unsigned part = limits->kind == CQ_THREE_PARTS ? voice + 1 : 1;
      const uint8_t channel = cq_controls_channel(controls, input, part);
      cq_player_hold(self->player, frame, cq_key_id_of(channel, pitch),
                     cq_accompanying_velocity(limits->kind, self->struck.key.velocity));
    }
  }
}

static void move_voices(cq_accompanist* self, cq_frames frame, cq_chord chord)
{
  cq_live_voices* voices = &self->voices;
  const cq_voiced_chord next = cq_next_voicing(voices, chord, &self->player->voice_costs);
  voices->earlier = voices->present;
  voices->present = next;
  voices->tune.from = voices->tune.to;
  self->voiced_seconds = self->struck.at.seconds;
  sound(self, frame);
}

static void meet_tune(cq_accompanist* self, cq_frames frame, uint8_t pitch)
{
  cq_live_voices* voices = &self->voices;
  voices->limits = cq_controls_limits(self->player->rules.controls);
  voices->tune.through = voices->tune.to;
  voices->tune.to = pitch;
  if (self->struck.at.seconds - self->voiced_seconds > rest_seconds) {
    voices->present = voices->earlier = (cq_voiced_chord){0};
  }
  if (cq_chord_follower_beat(self->player->follower, 0) == CQ_NEVER) {
    assume_beat(self);
  }
  const cq_chord chord = cq_chord_follower_chord(self->player->follower, self->struck.at.ticks);
  // A higher key of the same attack takes the tune over. The voices move for that only once: if
  // they clash, or if it is near the last tune note, as then most likely none higher will come.
  const bool is_top = self->last_attack.tune && pitch + 2 >= self->last_attack.tune;
  if (!self->attack.tune) {
    if (wants_new_voicing(self, chord)) {
      move_voices(self, frame, chord);
    } else if (!cq_player_held_count(self->player)) {
      sound(self, frame);
    }
  } else if (!self->attack.revoiced && (is_top || cq_voicing_clashes(&voices->present, pitch))) {
    self->attack.revoiced = true;
    move_voices(self, frame, chord);
  } else {
    cq_player_let_go(self->player, frame, &pitch);
  }
  self->attack.tune = pitch;
}

cq_frames cq_accompanist_play(cq_accompanist* self, cq_frames frame)
{
  if (self->struck.type == CQ_EVENT_KEY_DOWN && cq_pitch_set_count(&self->voices.held) &&
      is_tune(self, self->struck.key.pitch)) {
    meet_tune(self, frame, self->struck.key.pitch);
  }
  self->struck.type = CQ_EVENT_TIME;
  if (self->ends <= frame) {
    cq_player_let_go(self->player, frame, NULL);
    self->ends = no_frame;
  }
  return self->ends;
}
