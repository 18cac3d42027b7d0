// Learns habits from real music: finds the plan that its bars follow, then takes each decision that
// would have composed it as an example.

#ifndef CQ_MEMORY_HABITS_STUDY_H
#define CQ_MEMORY_HABITS_STUDY_H

#include "engine/memory/habits/choice.h"

// Room to work in.
typedef struct {
  cq_draft draft;
  cq_choice choice;
} cq_desk;

// Takes from 1 to CQ_MOST_HEARD notes. `ended` if the piece ends with them. Studies one in
// so many of their passages, by lot.
void cq_study(cq_learner* learner, cq_desk* desk, const cq_heard* notes, size_t count, bool ended,
              uint64_t one_in);

#endif
