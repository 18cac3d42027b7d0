// How the network is trained: its schedules, and what becomes of a batch's gradients.

#ifndef CQ_ENSEMBLE_RECIPE_H
#define CQ_ENSEMBLE_RECIPE_H

#include "ensemble/lesson.h"

// A lesson with the beta and the sampling of a step, counted from 0.
cq_net_lesson cq_net_lesson_at(const cq_net_recipe* recipe, size_t step);

// Each has a value for each weight, and starts zeroed.
typedef struct {
  float* gradients;
  float* means;
  float* squares;
} cq_net_optimiser;

// Moves the weights from `first` up to `end`, and clears their gradients, which were summed over
// so many lessons. `progress` is the share of the whole run that is done.
void cq_net_descend(cq_net* net, const cq_net_optimiser* optimiser, const cq_net_recipe* recipe,
                    size_t step, double progress, size_t lessons, size_t first, size_t end);

#endif
