// Draws one bar several times with the network held steady, and keeps the best.
//
// The network proposes, and its logits are lowered for what a musician would not write: an onset
// off the metre's grid, a part that falls silent, leaves its range, leaps or crosses, a note out of
// the key, a clash on the beat, consecutive fifths. Given notes are put in its way as if it had
// chosen them. A draw is judged by what it paid for such faults, and by how likely the network
// then finds the melody. Times are steps from the bar line, and may lie beyond the bar.

#ifndef CQ_ENSEMBLE_CONDUCTOR_H
#define CQ_ENSEMBLE_CONDUCTOR_H

#include "ensemble/layers.h"
#include "ensemble/seating.h"

enum {
  CQ_MOST_DRAWS = 6,
  CQ_MOST_BAR_EVENTS = 160,
  CQ_ANY_PITCH = UINT8_MAX,
};

typedef struct {
  int32_t at;
  int32_t length;
  uint8_t pitch; // A given note may leave it to the network
  uint8_t part;
  const cq_heard* source; // Of a given note
} cq_bar_note;

// What each part is doing.
typedef struct {
  int32_t since;
  int32_t until;
  int pitch;  // 0 before its first note
  int before; // The pitch before that
} cq_seat_state;

typedef struct {
  const cq_seating* parts;
  cq_seat_state states[CQ_MOST_SEATS];
  const cq_bar_note* given; // By time, and then from the bottom up
  size_t given_count;
  bool led; // The top part is given

  int32_t length;
  int32_t beat;
  int32_t open;    // It adds notes from here
  int32_t cadence; // The last chord, or the end if there is none
  int32_t end;
  uint32_t grid; // Bit n: a note may start n steps into a quarter

  uint16_t scale;   // Pitch classes. Others are rare
  uint16_t allowed; // Others are never played
  uint16_t chord;   // Favoured, if any
  int tonic;        // The root of the last chord, or -1 if that is free
  bool minor;
  float temperature;
  float pace;    // The mean length of the notes played
  float density; // From -1 to 1: from twice that to half of it
} cq_bar_task;

typedef struct {
  cq_net_event events[CQ_MOST_BAR_EVENTS + 1];
  size_t event_count;
  cq_bar_note notes[CQ_MOST_BAR_EVENTS];
  size_t count;
  cq_seat_state states[CQ_MOST_SEATS];
  float faults; // In nats
  float doubts; // The network's surprise at the top part
} cq_drawn_bar;

// One draw for each row of z. The best lies on the tape, and is NULL if that has failed.
const cq_drawn_bar* cq_conduct(cq_tape* tape, const cq_net* net, const cq_bar_task* task,
                               cq_matrix z, cq_matrix context, const cq_net_place* place);

#endif
