// Trade mode's count of bars: where the player's turn began, and so where ours does.

#ifndef CQ_PARTNER_TRADING_H
#define CQ_PARTNER_TRADING_H

#include "partner/hearing.h"
#include "partner/schedule.h"
#include "partner/turn.h"

// Zeroed, no trading is going on.
typedef struct {
  bool on;
  double first_note_seconds; // Of the player's first turn, or NAN once that is over
  cq_ticks players_turn;     // About where it began, on the notes' timeline
  cq_grid counted;           // The bars that it is counted in
} cq_trading;

// Four bars are four bars, even if the song's metre changes among them.
void cq_trading_recount(cq_trading* trading, const cq_live* live, const cq_grid* grid);

// The next turn of ours that a cue can be ready for.
cq_turn cq_trading_next_turn(cq_trading* trading, const cq_schedule* schedule,
                             const cq_unsettled* unsettled);

#endif
