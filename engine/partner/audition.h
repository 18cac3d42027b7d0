// What the musician does with a phrase once it is there: ManuScore's alternatives, new pitches or
// rhythm, hearing it again, holding it as a loop, and steering it while it plays.

#ifndef CQ_PARTNER_AUDITION_H
#define CQ_PARTNER_AUDITION_H

#include "partner/performer.h"

// What has been asked for since the last decision. Starts zeroed.
typedef struct {
  size_t alternative; // From 1
  int again;          // As cq_answers_sounded counts, or CQ_PRESENT_ANSWER
  bool new_pitches;
  bool new_rhythm;
  bool steered;           // A phrase that has yet to start should be composed again
  bool refit;             // One that sounds should be fitted to the range, key, chord or gesture
  double steered_seconds; // When we last did either
} cq_wishes;

// Follows `steered` and `refit`, now or when it is time.
void cq_audition_steer(cq_performer* performer, cq_wishes* wishes);

// Grants the first of the other wishes. True if more may be left.
bool cq_audition_grant(cq_performer* performer, cq_wishes* wishes);

// Keeps the present turn going round, or else the last that sounded. False if there is neither, or
// if it has sections left to go on with first.
bool cq_audition_hold(cq_performer* performer);

// Goes on with a long turn that is being played again. False unless its next section is there.
bool cq_audition_go_on(cq_performer* performer);

#endif
