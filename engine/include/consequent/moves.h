// Turns notes' pedal and curves (cq_nuance) back into the moves of controllers, for playing them
// and for writing them to a file.
//
// Where notes overlap on a channel, the latest that has curves has the wheels. The pedal goes
// down where a note says so or needs it, and comes up where a note says so, or else when the last
// note has sounded to its end. Nothing here allocates, and the work of each call is bounded.

#ifndef CQ_MOVES_H
#define CQ_MOVES_H

#include "consequent/music.h"

enum {
  CQ_AT_REST = UINT16_MAX, // In place of a value: no note has a curve for the controller any more
  CQ_MOST_CURVED_NOTES = 24,
};

typedef void cq_move_sink(void* handle, cq_ticks at, cq_expression move);

typedef struct {
  bool is_down;
  bool will_lift; // At `lift`
  bool will_press;
  cq_ticks lift;
  cq_ticks press;
  cq_ticks needed_until;
} cq_pedalling;

typedef struct {
  cq_note note;
  uint16_t key_pressure; // As last sent
} cq_curved_note;

// Starts zeroed but for `sink` and `handle`. The other fields are private.
typedef struct {
  cq_move_sink* sink;
  void* handle;
  cq_pedalling pedals[CQ_CHANNELS];
  cq_curved_note held[CQ_MOST_CURVED_NOTES]; // Oldest first
  size_t held_count;
  cq_ticks next_step;
  uint8_t moved[CQ_CHANNELS]; // Bit n: controller n is not at rest, and has its value in `values`
  uint16_t values[CQ_CHANNELS][CQ_VOLUME];
} cq_moves;

// Call it just before the note-on, once the moves have been brought up to the note's start.
void cq_moves_strike(cq_moves* moves, const cq_note* note);

// Makes every move that is due by a time. Returns when the next is, or INT64_MAX.
cq_ticks cq_moves_advance(cq_moves* moves, cq_ticks now);

// Forgets a channel's pedal and curves, and sends nothing: the caller puts its controllers right.
void cq_moves_forget(cq_moves* moves, uint8_t channel);

#endif
