#include "perception/beat/transcriber.h"

#include "consequent/base.h"
#include "consequent/midi.h"
#include "perception/beat/follower.h"
#include "perception/beat/quantiser.h"
#include "perception/parts/part_finder.h"

#include <stdlib.h>
#include <string.h>

enum {
  ROOM = CQ_TRANSCRIBER_NOTES + 1,
  MOST_IN_BEAT = 128,
  FINEST_STEP = CQ_QUARTER / 48, // Divides 32nd notes, sextuplets, and bars down to 1/64
};

struct cq_transcriber {
  cq_transport transport;
  cq_moment clock_set;
  cq_moment now;
  cq_ticks lead;   // How far the notes' timeline is ahead of the clock, on the host's grid
  bool following;  // The player's clock is chosen
  bool own_grid;   // The last note was written on the player's beat
  bool fits_clock; // All of this phrase lies exactly on the host's grid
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
  cq_part_finder parts;
  cq_follower follower;
  cq_keystroke notes[ROOM];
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

// The tracker and the notes are large, so only what is in use is copied.
void cq_transcriber_copy(cq_transcriber* to, const cq_transcriber* from)
{
  const size_t used = !from->following ? offsetof(cq_transcriber, follower)
                      : from->follower.tracker.attacks.count == 0
                          ? offsetof(cq_transcriber, follower.tracker.beam)
                          : offsetof(cq_transcriber, notes);
  memcpy(to, from, used);
  memcpy(to->notes + from->first, from->notes + from->first,
         (from->end - from->first) * sizeof(cq_keystroke));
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

static int32_t place_in_bar(const cq_transcriber* self, cq_ticks ticks)
{
  return (int32_t)cq_floor_mod(ticks - self->transport.bar_line,
                               cq_metre_bar(self->transport.metre));
}

// Sorts the first unwritten note, which now has its onset, in among the written.
static void admit(cq_transcriber* self)
{
  const cq_keystroke entry = self->notes[self->written];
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
  self->latest = CQ_MAX(note->onset, self->latest);
}

// Writes the first unwritten note at `onset` on the clock.
static void write_on_clock(cq_transcriber* self, cq_ticks onset, bool exact)
{
  cq_keystroke* entry = &self->notes[self->written];
  cq_note* note = &entry->played.note;
  note->metre = self->transport.metre;
  note->in_bar = place_in_bar(self, onset);
  if (onset >= self->clock_set.ticks) {
    note->tempo = rounded_tempo(self->transport.tempo);
  }
  note->onset = CQ_MAX(onset + self->lead, self->frontier);
  note->deviation = exact ? 0 : (int32_t)(entry->ticks - onset);
  admit(self);
}

// Quantises all the unwritten notes, which lie in one of the host's beats.
static void write_beat(cq_transcriber* self)
{
  const size_t count = self->end - self->written;
  if (count == 0) {
    return;
  }
  const cq_keystroke* notes = self->notes + self->written;
  const cq_ticks start = span_start(self, notes[0].ticks);
  cq_onset onsets[MOST_IN_BEAT];
  for (size_t i = 0; i < count; ++i) {
    onsets[i] =
        (cq_onset){.played = (int32_t)(notes[i].ticks - start), .in_chord = notes[i].in_chord};
  }
  cq_quantise_beat(&self->quantiser, span_of(self->transport.metre), self->transport.tempo, onsets,
                   count);
  for (size_t i = 0; i < count; ++i) {
    write_on_clock(self, start + onsets[i].written, onsets[i].exact);
  }
}

static void set_length(cq_keystroke* entry, double ticks)
{
  entry->played.note.length = (int32_t)lrint(CQ_CLAMP(ticks, 1, CQ_LONGEST_NOTE));
}

static void release(cq_transcriber* self, cq_keystroke* entry, cq_moment now)
{
  entry->held = false;
  entry->released = now.ticks;
  entry->held_seconds = (float)(now.seconds - entry->played.seconds);
  set_length(entry, entry->followed
                        ? entry->held_seconds / cq_seconds_per_tick(entry->played.note.tempo)
                        : (double)(now.ticks - entry->ticks));
  cq_part_finder_release(&self->parts, entry);
}

static cq_keystrokes unfinished(cq_transcriber* self)
{
  return (cq_keystrokes){self->notes + self->first, self->end - self->first};
}

// The nearest multiple of `step` on the host's grid.
static cq_ticks nearest_place(const cq_transcriber* self, cq_ticks ticks, cq_ticks step)
{
  const cq_ticks bar_line = self->transport.bar_line;
  return bar_line + cq_floor_to(ticks - bar_line + step / 2, step);
}

static bool is_exactly_on(const cq_transcriber* self, cq_ticks ticks, cq_ticks step)
{
  return llabs(ticks - nearest_place(self, ticks, step)) <= CQ_ROUNDING_TICKS;
}

// Goes back to the host's grid. If a fast player has run ahead of the clock, the timeline stays
// ahead by whole bars, since onsets must not run backwards.
static void return_to_clock(cq_transcriber* self, cq_ticks ticks)
{
  if (self->own_grid) {
    self->own_grid = false;
    self->lead = cq_ceil_to(CQ_MAX(self->latest - ticks, 0), cq_metre_bar(self->transport.metre));
  }
}

// The host's grid at a moment, for a followed phrase to go on from.
static cq_beat_mark clock_mark(const cq_transcriber* self, cq_ticks ticks, double seconds)
{
  return (cq_beat_mark){ticks + self->lead, seconds, place_in_bar(self, ticks),
                        self->transport.tempo, self->transport.metre};
}

// Writes the first unwritten note where the tracker hears it. What lies exactly on the host's grid
// and is heard in its tempo, or at half or double that, comes from a sequencer, and stays there.
static void write_followed(cq_transcriber* self)
{
  cq_keystroke* entry = &self->notes[self->written];
  cq_note* note = &entry->played.note;
  cq_follower* follower = &self->follower;
  if (entry->attack == 0 && follower->next == 0 && !self->own_grid) {
    follower->mark = clock_mark(self, entry->ticks, entry->played.seconds);
  }
  cq_follower_write(follower, entry->attack);
  const float octaves = log2f(follower->mark.tempo / self->transport.tempo);
  if (self->fits_clock && fabsf(octaves - rintf(octaves)) < 0.01F) {
    // The host may have told of another bar line since the note was found to be exact.
    const cq_ticks onset = nearest_place(self, entry->ticks, FINEST_STEP);
    return_to_clock(self, onset);
    follower->mark = clock_mark(self, onset, entry->played.seconds);
    write_on_clock(self, onset, true);
  } else {
    const double tick = cq_seconds_per_tick(follower->mark.tempo);
    const double deviation = (entry->played.seconds - follower->mark.seconds) / tick;
    follower->mark.onset = CQ_MAX(follower->mark.onset, self->latest);
    note->onset = follower->mark.onset;
    note->deviation = fabs(deviation) <= CQ_ROUNDING_TICKS ? 0 : (int32_t)lrint(deviation);
    note->in_bar = follower->mark.in_bar;
    note->metre = follower->mark.metre;
    note->tempo = follower->steady_tempo;
    entry->followed = self->own_grid = true;
    set_length(entry, entry->held_seconds / cq_seconds_per_tick(note->tempo));
    admit(self);
  }
  self->frontier = self->latest;
}

static cq_beat_guess guess_of(const cq_transport* transport)
{
  return (cq_beat_guess){.tempo = transport->tempo, .metre = transport->metre};
}

// Writes all that is unwritten. A followed phrase is over, and leaves its tempo as the next guess.
static void write_all(cq_transcriber* self)
{
  cq_tracker* tracker = &self->follower.tracker;
  if (!self->following) {
    write_beat(self);
  } else if (tracker->attacks.count > 0) {
    cq_tracker_finish(tracker, self->now.seconds);
    while (self->written < self->end) {
      write_followed(self);
    }
    cq_follower_start(&self->follower,
                      self->own_grid ? cq_tracker_guess(tracker) : guess_of(&self->transport));
  }
}

static bool joins_chord(const cq_transcriber* self, cq_moment now)
{
  return cq_struck_together(now.seconds, self->last_strike, self->chord_start);
}

// Writes what will no longer be revised.
static void advance(cq_transcriber* self, cq_moment now)
{
  self->now = now;
  if (self->following) {
    if (cq_tracker_is_lost(&self->follower.tracker, now.seconds)) {
      write_all(self);
      self->frontier = self->latest + 1;
    }
    while (
        self->written < self->end &&
        cq_follower_is_settled(&self->follower, self->notes[self->written].attack, now.seconds)) {
      write_followed(self);
    }
    return;
  }
  const cq_ticks start = span_start(self, now.ticks);
  if (self->written == self->end ||
      (self->notes[self->written].ticks < start && !joins_chord(self, now))) {
    write_beat(self);
    self->frontier = CQ_MAX(start + self->lead, self->frontier);
  }
}

static bool same_grid(const cq_transport* a, const cq_transport* b)
{
  const cq_ticks shift = b->bar_line - a->bar_line + CQ_ROUNDING_TICKS;
  return cq_metre_equals(a->metre, b->metre) &&
         cq_floor_mod(shift, cq_metre_bar(a->metre)) <= 2 * CQ_ROUNDING_TICKS;
}

// A note that anticipated a change of the clock belongs to the new bar.
static void rebar(cq_transcriber* self, cq_moment now)
{
  for (size_t i = self->written; i > self->first && i > self->due; --i) {
    cq_note* note = &self->notes[i - 1].played.note;
    const cq_ticks onset = note->onset - self->lead;
    if (onset < now.ticks - CQ_ROUNDING_TICKS || self->notes[i - 1].followed) {
      break;
    }
    note->metre = self->transport.metre;
    note->in_bar = place_in_bar(self, CQ_MAX(onset, now.ticks));
    note->tempo = rounded_tempo(self->transport.tempo);
  }
}

void cq_transcriber_set_clock(cq_transcriber* self, cq_moment now, const cq_transport* transport,
                              bool follow_player)
{
  const bool moved = !same_grid(&self->transport, transport);
  const bool located = transport->change == CQ_TRANSPORT_LOCATE;
  const bool switched = follow_player != self->following;
  const bool retimed = transport->tempo != self->transport.tempo ||
                       !cq_metre_equals(transport->metre, self->transport.metre);
  self->now = now;
  for (size_t i = self->written; i < self->end && transport->corrects_tempo; ++i) {
    self->notes[i].played.note.tempo = rounded_tempo(transport->tempo);
  }
  if (switched || located || (moved && !self->following)) {
    write_all(self);
  }
  self->transport = *transport;
  self->clock_set = now;
  self->following = follow_player;
  self->fits_clock = self->fits_clock && !moved && !retimed;
  if (switched || located) {
    cq_quantiser_reset(&self->quantiser);
  }
  if (!follow_player) {
    return_to_clock(self, now.ticks);
    rebar(self, now);
  } else if (switched || located || (retimed && self->follower.tracker.attacks.count == 0)) {
    return_to_clock(self, now.ticks);
    cq_follower_start(&self->follower, guess_of(transport));
  }
}

static void end_note(cq_transcriber* self, cq_moment now, uint8_t channel, uint8_t pitch,
                     bool let_go)
{
  for (size_t i = self->end; i > self->first; --i) {
    cq_keystroke* entry = &self->notes[i - 1];
    if (entry->held && entry->played.note.pitch == pitch && entry->played.note.channel == channel) {
      entry->let_go = let_go;
      release(self, entry, now);
      if (self->following && !cq_setup_is_drums(self->parts.instruments.setup, channel)) {
        cq_attacks_key_up(&self->follower.tracker.attacks, now.seconds, pitch);
      }
      break;
    }
  }
  advance(self, now);
}

void cq_transcriber_key_up(cq_transcriber* self, cq_moment now, uint8_t channel, uint8_t pitch)
{
  end_note(self, now, channel, pitch, true);
}

void cq_transcriber_hear(cq_transcriber* self, const cq_event* event)
{
  if (event->type == CQ_EVENT_SETUP) {
    cq_instruments_declare(&self->parts.instruments, event->setup);
  } else if (event->type == CQ_EVENT_EXPRESSION) {
    cq_part_finder_express(&self->parts, unfinished(self), event->at, event->expression);
    if (self->following && event->expression.controller == CQ_SUSTAIN) {
      cq_attacks_pedal(&self->follower.tracker.attacks, event->at.seconds,
                       event->expression.value >= CQ_PEDAL_DOWN);
    }
  }
}

// Lets the notes before `end` leave as they stand.
static void settle(cq_transcriber* self, size_t end)
{
  while (self->following && self->written < end) {
    write_followed(self);
  }
  if (self->written < end) {
    write_beat(self);
  }
  for (size_t i = self->first; i < end; ++i) {
    if (self->notes[i].held) {
      release(self, &self->notes[i], self->now);
    }
    self->frontier = CQ_MAX(self->notes[i].played.note.onset, self->frontier);
  }
  self->due = CQ_MAX(end, self->due);
}

static void make_room(cq_transcriber* self)
{
  if (!self->following && self->end - self->written == MOST_IN_BEAT) {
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
    memmove(self->notes, self->notes + gone, (self->end - gone) * sizeof(cq_keystroke));
    self->first = 0;
    self->due = self->due > gone ? self->due - gone : 0;
    self->written -= gone;
    self->end -= gone;
  }
}

void cq_transcriber_key_down(cq_transcriber* self, cq_moment now, uint8_t channel, uint8_t pitch,
                             uint8_t velocity, uint32_t tag)
{
  end_note(self, now, channel, pitch, false);
  make_room(self);
  const bool in_chord = joins_chord(self, now);
  self->chord_start = in_chord ? self->chord_start : now.seconds;
  self->last_strike = now.seconds;
  size_t attack = 0;
  if (self->following) {
    cq_tracker* tracker = &self->follower.tracker;
    self->fits_clock = tracker->attacks.count == 0
                           ? is_exactly_on(self, now.ticks, CQ_QUARTER / 2)
                           : self->fits_clock && (is_exactly_on(self, now.ticks, CQ_QUARTER / 8) ||
                                                  is_exactly_on(self, now.ticks, CQ_QUARTER / 6));
    cq_tracker_key_down(tracker, now.seconds, pitch, velocity,
                        cq_setup_is_drums(self->parts.instruments.setup, channel));
    attack = tracker->attacks.count - 1;
  }
  const cq_ticks song = self->transport.song;
  self->notes[self->end++] = (cq_keystroke){
      .played = {.note = {.tempo = rounded_tempo(self->transport.tempo),
                          .channel = channel,
                          .pitch = pitch,
                          .velocity = velocity},
                 .song = song == CQ_NOWHERE ? song : song + now.ticks - self->clock_set.ticks,
                 .seconds = now.seconds,
                 .tag = tag},
      .ticks = now.ticks,
      .attack = attack,
      .held = true,
      .in_chord = in_chord,
  };
  cq_part_finder_strike(&self->parts, unfinished(self));
}

void cq_transcriber_flush(cq_transcriber* self, cq_moment now)
{
  self->now = now;
  write_all(self);
  settle(self, self->end);
  self->frontier = self->latest;
  self->last_strike = -INFINITY;
  cq_quantiser_reset(&self->quantiser);
  cq_part_finder_end_take(&self->parts);
}

bool cq_transcriber_next(cq_transcriber* self, cq_played* played)
{
  if (self->first == self->written) {
    return false;
  }
  cq_keystroke* entry = &self->notes[self->first];
  if (entry->held && self->now.ticks - entry->ticks >= CQ_LONGEST_NOTE) {
    release(self, entry, self->now);
  }
  if (self->first >= self->due && (entry->held || entry->played.note.onset >= self->frontier ||
                                   cq_part_finder_holds_back(&self->parts, entry, self->now))) {
    return false;
  }
  const float stretch = entry->followed ? entry->played.note.tempo / self->transport.tempo : 1;
  cq_part_finder_finish(&self->parts, entry, self->now, stretch);
  *played = entry->played;
  ++self->first;
  return true;
}

cq_grid cq_transcriber_grid(const cq_transcriber* self)
{
  const cq_transport* transport = &self->transport;
  if (!self->own_grid) {
    return (cq_grid){transport->bar_line + self->lead, (double)transport->bar_line, 1.0,
                     transport->tempo, transport->metre};
  }
  const cq_beat_mark* mark = &self->follower.mark;
  const double stretch = (double)transport->tempo / mark->tempo;
  const double ago = (self->now.seconds - mark->seconds) / cq_seconds_per_tick(transport->tempo);
  return (cq_grid){mark->onset - mark->in_bar,
                   (double)self->now.ticks - ago - mark->in_bar * stretch, stretch, mark->tempo,
                   mark->metre};
}
