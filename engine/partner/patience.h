// How long a silence must be before we take it for the end of the player's turn and not a breath.

#ifndef CQ_PARTNER_PATIENCE_H
#define CQ_PARTNER_PATIENCE_H

#include <stdbool.h>
#include <stddef.h>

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

// When to come in, in seconds after the last key came up.
typedef struct {
  double earliest_seconds; // Sooner risks cutting into a breath
  double latest_seconds;   // Later seems unresponsive, which is worse
} cq_entry_window;

cq_entry_window cq_patience_window(const cq_patience* patience, double lifted_seconds,
                                   double pause_seconds, double bar_seconds);

#endif
