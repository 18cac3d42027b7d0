// One batch of bars through the network: its loss, gradients and figures (sections 4.2.6 and 4.4).

#ifndef CQ_ENSEMBLE_LESSON_H
#define CQ_ENSEMBLE_LESSON_H

#include "consequent/base.h"
#include "ensemble/layers.h"

typedef struct {
  size_t bar;
  int semitones; // Transposes it and its context
} cq_net_example;

typedef enum {
  CQ_Z_POSTERIOR, // Drawn from the encoder's view of the bar, as in training
  CQ_Z_MEAN,      // The middle of that view: reconstruction
  CQ_Z_PRIOR,     // Drawn without seeing the bar: prediction
} cq_net_z_source;

typedef enum {
  CQ_FEED_TRUTH,    // Teacher forcing, on the path that learns
  CQ_FEED_STEPWISE, // The same on the path that plays
  CQ_FEED_OWN,      // Free running on its own likeliest choices, for as many events as the bar has
} cq_net_feed;

typedef struct {
  const cq_net_bars* bars;
  const cq_net_example* examples;
  size_t count;
  cq_net_z_source z;
  cq_net_feed feed; // Only the truth is learnt from
  float beta;       // The weight of the divergence
  float free_bits;  // Of each bar's divergence
  float sampling;   // Scheduled sampling: the chance that the decoder is fed its own draw
  float share;      // Of the whole batch, by which the gradients are scaled
} cq_net_lesson;

void cq_net_figures_add(cq_net_figures* sum, const cq_net_figures* more);

// Adds to the figures, and to the tape's gradients if it has any. No bar may be without notes for a
// network of pitch alone.
cq_status cq_net_study(cq_tape* tape, const cq_net* net, const cq_net_lesson* lesson,
                       cq_net_figures* figures);

// A bar's events as a network reads them, copied to the tape.
cq_net_run cq_net_reading(cq_tape* tape, const cq_net* net, const cq_net_bars* bars,
                          cq_net_example example);

#endif
