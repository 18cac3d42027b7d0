// One batch of bars through the network: its loss, gradients and figures (sections 4.2.6 and 4.4).

#ifndef CQ_ENSEMBLE_BATCH_H
#define CQ_ENSEMBLE_BATCH_H

#include "ensemble/layers.h"

typedef struct {
  size_t bar;
  int semitones; // Transposes it and its context
} cq_net_example;

// Lists the bars that are kept out, or the others, as far as the network can read them: a bar is
// left out if it or the one before has over `most_events`. The caller frees the list, which is NULL
// if memory runs out.
cq_net_example* cq_net_examples(const cq_net* net, const cq_net_bars* bars, bool kept_out,
                                size_t most_events, size_t* count);

typedef enum {
  CQ_Z_POSTERIOR, // Drawn from the encoder's view of the bar, as in training
  CQ_Z_MEAN,      // The middle of that view: reconstruction
  CQ_Z_PRIOR,     // Drawn without seeing the bar: prediction
} cq_net_z_source;

typedef struct {
  const cq_net_bars* bars;
  const cq_net_example* examples;
  size_t count;
  cq_net_z_source z;
  bool free_running; // The decoder is fed its own likeliest choices, and nothing is learnt
  float beta;        // The weight of the divergence
  float free_bits;   // Of each bar's divergence
  float sampling;    // Scheduled sampling: the chance that the decoder is fed its own draw
  float share;       // Of a whole step's bars, by which the gradients are scaled
} cq_net_batch;

// Adds to the figures, and to the tape's gradients if it has any.
cq_status cq_net_run_batch(cq_tape* tape, const cq_net* net, const cq_net_batch* batch,
                           cq_net_figures* figures);

// Adds the figures of a batch of any size, and learns nothing. The same seed gives the same.
cq_status cq_net_examine(const cq_net* net, cq_product product, cq_net_batch batch, uint64_t seed,
                         cq_net_figures* figures);

#endif
