// Trains the tracker's network, by backpropagation through time.

#ifndef CQ_TOOLS_FIT_BEAT_TRAINING_H
#define CQ_TOOLS_FIT_BEAT_TRAINING_H

#include "perception/beat/model.h"
#include "tools/fit_beat/scores.h"

// Starts from random weights, and draws fresh excerpts for each step.
void training_run(const score_library* all, bool afresh, cq_beat_weights* weights);

// The place in its beat that is nearest to a note, and that beat's number in the bar.
int training_place(const excerpt* drawn, const cq_note* note, int* beat);

#endif
