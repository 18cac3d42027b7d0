// The weights that a model starts with, and their stored form.

#ifndef CQ_MEMORY_EXPECTATION_WEIGHTS_H
#define CQ_MEMORY_EXPECTATION_WEIGHTS_H

#include "consequent/base.h"
#include "memory/expectation/forecast.h"

typedef struct cq_expectation cq_expectation;

enum {
  CQ_FOR_PITCH,
  CQ_FOR_GAP,
  CQ_TARGETS
};

typedef union {
  float all[CQ_TARGETS * sizeof(cq_target_weights) / sizeof(float)];
  cq_target_weights of[CQ_TARGETS];
} cq_all_weights;

// Fitted by tools/fit_expectation.c.
extern const cq_all_weights cq_starting_weights;

void cq_all_weights_write(const cq_all_weights* weights, cq_bytes* bytes);
void cq_all_weights_read(cq_all_weights* weights, cq_reader* reader);

// A model's own weights, which start as a copy of the above. NULL if memory runs out.
cq_all_weights* cq_expectation_weights(cq_expectation* expectation);

// As cq_expectation_learn, but adapts the caller's weights to every note, at the caller's rate.
// A NULL note ends the piece.
cq_status cq_expectation_fit(cq_expectation* expectation, const cq_heard* heard,
                             cq_all_weights* weights, float rate);

#endif
