// Turn-taking: when each mode plays, for how long, and when it gives way.

#ifndef CQ_PARTNER_TURNS_H
#define CQ_PARTNER_TURNS_H

#include "partner/audition.h"
#include "partner/patience.h"

// What a decision goes through, in this order. Each may begin work for the performer.
typedef enum {
  CQ_DECIDE_AFRESH,
  CQ_DECIDE_JOINING,
  CQ_DECIDE_STEERING,
  CQ_DECIDE_WISHES,
  CQ_DECIDE_GOING_ON,
  CQ_DECIDE_NEXT_TURN,
  CQ_DECIDED,
} cq_deciding;

// Starts zeroed, but for what the performer needs.
typedef struct {
  cq_performer performer;
  cq_deciding deciding;
  cq_wishes wishes;
  cq_patience patience;
  bool regrid;    // The bars may have moved under the phrase
  bool rolled;    // The song has just begun to, or been located as it rolls
  bool triggered; // To play from the next beat
  int triggered_bars;
  bool asked; // To continue from `asked_from` on the clock, `asked_delay` later
  cq_ticks asked_from;
  cq_ticks asked_delay;
  bool trading;
  double first_note_seconds; // Of the trading
  cq_ticks players_turn;     // About where it began, on the notes' timeline
  cq_grid counted;           // The bars that it is counted in
} cq_turns;

// Each of these follows the stage's own change.
void cq_turns_key_down(cq_turns* turns);
void cq_turns_interrupt(cq_turns* turns);
void cq_turns_generate_on(cq_turns* turns);

// As CQ_EVENT_CONTINUE.
void cq_turns_ask(cq_turns* turns, cq_ticks delay);

// Call it at the performer's `due_seconds`, and again for as long as it returns true: it takes one
// short step. Nothing else may change meanwhile.
bool cq_turns_decide(cq_turns* turns);

#endif
