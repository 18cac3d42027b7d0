// What one bar of an arrangement must keep to. Times are steps from the bar line, and may lie
// beyond the bar.

#ifndef CQ_ENSEMBLE_BAR_TASK_H
#define CQ_ENSEMBLE_BAR_TASK_H

#include "ensemble/seating.h"

enum {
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

#endif
