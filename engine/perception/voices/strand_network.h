// Weighs the cues for giving a note to a strand: a network with one hidden layer.

#ifndef CQ_PERCEPTION_VOICES_STRAND_NETWORK_H
#define CQ_PERCEPTION_VOICES_STRAND_NETWORK_H

#include "perception/voices/strand.h"

enum {
  CQ_STRAND_UNITS = 48
};

typedef struct {
  float hidden[CQ_STRAND_CUES][CQ_STRAND_UNITS];
  float output[CQ_STRAND_UNITS];
} cq_strand_network;

// Written by the program `fit_voices`.
extern const cq_strand_network cq_strand_weights;

// What the hidden units have heard. All zeros for a strand that is not in use.
typedef struct {
  float of[CQ_STRAND_UNITS];
} cq_strand_sums;

// Weighs a strand's own cues, which many readings share.
void cq_strand_network_begin(const cq_strand_network* network, const float cues[CQ_STRAND_CUES],
                             cq_strand_sums* own);

// Adds the other cues. Higher is better, and 1 is worth about one right link. Fills in the hidden
// units.
float cq_strand_network_score(const cq_strand_network* network, const cq_strand_sums* own,
                              const float cues[CQ_STRAND_CUES], float units[CQ_STRAND_UNITS]);

#endif
