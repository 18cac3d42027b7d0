#include "consequent/midi.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  TRACK_COUNT_END = 12, // The place in the file's header where that number ends
  LARGEST_QUANTITY = 0x0FFFFFFF,
  CLOCKS_PER_QUARTER = 24,
  THIRTY_SECONDS_PER_QUARTER = 8,
};

// An event, and where its bytes lie in `encoded`. One with no bytes only prolongs its track.
typedef struct {
  int64_t tick;
  size_t start;
  uint32_t size;
  uint32_t track;
} entry;

struct cq_smf_writer {
  uint16_t division;
  cq_bytes encoded; // The events as they came, without their times
  cq_bytes entries; // An array
};

cq_smf_writer* cq_smf_writer_new(uint16_t division)
{
  cq_smf_writer* writer = calloc(1, sizeof(*writer));
  if (writer) {
    writer->division = division;
  }
  return writer;
}

static void put_quantity(cq_bytes* bytes, uint32_t value)
{
  for (unsigned shift = 21; shift > 0; shift -= 7) {
    if (value >> shift) {
      cq_put(bytes, &(uint8_t){(uint8_t)(value >> shift | 0x80U)}, 1);
    }
  }
  cq_put(bytes, &(uint8_t){value & 0x7FU}, 1);
}

static void add_entry(cq_smf_writer* writer, size_t track, int64_t tick, size_t start)
{
  const entry added = {tick, start, (uint32_t)(writer->encoded.size - start), (uint32_t)track};
  cq_put(&writer->entries, &added, sizeof(added));
}

void cq_smf_put(cq_smf_writer* writer, size_t track, const cq_smf_event* event)
{
  if (!writer) {
    return;
  }
  const size_t start = writer->encoded.size;
  cq_put(&writer->encoded, (uint8_t[]){event->status, event->type},
         event->status == CQ_SMF_META ? 2 : 1);
  if (event->status >= CQ_SMF_SYSEX) {
    put_quantity(&writer->encoded, event->size);
  }
  cq_put(&writer->encoded, event->data, event->size);
  add_entry(writer, track, event->tick, start);
}

void cq_smf_put_meta(cq_smf_writer* writer, size_t track, int64_t tick, uint8_t type,
                     const void* data, size_t size)
{
  cq_smf_put(writer, track, &(cq_smf_event){tick, data, (uint32_t)size, CQ_SMF_META, type});
}

void cq_smf_end_track(cq_smf_writer* writer, size_t track, int64_t tick)
{
  if (writer) {
    add_entry(writer, track, tick, writer->encoded.size);
  }
}

static int compare_entries(const void* left, const void* right)
{
  const entry* a = left;
  const entry* b = right;
  return CQ_ORDER(CQ_SIGN(a->track, b->track), a->tick - b->tick, CQ_SIGN(a->start, b->start));
}

// Writes the time until an event. Empty texts bridge a wait that is too long for one number.
static void put_wait(cq_bytes* file, int64_t ticks)
{
  for (; ticks > LARGEST_QUANTITY; ticks -= LARGEST_QUANTITY) {
    put_quantity(file, LARGEST_QUANTITY);
    cq_put(file, (uint8_t[]){CQ_SMF_META, CQ_SMF_TEXT, 0}, 3);
  }
  put_quantity(file, (uint32_t)CQ_MAX(ticks, 0));
}

// Overwrites the `size` bytes before `end` with a big-endian number.
static void fill_in(cq_bytes* file, size_t end, size_t size, size_t number)
{
  for (size_t i = 0; i < size && !file->failed; ++i) {
    file->data[end - 1 - i] = (uint8_t)(number >> (8 * i));
  }
}

// Writes the track that begins with an entry, and returns where the next one begins.
static const entry* put_track(cq_bytes* file, const uint8_t* encoded, const entry* first,
                              const entry* end)
{
  cq_put(file, "MTrk\0\0\0\0", 8);
  const size_t start = file->size;
  int64_t now = 0;
  const entry* next = first;
  for (; next < end && next->track == first->track; ++next) {
    if (next->size) {
      put_wait(file, next->tick - now);
      now = CQ_MAX(now, next->tick);
      cq_put(file, encoded + next->start, next->size);
    }
  }
  put_wait(file, next[-1].tick - now);
  cq_put(file, (uint8_t[]){CQ_SMF_META, CQ_SMF_END_OF_TRACK, 0}, 3);
  fill_in(file, start, 4, file->size - start);
  return next;
}

cq_bytes cq_smf_finish(cq_smf_writer* writer)
{
  if (!writer) {
    return (cq_bytes){.failed = true};
  }
  cq_bytes file = {.failed = writer->encoded.failed || writer->entries.failed};
  cq_put(&file, "MThd\0\0\0\6\0\1\0\0\0\0", 14);
  fill_in(&file, file.size, 2, writer->division);
  entry* entries = (void*)writer->entries.data;
  const size_t count = writer->entries.size / sizeof(entry);
  if (count && !file.failed) {
    qsort(entries, count, sizeof(entry), compare_entries);
    size_t tracks = 0;
    for (const entry* next = entries; next < entries + count; ++tracks) {
      next = put_track(&file, writer->encoded.data, next, entries + count);
    }
    fill_in(&file, TRACK_COUNT_END, 2, tracks);
  }
  free(entries);
  free(writer->encoded.data);
  free(writer);
  return file;
}

void cq_smf_put_tempo(cq_smf_writer* writer, int64_t tick, double quarters_a_minute)
{
  const uint32_t time = (uint32_t)lround(60e6 / quarters_a_minute);
  const uint8_t data[] = {(uint8_t)(time >> 16U), (uint8_t)(time >> 8U), (uint8_t)time};
  cq_smf_put_meta(writer, 0, tick, CQ_SMF_TEMPO, data, sizeof(data));
}

void cq_smf_put_metre(cq_smf_writer* writer, int64_t tick, cq_metre metre)
{
  const uint8_t data[] = {metre.count, (uint8_t)lround(log2(metre.unit)), CLOCKS_PER_QUARTER,
                          THIRTY_SECONDS_PER_QUARTER};
  cq_smf_put_meta(writer, 0, tick, CQ_SMF_METRE, data, sizeof(data));
}

void cq_smf_put_message(cq_smf_writer* writer, int64_t tick, uint8_t status, uint8_t first,
                        uint8_t second)
{
  cq_smf_put(
      writer, 1U + status % CQ_CHANNELS,
      &(cq_smf_event){tick, (uint8_t[]){first, second}, cq_smf_data_size(status), status, 0});
}

void cq_smf_put_note(cq_smf_writer* writer, int64_t tick, int64_t length, uint8_t channel,
                     uint8_t pitch, uint8_t velocity)
{
  cq_smf_put_message(writer, tick, CQ_SMF_NOTE_ON | channel, pitch, velocity);
  cq_smf_put_message(writer, tick + length, CQ_SMF_NOTE_OFF | channel, pitch, CQ_SMF_PLAIN_RELEASE);
}

cq_bytes cq_smf_finish_channels(cq_smf_writer* writer, const char* name, int64_t end)
{
  unsigned tracks = 0;
  for (size_t i = 0; writer && i < writer->entries.size / sizeof(entry); ++i) {
    tracks |= 1U << ((const entry*)(void*)writer->entries.data)[i].track;
  }
  const bool several = __builtin_popcount(tracks >> 1U) > 1;
  for (unsigned track = 0; track <= CQ_CHANNELS; ++track) {
    if (tracks >> track & 1U) {
      cq_smf_end_track(writer, track, end);
    }
    if (track && tracks >> track & 1U) {
      char title[64];
      snprintf(title, sizeof(title), several ? "%s, channel %u" : "%s", name, track);
      // A tick before the start sorts the name to the front, and is written as 0.
      cq_smf_put_meta(writer, track, -1, CQ_SMF_TRACK_NAME, title, strlen(title));
    }
  }
  return cq_smf_finish(writer);
}
