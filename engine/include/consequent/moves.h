// Turns notes' pedal and curves (cq_nuance) back into the moves of controllers, for playing them
// and for writing them to a file.
//
// Where notes overlap on a channel, the latest one with curves moves the wheels. The pedal goes
// down where a note says so or needs it, and comes up where a note says so, or else when the last
// note has sounded to its end. Once it is made it allocates nothing, and the work of each call is
// bounded.

#ifndef CQ_MOVES_H
#define CQ_MOVES_H

#include "consequent/music.h"

enum {
  CQ_AT_REST = UINT16_MAX, // In place of a value: no note has a curve for the controller any more
};

typedef void cq_move_sink(void* handle, cq_ticks at, cq_expression move);

typedef struct cq_moves cq_moves;

// NULL if memory runs out.
cq_moves* cq_moves_new(cq_move_sink* sink, void* handle);
void cq_moves_free(cq_moves* moves);

// Call it just before each note-on, after cq_moves_advance has been called for the note's start.
void cq_moves_strike(cq_moves* moves, const cq_note* note);

// Makes every move that is due by a time. Returns when the next is, or INT64_MAX.
cq_ticks cq_moves_advance(cq_moves* moves, cq_ticks now);

// Forgets a channel's pedal and curves, and sends nothing. The caller resets its controllers.
void cq_moves_forget(cq_moves* moves, uint8_t channel);

#endif
