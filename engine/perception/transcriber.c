#include "engine/perception/transcriber.h"

#include "engine/perception/quantiser.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Keys this close are struck together (Maxwell 2014, section 4.2), up to a chord's widest spread.
static const double chord_seconds = 0.04;
static const double spread_seconds = 0.12;

enum {
  ROOM = CQ_TRANSCRIBER_NOTES + 1,
  MOST_IN_BEAT = 128,
};

typedef struct {
  cq_played played;
  cq_ticks ticks; // When it was struck, on the clock
  bool held;
  bool in_chord;
} waiting;

struct cq_transcriber {
  cq_transport transport;
  cq_moment clock_set;
  cq_moment now;
  cq_quantiser quantiser;
  double chord_start;
  double last_strike;
  cq_ticks latest;   // The latest onset written
  cq_ticks frontier; // No later note will be written before this
  // notes[first..written) have their onsets and are sorted; notes[written..end) are as played.
  size_t first;
  size_t due; // Notes before this leave as they stand
  size_t written;
  size_t end;
  waiting notes[ROOM];
};

cq_transcriber* cq_transcriber_new(void)
{
  cq_transcriber* self = calloc(1, sizeof *self);
  if (self) {
    self->transport =
        (cq_transport){.song = CQ_NOWHERE, .tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
    self->latest = self->frontier = INT64_MIN;
    self->last_strike = -INFINITY;
    cq_quantiser_reset(&self->quantiser);
  }
  return self;
}

void cq_transcriber_free(cq_transcriber* transcriber)
{
  free(transcriber);
}

void cq_transcriber_copy(cq_transcriber* to, const cq_transcriber* from)
{
  memcpy(to, from, offsetof(cq_transcriber, notes));
  memcpy(to->notes + from->first, from->notes + from->first,
         (from->end - from->first) * sizeof(waiting));
}

static float rounded_tempo(float tempo)
{
  return rintf(tempo * 100.0F) / 100.0F;
}

// The span that takes one division: the beat, or a part of it if it is long.
static int32_t span_of(cq_metre metre)
{
  const int32_t longest = 3 * CQ_QUARTER / 2;
  const int32_t unit = 4 * CQ_QUARTER / metre.unit;
  return cq_metre_beat(metre) <= longest ? cq_metre_beat(metre)
         : unit <= longest               ? unit
                                         : CQ_QUARTER;
}

static cq_ticks span_start(const cq_transcriber* self, cq_ticks ticks)
{
  const cq_ticks bar_line = self->transport.bar_line;
  return bar_line + cq_floor_to(ticks - bar_line, span_of(self->transport.metre));
}

static void place_in_bar(const cq_transcriber* self, cq_note* note, cq_ticks onset)
{
  const cq_ticks since = onset - self->transport.bar_line;
  note->metre = self->transport.metre;
  note->in_bar = (int32_t)(since - cq_floor_to(since, cq_metre_bar(note->metre)));
}

// Sorts the first unwritten note, which now has its onset, in among the written.
static void admit(cq_transcriber* self)
{
  const waiting entry = self->notes[self->written];
  const cq_note* note = &entry.played.note;
  size_t i = self->written++;
  for (; i > self->due && i > self->first; --i) {
    const cq_note* before = &self->notes[i - 1].played.note;
    if (before->onset < note->onset ||
        (before->onset == note->onset && before->pitch <= note->pitch)) {
      break;
    }
    self->notes[i] = self->notes[i - 1];
  }
  self->notes[i] = entry;
  self->latest = note->onset > self->latest ? note->onset : self->latest;
}

// Quantises all the unwritten notes, which lie in one beat.
static void write_beat(cq_transcriber* self)
{
  const size_t count = self->end - self->written;
  if (count == 0) {
    return;
  }
  const waiting* notes = self->notes + self->written;
  const cq_ticks start = span_start(self, notes[0].ticks);
  cq_onset onsets[MOST_IN_BEAT];
  for (size_t i = 0; i < count; ++i) {
    onsets[i] =
        (cq_onset){.played = (int32_t)(notes[i].ticks - start), .in_chord = notes[i].in_chord};
  }
  cq_quantise_beat(&self->quantiser, span_of(self->transport.metre), self->transport.tempo, onsets,
                   count);
  for (size_t i = 0; i < count; ++i) {
    waiting* entry = &self->notes[self->written];
    cq_note* note = &entry->played.note;
    const cq_ticks onset = start + onsets[i].written;
    place_in_bar(self, note, onset);
    if (onset >= self->clock_set.ticks) {
      note->tempo = rounded_tempo(self->transport.tempo);
    }
    note->onset = onset > self->frontier ? onset : self->frontier;
    note->deviation = onsets[i].exact ? 0 : (int32_t)(entry->ticks - onset);
    admit(self);
  }
}

static void release(waiting* entry, cq_moment now)
{
  const cq_ticks length = now.ticks - entry->ticks;
  entry->played.note.length = (int32_t)(length < 1                 ? 1
                                        : length > CQ_LONGEST_NOTE ? CQ_LONGEST_NOTE
                                                                   : length);
  entry->held = false;
}

static bool joins_chord(const cq_transcriber* self, cq_moment now)
{
  return now.seconds - self->last_strike <= chord_seconds &&
         now.seconds - self->chord_start <= spread_seconds;
}

// Writes the open beat once it is over.
static void advance(cq_transcriber* self, cq_moment now)
{
  self->now = now;
  const cq_ticks start = span_start(self, now.ticks);
  if (self->written < self->end &&
      (self->notes[self->written].ticks >= start || joins_chord(self, now))) {
    return;
  }
  write_beat(self);
  self->frontier = start > self->frontier ? start : self->frontier;
}

static bool same_grid(const cq_transport* a, const cq_transport* b)
{
  const cq_ticks shift = b->bar_line - a->bar_line + CQ_ROUNDING_TICKS;
  return cq_metre_equals(a->metre, b->metre) &&
         shift - cq_floor_to(shift, cq_metre_bar(a->metre)) <= 2 * CQ_ROUNDING_TICKS;
}

void cq_transcriber_set_clock(cq_transcriber* self, cq_moment now, const cq_transport* transport,
                              bool follow_player)
{
  (void)follow_player;
  const bool moved = !same_grid(&self->transport, transport);
  if (moved) {
    write_beat(self);
  }
  self->transport = *transport;
  self->clock_set = self->now = now;
  // A note that anticipated this moment belongs to the new bar.
  for (size_t i = self->written; i > self->first && i > self->due; --i) {
    cq_note* note = &self->notes[i - 1].played.note;
    if (note->onset < now.ticks - CQ_ROUNDING_TICKS) {
      break;
    }
    place_in_bar(self, note, note->onset > now.ticks ? note->onset : now.ticks);
    note->tempo = rounded_tempo(transport->tempo);
  }
}

void cq_transcriber_key_up(cq_transcriber* self, cq_moment now, uint8_t channel, uint8_t pitch)
{
  for (size_t i = self->end; i > self->first; --i) {
    waiting* entry = &self->notes[i - 1];
    if (entry->held && entry->played.note.pitch == pitch && entry->played.note.channel == channel) {
      release(entry, now);
      break;
    }
  }
  advance(self, now);
}

// Lets the notes before `end` leave as they stand.
static void settle(cq_transcriber* self, size_t end)
{
  if (self->written < end) {
    write_beat(self);
  }
  for (size_t i = self->first; i < end; ++i) {
    if (self->notes[i].held) {
      release(&self->notes[i], self->now);
    }
    const cq_ticks onset = self->notes[i].played.note.onset;
    self->frontier = onset > self->frontier ? onset : self->frontier;
  }
  self->due = end > self->due ? end : self->due;
}

static void make_room(cq_transcriber* self)
{
  if (self->end - self->written == MOST_IN_BEAT) {
    write_beat(self);
  }
  if (self->end - self->first == ROOM) {
    ++self->first; // The caller did not take it
  }
  if (self->end - self->first == CQ_TRANSCRIBER_NOTES) {
    settle(self, self->first + 1);
  }
  if (self->end == ROOM) {
    const size_t gone = self->first;
    memmove(self->notes, self->notes + gone, (self->end - gone) * sizeof(waiting));
    self->first = 0;
    self->due = self->due > gone ? self->due - gone : 0;
    self->written -= gone;
    self->end -= gone;
  }
}

void cq_transcriber_key_down(cq_transcriber* self, cq_moment now, uint8_t channel, uint8_t pitch,
                             uint8_t velocity, uint32_t tag)
{
  cq_transcriber_key_up(self, now, channel, pitch);
  make_room(self);
  const bool in_chord = joins_chord(self, now);
  self->chord_start = in_chord ? self->chord_start : now.seconds;
  self->last_strike = now.seconds;
  const cq_ticks song = self->transport.song;
  self->notes[self->end++] = (waiting){
      .played = {.note = {.tempo = rounded_tempo(self->transport.tempo),
                          .channel = channel,
                          .pitch = pitch,
                          .velocity = velocity},
                 .song = song == CQ_NOWHERE ? song : song + now.ticks - self->clock_set.ticks,
                 .seconds = now.seconds,
                 .tag = tag},
      .ticks = now.ticks,
      .held = true,
      .in_chord = in_chord,
  };
}

void cq_transcriber_flush(cq_transcriber* self, cq_moment now)
{
  self->now = now;
  settle(self, self->end);
  self->frontier = self->latest;
  self->last_strike = -INFINITY;
  cq_quantiser_reset(&self->quantiser);
}

bool cq_transcriber_next(cq_transcriber* self, cq_played* played)
{
  if (self->first == self->written) {
    return false;
  }
  waiting* entry = &self->notes[self->first];
  if (entry->held && self->now.ticks - entry->ticks >= CQ_LONGEST_NOTE) {
    release(entry, self->now);
  }
  if (self->first >= self->due && (entry->held || entry->played.note.onset >= self->frontier)) {
    return false;
  }
  *played = entry->played;
  ++self->first;
  return true;
}

cq_grid cq_transcriber_grid(const cq_transcriber* self)
{
  const cq_transport* transport = &self->transport;
  return (cq_grid){transport->bar_line, (double)transport->bar_line, 1.0, transport->tempo,
                   transport->metre};
}
