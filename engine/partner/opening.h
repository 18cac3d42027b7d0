// The first notes after the transport starts, which no cue made at that moment is in time for.
//
// While the song stands still an understudy, a copy of the stage, the ear and the turns, is told
// that it rolls. What that one plays within the lead is sent as a cue that awaits the roll. The
// partner itself does not change, and at the real roll decides the same and cues the rest. So all
// after the lead is the same whether or not there was time for this.

#ifndef CQ_PARTNER_OPENING_H
#define CQ_PARTNER_OPENING_H

#include "partner/turns.h"

typedef struct cq_understudy cq_understudy;

// Starts zeroed, but for an infinite `due_seconds`.
typedef struct {
  double due_seconds;
  cq_roll roll;              // As last told, or with no change unless the song stands
  bool offered;              // The last cue had notes
  cq_understudy* understudy; // While it is at work
} cq_opening;

void cq_opening_free(cq_opening* opening);

// After each event.
void cq_opening_hear(cq_opening* opening, const cq_stage* stage, const cq_event* event);

// After anything else that may change what a roll would bring.
void cq_opening_reconsider(cq_opening* opening, const cq_stage* stage);

// Call this at `due_seconds`, and then the other for as long as there is an understudy. Nothing
// else may change meanwhile. While a take is open there is no knowing what will be learnt from it.
void cq_opening_begin(cq_opening* opening, cq_turns* turns, bool in_take);
void cq_opening_step(cq_opening* opening, cq_turns* turns);

#endif
