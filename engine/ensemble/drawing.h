// Decodes bars event by event, several side by side, as they then share each pass over the weights.

#ifndef CQ_ENSEMBLE_DRAWING_H
#define CQ_ENSEMBLE_DRAWING_H

#include "ensemble/layers.h"

// Makes the choices. `bar` counts the rows of z.
typedef struct {
  void* handle;
  // Returns a head's class. It may change the logits.
  size_t (*choose)(void* handle, size_t bar, cq_net_head head, const cq_net_place* place,
                   float* logits);
  // The event has sounded. Returns whether the bar goes on. It may change what is fed back.
  bool (*took)(void* handle, size_t bar, cq_net_event event, cq_net_place* place);
  bool knows_instruments; // So that head is not run, and has no logits
} cq_net_guide;

// Draws a bar for each row of z, from as many places, which are used up. The tape is not learning.
// A network of pitch alone plays eighth notes on a piano.
void cq_net_draw(cq_tape* tape, const cq_net* net, cq_matrix z, cq_matrix contexts,
                 cq_net_place* places, const cq_net_guide* guide);

// The thesis's second mask: a chord runs from low to high. Only for generating.
void cq_net_mask_lower(const cq_net_place* place, float* logits);

size_t cq_net_likeliest(const float* logits, size_t count);

// A class drawn by the softmax, or the likeliest at a temperature of 0.
size_t cq_net_sample(cq_tape* tape, const float* logits, size_t count, float temperature);

// The surprise at a class, in nats. `chances` gets the softmax.
float cq_net_surprise(const float* logits, size_t count, size_t chosen, float* chances);

// Rows of z from the prior.
cq_matrix cq_net_prior(cq_tape* tape, const cq_net* net, size_t count);

// Spherical interpolation, from a at 0 to b at 1. `between` may be either.
void cq_net_slerp(const float* a, const float* b, float share, size_t count, float* between);

#endif
