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

// Whether an instrument's pedals and wheels are taken out too. They stay if any of its parts does.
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

// Adds the messages that move a channel's pedals and wheels from one sound's values to another's.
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

// Whether the new pedals and wheels of an instrument go on this part's track. They go where the
// file has them, or else on its first part. Under MPE that is always the zone's first part.
static bool carries_controls(const cq_midi_file* file, const cq_midi_part* part)
{
  for (const cq_midi_control* control = file->controls;
       !part->in_zone && control < file->controls + file->control_count; ++control) {
    if (is_expression(control) && are_one_instrument(part, &file->parts[control->part])) {
      return part == &file->parts[control->part];
    }
  }
  const cq_midi_part* first = file->parts;
  while (!are_one_instrument(part, first)) {
    ++first;
  }
  return part == first;
}

// Copies what belongs in the gap from a track to `out`. The new notes begin with the pedal up and
// the wheel at rest, and at the end both are put back as the next bar had them.
static void fill_track(const cq_gap* gap, cq_new_track* track, cq_messages* out)
{
  const cq_midi_part* part = track->part;
  const bool has_notes = part ? is_taken_out(gap, part) : gap->track == CQ_ALL_TRACKS;
  const bool has_controls =
      part && gives_up_controls(gap, part) && carries_controls(gap->whole, part);
  const unsigned channels = !has_controls   ? 0
                            : part->in_zone ? gap->whole->zone
                                            : 1U << part->channel;
  const cq_ticks last = gap->end - CLEARANCE;
  cq_sound sounds[CQ_CHANNELS];
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    if (channels >> channel & 1U) {
      const cq_sound before = cq_channel_sound(gap->whole, part->port, channel, gap->start - 1);
      sounds[channel] = before;
      sounds[channel].values[CQ_SUSTAIN] = sounds[channel].values[CQ_BEND] = CQ_UNSET;
      add_changes(out, gap->start, channel, &before, &sounds[channel]);
    }
  }
  bool down[CQ_CHANNELS][CQ_PITCHES] = {0};
  for (size_t i = 0; i < track->messages.count; ++i) {
    const cq_message* message = &track->messages.items[i];
    const uint8_t* bytes = message->bytes;
    const unsigned channel = bytes[0] % CQ_CHANNELS;
    bool* key = &down[channel][bytes[1] % CQ_PITCHES];
    const bool strikes = cq_message_is_note_on(message);
    if (cq_message_is_note(message) &&
        (strikes ? has_notes && message->tick < gap->end - EARLY : *key)) {
      *key = strikes;
      cq_messages_add(out, CQ_MIN(message->tick, last), bytes[0], bytes[1], bytes[2]);
    } else if (!cq_message_is_note(message) && channels >> channel & 1U && message->tick < last) {
      cq_sound_hear(&sounds[channel], bytes[0], bytes + 1, cq_smf_data_size(bytes[0]));
      cq_messages_add(out, message->tick, bytes[0], bytes[1], bytes[2]);
    }
  }
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    if (channels >> channel & 1U) {
      const cq_sound after = cq_channel_sound(gap->whole, part->port, channel, gap->end - 1);
      add_changes(out, last, channel, &sounds[channel], &after);
    }
  }
}

bool cq_gap_fill(const cq_gap* gap, cq_addition* addition)
{
  bool has_notes = false;
  addition->replaced = gap->replaced;
  for (cq_new_track* track = addition->tracks; track < addition->tracks + addition->count;
       ++track) {
    cq_messages kept = {0};
    fill_track(gap, track, &kept);
    free(track->messages.items);
    track->messages = kept;
    has_notes |= cq_track_has_notes(track) || kept.failed;
  }
  return has_notes;
}
