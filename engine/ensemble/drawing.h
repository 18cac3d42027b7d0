// Decodes one bar, an event at a time, and samples from what the heads give.

#ifndef CQ_ENSEMBLE_DRAWING_H
#define CQ_ENSEMBLE_DRAWING_H

#include "ensemble/layers.h"

// For each event, ask the heads in their order and write each choice into `event`. Then pass that
// to cq_net_place_sound.
typedef struct {
  cq_net_place place;
  cq_net_event event;
  cq_tape* tape;
  const cq_net* net;
  cq_net_decoder decoder;
  cq_matrix decoded;
  size_t used; // Of the tape's memory, between events
} cq_net_drawing;

// From one row of z and one of context. The tape must not be learning.
cq_net_drawing cq_net_begin_drawing(cq_tape* tape, const cq_net* net, cq_matrix z,
                                    cq_matrix context, cq_net_place place);

// Returns a head's logits, which the caller may change. They are NULL if the event has no such
// property to choose, or the tape has failed. A network of pitch alone plays eighth notes.
float* cq_net_ask(cq_net_drawing* drawing, cq_net_head head);

// The thesis's second mask: a chord runs from low to high. Only for generating.
void cq_net_mask_lower(const cq_net_place* place, float* logits);

uint8_t cq_net_likeliest(const float* logits, cq_net_head head);

// A class drawn by the softmax, or the likeliest at a temperature of 0.
uint8_t cq_net_sample(cq_tape* tape, const float* logits, cq_net_head head, float temperature);

// Moves z along the sphere toward another, by a share from 0 to 1 of the way.
void cq_net_slerp(const cq_tape* tape, cq_matrix z, cq_matrix goal, float share);

#endif
