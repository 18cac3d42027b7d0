#include "perception/roles/role_cues.h"

#include "consequent/base.h"
#include "support/vectors.h"

#include <stdlib.h>
#include <string.h>

// How much the latest note counts in a running mean.
static const float latest_weight = 0.15F;

// The spans of time, before the note and after it, within which it is compared with others.
static const float spans_seconds[] = {0.7F, 4.0F};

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
  const float log_length = log2f((float)note->length / CQ_QUARTER + 0.06F) / 2;
  return (cq_role_note){note->onset,    note->length, log_length,    note->pitch,
                        note->velocity, heard->voice, note->channel, heard->under_chord};
}

// Whether the earlier of two notes is held when the later is struck. Legato does not count.
static bool overlap(const cq_role_note* a, const cq_role_note* b)
{
  return (4 * (b->onset - a->onset) < 3 * a->length) & (4 * (a->onset - b->onset) < 3 * b->length);
}

static void follow(float* mean, float value, bool first)
{
  *mean += (first ? 1 : latest_weight) * (value - *mean);
}

static void add_to_line(cq_line_summary* line, const cq_role_note* note)
{
  const bool first = !line->last.length;
  if (!first) {
    const int interval = abs(note->pitch - line->last.pitch);
    const cq_ticks gap = note->onset - line->last.onset;
    follow(&line->steps, (float)(interval == 1 || interval == 2), false);
    follow(&line->repeats, (float)(interval == 0), false);
    follow(&line->even, (float)(gap == line->last_gap), false);
    line->last_gap = gap;
  }
  follow(&line->pitch, note->pitch, first);
  follow(&line->velocity, note->velocity, first);
  follow(&line->log_length, note->log_length, first);
  follow(&line->fullness, 1, false);
  line->last = *note;
}

void cq_role_history_add(cq_role_history* history, const cq_role_note* note, const cq_heard* heard)
{
  add_to_line(&history->roles[heard->role], note);
  if (!heard->under_chord) {
    add_to_line(&history->voices[note->voice].line, note);
  }
  for (unsigned role = 0; role < CQ_PITCHED_ROLES; ++role) {
    const float has_role = (float)(role == heard->role);
    history->shares[role] += latest_weight / 4 * (has_role - history->shares[role]);
    if (!heard->under_chord) {
      follow(&history->voices[note->voice].shares[role], has_role, false);
    }
  }
  int held = 0;
  for (size_t i = 0; i < history->recent_count; ++i) {
    held += overlap(&history->recent[i], note);
  }
  history->overlap += latest_weight / 2 * ((float)CQ_MIN(held, 2) - history->overlap);
  const int change = history->recent_count ? abs(note->velocity - history->recent[0].velocity) : 0;
  follow(&history->unevenness, (float)change / VELOCITY_UNIT, false);
  history->recent_count = CQ_MIN(history->recent_count + 1, CQ_ROLE_NEIGHBOURS);
  memmove(history->recent + 1, history->recent, (history->recent_count - 1) * sizeof *note);
  history->recent[0] = *note;
}

static void put(cue_writer* out, float cue)
{
  *out->next++ = cue;
}

static void put_interval(cue_writer* out, float semitones)
{
  put(out, semitones / OCTAVE);
}

static void put_own(cue_writer* out, const cq_heard* heard)
{
  const cq_accent accent = cq_metre_accent(heard->note.metre, heard->note.in_bar);
  put_interval(out, (float)(out->note.pitch - 60));
  put(out, CQ_CLAMP((float)(57 - out->note.pitch) / OCTAVE, 0.0F, 1.0F));
  put(out, out->note.log_length);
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
    put(out, note->log_length - next->log_length);
    put(out, (float)(note->velocity - next->velocity) / VELOCITY_UNIT);
  }
}

// How it compares with the notes before it or after it, which are listed nearest first.
static void put_neighbours(cue_writer* out, const cq_role_note* notes, size_t count)
{
  const cq_role_note* note = &out->note;
  int highest = note->pitch;
  int lowest = note->pitch;
  int higher = 0;
  int louder = 0;
  int same = 0;
  int a_step_away = 0;
  int velocities = 0;
  int held_below = 0;
  int held_above = 0;
  size_t seen = 0;
  for (size_t i = 0; i < CQ_COUNT(spans_seconds); ++i) {
    const cq_ticks span = (cq_ticks)(spans_seconds[i] / out->seconds_per_tick);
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
      const bool held = overlap(other, note);
      held_below += held & (other->pitch <= note->pitch);
      held_above += held & (other->pitch > note->pitch);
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
  put(out, (float)held_below / 2);
  put(out, (float)held_above / 2);
}

// How well it joins a line, and how that line moves. With no line all these cues are 0.
static void put_line(cue_writer* out, const cq_line_summary* line)
{
  const cq_role_note* note = &out->note;
  const float known = (float)(line->last.length > 0);
  const cq_role_note* other = line->last.length ? &line->last : note;
  const int interval = abs(note->pitch - other->pitch);
  put(out, known / (1 + (float)llabs(other->onset - note->onset) * out->seconds_per_tick));
  put_interval(out, (float)interval);
  put(out, (float)(interval == 1 || interval == 2));
  put(out, known * (float)overlap(other, note));
  put(out, (float)abs(note->velocity - other->velocity) / VELOCITY_UNIT);
  put_interval(out, known * ((float)note->pitch - line->pitch));
  put(out, known * ((float)note->velocity - line->velocity) / VELOCITY_UNIT);
  put(out, known * (note->log_length - line->log_length));
  put(out, line->steps);
  put(out, line->repeats);
  put(out, line->even);
  put(out, line->fullness);
}

// The coming notes tell a tune from a broken chord before it has any past. Voices are often lost
// where a tune crosses its chords, so a second line takes each onset's top note within a fifth.
static void put_coming_lines(cue_writer* out, const cq_role_note* later, size_t count)
{
  cq_line_summary voice = {0};
  cq_line_summary tops = {0};
  // They are summed up backwards, so that the nearest notes count most.
  for (size_t i = count; i--;) {
    if (later[i].voice == out->note.voice && !later[i].under_chord) {
      add_to_line(&voice, &later[i]);
    }
    if ((i + 1 == count || later[i + 1].onset != later[i].onset) &&
        abs(later[i].pitch - out->note.pitch) <= 7) {
      add_to_line(&tops, &later[i]);
    }
  }
  put_line(out, &voice);
  put_line(out, &tops);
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

CQ_WIDE void cq_role_cues(const cq_role_history* history, const cq_role_window* window,
                          size_t index, const cq_heard* heard, float cues[CQ_ROLE_CUES])
{
  const cq_role_note* later = window->notes + window->struck;
  const size_t later_count = window->count - window->struck;
  cue_writer out = {window->notes[index], (float)cq_seconds_per_tick(heard->note.tempo), cues + 1};
  cues[0] = 1; // The bias
  put(&out, window->ended);
  put(&out, history->overlap);
  put(&out, history->unevenness);
  put_own(&out, heard);
  put_chord(&out, window, index);
  put_neighbours(&out, history->recent, history->recent_count);
  put_neighbours(&out, later, later_count);
  put_bar(&out, history, heard->note.in_bar);
  put_coming_lines(&out, later, later_count);
  put_line(&out, &history->voices[heard->voice].line);
  for (size_t role = 0; role < CQ_PITCHED_ROLES; ++role) {
    put_line(&out, &history->roles[role]);
    put(&out, 2 * history->shares[role]);
    put(&out, history->voices[heard->voice].shares[role]);
  }
  // Every cue is held within the range that fitting has seen.
  for (size_t i = 0; i < CQ_ROLE_CUES; ++i) {
    cues[i] = CQ_CLAMP(cues[i], -3.0F, 3.0F);
  }
}
