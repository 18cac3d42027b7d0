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
  cq_smf_writer smf;
  const cq_midi_file* input;
  const cq_addition* addition;
  int scale; // The input's ticks are multiplied by this
  size_t sounding_tracks;
} writer;

// The part of the division that counts ticks.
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
  return CQ_MAX(llround(out->scale * cq_midi_file_own_ticks(out->input, ticks)), out->smf.tick);
}

static void put_message(writer* out, const cq_message* message)
{
  cq_smf_put_message(&out->smf, tick_of(out, message->tick), message->bytes);
}

// The new messages that join one of the input's tracks, in order of time.
static cq_messages gather(const cq_addition* addition, size_t index)
{
  cq_messages all = {0};
  for (size_t i = 0; addition->replaced && i < addition->count; ++i) {
    const cq_new_track* track = &addition->tracks[i];
    for (size_t j = 0; track->part && track->part->track == index && j < track->messages.count;
         ++j) {
      const cq_message* message = &track->messages.items[j];
      cq_messages_add(&all, message->tick, message->bytes[0], message->bytes[1], message->bytes[2]);
    }
  }
  cq_messages_sort(&all);
  return all;
}

static void copy_track(writer* out, size_t index)
{
  const bool* replaced = out->addition->replaced;
  const cq_messages joining = gather(out->addition, index);
  size_t next = 0;
  cq_smf_begin_track(&out->smf);
  cq_smf_track track = out->input->smf.tracks[index];
  for (cq_smf_event event; cq_smf_next(&track, &event);) {
    event.tick *= out->scale;
    while (next < joining.count && tick_of(out, joining.items[next].tick) < event.tick) {
      put_message(out, &joining.items[next++]);
    }
    if (!replaced || event.status >= CQ_SMF_SYSEX || !replaced[event.data - out->input->data]) {
      cq_smf_put(&out->smf, &event);
    }
  }
  while (next < joining.count) {
    put_message(out, &joining.items[next++]);
  }
  cq_smf_end_track(&out->smf, track.tick * out->scale);
  out->smf.bytes.failed |= joining.failed;
  free(joining.items);
}

static void put_heading(writer* out, const cq_new_track* track)
{
  const cq_midi_part* part = track->part ? track->part : &(cq_midi_part){0};
  const bool named = !track->name && part->name.size;
  const bool numbered = !track->name && out->sounding_tracks > 1 && (!named || part->shares_track);
  char* name =
      cq_format(numbered ? "%.*s, channel %d" : "%.*s", named ? (int)part->name.size : INT16_MAX,
                named         ? (const char*)part->name.data
                : track->name ? track->name
                              : "Consequent",
                track->channel + 1);
  out->smf.bytes.failed |= !name;
  cq_smf_put_meta(&out->smf, 0, CQ_SMF_TRACK_NAME, name, name ? strlen(name) : 0);
  free(name);
  cq_smf_put_meta(&out->smf, 0, CQ_SMF_TEXT, CQ_CREDIT, strlen(CQ_CREDIT));
  const cq_smf_event* const routes[] = {&part->device, &part->port_number};
  for (size_t i = 0; i < CQ_COUNT(routes); ++i) {
    if (routes[i]->size) {
      cq_smf_put_meta(&out->smf, 0, routes[i]->type, routes[i]->data, routes[i]->size);
    }
  }
}

// Takes a channel from the sound that it has to the track's own. A sequencer that gives each track
// a synthesiser needs the instrument even where the channel has it, and so `begins` always sends
// that.
static void put_sound(writer* out, const cq_new_track* track, const cq_sound* present, cq_ticks at,
                      bool begins)
{
  const cq_sound* wanted = &track->sound;
  bool chooses = begins;
  for (unsigned id = CQ_SETTING_BANK; id <= CQ_SETTING_PROGRAM; ++id) {
    chooses |= wanted->values[id] != CQ_UNSET && wanted->values[id] != present->values[id];
  }
  const cq_midi_part* part = track->part;
  if (chooses && part && part->drums_sysex.size && part->channel == track->channel) {
    cq_smf_put(&out->smf, &(cq_smf_event){tick_of(out, at), part->drums_sysex.data,
                                          part->drums_sysex.size, CQ_SMF_SYSEX, 0});
  }
  for (unsigned i = 0; i < CQ_SETTINGS; ++i) {
    const unsigned id = (CQ_SETTING_BANK + i) % CQ_SETTINGS;
    const bool is_instrument = id >= CQ_SETTING_BANK && id <= CQ_SETTING_PROGRAM;
    if (wanted->values[id] != CQ_UNSET &&
        (is_instrument ? chooses : wanted->values[id] != cq_sound_value(present, id))) {
      uint8_t bytes[1 + CQ_LONGEST_SETTING];
      const uint32_t size = cq_setting_write(id, wanted->values[id], track->channel, bytes);
      cq_smf_put(&out->smf, &(cq_smf_event){tick_of(out, at), bytes + 1, size, bytes[0], 0});
    }
  }
}

// The file may go on to fade or reset a channel while the new notes play. Each time, the sound is
// put back.
static void put_track(writer* out, const cq_new_track* track)
{
  const cq_midi_file* input = out->input;
  const cq_addition* addition = out->addition;
  const uint8_t port = track->part ? track->part->port : 0;
  cq_smf_begin_track(&out->smf);
  put_heading(out, track);
  const cq_sound left = cq_channel_sound(input, port, track->channel, addition->start);
  put_sound(out, track, &left, addition->start, true);
  const cq_midi_control* control = input->controls;
  for (size_t i = 0; i < track->messages.count; ++i) {
    const cq_message* message = &track->messages.items[i];
    for (; control < input->controls + input->control_count && control->onset <= message->tick;
         ++control) {
      if (control->onset > addition->start && cq_control_reaches(control, port, track->channel)) {
        cq_sound changed = track->sound;
        cq_sound_hear(&changed, control->file_status, control->data, control->size);
        put_sound(out, track, &changed, control->onset, false);
      }
    }
    put_message(out, message);
  }
  cq_smf_end_track(&out->smf, tick_of(out, addition->end));
}

const char* cq_write_extension(const char* path, const cq_midi_file* input, cq_addition* addition)
{
  const bool fitted = cq_addition_give_way(addition, input);
  writer out = {{.bytes.failed = !fitted}, input, addition, choose_scale(input, addition), 0};
  cq_smf_begin(&out.smf,
               (uint16_t)(input->smf.division + (out.scale - 1) * resolution_of(&input->smf)));
  for (size_t i = 0; i < input->smf.track_count; ++i) {
    copy_track(&out, i);
  }
  for (size_t i = 0; i < addition->count; ++i) {
    out.smf.bytes.failed |= addition->tracks[i].messages.failed;
    out.sounding_tracks += cq_track_has_notes(&addition->tracks[i]);
  }
  for (size_t i = 0; i < addition->count; ++i) {
    if (cq_track_has_notes(&addition->tracks[i]) &&
        !(addition->replaced && addition->tracks[i].part)) {
      put_track(&out, &addition->tracks[i]);
    }
  }
  return cq_write_bytes(path, &out.smf.bytes);
}
