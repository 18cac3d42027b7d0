// Puts a file's parts on the engine's channels.

#include "midi/contents.h"

#include <stdlib.h>

enum {
  BANK_SELECT = 0,
  ALL_SOUND_OFF = 120,
  ALL_NOTES_OFF = 123,
  SHARING_COST = 12, // Sharing a channel is as bad as this many semitones of overlap
};

typedef struct {
  cq_setup_reader* reader; // NULL until the port has a message
  cq_setup setup;
  const cq_midi_control* drums_sysex[CQ_CHANNELS];
  uint16_t first_part[CQ_CHANNELS]; // From 1, or 0 for none
} port_state;

static bool has_channel(unsigned channels, unsigned channel)
{
  return channels >> channel & 1U;
}

// Reads the set-up from the controls from `*next` on, up to a time. Returns false if memory runs
// out.
static bool read_setup(const cq_midi_file* file, port_state* ports, size_t* next, cq_ticks until)
{
  for (; *next < file->control_count && file->controls[*next].onset <= until; ++*next) {
    const cq_midi_control* control = &file->controls[*next];
    port_state* port = &ports[control->port];
    port->reader = port->reader ? port->reader : cq_setup_reader_new();
    if (!port->reader) {
      return false;
    }
    const unsigned before = port->setup.drums;
    cq_setup_read(port->reader, control->file_status, control->data, control->size);
    port->setup = cq_setup_declared(port->reader);
    for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
      if (has_channel(port->setup.drums & ~before, channel)) {
        port->drums_sysex[channel] = control->file_status == CQ_SMF_SYSEX ? control : NULL;
      }
    }
  }
  return true;
}

static uint16_t zone_of(cq_setup setup)
{
  const unsigned lower = setup.lower_members ? (2U << setup.lower_members) - 1 : 0;
  const unsigned upper = setup.upper_members ? ~0U << (CQ_CHANNELS - 1U - setup.upper_members) : 0;
  return (uint16_t)(lower | upper);
}

// Finds which parts are drums or MPE, by their port's set-up at their last note. Only one port may
// have MPE. Returns false if memory runs out.
static bool find_kinds(cq_midi_file* file, port_state* ports, int* zone_port)
{
  size_t next = 0;
  for (const cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    if (!read_setup(file, ports, &next, note->onset)) {
      return false;
    }
    cq_midi_part* part = &file->parts[note->part];
    const cq_setup setup = ports[part->port].setup;
    const cq_midi_control* sysex = ports[part->port].drums_sysex[part->channel];
    part->drums = cq_setup_is_drums(setup, part->channel);
    part->drums_sysex = part->drums && sysex
                            ? (cq_smf_event){0, sysex->data, sysex->size, CQ_SMF_SYSEX, 0}
                            : (cq_smf_event){0};
    part->lowest = part->note_count ? CQ_MIN(part->lowest, note->pitch) : note->pitch;
    part->highest = CQ_MAX(part->highest, note->pitch);
    ++part->note_count;
    if (has_channel(zone_of(setup), part->channel) && (!file->zone || *zone_port == part->port)) {
      part->in_zone = true;
      file->zone |= zone_of(setup);
      *zone_port = part->port;
    }
  }
  return read_setup(file, ports, &next, INT64_MAX);
}

// Groups parts into instruments. A pianist's hands on two tracks are one, with one pedal.
static void find_instruments(cq_midi_file* file, port_state* ports)
{
  for (size_t i = 0; i < file->part_count; ++i) {
    cq_midi_part* part = &file->parts[i];
    const cq_midi_part* first = file->parts;
    while (first->port != part->port || first->channel != part->channel ||
           first->drums != part->drums ||
           (first->program != part->program && first->program >= 0 && part->program >= 0)) {
      ++first;
    }
    part->instrument = first == part ? (uint16_t)i : first->instrument;
    uint16_t* first_part = &ports[part->port].first_part[part->channel];
    *first_part = *first_part ? *first_part : (uint16_t)(i + 1);
  }
}

// A free channel, or else the one where this part is most easily told from the others.
static uint8_t choose_channel(const cq_midi_file* file, const cq_midi_part* part)
{
  long costs[CQ_CHANNELS] = {0};
  for (const cq_midi_part* other = file->parts; other < file->parts + file->part_count; ++other) {
    if (other->heard < CQ_CHANNELS) {
      const int common =
          CQ_MIN(part->highest, other->highest) - CQ_MAX(part->lowest, other->lowest);
      costs[other->heard] += SHARING_COST + CQ_MAX(common, 0);
    }
  }
  int best = -1;
  for (int channel = 0; channel < CQ_CHANNELS; ++channel) {
    if (channel != CQ_DRUM_CHANNEL && !has_channel(file->zone, (unsigned)channel) &&
        (best < 0 || costs[channel] < costs[best])) {
      best = channel;
    }
  }
  return (uint8_t)CQ_MAX(best, 0);
}

static void place_parts(cq_midi_file* file)
{
  unsigned taken = file->zone;
  for (size_t i = 0; i < file->part_count; ++i) {
    cq_midi_part* part = &file->parts[i];
    part->heard = CQ_CHANNELS;
    if (part->in_zone || part->drums) {
      part->heard = part->in_zone ? part->channel : CQ_DRUM_CHANNEL;
    } else if (part->instrument == i && part->channel != CQ_DRUM_CHANNEL &&
               !has_channel(taken, part->channel)) {
      part->heard = part->channel;
      taken |= 1U << part->heard;
    }
  }
  for (size_t i = 0; i < file->part_count; ++i) {
    cq_midi_part* part = &file->parts[i];
    if (part->heard == CQ_CHANNELS && part->instrument == i) {
      part->heard = choose_channel(file, part);
      part->guest = has_channel(taken, part->heard);
      taken |= 1U << part->heard;
    } else if (part->heard == CQ_CHANNELS) {
      part->heard = file->parts[part->instrument].heard;
      part->guest = file->parts[part->instrument].guest;
    }
  }
}

// Whether the engine hears a message. It must not hear banks, programs or SysEx, since the parts
// have already been moved to General MIDI's channels. Nor must it hear All Notes Off, which it
// would take for the player's panic button.
static bool is_for_engine(const cq_midi_control* control)
{
  const uint8_t kind = control->file_status & 0xF0U;
  if (kind == CQ_SMF_CONTROLLER) {
    return control->data[0] != BANK_SELECT && control->data[0] != ALL_SOUND_OFF &&
           control->data[0] != ALL_NOTES_OFF;
  }
  return kind != CQ_SMF_SYSEX && kind != CQ_SMF_PROGRAM;
}

static void place_control(const cq_midi_file* file, const port_state* ports, int zone_port,
                          cq_midi_control* control)
{
  const uint8_t channel = control->file_status % CQ_CHANNELS;
  const uint16_t first_part = ports[control->port].first_part[channel];
  if (control->part == CQ_NO_PART && control->file_status < CQ_SMF_SYSEX && first_part) {
    control->part = first_part - 1;
  }
  if (!is_for_engine(control)) {
    return;
  }
  if (control->port == zone_port && has_channel(file->zone, channel)) {
    control->status = control->file_status;
  } else if (control->part != CQ_NO_PART && !file->parts[control->part].guest) {
    control->status = (uint8_t)(control->file_status - channel + file->parts[control->part].heard);
  }
}

static void place_notes(cq_midi_file* file)
{
  uint8_t programs[CQ_MOST_FILE_PARTS] = {0}; // By instrument
  const cq_midi_control* control = file->controls;
  for (cq_midi_note* note = file->notes; note < file->notes + file->note_count; ++note) {
    for (; control < file->controls + file->control_count && control->onset <= note->onset;
         ++control) {
      if ((control->file_status & 0xF0U) == CQ_SMF_PROGRAM && control->part != CQ_NO_PART) {
        programs[file->parts[control->part].instrument] = control->data[0];
      }
    }
    note->channel = file->parts[note->part].heard;
    note->program = programs[file->parts[note->part].instrument];
  }
}

bool cq_assign_channels(cq_midi_file* file)
{
  port_state* ports = calloc(CQ_MOST_FILE_PORTS, sizeof(*ports));
  if (!ports) {
    return false;
  }
  int zone_port = -1;
  const bool whole = find_kinds(file, ports, &zone_port);
  find_instruments(file, ports);
  place_parts(file);

  for (size_t i = 0; i < file->control_count; ++i) {
    place_control(file, ports, zone_port, &file->controls[i]);
  }
  place_notes(file);
  for (size_t i = 0; i < CQ_MOST_FILE_PORTS; ++i) {
    file->drum_channels[i] = ports[i].setup.drums;
    cq_setup_reader_free(ports[i].reader);
  }
  free(ports);
  return whole;
}
