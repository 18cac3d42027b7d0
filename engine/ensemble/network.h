// MahlerNet's sizes and weights (sections 4.2.3 to 4.2.6).

#ifndef CQ_ENSEMBLE_NETWORK_H
#define CQ_ENSEMBLE_NETWORK_H

#include "consequent/ensemble_training.h"
#include "ensemble/events.h"

enum {
  CQ_NET_MOST_LAYERS = 4,
  // The BALSTM's convolution
  CQ_NET_FILTERS = 64,
  CQ_NET_VICINITY = 25,
};

// A matrix among the weights.
typedef struct {
  size_t at;
  size_t rows;
  size_t columns;
} cq_net_block;

// A layer sums a dense input times `dense`, and the rows of `sparse` that its `sections` pick.
typedef struct {
  unsigned sections;
  cq_net_block sparse;
  cq_net_block dense;
  cq_net_block affine; // With batch normalisation
  cq_net_block moments;
} cq_net_layer;

typedef struct {
  size_t count;
  struct {
    cq_net_layer input;
    cq_net_block recurrent;
    cq_net_block start_output; // An encoder's are learnt
    cq_net_block start_cell;
  } layers[CQ_NET_MOST_LAYERS];
} cq_net_stack;

struct cq_net {
  cq_net_shape shape;
  cq_net_stack encoder[2]; // Forward and backward
  cq_net_stack context[2];
  cq_net_layer posterior; // The means, and then the logarithms of the variances
  cq_net_block posterior_context;
  cq_net_layer projection;
  cq_net_block from_projection; // To the decoder's gates, at every step
  cq_net_block from_context;
  cq_net_block filters; // BALSTM
  cq_net_block identity;
  cq_net_stack decoder;
  cq_net_layer hidden[CQ_NET_HEADS];
  cq_net_layer heads[CQ_NET_HEADS];

  size_t learnt; // The weights that follow these are the running moments
  size_t count;
  float* weights;
};

// NULL, or why no network has this shape.
const char* cq_net_shape_fault(const cq_net_shape* shape);

// With random weights, for a shape without fault. NULL if memory runs out.
cq_net* cq_net_new(const cq_net_shape* shape, uint64_t seed);

// Fills in all but the weights.
void cq_net_lay_out(cq_net* net, const cq_net_shape* shape);

static inline bool cq_net_is(const cq_net* net, unsigned trait)
{
  return net->shape.traits & trait;
}

static inline bool cq_net_models(const cq_net* net, cq_net_head head)
{
  return head == CQ_NET_PITCH || !cq_net_is(net, CQ_NET_PITCH_ONLY);
}

// Whether an event has a class for a head to choose, once the earlier heads have chosen.
static inline bool cq_net_predicts(const cq_net* net, cq_net_event event, int bar_length,
                                   cq_net_head head)
{
  if (cq_net_is(net, CQ_NET_PITCH_ONLY)) {
    return head == CQ_NET_PITCH;
  }
  return head == CQ_NET_OFFSET ||
         (event.at < bar_length && (head == CQ_NET_DURATION || event.of[CQ_NET_DURATION]));
}

#endif
