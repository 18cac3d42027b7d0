// Pieces as bars of events, which is what the network learns from and draws.

#ifndef CQ_ENSEMBLE_BARS_H
#define CQ_ENSEMBLE_BARS_H

#include "ensemble/events.h"

typedef struct {
  size_t first; // Of the events
  size_t count;
  int16_t length; // In steps
  cq_metre metre;
  bool opens; // It begins a piece, so its context is START
  bool kept_out;
} cq_net_bar;

// Starts zeroed. A failure to allocate sticks.
struct cq_net_bars {
  cq_net_event* events;
  size_t event_count;
  size_t event_capacity;
  cq_net_bar* bars;
  size_t count;
  size_t capacity;
  bool failed;
};

// A view of some events.
typedef struct {
  const cq_net_event* events;
  size_t count;
} cq_net_run;

// A note in steps and classes.
typedef struct {
  int32_t onset;
  int32_t length;
  uint8_t pitch;
  uint8_t instrument;
} cq_net_note;

void cq_net_bars_release(cq_net_bars* bars);

// Adds a bar with no events, and an event to the last bar.
void cq_net_bars_open(cq_net_bars* bars, cq_net_bar bar);
void cq_net_bars_put(cq_net_bars* bars, cq_net_event event);

// Adds a bar with these notes, which it puts in order. Their onsets lie within the bar that starts
// at `bar_line`.
void cq_net_bars_write(cq_net_bars* bars, cq_net_bar bar, int32_t bar_line, cq_net_note* notes,
                       size_t count);

static inline cq_net_run cq_net_bars_run(const cq_net_bars* bars, size_t index)
{
  return (cq_net_run){bars->events + bars->bars[index].first, bars->bars[index].count};
}

static inline cq_net_event cq_net_transposed(cq_net_event event, int semitones)
{
  event.of[CQ_NET_PITCH] = cq_net_pitch_class(CQ_NET_LOWEST + event.of[CQ_NET_PITCH] + semitones);
  return event;
}

// The place at the start of a bar, with what still sounds from the earlier bars of its piece.
cq_net_place cq_net_bars_place(const cq_net_bars* bars, size_t index, int semitones);

#endif
