#include "midi/midi_file.h"

#include "consequent/base.h"
#include "files/files.h"
#include "midi/channels.h"
#include "midi/file_limits.h"
#include "midi/parts.h"
#include "midi/pickup.h"
#include "terminal/console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  KEYS = CQ_CHANNELS * CQ_PITCHES,
  SHORTEST_UNIT_POWER = 6, // 64th notes
};

// A tempo or a time signature.
typedef struct {
  int64_t tick;
  const uint8_t* data;
  uint8_t type;
} timing_change;

// The notes that sound on one key, oldest first. Each one's `length` holds the next one's index.
typedef struct {
  uint32_t oldest;
  uint32_t newest;
  uint32_t sounding;
  uint32_t unended; // How many of the track's note-ons find no note-off
} key_queue;

static bool is_note(const cq_smf_event* event)
{
  return event->status < CQ_SMF_NOTE_ON + CQ_CHANNELS;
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
  const timing_change* a = left;
  const timing_change* b = right;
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

// From the file's own ticks. Stops just past the limit of length, so that nothing overflows.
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

static void apply_change(cq_midi_file* file, const timing_change* change)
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

static const char* read_timings(cq_midi_file* file, size_t count)
{
  timing_change* changes = calloc(count + 1, sizeof(*changes));
  file->timings = calloc(count + 1, sizeof(*file->timings));
  if (!changes || !file->timings) {
    free(changes);
    return cq_status_text(CQ_NO_MEMORY);
  }
  size_t found = 0;
  for (size_t i = 0; i < file->smf.track_count; ++i) {
    cq_smf_track track = file->smf.tracks[i];
    for (cq_smf_event event; found < count && cq_smf_next(&track, &event);) {
      if (is_timing_change(&event)) {
        changes[found++] = (timing_change){event.tick, event.data, event.type};
      }
    }
  }
  qsort(changes, found, sizeof(*changes), compare_changes);
  file->timings[file->timing_count++] =
      (cq_midi_timing){.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  for (size_t i = 0; i < found; ++i) {
    apply_change(file, &changes[i]);
  }
  free(changes);
  file->end = ticks_of(file, file->smf.end);
  return file->end > (cq_ticks)CQ_MOST_FILE_QUARTERS * CQ_QUARTER ? CQ_TOO_LONG : NULL;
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

static void start_note(cq_midi_file* file, key_queue* key, const cq_smf_event* event, size_t track)
{
  const uint32_t index = (uint32_t)file->note_count++;
  file->notes[index] = (cq_midi_note){.file_onset = event->tick,
                                      .onset = ticks_of(file, event->tick),
                                      .on_offset = (uint32_t)(event->data - file->data),
                                      .track = (uint16_t)track,
                                      .channel = event->status & 0x0FU,
                                      .pitch = event->data[0],
                                      .velocity = event->data[1]};
  if (key->sounding++) {
    file->notes[key->newest].length = index;
  } else {
    key->oldest = index;
  }
  key->newest = index;
}

// Overlapping notes of one key end in the order that they began. Where note-offs are missing that
// would lengthen every later note, so there a key struck again ends its earlier note instead.
static void read_notes(cq_midi_file* file, size_t index)
{
  key_queue keys[KEYS] = {0};
  cq_smf_event event;
  cq_smf_track track = file->smf.tracks[index];
  while (cq_smf_next(&track, &event)) {
    if (cq_is_note_on(&event)) {
      ++keys[key_of(&event)].unended;
    } else if (is_note(&event) && keys[key_of(&event)].unended) {
      --keys[key_of(&event)].unended;
    }
  }
  track = file->smf.tracks[index];
  while (cq_smf_next(&track, &event)) {
    if (is_note(&event)) {
      key_queue* key = &keys[key_of(&event)];
      if (key->sounding && (!cq_is_note_on(&event) || key->unended)) {
        end_oldest(file, key, event.tick, cq_is_note_on(&event) ? NULL : event.data);
      }
      if (cq_is_note_on(&event)) {
        start_note(file, key, &event, index);
      }
    }
  }
  for (size_t i = 0; i < KEYS; ++i) {
    while (keys[i].sounding) {
      end_oldest(file, &keys[i], track.tick, NULL);
    }
  }
}

static void read_controls(cq_midi_file* file)
{
  for (size_t i = 0; i < file->smf.track_count; ++i) {
    cq_smf_track track = file->smf.tracks[i];
    for (cq_smf_event event; cq_smf_next(&track, &event);) {
      if (cq_is_control(&event)) {
        file->controls[file->control_count++] =
            (cq_midi_control){.onset = ticks_of(file, event.tick),
                              .data = event.data,
                              .size = event.size,
                              .track = (uint16_t)i,
                              .file_status = event.status};
      }
    }
  }
}

static const char* read_music(cq_midi_file* file)
{
  size_t notes = 0;
  size_t changes = 0;
  size_t controls = 0;
  for (size_t i = 0; i < file->smf.track_count; ++i) {
    cq_smf_track track = file->smf.tracks[i];
    for (cq_smf_event event; cq_smf_next(&track, &event);) {
      notes += cq_is_note_on(&event);
      controls += cq_is_control(&event);
      changes += is_timing_change(&event);
    }
  }
  if (notes > CQ_MOST_FILE_NOTES) {
    return CQ_TOO_MANY_NOTES;
  }
  if (changes > CQ_MOST_FILE_CHANGES) {
    return CQ_TOO_MANY_CHANGES;
  }
  const char* fault = read_timings(file, changes);
  if (fault) {
    return fault;
  }
  file->notes = calloc(notes + 1, sizeof(*file->notes));
  file->controls = calloc(controls + 1, sizeof(*file->controls));
  if (!file->notes || !file->controls) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  for (size_t i = 0; i < file->smf.track_count; ++i) {
    read_notes(file, i);
  }
  read_controls(file);
  fault = cq_find_parts(file);
  if (fault) {
    return fault;
  }
  qsort(file->notes, file->note_count, sizeof(*file->notes), compare_notes);
  qsort(file->controls, file->control_count, sizeof(*file->controls), compare_controls);
  cq_follow_pickup(file);
  return cq_assign_channels(file) ? NULL : cq_status_text(CQ_NO_MEMORY);
}

// Takes the bytes over, unless reading them has failed already.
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
