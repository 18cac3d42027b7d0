// When we come in. Answer and Continue mode wait until a silence is more than a breath, and Trade
// mode counts bars.

#ifndef CQ_PARTNER_ENTRY_H
#define CQ_PARTNER_ENTRY_H

#include "partner/hearing.h"
#include "partner/schedule.h"
#include "partner/turn.h"

// How the player breathes. Starts zeroed.
typedef struct {
  size_t attacks;         // Notes and chords that the player has struck
  double first_seconds;   // The first of them
  double struck_seconds;  // The latest
  double pace_seconds;    // A running mean of the time from one to the next
  double breath_seconds;  // The longest silence that the player has lately played on after
  bool has_been_answered; // We have come in, if only to be cut off
  double gaps_seconds[4]; // The latest silences that were too short to be rests
  unsigned gap_count;
} cq_patience;

// A key has gone down. In the silence before it we played for `answered_seconds`, which is 0 or
// less if we had yet to begin.
void cq_patience_hear(cq_patience* patience, const cq_live* live, double answered_seconds);

// An answer that comes in at the right time, now that all keys are up.
cq_turn cq_patience_answer(const cq_patience* patience, const cq_schedule* schedule,
                           const cq_grid* grid);

// When the silence will have lasted longer than the player's staccato, so that Continue mode may
// resume.
double cq_patience_resume_seconds(const cq_patience* patience, const cq_live* live);

// Trade mode's count of bars.
typedef struct {
  double first_note_seconds; // Of the player's first turn, or NAN once that is over
  cq_ticks players_turn;     // About where it began, on the notes' timeline
  cq_grid counted;           // The bars that it is counted in
} cq_trading;

// The player's first turn begins with the key that has just gone down.
cq_trading cq_trading_begin(const cq_live* live, const cq_grid* grid);

// Their next turn begins at this time.
void cq_trading_hand_back(cq_trading* trading, cq_ticks at);

// Call it when the grid may have changed. A turn keeps its number of bars if the metre changes.
void cq_trading_recount(cq_trading* trading, const cq_live* live, const cq_grid* grid);

// The next turn of ours that a cue can be ready for.
cq_turn cq_trading_next_turn(cq_trading* trading, const cq_schedule* schedule,
                             const cq_unsettled* unsettled);

#endif
