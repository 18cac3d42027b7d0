// What the composer wants of a tune beyond its habits, as terms of the score. See task.h.
#ifndef CQ_PRODUCTION_MELODY_PREFERENCES_H
#define CQ_PRODUCTION_MELODY_PREFERENCES_H

#include "production/melody/task.h"

// `theme` is the bar that the phrase would like to open with, or -1.
void cq_prefer_source(const cq_melody_task* task, int bar, int theme, cq_choice* choice);
void cq_prefer_close(const cq_melody_task* task, int theme, cq_choice* choice);
void cq_prefer_close_beat(const cq_melody_task* task, cq_choice* choice);
void cq_prefer_approach(const cq_melody_task* task, int tone, cq_choice* choice);
void cq_prefer_hold(const cq_melody_task* task, cq_choice* choice);

void cq_prefer_pitch(const cq_melody_task* task, int tone, cq_choice* choice);

// For the finished draft: that it is no echo and no loop, does not rock or drift, and steps to its
// close. Where it `takes_up` old bars, the form has already said how much of them may come back.
float cq_prefer_draft(const cq_melody_task* task, bool takes_up);

#endif
