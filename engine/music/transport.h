// The host's clock, as the engine is told of it.

#ifndef CQ_MUSIC_TRANSPORT_H
#define CQ_MUSIC_TRANSPORT_H

#include "engine/music/time.h"

// A point in time since the instance began. Neither field ever runs backwards: the clock's ticks
// go on at the host's tempo through loops and locates, and at the last tempo known while stopped.
typedef struct {
  double seconds;
  cq_ticks ticks;
} cq_moment;

typedef enum {
  CQ_TRANSPORT_UPDATE, // A new tempo or metre, or a corrected bar line
  CQ_TRANSPORT_STOP,   // It stopped, or the host's first word is that it stands still
  CQ_TRANSPORT_RESUME, // It rolls on from where it stopped
  CQ_TRANSPORT_LOCATE, // It moved, or starts from a new place. `song` tells whether it rolls
  CQ_TRANSPORT_LOOP,   // It jumped back without stopping
} cq_transport_change;

// Holds from some moment until the next change.
typedef struct {
  cq_transport_change change;
  cq_ticks song;     // The song position at that moment, or CQ_NOWHERE unless rolling
  cq_ticks bar_line; // The clock's ticks at the start of the bar that holds that moment
  float tempo;
  cq_metre metre;
} cq_transport;

#endif
