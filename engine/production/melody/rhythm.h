// What the composer wants of a beat's rhythm beyond its habits, as terms of the score. See task.h.

#ifndef CQ_PRODUCTION_MELODY_RHYTHM_H
#define CQ_PRODUCTION_MELODY_RHYTHM_H

#include "production/melody/task.h"

// Bars the cells that divide the beat in a way that nobody has, notes whether the player
// syncopates, and lets a style move the pace.
void cq_prepare_rhythm(const cq_frame* frame, cq_draft* draft);

void cq_prefer_cell(const cq_melody_task* task, int beat, cq_choice* choice);

#endif
