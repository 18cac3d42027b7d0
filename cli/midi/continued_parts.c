// Shares out what the plugin played among the parts of the file that it heard.

#include "midi/addition.h"

#include <stdlib.h>

enum {
  MOST_COMPARED = 512, // How many of the latest notes on a channel a new one is compared with
  MOST_DOUBLINGS = 8,
  SEMITONE_COST = 128,
  OTHER_PLACE_COST = 96, // A step of velocity costs 1
};

// The tracks that one new note goes to.
typedef struct {
  uint16_t tracks[MOST_DOUBLINGS];
  uint8_t count;
} targets;

typedef struct {
  const cq_midi_file* file;
  const cq_continuation* continuation;
  cq_addition* addition;
  const cq_midi_note* recent[CQ_CHANNELS][MOST_COMPARED];
  size_t recent_counts[CQ_CHANNELS];
  targets sounding[CQ_CHANNELS][CQ_PITCHES];
} router;

static uint8_t channel_of(const cq_message* message)
{
  return message->bytes[0] % CQ_CHANNELS;
}

static void remember(router* self, const cq_midi_note* note)
{
  const cq_midi_part* part = &self->file->parts[note->part];
  const uint8_t channel = self->continuation->chose_channels ? part->channel : part->heard;
  if (self->recent_counts[channel] < MOST_COMPARED) {
    self->recent[channel][self->recent_counts[channel]++] = note;
  }
}

// Lists each channel's notes backwards from the continuation's end, and then any later ones.
static void find_recent(router* self)
{
  const cq_midi_file* file = self->file;
  size_t before = 0;
  while (before < file->note_count && file->notes[before].onset < self->continuation->end) {
    ++before;
  }
  for (size_t i = before; i--;) {
    remember(self, &file->notes[i]);
  }
  for (size_t i = before; i < file->note_count; ++i) {
    remember(self, &file->notes[i]);
  }
}

// The sixteenth of its bar that a time is nearest to.
static cq_ticks place_in_bar(const cq_midi_file* file, cq_ticks ticks)
{
  const cq_midi_timing* timing = cq_midi_file_timing(file, ticks);
  return (ticks - timing->bar_line + CQ_QUARTER / 8) % cq_metre_bar(timing->metre) /
         (CQ_QUARTER / 4);
}

// Where parts share a channel, a note goes to the one that played the most similar note,
// and to any that doubled that note.
static targets choose_parts(const router* self, const cq_message* message)
{
  const cq_midi_note* const* recent = self->recent[channel_of(message)];
  const size_t count = self->recent_counts[channel_of(message)];
  const cq_ticks place = place_in_bar(self->file, message->tick);
  const cq_midi_note* nearest = NULL;
  int least = 0;
  for (size_t i = 0; i < count; ++i) {
    const int cost = SEMITONE_COST * abs(recent[i]->pitch - message->bytes[1]) +
                     abs(recent[i]->velocity - message->bytes[2]) +
                     OTHER_PLACE_COST * (place_in_bar(self->file, recent[i]->onset) != place) +
                     (int)i / 4;
    if (!nearest || cost < least) {
      nearest = recent[i];
      least = cost;
    }
  }
  if (!nearest) {
    return (targets){{(uint16_t)(self->file->part_count + channel_of(message))}, 1};
  }
  targets chosen = {{nearest->part}, 1};
  for (size_t i = 0; i < count && chosen.count < MOST_DOUBLINGS; ++i) {
    bool doubles = recent[i]->onset == nearest->onset && recent[i]->pitch == nearest->pitch;
    for (size_t j = 0; j < chosen.count; ++j) {
      doubles &= chosen.tracks[j] != recent[i]->part;
    }
    if (doubles) {
      chosen.tracks[chosen.count++] = recent[i]->part;
    }
  }
  return chosen;
}

static void pass(cq_new_track* track, const cq_message* message, uint8_t channel)
{
  cq_messages_add(&track->messages, message->tick, (message->bytes[0] & 0xF0U) | channel,
                  message->bytes[1], message->bytes[2]);
}

static void route_note(router* self, const cq_message* message)
{
  targets* to = &self->sounding[channel_of(message)][message->bytes[1] % CQ_PITCHES];
  if (cq_message_is_note_on(message)) {
    *to = choose_parts(self, message);
  }
  for (size_t i = 0; i < to->count; ++i) {
    cq_new_track* track = &self->addition->tracks[to->tracks[i]];
    pass(track, message, track->channel);
  }
}

// A pedal or a wheel goes to every track of its instrument, since a sequencer may give each track a
// synthesiser of its own.
static void route_control(router* self, const cq_message* message)
{
  for (size_t i = 0; i < self->addition->count; ++i) {
    cq_new_track* track = &self->addition->tracks[i];
    const bool by_part = track->part && !self->continuation->chose_channels;
    if (by_part ? track->part->heard == channel_of(message) && !track->part->guest
                : track->channel == channel_of(message)) {
      pass(track, message, track->channel);
    }
  }
}

static void route(router* self)
{
  const cq_midi_file* file = self->file;
  const cq_messages* messages = &self->continuation->messages;
  size_t zone_part = 0;
  while (zone_part < file->part_count && !file->parts[zone_part].in_zone) {
    ++zone_part;
  }
  find_recent(self);
  for (const cq_message* message = messages->items; message < messages->items + messages->count;
       ++message) {
    if ((unsigned)file->zone >> channel_of(message) & 1U) {
      pass(&self->addition->tracks[zone_part], message, channel_of(message));
    } else if (cq_message_is_note(message)) {
      route_note(self, message);
    } else {
      route_control(self, message);
    }
  }
}

bool cq_continue_parts(const cq_midi_file* file, const cq_continuation* continuation,
                       cq_addition* addition)
{
  *addition = (cq_addition){.start = continuation->start, .end = continuation->end};
  router* self = calloc(1, sizeof(*self));
  bool ready = self && !continuation->messages.failed;
  for (size_t i = 0; ready && i < file->part_count + CQ_CHANNELS; ++i) {
    const cq_midi_part* part = i < file->part_count ? &file->parts[i] : NULL;
    ready = cq_addition_add(addition, part, part ? part->channel : (uint8_t)(i - file->part_count));
  }
  if (ready && continuation->messages.count) {
    self->file = file;
    self->continuation = continuation;
    self->addition = addition;
    route(self);
  }
  free(self);
  for (size_t i = 0; ready && i < addition->count; ++i) {
    cq_new_track* track = &addition->tracks[i];
    const cq_midi_part unplayed = {.channel = track->channel, .instrument = CQ_NO_PART};
    ready = !track->messages.failed;
    if (cq_track_has_notes(track)) {
      track->sound = cq_part_sound(file, track->part ? track->part : &unplayed, addition->start);
    }
  }
  return ready;
}
