// Music as MahlerNet reads it (Lousseief, "MahlerNet", 2019, section 4.2.1): a series of events,
// each with an offset from the last, a duration, a pitch and an instrument.

#ifndef CQ_ENSEMBLE_EVENTS_H
#define CQ_ENSEMBLE_EVENTS_H

#include "consequent/ensemble.h"

// The network's time is counted in steps. The beat of 6/8 is its quarter note, in triplets.
enum {
  CQ_NET_QUARTER = 24,
  CQ_NET_EIGHTH = 12,
  CQ_NET_LONGEST = 117,
  CQ_NET_TIMES = 60, // The multiples of 3 or 4 up to the longest
  CQ_NET_LOWEST = 17,
  CQ_NET_PITCHES = 96,
  CQ_NET_HIGHEST = CQ_NET_LOWEST + CQ_NET_PITCHES - 1,
};

// Those of the instruments that we name.
enum {
  CQ_NET_PIANO = 0,
  CQ_NET_VIOLIN = 4,
  CQ_NET_VIOLA,
  CQ_NET_CELLO,
  CQ_NET_CHOIR = 10,
  CQ_NET_TRUMPET,
  CQ_NET_TROMBONE,
  CQ_NET_HORN = 14,
  CQ_NET_OBOE = 17, // The thesis's English horn stands for both
  CQ_NET_BASSOON,
  CQ_NET_CLARINET,
  CQ_NET_FLUTE
};

// With no duration it is empty: time passes, and it has no pitch or instrument. One such closes
// every bar at its end, or the network would never learn when to leave a bar.
typedef struct {
  uint8_t of[CQ_NET_HEADS]; // Classes
  int16_t at;               // Steps from the bar line
} cq_net_event;

size_t cq_net_classes(cq_net_head head);
int cq_net_steps(size_t time_class);
// The nearest.
uint8_t cq_net_time_class(int steps);
// Folds what is out of range by octaves.
uint8_t cq_net_pitch_class(int pitch);
// To and from General MIDI's programs, counted from 0.
uint8_t cq_net_instrument(uint8_t program);
uint8_t cq_net_program(uint8_t instrument);

static inline int32_t cq_net_step_ticks(cq_metre metre)
{
  return (cq_metre_is_compound(metre) ? 3 * CQ_QUARTER / 2 : CQ_QUARTER) / CQ_NET_QUARTER;
}

enum {
  CQ_NET_MOST_RINGING = 40
};

// Where the music stands between two events. Starts zeroed.
typedef struct {
  int16_t now;
  int16_t length;    // Of the bar
  bool begun;        // This bar has had an event
  cq_net_event last; // If so
  uint8_t struck;    // Notes that started now
  uint8_t count;
  // The notes that sound, and those that have ended since the last chord was struck.
  struct {
    int16_t end;
    uint8_t pitch;
    uint8_t instrument;
  } notes[CQ_NET_MOST_RINGING];
} cq_net_place;

// Goes on to the start of the next bar.
void cq_net_place_open(cq_net_place* place, int length);
// An event happens in two halves: its offset passes, and then it sounds.
void cq_net_place_wait(cq_net_place* place, size_t offset);
void cq_net_place_sound(cq_net_place* place, cq_net_event event);

#endif
