#include "perception/roles/role_cues.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// How much the latest note counts in a running mean.
static const float latest_weight = 0.15F;

// The spans of time, before the note and after it, within which it is compared with others.
static const float near_seconds = 0.7F;
static const float far_seconds = 4.0F;

enum {
  OCTAVE = 12,
  VELOCITY_UNIT = 16, // About the difference between two dynamic marks
};

// The note whose cues are being written, and where the next cue goes.
typedef struct {
  cq_role_note note;
  float seconds_per_tick;
  float* next;
} cue_writer;

cq_role_note cq_role_note_of(const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  return (cq_role_note){note->onset,    note->length, note->pitch,
                        note->velocity, heard->voice, note->channel};
}

// A key that comes up soon after the next goes down is legato, and does not count as held.
static bool is_held_at(const cq_role_note* note, cq_ticks onset)
{
  return onset - note->onset < note->length * 3 / 4;
}

static float log_length(const cq_role_note* note)
{
  return log2f((float)note->length / CQ_QUARTER + 0.06F) / 2;
}

static void follow(float* mean, float value, bool first)
{
  *mean += (first ? 1 : latest_weight) * (value - *mean);
}

static void add_to_voice(cq_voice_summary* voice, const cq_role_note* note, cq_role role)
{
  const bool first = !voice->last.length;
  if (!first) {
    const int interval = abs(note->pitch - voice->last.pitch);
    const cq_ticks gap = note->onset - voice->last.onset;
    follow(&voice->steps, (float)(interval == 1 || interval == 2), false);
    follow(&voice->repeats, (float)(interval == 0), false);
    follow(&voice->leaps, (float)(interval > 4), false);
    follow(&voice->even, (float)(gap == voice->last_gap), false);
    voice->last_gap = gap;
  }
  follow(&voice->pitch, note->pitch, first);
  for (unsigned i = 0; i < CQ_PITCHED_ROLES; ++i) {
    follow(&voice->roles[i], (float)(i == role), false);
  }
  voice->last = *note;
}

void cq_role_history_add(cq_role_history* history, const cq_heard* heard)
{
  const cq_role_note note = cq_role_note_of(heard);
  cq_role_summary* summary = &history->roles[heard->role];
  follow(&summary->pitch, note.pitch, !summary->last.length);
  follow(&summary->velocity, note.velocity, !summary->last.length);
  follow(&summary->log_length, log_length(&note), !summary->last.length);
  summary->last = note;
  for (unsigned i = 0; i < CQ_PITCHED_ROLES; ++i) {
    history->roles[i].share +=
        latest_weight / 4 * ((float)(i == heard->role) - history->roles[i].share);
  }

  if (heard->voice_start) {
    history->voices[note.voice] = (cq_voice_summary){0};
  }
  if (!heard->under_chord) {
    add_to_voice(&history->voices[note.voice], &note, heard->role);
  }

  int held = 0;
  for (size_t i = 0; i < history->recent_count; ++i) {
    held += is_held_at(&history->recent[i], note.onset);
  }
  history->overlap += latest_weight / 2 * ((float)CQ_MIN(held, 2) - history->overlap);
  const int change = history->recent_count ? abs(note.velocity - history->recent[0].velocity) : 0;
  follow(&history->unevenness, (float)change / VELOCITY_UNIT, false);
  history->recent_count = CQ_MIN(history->recent_count + 1, CQ_ROLE_NEIGHBOURS);
  memmove(history->recent + 1, history->recent, (history->recent_count - 1) * sizeof note);
  history->recent[0] = note;
}

// Every cue is held within the range that fitting has seen.
static void put(cue_writer* out, float cue)
{
  *out->next++ = CQ_CLAMP(cue, -3.0F, 3.0F);
}

static void put_interval(cue_writer* out, float semitones)
{
  put(out, semitones / OCTAVE);
}

// Time since or until another note, as 1 for no time and toward 0 for a long one.
static float nearness(const cue_writer* out, const cq_role_note* other)
{
  return 1 / (1 + (float)llabs(other->onset - out->note.onset) * out->seconds_per_tick);
}

static void put_own(cue_writer* out, const cq_heard* heard)
{
  const cq_accent accent = cq_metre_accent(heard->note.metre, heard->note.in_bar);
  put_interval(out, (float)(out->note.pitch - 60));
  put(out, CQ_CLAMP((float)(57 - out->note.pitch) / OCTAVE, 0.0F, 1.0F));
  put(out, log_length(&out->note));
  put(out, log2f(heard->note.tempo / CQ_DEFAULT_TEMPO));
  put(out, (float)(accent >= CQ_ACCENT_HALF_BAR));
  put(out, (float)(accent >= CQ_ACCENT_BEAT));
  put(out, (float)(accent >= CQ_ACCENT_DIVISION));
  put(out, heard->under_chord);
}

// How the note lies among those that are struck with it.
static void put_chord(cue_writer* out, const cq_role_window* window, size_t index)
{
  const cq_role_note* note = &out->note;
  int same_release = 0;
  int same_channel = 0;
  int loudest = 0;
  bool octave_above = false;
  bool octave_below = false;
  for (size_t i = 0; i < window->struck; ++i) {
    const cq_role_note* other = &window->notes[i];
    if (i != index) {
      same_release += abs(other->length - note->length) * 6 < note->length;
      same_channel += other->channel == note->channel;
      loudest = CQ_MAX(loudest, other->velocity);
      octave_above |= other->pitch == note->pitch + OCTAVE;
      octave_below |= other->pitch == note->pitch - OCTAVE;
    }
  }
  put(out, (float)same_release / 2);
  put(out, (float)same_channel / 2);
  put(out, loudest ? (float)(note->velocity - loudest) / VELOCITY_UNIT : 0);
  put(out, octave_above);
  put(out, octave_below);
  const size_t counts[] = {index, window->struck - 1 - index};
  for (size_t above = 0; above < 2; ++above) {
    const cq_role_note* next = !counts[above] ? note : &window->notes[index + 2 * above - 1];
    put(out, (float)!counts[above]);
    put(out, (float)counts[above] / 3);
    put_interval(out, (float)abs(next->pitch - note->pitch));
    put(out, log_length(note) - log_length(next));
    put(out, (float)(note->velocity - next->velocity) / VELOCITY_UNIT);
  }
}

// How it compares with those of some notes, nearest first, that lie within a span of time.
static void put_span(cue_writer* out, const cq_role_note* notes, size_t count, float seconds)
{
  const cq_role_note* note = &out->note;
  const cq_ticks span = (cq_ticks)(seconds / out->seconds_per_tick);
  int highest = note->pitch;
  int lowest = note->pitch;
  int higher = 0;
  int louder = 0;
  int same = 0;
  int a_step_away = 0;
  int velocities = 0;
  size_t seen = 0;
  for (; seen < count && llabs(notes[seen].onset - note->onset) <= span; ++seen) {
    const cq_role_note* other = &notes[seen];
    const int interval = abs(other->pitch - note->pitch);
    highest = CQ_MAX(highest, other->pitch);
    lowest = CQ_MIN(lowest, other->pitch);
    higher += other->pitch > note->pitch;
    louder += other->velocity > note->velocity;
    same += interval == 0;
    a_step_away += interval == 1 || interval == 2;
    velocities += note->velocity - other->velocity;
  }
  const float each = 1 / (float)CQ_MAX(seen, 1);
  put(out, (float)seen / 12);
  put_interval(out, (float)(highest - note->pitch));
  put_interval(out, (float)(note->pitch - lowest) / 2);
  put(out, (float)higher * each);
  put(out, (float)louder * each);
  put(out, 3 * (float)same * each);
  put(out, 3 * (float)a_step_away * each);
  put(out, (float)velocities * each / VELOCITY_UNIT);
}

// How many of some notes overlap it, above it and below.
static void put_overlaps(cue_writer* out, const cq_role_note* notes, size_t count)
{
  int overlaps[2] = {0};
  for (const cq_role_note* other = notes; other < notes + count; ++other) {
    overlaps[other->pitch > out->note.pitch] += other->onset < out->note.onset
                                                    ? is_held_at(other, out->note.onset)
                                                    : is_held_at(&out->note, other->onset);
  }
  put(out, (float)overlaps[0] / 2);
  put(out, (float)overlaps[1] / 2);
}

// How well it joins another note in one line. With no other note all these cues are 0.
static void put_link(cue_writer* out, const cq_role_note* other)
{
  const cq_role_note* note = &out->note;
  other = other && other->length ? other : note;
  const float known = (float)(other != note);
  const int interval = abs(note->pitch - other->pitch);
  put(out, known * nearness(out, other));
  put_interval(out, (float)interval);
  put(out, (float)(interval == 1 || interval == 2));
  put(out, known * (float)(other->onset < note->onset ? is_held_at(other, note->onset)
                                                      : is_held_at(note, other->onset)));
  put(out, (float)abs(note->velocity - other->velocity) / VELOCITY_UNIT);
}

static void put_voice(cue_writer* out, const cq_voice_summary* voice, const cq_role_note* later,
                      size_t later_count)
{
  put_link(out, &voice->last);
  put(out, voice->steps);
  put(out, voice->repeats);
  put(out, voice->leaps);
  put(out, voice->even);
  put_interval(out, voice->last.length ? voice->pitch - 60 : (float)(out->note.pitch - 60));
  put(out, voice->roles[CQ_ROLE_MELODY]);
  put(out, voice->roles[CQ_ROLE_BASS]);
  put(out, voice->roles[CQ_ROLE_ACCOMPANIMENT]);

  // The voice's coming notes tell a tune from a broken chord before it has any past.
  const cq_role_note* next = NULL;
  const cq_role_note* last = &out->note;
  cq_ticks last_gap = 0;
  float notes = 0;
  float steps = 0;
  float even = 0;
  for (size_t i = 0; i < later_count; ++i) {
    const cq_role_note* other = &later[i];
    const bool top = i + 1 == later_count || later[i + 1].onset != other->onset ||
                     later[i + 1].voice != other->voice;
    if (other->voice == last->voice && top) {
      const int interval = abs(other->pitch - last->pitch);
      next = next ? next : other;
      ++notes;
      steps += (float)(interval == 1 || interval == 2);
      even += (float)(other->onset - last->onset == last_gap);
      last_gap = other->onset - last->onset;
      last = other;
    }
  }
  put_link(out, next);
  put(out, notes / 6);
  put(out, steps / (notes + 1));
  put(out, even / (notes + 1));
}

// The later notes of a broken chord lie above the bass that began the bar.
static void put_bar(cue_writer* out, const cq_role_history* history, int32_t in_bar)
{
  int lowest = out->note.pitch;
  const cq_ticks bar_line = out->note.onset - in_bar;
  for (size_t i = 0; i < history->recent_count && history->recent[i].onset >= bar_line; ++i) {
    lowest = CQ_MIN(lowest, history->recent[i].pitch);
  }
  put(out, (float)(in_bar == 0));
  put_interval(out, (float)(out->note.pitch - lowest));
}

// Voices are often lost where a tune crosses its chords. So this looks for the tune's likely next
// note in any voice: the first that is the top of its onset and within a fifth.
static void put_next_top(cue_writer* out, const cq_role_note* later, size_t count)
{
  const cq_role_note* next = NULL;
  float tops = 0;
  float alike = 0;
  float velocities = 0;
  for (size_t i = 0; i < count; ++i) {
    const cq_role_note* other = &later[i];
    if ((i + 1 == count || later[i + 1].onset != other->onset) &&
        abs(other->pitch - out->note.pitch) <= 7) {
      next = next ? next : other;
      ++tops;
      alike += (float)(abs(other->velocity - out->note.velocity) <= VELOCITY_UNIT / 2);
      velocities += (float)(out->note.velocity - other->velocity) / VELOCITY_UNIT;
    }
  }
  put_link(out, next);
  put(out, tops / 4);
  put(out, alike / 4);
  put(out, velocities / (tops + 1));
}

static void put_role(cue_writer* out, const cq_role_summary* role)
{
  const float known = (float)(role->last.length > 0);
  put_link(out, &role->last);
  put(out, 2 * role->share);
  put_interval(out, known * ((float)out->note.pitch - role->pitch));
  put(out, known * ((float)out->note.velocity - role->velocity) / VELOCITY_UNIT);
  put(out, known * (log_length(&out->note) - role->log_length));
}

void cq_role_cues(const cq_role_history* history, const cq_role_window* window, size_t index,
                  const cq_heard* heard, float cues[CQ_ROLE_CUES])
{
  static const cq_voice_summary new_voice;
  const cq_role_note* later = window->notes + window->struck;
  const size_t later_count = window->count - window->struck;
  cue_writer out = {window->notes[index], (float)cq_seconds_per_tick(heard->note.tempo), cues + 1};
  cues[0] = 1; // The bias
  put(&out, window->ended);
  put(&out, history->overlap);
  put(&out, history->unevenness);
  put_own(&out, heard);
  put_chord(&out, window, index);
  put_span(&out, history->recent, history->recent_count, near_seconds);
  put_span(&out, history->recent, history->recent_count, far_seconds);
  put_span(&out, later, later_count, near_seconds);
  put_span(&out, later, later_count, far_seconds);
  put_overlaps(&out, history->recent, history->recent_count);
  put_overlaps(&out, later, later_count);
  put_bar(&out, history, heard->note.in_bar);
  put_next_top(&out, later, later_count);
  put_voice(&out, heard->voice_start ? &new_voice : &history->voices[heard->voice], later,
            later_count);
  for (size_t role = 0; role < CQ_PITCHED_ROLES; ++role) {
    put_role(&out, &history->roles[role]);
  }
}
