// The inside of a cq_repertoire (consequent/ensemble.h), which the trainer reads.

#ifndef CQ_ENSEMBLE_REPERTOIRE_H
#define CQ_ENSEMBLE_REPERTOIRE_H

#include "ensemble/lesson.h"

typedef struct {
  cq_net_example* items;
  size_t count;
  size_t capacity;
} cq_examples;

struct cq_repertoire {
  uint32_t most_events;
  bool needs_notes; // A bar with none is left out
  cq_net_bars bars;
  cq_examples learning;
  cq_examples validation;
};

// Adds the figures of a lesson of any size, and learns nothing. The same seed gives the same.
cq_status cq_examine(cq_tape* tape, const cq_net* net, cq_net_lesson lesson, uint64_t seed,
                     cq_net_figures* figures);

#endif
