#include "consequent/midi.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  CHUNK_HEADER_SIZE = 8,
  HEADER_SIZE = 6,
  TRACK_COUNT_OFFSET = 10,
  LARGEST_QUANTITY = 0x0FFFFFFF,
  CLOCKS_PER_QUARTER = 24,
  THIRTY_SECONDS_PER_QUARTER = 8,
};

static void put_quantity(cq_bytes* bytes, uint32_t value)
{
  for (unsigned shift = 21; shift > 0; shift -= 7) {
    if (value >> shift) {
      cq_put(bytes, &(uint8_t){(uint8_t)(value >> shift | 0x80U)}, 1);
    }
  }
  cq_put(bytes, &(uint8_t){value & 0x7FU}, 1);
}

void cq_smf_begin(cq_smf_writer* writer, uint16_t division)
{
  const uint8_t header[] = {
      0, 0, 0, HEADER_SIZE, 0, 1, 0, 0, (uint8_t)(division >> 8U), (uint8_t)division};
  cq_put(&writer->bytes, "MThd", 4);
  cq_put(&writer->bytes, header, sizeof(header));
}

void cq_smf_begin_track(cq_smf_writer* writer)
{
  cq_put(&writer->bytes, "MTrk\0\0\0\0", CHUNK_HEADER_SIZE);
  writer->track_start = writer->bytes.size;
  writer->tick = 0;
}

void cq_smf_put(cq_smf_writer* writer, const cq_smf_event* event)
{
  cq_bytes* const bytes = &writer->bytes;
  // Empty texts bridge a wait too long for one number.
  for (; event->tick - writer->tick > LARGEST_QUANTITY; writer->tick += LARGEST_QUANTITY) {
    put_quantity(bytes, LARGEST_QUANTITY);
    cq_put(bytes, (const uint8_t[]){CQ_SMF_META, CQ_SMF_TEXT, 0}, 3);
  }
  put_quantity(bytes, (uint32_t)(event->tick - writer->tick));
  writer->tick = event->tick;
  cq_put(bytes, &event->status, 1);
  if (event->status == CQ_SMF_META) {
    cq_put(bytes, &event->type, 1);
  }
  if (event->status >= CQ_SMF_SYSEX) {
    put_quantity(bytes, event->size);
  }
  cq_put(bytes, event->data, event->size);
}

void cq_smf_put_meta(cq_smf_writer* writer, int64_t tick, uint8_t type, const void* data,
                     size_t size)
{
  cq_smf_put(writer, &(cq_smf_event){tick, data, (uint32_t)size, CQ_SMF_META, type});
}

void cq_smf_put_message(cq_smf_writer* writer, int64_t tick, const uint8_t* bytes)
{
  cq_smf_put(writer, &(cq_smf_event){tick, bytes + 1, cq_smf_data_size(bytes[0]), bytes[0], 0});
}

void cq_smf_put_tempo(cq_smf_writer* writer, int64_t tick, double tempo)
{
  const uint32_t time = (uint32_t)lround(60e6 / tempo);
  const uint8_t data[] = {(uint8_t)(time >> 16U), (uint8_t)(time >> 8U), (uint8_t)time};
  cq_smf_put_meta(writer, tick, CQ_SMF_TEMPO, data, sizeof(data));
}

void cq_smf_put_metre(cq_smf_writer* writer, int64_t tick, cq_metre metre)
{
  const uint8_t data[] = {metre.count, (uint8_t)lround(log2(metre.unit)), CLOCKS_PER_QUARTER,
                          THIRTY_SECONDS_PER_QUARTER};
  cq_smf_put_meta(writer, tick, CQ_SMF_METRE, data, sizeof(data));
}

void cq_smf_end_track(cq_smf_writer* writer, int64_t tick)
{
  cq_smf_put_meta(writer, CQ_MAX(tick, writer->tick), CQ_SMF_END_OF_TRACK, NULL, 0);
  if (writer->bytes.failed) {
    return;
  }
  uint8_t* const data = writer->bytes.data;
  const size_t size = writer->bytes.size - writer->track_start;
  for (size_t i = 0; i < 4; ++i) {
    data[writer->track_start - 1 - i] = (uint8_t)(size >> (8 * i));
  }
  if (!++data[TRACK_COUNT_OFFSET + 1]) {
    ++data[TRACK_COUNT_OFFSET];
  }
}

void cq_messages_add(cq_messages* messages, int64_t tick, uint8_t status, uint8_t first,
                     uint8_t second)
{
  cq_message* items =
      cq_grow(messages->items, &messages->capacity, messages->count + 1, sizeof(*items));
  if (!items) {
    messages->failed = true;
    return;
  }
  items[messages->count] = (cq_message){tick, (uint32_t)messages->count, {status, first, second}};
  messages->items = items;
  ++messages->count;
}

static int compare_messages(const void* left, const void* right)
{
  const cq_message* a = left;
  const cq_message* b = right;
  return CQ_ORDER(a->tick - b->tick, CQ_SIGN(a->order, b->order));
}

void cq_messages_sort(cq_messages* messages)
{
  if (messages->count) {
    qsort(messages->items, messages->count, sizeof(cq_message), compare_messages);
  }
}

void cq_put_channel_tracks(cq_smf_writer* writer, cq_messages* messages, const char* name,
                           int64_t end)
{
  writer->bytes.failed |= messages->failed;
  cq_messages_sort(messages);
  unsigned channels = 0;
  for (size_t i = 0; i < messages->count; ++i) {
    channels |= 1U << messages->items[i].bytes[0] % CQ_CHANNELS;
  }
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    if (channels >> channel & 1U) {
      char title[64];
      snprintf(title, sizeof(title), channels == 1U << channel ? "%s" : "%s, channel %u", name,
               channel + 1);
      cq_smf_begin_track(writer);
      cq_smf_put_meta(writer, 0, CQ_SMF_TRACK_NAME, title, strlen(title));
      for (const cq_message* each = messages->items; each < messages->items + messages->count;
           ++each) {
        if (each->bytes[0] % CQ_CHANNELS == channel) {
          cq_smf_put_message(writer, each->tick, each->bytes);
        }
      }
      cq_smf_end_track(writer, end);
    }
  }
}
