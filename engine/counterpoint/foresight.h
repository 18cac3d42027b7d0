// Prepares tables of replies. Each reply to a likely note also bears the cost of going on from it
// to the notes that the expectation model thinks will follow.

#ifndef CQ_COUNTERPOINT_FORESIGHT_H
#define CQ_COUNTERPOINT_FORESIGHT_H

#include "counterpoint/replies.h"

typedef struct {
  const cq_heard* tune; // So far, as cq_top_line gives it. May be empty if the limits fix the key
  size_t count;
  cq_layers layers;
  cq_voicing_limits limits;
  uint64_t seed;
} cq_outlook;

// Starts zeroed. It keeps the rows of the present key from one table to the next.
typedef struct {
  cq_voicing_counts counts;
  cq_chord_model model;
  cq_voicing_limits limits;
  cq_replies plain;
  cq_voicing_counts latest_counts;
} cq_foresight;

// Writes all of the table but its times. It depends on the outlook alone.
void cq_foresee(cq_foresight* foresight, const cq_outlook* outlook, cq_replies* replies);

#endif
