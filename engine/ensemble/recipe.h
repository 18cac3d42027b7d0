// The schedules of training: what a recipe asks of each step.

#ifndef CQ_ENSEMBLE_RECIPE_H
#define CQ_ENSEMBLE_RECIPE_H

#include "ensemble/batch.h"
#include "support/kernels.h"

// Writes the examples in the order of an epoch, each with its transposition.
void cq_net_shuffle(const cq_net_recipe* recipe, size_t epoch, const cq_net_example* examples,
                    size_t count, cq_net_example* order);

// A batch with the beta and the sampling of a step, counted from 0.
cq_net_batch cq_net_batch_at(const cq_net_recipe* recipe, size_t step);

// How the weights move in one of so many steps.
cq_net_descent cq_net_descent_at(const cq_net_recipe* recipe, size_t step, size_t steps);

#endif
