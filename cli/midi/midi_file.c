#include "midi/midi_file.h"

#include "files/files.h"
#include "terminal/console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  KEYS = CQ_CHANNELS * CQ_PITCHES,
  SHORTEST_UNIT_POWER = 6, // 64th notes
};

// The notes that sound on one key, as a queue with the oldest first. Until a note ends, its
// `length` holds the index of the next one.
typedef struct {
  uint32_t oldest;
  uint32_t newest;
  uint32_t sounding;
  uint32_t unended; // How many of the track's note-ons find no note-off
} key_queue;

typedef struct {
  cq_midi_file* file;
  size_t part_capacity;
  cq_smf_event devices[CQ_MOST_FILE_PORTS]; // Ports that have only a name are numbered as they come
  size_t device_count;
  uint16_t parts[CQ_MOST_FILE_PORTS][CQ_CHANNELS]; // The latest on each channel, from 1
  cq_midi_part route; // The track that is being read, with its name and present port
} reader;

static bool is_note(const cq_smf_event* event)
{
  return event->status < CQ_SMF_KEY_PRESSURE;
}

static bool is_note_on(const cq_smf_event* event)
{
  return (event->status & 0xF0U) == CQ_SMF_NOTE_ON && event->data[1] > 0;
}

static bool is_control(const cq_smf_event* event)
{
  return !is_note(event) && event->status <= CQ_SMF_SYSEX;
}

static size_t key_of(const cq_smf_event* event)
{
  return (event->status & 0x0FU) * CQ_PITCHES + event->data[0];
}

static uint32_t microseconds_of(const uint8_t* data)
{
  return (uint32_t)data[0] << 16U | (uint32_t)data[1] << 8U | data[2];
}

static bool is_timing_change(const cq_smf_event* event)
{
  return (event->type == CQ_SMF_TEMPO && event->size >= 3 && microseconds_of(event->data)) ||
         (event->type == CQ_SMF_METRE && event->size >= 2 && event->data[0] &&
          event->data[1] <= SHORTEST_UNIT_POWER);
}

static int compare_controls(const void* left, const void* right)
{
  const cq_midi_control* a = left;
  const cq_midi_control* b = right;
  return CQ_ORDER(CQ_SIGN(a->onset, b->onset), CQ_SIGN(a->data, b->data));
}

static int compare_changes(const void* left, const void* right)
{
  const cq_smf_event* a = left;
  const cq_smf_event* b = right;
  return CQ_ORDER(CQ_SIGN(a->tick, b->tick), CQ_SIGN(a->data, b->data));
}

static int compare_notes(const void* left, const void* right)
{
  const cq_midi_note* a = left;
  const cq_midi_note* b = right;
  return CQ_ORDER(a->onset - b->onset, a->pitch - b->pitch, a->channel - b->channel,
                  a->length - b->length, a->track - b->track, a->velocity - b->velocity,
                  a->file_onset - b->file_onset);
}

// The last timing at or before both times.
static const cq_midi_timing* find_timing(const cq_midi_file* file, cq_ticks ticks, double seconds)
{
  size_t low = 0;
  for (size_t high = file->timing_count; high - low > 1;) {
    const size_t middle = low + (high - low) / 2;
    if (file->timings[middle].onset <= ticks && file->timings[middle].seconds <= seconds) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return &file->timings[low];
}

const cq_midi_timing* cq_midi_file_timing(const cq_midi_file* file, cq_ticks ticks)
{
  return find_timing(file, ticks, INFINITY);
}

double cq_midi_file_seconds(const cq_midi_file* file, cq_ticks ticks)
{
  const cq_midi_timing* timing = cq_midi_file_timing(file, ticks);
  return timing->seconds + (double)(ticks - timing->onset) * cq_seconds_per_tick(timing->tempo);
}

double cq_midi_file_own_ticks(const cq_midi_file* file, cq_ticks ticks)
{
  return file->smf.ticks_per_second > 0
             ? cq_midi_file_seconds(file, ticks) * file->smf.ticks_per_second
             : (double)ticks * file->smf.division / CQ_QUARTER;
}

// Converts the file's own ticks to the engine's. The result stops just past the limit of length, so
// that nothing overflows.
static cq_ticks ticks_of(const cq_midi_file* file, int64_t own)
{
  double ticks = (double)own * CQ_QUARTER / file->smf.division;
  if (file->smf.ticks_per_second > 0) {
    const double seconds = (double)own / file->smf.ticks_per_second;
    const cq_midi_timing* timing = find_timing(file, INT64_MAX, seconds);
    ticks =
        (double)timing->onset + (seconds - timing->seconds) / cq_seconds_per_tick(timing->tempo);
  }
  return llround(fmin(ticks, (double)CQ_MOST_FILE_QUARTERS * CQ_QUARTER + 1));
}

static void apply_change(cq_midi_file* file, const cq_smf_event* change)
{
  cq_midi_timing* timing = &file->timings[file->timing_count - 1];
  const cq_ticks onset = ticks_of(file, change->tick);
  if (onset > timing->onset) {
    timing[1] = timing[0];
    ++timing;
    timing->seconds = cq_midi_file_seconds(file, onset);
    timing->onset = onset;
    timing->bar_line += cq_floor_to(onset - timing->bar_line, cq_metre_bar(timing->metre));
    ++file->timing_count;
  }
  if (change->type == CQ_SMF_TEMPO) {
    const double tempo = 60e6 / microseconds_of(change->data);
    timing->tempo = CQ_CLAMP(tempo, CQ_SLOWEST_TEMPO, CQ_FASTEST_TEMPO);
  } else {
    timing->metre = (cq_metre){change->data[0], (uint8_t)(1U << change->data[1])};
    timing->bar_line = timing->onset;
  }
}

// There is room for a timing for each change, and one more.
static void read_timings(cq_midi_file* file, cq_smf_event* changes, size_t count)
{
  file->timings[file->timing_count++] =
      (cq_midi_timing){.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  if (count) {
    qsort(changes, count, sizeof(*changes), compare_changes);
  }
  for (size_t i = 0; i < count; ++i) {
    apply_change(file, &changes[i]);
  }
  file->end = ticks_of(file, file->smf.end);
}

static void end_oldest(cq_midi_file* file, key_queue* key, int64_t tick, const uint8_t* note_off)
{
  cq_midi_note* note = &file->notes[key->oldest];
  note->off_offset = note_off ? (uint32_t)(note_off - file->data) : 0;
  key->oldest = (uint32_t)note->length;
  --key->sounding;
  const cq_ticks length = ticks_of(file, tick) - note->onset;
  note->length = CQ_MAX(length, 1);
}

static uint8_t port_named(reader* self, const cq_smf_event* name)
{
  size_t i = 0;
  while (i < self->device_count && (self->devices[i].size != name->size ||
                                    memcmp(self->devices[i].data, name->data, name->size) != 0)) {
    ++i;
  }
  if (i == self->device_count && i < CQ_MOST_FILE_PORTS) {
    self->devices[self->device_count++] = *name;
  }
  return (uint8_t)i;
}

static void follow_route(reader* self, const cq_smf_event* event)
{
  cq_midi_part* route = &self->route;
  if (event->type == CQ_SMF_PORT && event->size) {
    route->port_number = *event;
    route->port = event->data[0];
  } else if (event->type == CQ_SMF_DEVICE_NAME && event->size) {
    route->device = *event;
    route->port = route->port_number.size ? route->port : port_named(self, event);
  }
}

// The part that the present track has on a channel, or CQ_NO_PART.
static uint16_t part_on(const reader* self, uint8_t port, uint8_t channel)
{
  const uint16_t latest = self->parts[port][channel];
  return latest && self->file->parts[latest - 1].track == self->route.track ? latest - 1
                                                                            : CQ_NO_PART;
}

static const char* add_part(reader* self, cq_midi_part part)
{
  cq_midi_file* file = self->file;
  if (file->part_count == CQ_MOST_FILE_PARTS) {
    return "more than 4,096 parts";
  }
  cq_midi_part* parts =
      cq_grow(file->parts, &self->part_capacity, file->part_count + 1, sizeof(*parts));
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

static const char* start_note(reader* self, key_queue* key, const cq_smf_event* event)
{
  cq_midi_file* file = self->file;
  cq_midi_part* route = &self->route;
  route->channel = event->status % CQ_CHANNELS;
  const char* fault =
      part_on(self, route->port, route->channel) == CQ_NO_PART ? add_part(self, *route) : NULL;
  const uint32_t index = (uint32_t)file->note_count++;
  file->notes[index] = (cq_midi_note){.file_onset = event->tick,
                                      .onset = ticks_of(file, event->tick),
                                      .on_offset = (uint32_t)(event->data - file->data),
                                      .track = route->track,
                                      .part = part_on(self, route->port, route->channel),
                                      .channel = route->channel,
                                      .pitch = event->data[0],
                                      .velocity = event->data[1]};
  if (key->sounding++) {
    file->notes[key->newest].length = index;
  } else {
    key->oldest = index;
  }
  key->newest = index;
  return fault;
}

// A first pass over a track, which counts the note-ons that find no note-off. It also reads the
// track's name and port, since these apply even to messages that come before them.
static void look_ahead(reader* self, cq_smf_track track, key_queue* keys)
{
  bool in_heading = true;
  for (cq_smf_event event; cq_smf_next(&track, &event);) {
    if (is_note_on(&event)) {
      ++keys[key_of(&event)].unended;
      in_heading = false;
    } else if (is_note(&event) && keys[key_of(&event)].unended) {
      --keys[key_of(&event)].unended;
    } else if (in_heading && event.type == CQ_SMF_TRACK_NAME && !self->route.name.size) {
      self->route.name = event;
    } else if (in_heading) {
      follow_route(self, &event);
      self->route.added |= event.type == CQ_SMF_TEXT && event.size == strlen(CQ_CREDIT) &&
                           !memcmp(event.data, CQ_CREDIT, event.size);
    }
  }
}

static void assign_control(reader* self, cq_midi_control* control)
{
  control->part = control->file_status == CQ_SMF_SYSEX
                      ? CQ_NO_PART
                      : part_on(self, control->port, control->file_status % CQ_CHANNELS);
  if (control->part != CQ_NO_PART && (control->file_status & 0xF0U) == CQ_SMF_PROGRAM) {
    cq_midi_part* part = &self->file->parts[control->part];
    part->program = (int16_t)(part->program < 0 ? control->data[0] : part->program);
  }
}

// Overlapping notes of one key end in the order that they began. If some of that key's note-offs
// are missing, this would make every later note too long, so then a note ends when its key is
// struck again.
static const char* read_track(reader* self, uint16_t index)
{
  cq_midi_file* file = self->file;
  cq_smf_track track = file->smf.tracks[index];
  key_queue keys[KEYS] = {0};
  self->route = (cq_midi_part){.track = index, .program = -1};
  look_ahead(self, track, keys);
  const size_t first_control = file->control_count;
  const char* fault = NULL;
  for (cq_smf_event event; !fault && cq_smf_next(&track, &event);) {
    follow_route(self, &event);
    if (is_control(&event)) {
      file->controls[file->control_count++] = (cq_midi_control){
          ticks_of(file, event.tick), event.data, event.size, index, .port = self->route.port,
          .file_status = event.status};
    } else if (is_note(&event)) {
      key_queue* key = &keys[key_of(&event)];
      if (key->sounding && (!is_note_on(&event) || key->unended)) {
        end_oldest(file, key, event.tick, is_note_on(&event) ? NULL : event.data);
      }
      fault = is_note_on(&event) ? start_note(self, key, &event) : NULL;
    }
  }
  for (size_t i = 0; i < KEYS; ++i) {
    while (keys[i].sounding) {
      end_oldest(file, &keys[i], track.tick, NULL);
    }
  }
  for (size_t i = first_control; i < file->control_count; ++i) {
    assign_control(self, &file->controls[i]);
  }
  return fault;
}

// Makes room for the notes and controls, and reads the timings.
static const char* survey(cq_midi_file* file)
{
  size_t notes = 0;
  size_t controls = 0;
  size_t change_count = 0;
  cq_bytes changes = {0}; // An array of events
  for (size_t i = 0; i < file->smf.track_count; ++i) {
    cq_smf_track track = file->smf.tracks[i];
    for (cq_smf_event event; cq_smf_next(&track, &event);) {
      notes += is_note_on(&event);
      controls += is_control(&event);
      if (is_timing_change(&event) && ++change_count <= CQ_MOST_FILE_CHANGES) {
        cq_put(&changes, &event, sizeof(event));
      }
    }
  }
  if (notes > CQ_MOST_FILE_NOTES || change_count > CQ_MOST_FILE_CHANGES) {
    free(changes.data);
    return notes > CQ_MOST_FILE_NOTES ? CQ_TOO_MANY_NOTES
                                      : "more than 250,000 changes of tempo and metre";
  }
  file->notes = calloc(notes + 1, sizeof(*file->notes));
  file->controls = calloc(controls + 1, sizeof(*file->controls));
  file->timings = calloc(change_count + 1, sizeof(*file->timings));
  const char* fault = cq_status_text(CQ_NO_MEMORY);
  if (file->notes && file->controls && file->timings && !changes.failed) {
    read_timings(file, (void*)changes.data, change_count);
    fault = file->end > (cq_ticks)CQ_MOST_FILE_QUARTERS * CQ_QUARTER ? CQ_TOO_LONG : NULL;
  }
  free(changes.data);
  return fault;
}

static const char* read_music(cq_midi_file* file)
{
  reader self = {.file = file};
  const char* fault = survey(file);
  for (uint16_t i = 0; !fault && i < file->smf.track_count; ++i) {
    fault = read_track(&self, i);
  }
  if (fault) {
    return fault;
  }
  qsort(file->notes, file->note_count, sizeof(*file->notes), compare_notes);
  qsort(file->controls, file->control_count, sizeof(*file->controls), compare_controls);
  cq_follow_pickup(file);
  return cq_assign_channels(file) ? NULL : cq_status_text(CQ_NO_MEMORY);
}

// The file takes the bytes over. `fault` is the cause if they could not be read, or else NULL.
static const char* open_bytes(cq_bytes bytes, const char* fault, cq_midi_file* file)
{
  *file = (cq_midi_file){.data = bytes.data, .size = bytes.size};
  fault = fault ? fault : cq_smf_open(file->data, file->size, &file->smf);
  fault = fault ? fault : read_music(file);
  if (fault) {
    cq_midi_file_free(file);
  }
  return fault;
}

const char* cq_midi_file_parse(const uint8_t* data, size_t size, cq_midi_file* file)
{
  const cq_bytes copy = {.data = malloc(CQ_MAX(size, 1)), .size = size};
  if (copy.data && size) {
    memcpy(copy.data, data, size);
  }
  return open_bytes(copy, copy.data ? NULL : cq_status_text(CQ_NO_MEMORY), file);
}

const char* cq_midi_file_read(const char* path, cq_midi_file* file)
{
  cq_bytes bytes = {0};
  const char* fault = cq_read_file(path, &bytes);
  fault = open_bytes(bytes, fault, file);
  cq_midi_file_report_mends(file, path);
  return fault;
}

void cq_midi_file_report_mends(const cq_midi_file* file, const char* path)
{
  for (cq_smf_mend mend = 0; mend < CQ_SMF_MENDS; ++mend) {
    if (file->smf.mended[mend]) {
      cq_fail(path, cq_smf_mend_text(mend));
    }
  }
}

void cq_midi_file_free(cq_midi_file* file)
{
  free(file->parts);
  free(file->notes);
  free(file->controls);
  free(file->timings);
  free(file->smf.tracks);
  free(file->data);
  *file = (cq_midi_file){0};
}
