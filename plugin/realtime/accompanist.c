#include "realtime/accompanist.h"

static const cq_frames no_frame = INT64_MAX;

bool cq_accompanist_init(cq_accompanist* self, cq_player* player)
{
  self->player = player;
  self->transport.song = CQ_NOWHERE;
  self->ends = no_frame;
  self->voices = cq_live_voices_new();
  return self->voices;
}

void cq_accompanist_destroy(cq_accompanist* self)
{
  cq_live_voices_free(self->voices);
}

void cq_accompanist_hear(cq_accompanist* self, cq_frames frame, const cq_event* event)
{
  const float* controls = self->player->rules.controls;
  const bool active = cq_controls_accompany(controls) && !cq_controls_have_band(controls);
  bool forgets = event->type == CQ_EVENT_SILENCE || (event->type == CQ_EVENT_CONTROL && !active);
  if (event->type == CQ_EVENT_KEY_DOWN && active &&
      !cq_setup_is_drums(self->setup, event->key.channel)) {
    cq_live_voices_hear(self->voices, event);
    self->has_new_key = true;
    self->ends = no_frame;
  } else if (event->type == CQ_EVENT_KEY_UP && active) {
    // This counts even on a channel of drums, which may have been pitched when the key went down.
    cq_live_voices_hear(self->voices, event);
    if (self->ends == no_frame && !cq_live_voices_keys_held(self->voices)) {
      self->ends = frame + cq_clock_frames(self->player->clock, CQ_LEGATO_SECONDS);
    }
  } else if (event->type == CQ_EVENT_SETUP) {
    self->setup = event->setup;
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    const cq_transport_change change = event->transport.change;
    forgets = change == CQ_TRANSPORT_LOCATE ||
              cq_move_lifts_keys(change, self->transport.song != CQ_NOWHERE);
    self->transport = event->transport;
  } else if (event->type == CQ_EVENT_CONTROL &&
             (event->control.id == CQ_CONTROL_ACCOMPANIMENT ||
              event->control.id == CQ_CONTROL_SEPARATE_CHANNELS)) {
    // On any other interruption the cq_player ends our notes along with those of its cues.
    cq_player_let_go(self->player, frame, NULL);
  }
  if (forgets) {
    cq_live_voices_forget(self->voices);
  }
}

static void sound(cq_accompanist* self, cq_frames frame, cq_accompaniment kind,
                  const cq_voices_reply* reply)
{
  cq_player_let_go(self->player, frame, NULL);
  const float* controls = self->player->rules.controls;
  const uint8_t input = cq_setup_instrument(self->setup, reply->tune.channel);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const uint8_t pitch = reply->pitches[voice];
    const bool is_keyswitch =
        pitch == (int)controls[CQ_CONTROL_SHORT_KEY] || pitch == (int)controls[CQ_CONTROL_LONG_KEY];
    if (pitch && !is_keyswitch) {
      const unsigned part = kind == CQ_THREE_PARTS ? voice + 1 : 1;
      const uint8_t channel = cq_controls_channel(controls, input, part);
      cq_player_hold(self->player, frame, cq_key_id_of(channel, pitch),
                     cq_accompanying_velocity(kind, reply->tune.velocity));
    }
  }
}

static void meet_keys(cq_accompanist* self, cq_frames frame)
{
  cq_player* player = self->player;
  const bool host_keeps_time = self->transport.song != CQ_NOWHERE &&
                               player->rules.controls[CQ_CONTROL_CLOCK] != CQ_CLOCK_PLAYER;
  const cq_live_setting setting = {.follower = player->follower,
                                   .costs = &player->voice_costs,
                                   .limits = cq_controls_limits(player->rules.controls),
                                   .tempo = player->clock->tempo,
                                   .host = host_keeps_time ? &self->transport : NULL};
  const cq_voices_reply reply = cq_live_voices_reply(self->voices, &setting);
  if (reply.action == CQ_VOICES_MOVE ||
      (reply.action == CQ_VOICES_HOLD && !cq_player_held_count(player))) {
    sound(self, frame, setting.limits.kind, &reply);
  } else if (reply.action == CQ_VOICES_GIVE_WAY) {
    cq_player_let_go(player, frame, &reply.tune.pitch);
  }
}

cq_frames cq_accompanist_play(cq_accompanist* self, cq_frames frame)
{
  if (self->has_new_key) {
    self->has_new_key = false;
    meet_keys(self, frame);
  }
  if (self->ends <= frame) {
    cq_player_let_go(self->player, frame, NULL);
    self->ends = no_frame;
  }
  return self->ends;
}
