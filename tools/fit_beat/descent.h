// One step down the gradient of a matrix of weights, by Muon (Jordan and others, 2024): the
// momentum is made orthogonal, so that the network learns as fast in rare directions as in common.

#ifndef CQ_TOOLS_FIT_BEAT_DESCENT_H
#define CQ_TOOLS_FIT_BEAT_DESCENT_H

#include "ensemble/tape.h"

// Moves each weight by about `rate` / 5, and clears its gradient. `momentum` has one number for
// each weight, and starts zeroed.
void descent_step(cq_tape* tape, cq_matrix weights, float* momentum, float rate);

#endif
