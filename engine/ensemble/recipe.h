// How the network is trained: its schedules, and what becomes of a batch's gradients.

#ifndef CQ_ENSEMBLE_RECIPE_H
#define CQ_ENSEMBLE_RECIPE_H

#include "ensemble/lesson.h"

// Counts are of steps, each being one batch.
typedef struct {
  cq_net_shape shape;
  uint32_t seed;
  uint32_t epochs;
  uint32_t patience; // Stops after so many epochs without a better validation loss
  uint32_t batch;
  uint32_t transposition; // Up to so many semitones either way
  uint32_t rmsprop;       // In place of Adam
  uint32_t steady;        // The rate neither warms up nor falls, and the weights do not decay
  float rate;
  float dropout;
  float beta;
  float free_bits;
  uint32_t annealing; // Beta rises from 0, and is 63% of the way after so many
  // Scheduled sampling, by at most one of these
  uint32_t linear_sampling;  // The truth is fed less and less, and after so many never
  uint32_t sigmoid_sampling; // The rate of the inverse sigmoid
} cq_net_recipe;

// Ours, for some minutes on a processor, and the final one of the thesis (section 5.2.4).
extern const cq_net_recipe cq_net_usual_recipe;
extern const cq_net_recipe cq_net_thesis_recipe;

// NULL, or why it cannot be followed.
const char* cq_net_recipe_fault(const cq_net_recipe* recipe);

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
