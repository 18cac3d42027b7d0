// Writes a MIDI file with new music in it.

#include "midi/addition.h"

#include "files/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// At these divisions, in ticks to a quarter note or to a SMPTE frame, rounding moves a note by
// about 5 ms at most.
enum {
  FINE_DIVISION = 96,
  FINE_FRAME_DIVISION = 4
};

typedef struct {
  cq_smf_writer* smf;
  size_t track; // The one that is being written
  const cq_midi_file* input;
  const cq_addition* addition;
  int scale; // The input's ticks are multiplied by this
  size_t sounding_tracks;
  bool failed; // Memory ran out
} writer;

// How many ticks make a quarter note, or a SMPTE frame.
static int resolution_of(const cq_smf* smf)
{
  return smf->ticks_per_second > 0 ? smf->division & 0xFF : smf->division;
}

static int choose_scale(const cq_midi_file* input, const cq_addition* addition)
{
  const int fine = input->smf.ticks_per_second > 0 ? FINE_FRAME_DIVISION : FINE_DIVISION;
  for (size_t i = 0; resolution_of(&input->smf) < fine && i < addition->count; ++i) {
    const cq_messages* messages = &addition->tracks[i].messages;
    for (size_t j = 0; j < messages->count; ++j) {
      const double tick = cq_midi_file_own_ticks(input, messages->items[j].tick);
      if (tick != floor(tick)) {
        return fine; // A whole multiple, so that the input's own times stay exact
      }
    }
  }
  return 1;
}

static int64_t tick_of(const writer* out, cq_ticks ticks)
{
  return llround(out->scale * cq_midi_file_own_ticks(out->input, CQ_MAX(ticks, 0)));
}

// Writes a channel message or a SysEx, given from its status on. `size` does not count the status.
static void put_bytes(const writer* out, cq_ticks at, const uint8_t* bytes, uint32_t size)
{
  cq_smf_put(out->smf, out->track, &(cq_smf_event){tick_of(out, at), bytes + 1, size, bytes[0], 0});
}

static void put_messages(const writer* out, const cq_messages* messages)
{
  for (size_t i = 0; i < messages->count; ++i) {
    const cq_message* message = &messages->items[i];
    put_bytes(out, message->tick, message->bytes, cq_smf_data_size(message->bytes[0]));
  }
}

static void copy_track(const writer* out)
{
  const bool* replaced = out->addition->replaced;
  cq_smf_track track = out->input->smf.tracks[out->track];
  for (cq_smf_event event; cq_smf_next(&track, &event);) {
    event.tick *= out->scale;
    if (!replaced || event.status >= CQ_SMF_SYSEX || !replaced[event.data - out->input->data]) {
      cq_smf_put(out->smf, out->track, &event);
    }
  }
  cq_smf_end_track(out->smf, out->track, track.tick * out->scale);
}

static void put_heading(writer* out, const cq_new_track* track)
{
  const cq_midi_part* part = track->part ? track->part : &(cq_midi_part){0};
  const bool inherits = !track->name && part->name.size;
  const bool numbered =
      !track->name && out->sounding_tracks > 1 && (!inherits || part->shares_track);
  const char* own = track->name ? track->name : "Consequent";
  const int length = inherits ? (int)part->name.size : (int)strlen(own);
  char* name = cq_format(numbered ? "%.*s, channel %d" : "%.*s", length,
                         inherits ? (const char*)part->name.data : own, track->channel + 1);
  out->failed |= !name;
  cq_smf_put_meta(out->smf, out->track, 0, CQ_SMF_TRACK_NAME, name, name ? strlen(name) : 0);
  free(name);
  cq_smf_put_meta(out->smf, out->track, 0, CQ_SMF_TEXT, CQ_CREDIT, strlen(CQ_CREDIT));
  const cq_smf_event* const routes[] = {&part->device, &part->port_number};
  for (size_t i = 0; i < CQ_COUNT(routes); ++i) {
    if (routes[i]->size) {
      cq_smf_put_meta(out->smf, out->track, 0, routes[i]->type, routes[i]->data, routes[i]->size);
    }
  }
}

// Writes the messages that change a channel from its `present` sound to the track's own. With
// `begins` it always chooses the instrument, since a sequencer may give each track a synthesiser.
static void put_sound(const writer* out, const cq_new_track* track, const cq_sound* present,
                      cq_ticks at, bool begins)
{
  const cq_sound* wanted = &track->sound;
  bool chooses = begins;
  for (unsigned id = CQ_SETTING_BANK; id <= CQ_SETTING_PROGRAM; ++id) {
    chooses |= wanted->values[id] != CQ_UNSET && wanted->values[id] != present->values[id];
  }
  const cq_midi_part* part = track->part;
  if (chooses && part && part->drums_sysex.size && part->channel == track->channel) {
    cq_smf_put(out->smf, out->track,
               &(cq_smf_event){tick_of(out, at), part->drums_sysex.data, part->drums_sysex.size,
                               CQ_SMF_SYSEX, 0});
  }
  for (unsigned i = 0; i < CQ_SETTINGS; ++i) {
    const unsigned id = (CQ_SETTING_BANK + i) % CQ_SETTINGS;
    const bool is_instrument = id >= CQ_SETTING_BANK && id <= CQ_SETTING_PROGRAM;
    if (wanted->values[id] != CQ_UNSET &&
        (is_instrument ? chooses : wanted->values[id] != cq_sound_value(present, id))) {
      uint8_t bytes[1 + CQ_LONGEST_SETTING];
      const uint32_t size = cq_setting_write(id, wanted->values[id], track->channel, bytes);
      put_bytes(out, at, bytes, size);
    }
  }
}

// Writes a new track. The file may fade or reset its channel while it plays, and then the track
// puts its sound back.
static void put_track(writer* out, const cq_new_track* track)
{
  const cq_midi_file* input = out->input;
  const cq_ticks start = out->addition->start;
  const cq_ticks last = track->messages.items[track->messages.count - 1].tick;
  const uint8_t port = track->part ? track->part->port : 0;
  put_heading(out, track);
  const cq_sound left = cq_channel_sound(input, port, track->channel, start);
  put_sound(out, track, &left, start, true);
  for (const cq_midi_control* control = input->controls;
       control < input->controls + input->control_count && control->onset <= last; ++control) {
    if (control->onset > start && cq_control_reaches(control, port, track->channel)) {
      cq_sound changed = track->sound;
      cq_sound_hear(&changed, control->file_status, control->data, control->size);
      put_sound(out, track, &changed, control->onset, false);
    }
  }
  put_messages(out, &track->messages);
  cq_smf_end_track(out->smf, out->track, tick_of(out, out->addition->end));
}

const char* cq_write_extension(const char* path, const cq_midi_file* input, cq_addition* addition)
{
  writer out = {.input = input, .addition = addition};
  out.failed = !cq_addition_give_way(addition, input);
  out.scale = choose_scale(input, addition);
  out.smf = cq_smf_writer_new(
      (uint16_t)(input->smf.division + (out.scale - 1) * resolution_of(&input->smf)));
  for (; out.track < input->smf.track_count; ++out.track) {
    copy_track(&out);
  }
  for (size_t i = 0; i < addition->count; ++i) {
    out.failed |= addition->tracks[i].messages.failed;
    out.sounding_tracks += cq_track_has_notes(&addition->tracks[i]);
  }
  for (size_t i = 0; i < addition->count; ++i) {
    const cq_new_track* track = &addition->tracks[i];
    if (addition->replaced && track->part) {
      out.track = track->part->track;
      put_messages(&out, &track->messages);
    } else if (cq_track_has_notes(track)) {
      out.track = input->smf.track_count + i;
      put_track(&out, track);
    }
  }
  cq_bytes bytes = cq_smf_finish(out.smf);
  bytes.failed |= out.failed;
  return cq_write_bytes(path, &bytes);
}
