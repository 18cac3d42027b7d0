// MIDI messages gathered in any order, and written as one track for each channel.

#ifndef CQ_MIDI_CHANNEL_TRACKS_H
#define CQ_MIDI_CHANNEL_TRACKS_H

#include "midi/smf.h"

typedef struct {
  int64_t tick;
  uint32_t order; // Settles the order at one tick
  uint8_t bytes[3];
} cq_message;

// Starts zeroed. The caller frees `items`. A failure to allocate sticks.
typedef struct {
  cq_message* items;
  size_t count;
  size_t capacity;
  bool failed;
} cq_messages;

// Adds a channel message. Those at one tick keep the order in which they were added.
void cq_messages_add(cq_messages* messages, int64_t tick, uint8_t status, uint8_t first,
                     uint8_t second);

// Sorts the messages, and writes their tracks, which are named `name` and end at `end`.
void cq_put_channel_tracks(cq_smf_writer* writer, cq_messages* messages, const char* name,
                           int64_t end);

#endif
