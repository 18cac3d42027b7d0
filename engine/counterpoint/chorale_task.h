// A tune to be harmonised, and how.

#ifndef CQ_COUNTERPOINT_CHORALE_TASK_H
#define CQ_COUNTERPOINT_CHORALE_TASK_H

#include "consequent/counterpoint.h"
#include "counterpoint/other_parts.h"

typedef struct {
  const cq_heard* tune; // As cq_top_line gives it, with its keys and phrases
  size_t count;
  cq_layers layers;
  cq_voicing_limits limits;
  uint16_t chord;             // Pitch classes that the player holds under it all, or 0
  cq_other_parts other_parts; // The piece's other notes, which must outlive the work
  bool sampled;               // By `seed`, rather than Viterbi's best path
  uint64_t seed;
  bool closes; // The last note ends the piece, and not just a phrase
} cq_chorale_task;

#endif
