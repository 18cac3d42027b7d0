#include "midi/parts.h"

#include "midi/file_limits.h"

#include <stdlib.h>
#include <string.h>

enum {
  PORTS = UINT8_MAX + 1
};

// Where a track's messages go, from some event on.
typedef struct {
  cq_smf_event number;
  cq_smf_event device;
  uint8_t port;
} route;

typedef struct {
  cq_midi_file* file;
  size_t capacity;
  cq_midi_note* note; // The next of each
  cq_midi_control* control;
  cq_smf_event devices[PORTS]; // Ports that have only a name are numbered as they come
  size_t device_count;
  uint16_t parts[PORTS][CQ_CHANNELS]; // The latest on each channel, from 1
} finder;

static uint8_t port_named(finder* self, const cq_smf_event* name)
{
  size_t i = 0;
  while (i < self->device_count && (self->devices[i].size != name->size ||
                                    memcmp(self->devices[i].data, name->data, name->size) != 0)) {
    ++i;
  }
  if (i == self->device_count && i < PORTS) {
    self->devices[self->device_count++] = *name;
  }
  return (uint8_t)i;
}

static void follow_route(finder* self, route* to, const cq_smf_event* event)
{
  if (event->type == CQ_SMF_PORT && event->size) {
    to->number = *event;
    to->port = event->data[0];
  } else if (event->type == CQ_SMF_DEVICE_NAME && event->size) {
    to->device = *event;
    to->port = to->number.size ? to->port : port_named(self, event);
  }
}

// A track's name and port may follow its first messages, and hold for those too.
static route read_heading(finder* self, cq_smf_track track, cq_smf_event* name)
{
  route to = {0};
  for (cq_smf_event event; cq_smf_next(&track, &event) && !cq_is_note_on(&event);) {
    follow_route(self, &to, &event);
    *name = event.type == CQ_SMF_TRACK_NAME && !name->size ? event : *name;
  }
  return to;
}

static uint16_t part_of_track(const finder* self, size_t track, uint8_t port, uint8_t channel)
{
  const uint16_t latest = self->parts[port][channel];
  return latest && self->file->parts[latest - 1].track == track ? latest - 1 : CQ_NO_PART;
}

static const char* add_part(finder* self, cq_midi_part part)
{
  cq_midi_file* file = self->file;
  if (file->part_count == CQ_MOST_FILE_PARTS) {
    return CQ_TOO_MANY_PARTS;
  }
  cq_midi_part* parts = cq_grow(file->parts, &self->capacity, file->part_count + 1, sizeof(*parts));
  if (!parts) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  file->parts = parts;
  if (file->part_count && parts[file->part_count - 1].track == part.track) {
    part.shares_track = parts[file->part_count - 1].shares_track = true;
  }
  parts[file->part_count++] = part;
  self->parts[part.port][part.channel] = (uint16_t)file->part_count;
  return NULL;
}

static void assign_control(finder* self, cq_midi_control* control)
{
  control->part =
      control->file_status == CQ_SMF_SYSEX
          ? CQ_NO_PART
          : part_of_track(self, control->track, control->port, control->file_status % CQ_CHANNELS);
  if (control->part != CQ_NO_PART && (control->file_status & 0xF0U) == CQ_SMF_PROGRAM) {
    cq_midi_part* part = &self->file->parts[control->part];
    part->program = (int16_t)(part->program < 0 ? control->data[0] : part->program);
  }
}

static const char* read_track(finder* self, uint16_t index)
{
  cq_smf_track track = self->file->smf.tracks[index];
  cq_smf_event name = {0};
  route to = read_heading(self, track, &name);
  cq_midi_control* control = self->control;
  for (cq_smf_event event; cq_smf_next(&track, &event);) {
    const uint8_t channel = event.status % CQ_CHANNELS;
    follow_route(self, &to, &event);
    if (cq_is_control(&event)) {
      self->control++->port = to.port;
    } else if (cq_is_note_on(&event)) {
      const char* fault =
          part_of_track(self, index, to.port, channel) != CQ_NO_PART
              ? NULL
              : add_part(self, (cq_midi_part){name, to.number, to.device, .track = index,
                                              .port = to.port, .channel = channel, .program = -1});
      if (fault) {
        return fault;
      }
      self->note++->part = part_of_track(self, index, to.port, channel);
    }
  }
  for (; control < self->control; ++control) {
    assign_control(self, control);
  }
  return NULL;
}

const char* cq_find_parts(cq_midi_file* file)
{
  finder self = {.file = file, .note = file->notes, .control = file->controls};
  const char* fault = NULL;
  for (uint16_t i = 0; !fault && i < file->smf.track_count; ++i) {
    fault = read_track(&self, i);
  }
  return fault;
}
