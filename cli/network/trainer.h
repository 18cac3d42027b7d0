// Trains a network step by step. Each thread takes a share of the batch, and then of the weights.
// A step depends only on the weights and the optimiser, the seed, its number and the number of
// threads, so a run that is resumed ends as one that was never stopped.

#ifndef CQ_NETWORK_TRAINER_H
#define CQ_NETWORK_TRAINER_H

#include "network/repertoire.h"

enum {
  CQ_MOST_TRAINING_THREADS = 16
};

// All that a checkpoint holds beside the arrays.
typedef struct {
  size_t step;
  cq_net_figures epoch; // So far
  double best_loss;
  size_t best_epoch; // From 1, or 0 before the first
} cq_training_state;

typedef struct cq_trainer cq_trainer;

typedef struct {
  cq_trainer* trainer;
  size_t index;
  cq_tape tape;
  cq_net_figures figures;
  cq_status status;
} cq_trainer_share;

struct cq_trainer {
  cq_net_recipe recipe;
  const cq_repertoire* repertoire;
  cq_net* net;
  cq_net_optimiser optimiser;
  cq_training_state state;
  size_t epoch_steps;
  cq_net_example* order; // Of the examples in one epoch
  size_t ordered_epoch;
  size_t threads;
  cq_trainer_share shares[CQ_MOST_TRAINING_THREADS];
};

// Returns NULL, or the cause of failure. Either way the caller closes it, and does not move it.
const char* cq_trainer_open(cq_trainer* trainer, const cq_net_recipe* recipe,
                            const cq_repertoire* repertoire, size_t threads);
void cq_trainer_close(cq_trainer* trainer);

cq_status cq_trainer_step(cq_trainer* trainer);

// The figures of the bars that were kept out.
cq_status cq_trainer_validate(cq_trainer* trainer, cq_net_figures* figures);

#endif
