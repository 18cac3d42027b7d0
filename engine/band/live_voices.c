// Counter-melody and Three parts: decides, for each note of a live tune, whether the voices move,
// and where to. The next note is unknown, so it chooses one voicing at a time.

#include "consequent/band.h"
#include "counterpoint/voicer.h"
#include "music/sonority.h"
#include "music/top_line.h"

// Keys that go down within this long of the first are one attack.
static const double spread_seconds = 0.0503;

// A note is on the beat within this long, or an eighth of the beat if that is less.
static const double on_beat_seconds = 0.0703;

// A note off the beat moves the voices only once they have stood for so many beats.
static const double longest_hold_beats = 1.9;

// After a rest this long, the voices start afresh.
static const double rest_seconds = 4.003;

// These costs, in nats, are added to those of the chorale's voicer.
static const float clash = 12;          // A dissonance with the tune, which may never resolve it
static const float not_contrary = 1.5F; // The bass does not move against the tune
static const float other_bass = 3;      // Three parts stand on another note than the chord's bass
static const float alternation = 1.5F;  // A counter-melody stays, or goes back to its last note

// We cannot strike a key that the player holds. Among three parts that is no great loss.
static const float held_key = 1;
static const float held_counter_key = 8;

struct cq_live_voices {
  cq_top_finder finder;
  cq_moment now; // When the last key went down
  double attack_seconds;
  bool revoiced; // For a higher key of the present attack
  cq_accompaniment kind;
  cq_tune_move tune;
  cq_voiced_chord present; // Our last voicing
  cq_voiced_chord earlier; // The one before that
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
  return !cq_chord_equals(chord, self->present.chord) ||
         (is_due && cq_chord_holds(chord, self->finder.tune.pitch));
}

// Whether a note of the tune would be a dissonance over a voicing, or take one of its keys.
static bool clashes(const cq_voiced_chord* voicing, int tune)
{
  bool found = voicing->pitches[CQ_BASS] && !cq_is_consonant(tune - voicing->pitches[CQ_BASS]);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = voicing->pitches[voice];
    found |= pitch && (pitch == tune || cq_is_clash(tune - pitch));
  }
  return found;
}

// In a spread chord each higher key takes the tune over, but the voices move for that only once.
// They do so if they clash with it, or if it has come up to the last note of the tune, since then
// it is probably the top of the chord.
static bool wants_revoicing(const cq_live_voices* self)
{
  const int pitch = self->finder.tune.pitch;
  const int last = self->finder.last_attack.tune;
  return !self->revoiced && ((last && pitch + 2 >= last) || clashes(&self->present, pitch));
}

// After a long rest there is nothing to lead on from. Nor is there if the controls have changed so
// that they no longer allow the present voicing.
static bool starts_afresh(const cq_live_voices* self, const cq_voicing_limits* limits)
{
  bool allowed = limits->kind == self->kind;
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = self->present.pitches[voice];
    allowed &= !pitch || cq_limits_allow(limits, pitch);
  }
  return !allowed || self->now.seconds - self->voiced_seconds > rest_seconds;
}

static float live_cost(const cq_live_voices* self, const cq_voiced_chord* voicing)
{
  const uint16_t* held = self->finder.held;
  const int bass = voicing->pitches[CQ_BASS];
  const int last = self->present.pitches[CQ_BASS];
  const bool contrary = (self->tune.to - self->tune.through) * (bass - last) < 0;
  float cost = (clashes(voicing, self->tune.to) ? clash : 0) + (contrary ? 0 : not_contrary);
  if (!voicing->pitches[CQ_ALTO]) {
    const bool alternates = bass == last || bass == self->earlier.pitches[CQ_BASS];
    return cost + (alternates ? alternation : 0) + (held[bass] ? held_counter_key : 0);
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    cost += held[voicing->pitches[voice]] ? held_key : 0;
  }
  return cost + (bass % 12 == voicing->chord.bass ? 0 : other_bass);
}

// Takes the voicing of the follower's chord that best goes on from the present one.
static void move_voices(cq_live_voices* self, const cq_live_setting* setting)
{
  const cq_chord chord = cq_chord_follower_chord(setting->follower, self->now.ticks);
  const cq_voicing_task task = {setting->costs, &setting->limits, .tune = self->tune.to};
  cq_shortlist list = {0};
  cq_offer_voicings(&task, (cq_candidate){.voiced.chord = chord}, &list);
  cq_candidate best = {.cost = INFINITY};
  // The list is in order and no cost is negative, so most of it need not be looked at.
  for (size_t i = 0; i < list.count && list.items[i].cost < best.cost; ++i) {
    cq_candidate next = list.items[i];
    next.cost += live_cost(self, &next.voiced);
    next.cost += cq_leading_cost(setting->costs, self->tune, &self->present, &next.voiced,
                                 best.cost - next.cost);
    best = next.cost < best.cost ? next : best;
  }
  self->earlier = self->present;
  self->present = best.voiced;
  self->tune.from = self->tune.to;
  self->voiced_seconds = self->now.seconds;
}

cq_voices_reply cq_live_voices_reply(cq_live_voices* self, const cq_live_setting* setting)
{
  const cq_tune_news news = cq_top_finder_decide(&self->finder);
  if (news == CQ_TUNE_STAYS || !cq_live_voices_keys_held(self)) {
    return (cq_voices_reply){CQ_VOICES_IGNORE};
  }
  if (starts_afresh(self, &setting->limits)) {
    self->present = self->earlier = (cq_voiced_chord){0};
  }
  self->kind = setting->limits.kind;
  self->tune.through = self->tune.to;
  self->tune.to = self->finder.tune.pitch;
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
    reply.pitches[voice] = self->present.pitches[voice];
  }
  return reply;
}
