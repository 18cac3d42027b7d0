// The thesis's ways of generating (sections 4.4 and 5): the network by itself, with no steering.
// Each adds bars to `piece`, in which the bar before each one is its context.

#ifndef CQ_ENSEMBLE_GENERATION_H
#define CQ_ENSEMBLE_GENERATION_H

#include "ensemble/lesson.h"

typedef struct {
  const cq_net* net;
  cq_tape* tape; // Its random numbers are the seed
  float temperatures[CQ_NET_HEADS];
} cq_net_generator;

// Bars like `form` in length and metre, each from the prior. They continue what `piece` holds, or
// follow START.
cq_status cq_net_continue(const cq_net_generator* generator, cq_net_bars* piece, cq_net_bar form,
                          size_t count);

// A bar of `source`, from the middle of what the encoders make of it in its own context.
cq_status cq_net_reconstruct(const cq_net_generator* generator, cq_net_bars* piece,
                             const cq_net_bars* source, size_t index);

// At least two bars, which go along the sphere from the z of one bar of `source` to another's.
cq_status cq_net_interpolate(const cq_net_generator* generator, cq_net_bars* piece,
                             const cq_net_bars* source, size_t from, size_t to, size_t count);

// The summary of the bar before `index`, which may be the bar to come.
cq_matrix cq_net_context_of(cq_tape* tape, const cq_net* net, const cq_net_bars* bars,
                            size_t index);

#endif
