// What the composer wants beyond its habits. Each preference is a term in nats, added to the score
// of an option before it is drawn or of a finished draft before the best is taken, so that a new
// one is a new term here and nothing else. The steering (steer.h) and a revision
// (revision.h) add theirs in the same way.

#ifndef CQ_PRODUCTION_MELODY_PREFERENCES_H
#define CQ_PRODUCTION_MELODY_PREFERENCES_H

#include "memory/habits/choice.h"
#include "production/form/frame.h"
#include "production/melody/proposal.h"

// What a draft is drawn under.
typedef struct {
  const cq_frame* frame;
  const cq_draft* draft;
  const cq_proposal* proposal;
  int theme; // The bar that the phrase would like to open with, or -1
} cq_melody_task;

void cq_prefer_source(const cq_melody_task* task, int bar, cq_choice* choice);
void cq_prefer_close(const cq_melody_task* task, cq_choice* choice);
void cq_prefer_close_beat(const cq_melody_task* task, cq_choice* choice);
void cq_prefer_approach(const cq_melody_task* task, int tone, cq_choice* choice);
void cq_prefer_hold(const cq_melody_task* task, cq_choice* choice);
void cq_prefer_cell(const cq_melody_task* task, int beat, cq_choice* choice);
void cq_prefer_pitch(const cq_melody_task* task, int tone, cq_choice* choice);

// For the finished draft: that it is no echo and no loop, does not rock or drift, and steps to its
// close.
float cq_prefer_draft(const cq_melody_task* task);

#endif
