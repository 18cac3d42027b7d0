#include "consequent/midi.h"

#include "consequent/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static int channel_of(const cq_message* message)
{
  return message->bytes[0] & 0x0F;
}

static int compare_messages(const void* left, const void* right)
{
  const cq_message* a = left;
  const cq_message* b = right;
  return CQ_ORDER(channel_of(a) - channel_of(b), a->tick - b->tick, CQ_SIGN(a->order, b->order));
}

void cq_put_channel_tracks(cq_smf_writer* writer, cq_messages* messages, const char* name,
                           int64_t end)
{
  writer->bytes.failed |= messages->failed;
  if (!messages->count) {
    return;
  }
  qsort(messages->items, messages->count, sizeof(cq_message), compare_messages);
  const cq_message* const last = &messages->items[messages->count - 1];
  const bool one_channel = channel_of(messages->items) == channel_of(last);
  for (const cq_message* message = messages->items; message <= last;) {
    const int channel = channel_of(message);
    char title[64];
    snprintf(title, sizeof(title), "%s, channel %d", name, channel + 1);
    cq_smf_begin_track(writer);
    cq_smf_put_meta(writer, 0, CQ_SMF_TRACK_NAME, title, strlen(one_channel ? name : title));
    for (; message <= last && channel_of(message) == channel; ++message) {
      cq_smf_put(writer, &(cq_smf_event){.tick = message->tick,
                                         .data = message->bytes + 1,
                                         .size = cq_smf_data_size(message->bytes[0]),
                                         .status = message->bytes[0]});
    }
    cq_smf_end_track(writer, end);
  }
}
