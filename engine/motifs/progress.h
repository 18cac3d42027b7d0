// How a long search tells how far it has come.

#ifndef CQ_MOTIFS_PROGRESS_H
#define CQ_MOTIFS_PROGRESS_H

#include "consequent/motifs.h"

typedef struct {
  cq_progress* progress; // May be NULL
  size_t done;
  size_t total;
} cq_step_count;

static inline void cq_count_step(cq_step_count* steps)
{
  ++steps->done;
  if (steps->progress) {
    steps->progress(steps->done, steps->total);
  }
}

#endif
