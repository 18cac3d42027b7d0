// Counter-melody and Three parts: decides, for each note of a live tune, whether the voices move.

#include "consequent/band.h"
#include "counterpoint/voicer.h"
#include "music/top_line.h"

// Keys that go down within this long of the first are one attack.
static const double spread_seconds = 0.0503;

// A note is on the beat within this long, or an eighth of the beat if that is less.
static const double on_beat_seconds = 0.0703;

// A note off the beat moves the voices only once they have stood for so many beats.
static const double longest_hold_beats = 1.9;

// After a rest this long, the voices start afresh.
static const double rest_seconds = 4.003;

struct cq_live_voices {
  cq_top_finder finder;
  cq_moment now; // When the last key went down
  double attack_seconds;
  bool revoiced; // For a higher key of the present attack
  cq_voicing_context context;
  double voiced_seconds;
};

cq_live_voices* cq_live_voices_new(void)
{
  return calloc(1, sizeof(cq_live_voices));
}

void cq_live_voices_free(cq_live_voices* self)
{
  free(self);
}

void cq_live_voices_forget(cq_live_voices* self)
{
  *self = (cq_live_voices){0};
}

void cq_live_voices_hear(cq_live_voices* self, const cq_event* event)
{
  if (event->type == CQ_EVENT_KEY_UP) {
    cq_top_finder_release(&self->finder, event->key.channel, event->key.pitch);
    return;
  }
  self->now = event->at;
  const bool starts_attack =
      !self->finder.attack.keys || self->now.seconds - self->attack_seconds > spread_seconds;
  if (starts_attack) {
    self->attack_seconds = self->now.seconds;
    self->revoiced = false;
  }
  const cq_note key = {
      .channel = event->key.channel, .pitch = event->key.pitch, .velocity = event->key.velocity};
  cq_top_finder_press(&self->finder, &key, starts_attack);
}

int cq_live_voices_keys_held(const cq_live_voices* self)
{
  return cq_top_finder_held_count(&self->finder);
}

// Until the engine's first forecast, the follower has the host's beat, or one that starts now.
static void assume_beat(const cq_live_voices* self, const cq_live_setting* setting)
{
  const cq_metre metre = setting->host ? setting->host->metre : (cq_metre){4, 4};
  const cq_ticks now = self->now.ticks;
  const cq_ticks line = setting->host ? setting->host->bar_line : now;
  // One note tells nothing of the key, so a bare fifth is safest under it, if the scale allows.
  const cq_chord fifth = cq_chord_of(self->finder.tune.pitch, CQ_CHORD_5);
  const unsigned scale = setting->limits.key.scale;
  const bool is_bare = cq_live_voices_keys_held(self) == 1 && !(scale && fifth.tones & ~scale);
  const cq_chord_forecast forecast = {
      .grid = {line, (double)line, 1, (float)setting->tempo, metre},
      .start = cq_floor_to(now - line + CQ_QUARTER / 8, cq_metre_chord_step(metre)) + line,
      .chords = {is_bare ? fifth : (cq_chord){0}},
      .chosen = is_bare,
      .key = setting->limits.key,
      .consonant = true};
  cq_chord_follower_expect(setting->follower, now, &forecast);
}

// The voices move when the chord changes, or when a note of the chord falls on the beat. They hold
// still under other notes.
static bool wants_new_voicing(const cq_live_voices* self, const cq_live_setting* setting)
{
  const cq_chord chord = cq_chord_follower_chord(setting->follower, self->now.ticks);
  const cq_ticks beat = cq_chord_follower_beat(setting->follower, 0);
  const cq_ticks next_beat = cq_chord_follower_beat(setting->follower, 1);
  const double tick_seconds = cq_seconds_per_tick(setting->tempo);
  const double beat_seconds = (double)(next_beat - beat) * tick_seconds;
  const double off_beat_seconds = (double)llabs(self->now.ticks - beat) * tick_seconds;
  const bool is_due = off_beat_seconds <= CQ_MIN(on_beat_seconds, beat_seconds / 8) ||
                      self->now.seconds - self->voiced_seconds >= longest_hold_beats * beat_seconds;
  return !cq_chord_equals(chord, self->context.present.chord) ||
         (is_due && cq_chord_holds(chord, self->finder.tune.pitch));
}

// In a spread chord each higher key takes the tune over, but the voices move for that only once.
// They do so if they clash with it, or if it has come up to the last note of the tune, since then
// it is probably the top of the chord.
static bool wants_revoicing(const cq_live_voices* self)
{
  const int pitch = self->finder.tune.pitch;
  const int last = self->finder.last_attack.tune;
  return !self->revoiced &&
         ((last && pitch + 2 >= last) || cq_voicing_clashes(&self->context.present, pitch));
}

// After a long rest there is nothing to lead on from. Nor is there if the controls have changed so
// that they no longer allow the present voicing.
static bool starts_afresh(const cq_live_voices* self, const cq_voicing_limits* limits)
{
  bool allowed = limits->kind == self->context.limits.kind;
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = self->context.present.pitches[voice];
    allowed &= !pitch || cq_limits_allow(limits, pitch);
  }
  return !allowed || self->now.seconds - self->voiced_seconds > rest_seconds;
}

static void move_voices(cq_live_voices* self, const cq_live_setting* setting)
{
  cq_voicing_context* context = &self->context;
  const cq_chord chord = cq_chord_follower_chord(setting->follower, self->now.ticks);
  const cq_voiced_chord next = cq_next_voicing(context, self->finder.held, chord, setting->costs);
  context->earlier = context->present;
  context->present = next;
  context->tune.from = context->tune.to;
  self->voiced_seconds = self->now.seconds;
}

cq_voices_reply cq_live_voices_reply(cq_live_voices* self, const cq_live_setting* setting)
{
  const cq_tune_news news = cq_top_finder_decide(&self->finder);
  if (news == CQ_TUNE_STAYS || !cq_live_voices_keys_held(self)) {
    return (cq_voices_reply){CQ_VOICES_IGNORE};
  }
  cq_voicing_context* context = &self->context;
  if (starts_afresh(self, &setting->limits)) {
    context->present = context->earlier = (cq_voiced_chord){0};
  }
  context->limits = setting->limits;
  context->tune.through = context->tune.to;
  context->tune.to = self->finder.tune.pitch;
  if (cq_chord_follower_beat(setting->follower, 0) == CQ_NEVER) {
    assume_beat(self, setting);
  }

  // Naming a chord is the slowest step, so it is done for two keys of an attack at most.
  cq_voices_reply reply = {.tune = self->finder.tune};
  if (news == CQ_TUNE_MOVES) {
    reply.action = wants_new_voicing(self, setting) ? CQ_VOICES_MOVE : CQ_VOICES_HOLD;
  } else {
    reply.action = wants_revoicing(self) ? CQ_VOICES_MOVE : CQ_VOICES_GIVE_WAY;
    self->revoiced |= reply.action == CQ_VOICES_MOVE;
  }
  if (reply.action == CQ_VOICES_MOVE) {
    move_voices(self, setting);
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    reply.pitches[voice] = context->present.pitches[voice];
  }
  return reply;
}
