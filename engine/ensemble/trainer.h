// The inside of a cq_trainer (consequent/ensemble.h). Each thread takes a share of the batch, and
// then of the weights.

#ifndef CQ_ENSEMBLE_TRAINER_H
#define CQ_ENSEMBLE_TRAINER_H

#include "ensemble/recipe.h"
#include "ensemble/repertoire.h"

typedef struct {
  cq_tape tape;
  cq_net_figures figures;
  cq_status status;
} cq_trainer_share;

struct cq_trainer {
  cq_net_recipe recipe;
  const cq_repertoire* repertoire;
  cq_net_machine machine;
  cq_net* net;
  cq_net_optimiser optimiser;
  cq_training_state state;
  size_t epoch_steps;
  cq_net_example* order; // Of the examples in one epoch
  size_t ordered_epoch;
  size_t threads;
  cq_trainer_share shares[CQ_MOST_TRAINING_THREADS];
};

#endif
