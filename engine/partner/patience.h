// How long a silence must be before we take it for the end of the player's turn and not a breath.

#ifndef CQ_PARTNER_PATIENCE_H
#define CQ_PARTNER_PATIENCE_H

#include "partner/schedule.h"

// Starts zeroed.
typedef struct {
  size_t attacks;         // Notes and chords that the player has struck
  double first_seconds;   // The first of them
  double struck_seconds;  // The latest
  double pace_seconds;    // A running mean of the time from one to the next
  double breath_seconds;  // The longest silence that the player has lately played on after
  bool has_been_answered; // We have come in, if only to be cut off
} cq_patience;

// A key goes down after `silence_seconds` with all keys up. In that silence we played for
// `answered_seconds`, which is 0 or less if we had yet to begin.
void cq_patience_hear(cq_patience* patience, double seconds, double silence_seconds,
                      double answered_seconds);

typedef struct {
  cq_ticks start;
  cq_ticks latest; // A later first note would seem unresponsive
} cq_entry;

// Where an answer comes in, now that all keys are up.
cq_entry cq_patience_entry(const cq_patience* patience, const cq_schedule* schedule,
                           const cq_grid* grid);

#endif
