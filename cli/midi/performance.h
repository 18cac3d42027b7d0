// A MIDI file as one player would perform it: what happens, in order.

#ifndef CQ_MIDI_PERFORMANCE_H
#define CQ_MIDI_PERFORMANCE_H

#include "midi/midi_file.h"

// At one time they come in this order.
typedef enum {
  CQ_ACTION_KEY_UP,
  CQ_ACTION_TIMING,
  CQ_ACTION_CONTROL,
  CQ_ACTION_KEY_DOWN
} cq_action_type;

typedef struct {
  cq_ticks at;
  uint32_t index; // Into the file's notes, timings or controls
  cq_action_type type;
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE]; // What the engine hears, unless it is a timing
} cq_action;

// Where notes overlap on one key, it comes up just before it is struck again, so that the end of
// the earlier note cannot cut the later one short. The caller frees the actions. NULL if memory
// runs out.
cq_action* cq_perform(const cq_midi_file* file, size_t* count);

#endif
