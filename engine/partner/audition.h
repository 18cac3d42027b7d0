// What the musician asks of a phrase once it is there: ManuScore's alternatives, new pitches or
// rhythm, hearing it again, and steering it while it plays. Each request is kept until the turns
// next decide what to play.

#ifndef CQ_PARTNER_AUDITION_H
#define CQ_PARTNER_AUDITION_H

#include "partner/performer.h"

// Starts zeroed.
typedef struct {
  size_t alternative; // From 1
  int again;          // As cq_answers_sounded counts, or CQ_PRESENT_ANSWER
  bool new_pitches;
  bool new_rhythm;
  bool steered;           // A phrase that has yet to start should be composed again
  bool refit;             // One that sounds should be fitted to the range, key, chord or gesture
  double steered_seconds; // When we last did either
} cq_audition;

// Takes a command, or a change of a control, the chord or the gesture.
void cq_audition_hear(cq_audition* audition, const cq_performer* performer, const cq_live* live,
                      const cq_event* event);

// The answer that a command's value means, as `again` counts.
int cq_audition_answer(const cq_performer* performer, const cq_live* live, int value);

// Follows the steering, now or when it is time, and then carries out the other requests. It stops
// once the performer has work.
void cq_audition_grant(cq_audition* audition, cq_performer* performer, cq_schedule* schedule);

#endif
