// Learns habits from real music: finds the plan that its bars follow, then takes each decision that
// would have composed it as an example.

#ifndef CQ_MEMORY_HABITS_STUDY_H
#define CQ_MEMORY_HABITS_STUDY_H

#include "memory/habits/choice.h"

// A study under way. All zeros is none.
typedef struct {
  cq_draft draft;
  cq_choice choice;
  cq_key keys[CQ_MOST_HEARD]; // Of the notes that the tune was taken from
  uint64_t one_in;
  int tones;
  int bars;
  int stop; // The bar before which the next passage ends
  bool closes;
} cq_study;

// Takes from 1 to CQ_MOST_HEARD notes. `ended` if the piece ends with them. One in so many of their
// passages will be studied, by lot.
void cq_study_begin(cq_study* study, const cq_heard* notes, size_t count, bool ended,
                    uint64_t one_in);

static inline bool cq_study_is_over(const cq_study* study)
{
  return study->stop <= 0 || study->stop > study->bars;
}

// Goes on until it is over, or has studied about so many tones.
void cq_study_on(cq_weight_learner* learner, cq_study* study, size_t most_tones);

#endif
