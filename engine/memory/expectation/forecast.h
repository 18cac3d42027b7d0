// One forecast, of a pitch or of a gap: gathers every expert's opinion, mixes them, and lets the
// weights learn from what came.

#ifndef CQ_MEMORY_EXPECTATION_FORECAST_H
#define CQ_MEMORY_EXPECTATION_FORECAST_H

#include "memory/expectation/contexts.h"
#include "memory/expectation/repetition.h"

// All that is learnt by gradient descent, for one of the two.
typedef struct {
  cq_repetition repetition;
  cq_mixer mixer;
} cq_target_weights;

typedef struct {
  const cq_target_weights* weights;
  const cq_contexts* counts[2]; // They are added together. Either may be NULL
  const cq_history* line;
  const cq_situation* place; // Where the pitch lies; NULL to forecast the next gap
} cq_question;

typedef struct {
  cq_evidence evidence;
  cq_ballots ballots;
  cq_mixture mixture;
} cq_forecast;

void cq_forecast_make(const cq_question* question, cq_forecast* forecast);

// Moves the weights that made a forecast towards the symbol that came.
void cq_forecast_adapt(cq_target_weights* weights, const cq_question* question,
                       const cq_forecast* forecast, int symbol, float rate);

#endif
