// Herremans, Sörensen and Conklin's vertical viewpoint, as a transition matrix between dyads.
//
// A step from one dyad to the next has three linked features: the pitch-class interval of each
// voice, and the one between them. Those of the slides' dyads (60, 48) and (65, 50) are [5, 2, 3].
// A feature's probability, shared out over the steps open to a dyad, is that step's.

#ifndef CQ_COUNTERPOINT_DYADS_H
#define CQ_COUNTERPOINT_DYADS_H

#include "memory/voicings.h"

void cq_dyad_model_make(cq_dyad_model* model, const cq_voicing_tables* counts);

// The negative logarithm of a step's probability.
static inline float cq_dyad_nats(const cq_dyad_model* model, int upper, int lower, int next_upper,
                                 int next_lower)
{
  return model->nats[cq_pitch_class(next_upper - upper)][cq_pitch_class(next_lower - lower)]
                    [cq_pitch_class(next_upper - next_lower)];
}

#endif
