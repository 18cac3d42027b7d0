// One forecast of a pitch: gathers every expert's opinion, mixes them, and lets the weights learn
// from the pitch that came.

#ifndef CQ_MEMORY_EXPECTATION_FORECAST_H
#define CQ_MEMORY_EXPECTATION_FORECAST_H

#include "memory/expectation/contexts.h"
#include "memory/expectation/repetition.h"

// All that is learnt by gradient descent.
typedef union cq_forecast_weights {
  float all[(sizeof(cq_repetition) + sizeof(cq_mixer)) / sizeof(float)];
  struct {
    cq_repetition repetition;
    cq_mixer mixer;
  };
} cq_forecast_weights;

// Fitted by tools/fit_expectation.c.
extern const cq_forecast_weights cq_starting_weights;

void cq_forecast_weights_write(const cq_forecast_weights* weights, cq_bytes* bytes);
void cq_forecast_weights_read(cq_forecast_weights* weights, cq_reader* reader);

typedef struct {
  const cq_forecast_weights* weights;
  const cq_contexts* counts[2]; // They are added together. Either may be NULL
  const cq_history* line;
  const cq_situation* place;
} cq_question;

// The probability of each move.
cq_row cq_forecast(const cq_question* question);

// Moves the question's weights, which must be these, towards the move that came.
void cq_forecast_adapt(cq_forecast_weights* weights, const cq_question* question, int move,
                       float rate);

#endif
