#include "midi/gap.h"

#include <stdlib.h>

enum {
  EARLY = CQ_QUARTER / 16,     // A note this close before the gap's end belongs to the next bar
  CLEARANCE = CQ_QUARTER / 96, // All that is new ends this long before that bar
};

static bool is_taken_out(const cq_gap* gap, const cq_midi_part* part)
{
  return gap->track == CQ_ALL_TRACKS || gap->track == part->track;
}

static bool are_one_instrument(const cq_midi_part* a, const cq_midi_part* b)
{
  return a->instrument == b->instrument || (a->in_zone && b->in_zone);
}

// Whether the pedals and wheels of a part's instrument go with the notes.
static bool gives_up_controls(const cq_gap* gap, const cq_midi_part* part)
{
  bool all = true;
  for (size_t i = 0; gap->track != CQ_ALL_TRACKS && i < gap->whole->part_count; ++i) {
    all &= !are_one_instrument(part, &gap->whole->parts[i]) ||
           is_taken_out(gap, &gap->whole->parts[i]);
  }
  return all;
}

static bool is_expression(const cq_midi_control* control)
{
  cq_expression expression;
  return control->part != CQ_NO_PART &&
         cq_expression_read((const uint8_t[]){control->file_status, control->data[0],
                                              control->data[control->size - 1]},
                            CQ_CHANNEL_MESSAGE_SIZE, &expression) &&
         expression.controller < CQ_VOLUME;
}

bool cq_gap_open(cq_gap* gap)
{
  const cq_midi_file* whole = gap->whole;
  cq_midi_file* rest = &gap->rest;
  *rest = *whole;
  rest->notes = calloc(whole->note_count + 1, sizeof(*rest->notes));
  rest->controls = calloc(whole->control_count + 1, sizeof(*rest->controls));
  rest->note_count = rest->control_count = 0;
  gap->replaced = calloc(whole->size, sizeof(bool));
  if (!rest->notes || !rest->controls || !gap->replaced) {
    return false;
  }
  for (const cq_midi_note* note = whole->notes; note < whole->notes + whole->note_count; ++note) {
    if (note->onset >= gap->start && note->onset < gap->end - EARLY &&
        is_taken_out(gap, &whole->parts[note->part])) {
      gap->replaced[note->on_offset] = gap->replaced[note->off_offset] = true;
    } else {
      rest->notes[rest->note_count++] = *note;
    }
  }
  gap->removed = whole->note_count - rest->note_count;
  for (const cq_midi_control* control = whole->controls;
       control < whole->controls + whole->control_count; ++control) {
    if (control->onset >= gap->start && control->onset < gap->end && is_expression(control) &&
        gives_up_controls(gap, &whole->parts[control->part])) {
      gap->replaced[control->data - whole->data] = true;
    } else {
      rest->controls[rest->control_count++] = *control;
    }
  }
  return true;
}

void cq_gap_free(cq_gap* gap)
{
  free(gap->rest.notes);
  free(gap->rest.controls);
  free(gap->replaced);
}

// Keeps a track's notes, which end with the gap. Its other messages go to `controls`, unless that
// is NULL.
static size_t clip(const cq_gap* gap, cq_messages* messages, cq_messages* controls)
{
  const cq_ticks last = gap->end - CLEARANCE;
  bool down[CQ_CHANNELS][CQ_PITCHES] = {0};
  size_t kept = 0;
  size_t notes = 0;
  for (size_t i = 0; i < messages->count; ++i) {
    cq_message message = messages->items[i];
    bool* key = &down[message.bytes[0] % CQ_CHANNELS][message.bytes[1] % CQ_PITCHES];
    const bool strikes = cq_message_is_note_on(&message);
    if (!cq_message_is_note(&message)) {
      if (controls && message.tick < last) {
        cq_messages_add(controls, message.tick, message.bytes[0], message.bytes[1],
                        message.bytes[2]);
      }
    } else if (strikes ? message.tick < gap->end - EARLY : *key) {
      *key = strikes;
      notes += strikes;
      message.tick = CQ_MIN(message.tick, last);
      messages->items[kept++] = message;
    }
  }
  messages->count = kept;
  return notes;
}

// Takes each pedal and wheel of a channel from one sound to another.
static void add_changes(cq_messages* messages, cq_ticks at, uint8_t channel, const cq_sound* from,
                        const cq_sound* to)
{
  for (unsigned id = 0; id < CQ_VOLUME; ++id) {
    if (cq_sound_value(from, id) != cq_sound_value(to, id)) {
      uint8_t bytes[1 + CQ_LONGEST_SETTING] = {0};
      cq_setting_write(id, cq_sound_value(to, id), channel, bytes);
      cq_messages_add(messages, at, bytes[0], bytes[1], bytes[2]);
    }
  }
}

// The new notes begin with the pedal up and the wheel at rest, and leave them as the next bar had
// them.
static void join_controls(const cq_gap* gap, const cq_midi_part* part, uint8_t channel,
                          const cq_messages* played, cq_messages* out)
{
  const cq_sound before = cq_channel_sound(gap->whole, part->port, channel, gap->start - 1);
  const cq_sound after = cq_channel_sound(gap->whole, part->port, channel, gap->end - 1);
  cq_sound sound = before;
  sound.values[CQ_SUSTAIN] = sound.values[CQ_BEND] = CQ_UNSET;
  add_changes(out, gap->start, channel, &before, &sound);
  for (size_t i = 0; i < played->count; ++i) {
    const cq_message* message = &played->items[i];
    if (message->bytes[0] % CQ_CHANNELS == channel) {
      cq_messages_add(out, message->tick, message->bytes[0], message->bytes[1], message->bytes[2]);
      cq_sound_hear(&sound, message->bytes[0], message->bytes + 1,
                    cq_smf_data_size(message->bytes[0]));
    }
  }
  add_changes(out, gap->end - CLEARANCE, channel, &sound, &after);
}

// The part whose track has had an instrument's pedals and wheels.
static const cq_midi_part* find_carrier(const cq_midi_file* file, const cq_midi_part* part)
{
  for (const cq_midi_control* control = file->controls;
       control < file->controls + file->control_count; ++control) {
    if (is_expression(control) && are_one_instrument(part, &file->parts[control->part])) {
      return &file->parts[control->part];
    }
  }
  return part;
}

// `first` is the first part of an instrument. Returns as cq_gap_fill.
static size_t fill_instrument(const cq_gap* gap, const cq_midi_part* first, cq_addition* addition,
                              size_t track_count)
{
  cq_messages played = {0};
  size_t notes = 0;
  bool gathered = false;
  for (size_t i = 0; i < track_count; ++i) {
    cq_new_track* track = &addition->tracks[i];
    if (track->part && are_one_instrument(first, track->part)) {
      // Each of an instrument's tracks has come with the same controls.
      const size_t count = clip(gap, &track->messages, gathered ? NULL : &played);
      gathered = true;
      notes += is_taken_out(gap, track->part) ? count : 0;
      track->messages.count = is_taken_out(gap, track->part) ? track->messages.count : 0;
    }
  }
  if (gives_up_controls(gap, first)) {
    cq_new_track* track =
        cq_addition_add(addition, find_carrier(gap->whole, first), first->channel);
    for (unsigned channel = 0; track && channel < CQ_CHANNELS; ++channel) {
      if (first->in_zone ? (unsigned)gap->whole->zone >> channel & 1U : channel == first->channel) {
        join_controls(gap, first, (uint8_t)channel, &played, &track->messages);
      }
    }
    played.failed |= !track;
  }
  free(played.items);
  return played.failed ? SIZE_MAX : notes;
}

size_t cq_gap_fill(const cq_gap* gap, cq_addition* addition)
{
  const cq_midi_file* file = gap->whole;
  const size_t track_count = addition->count;
  size_t notes = 0;
  bool zone_done = false;
  addition->replaced = gap->replaced;
  for (size_t i = 0; i < track_count; ++i) {
    if (addition->tracks[i].messages.failed) {
      return SIZE_MAX;
    }
  }
  for (size_t i = 0; i < file->part_count; ++i) {
    const cq_midi_part* part = &file->parts[i];
    const size_t count = (part->in_zone ? !zone_done : part->instrument == i)
                             ? fill_instrument(gap, part, addition, track_count)
                             : 0;
    if (count == SIZE_MAX) {
      return count;
    }
    notes += count;
    zone_done |= part->in_zone;
  }
  // What was played on a channel that no part has, such as a style's drums.
  for (size_t i = 0; i < track_count; ++i) {
    cq_new_track* track = &addition->tracks[i];
    if (!track->part) {
      track->messages.count = gap->track == CQ_ALL_TRACKS ? track->messages.count : 0;
      notes += clip(gap, &track->messages, NULL);
    }
  }
  return notes;
}
