// A beam search over readings of the rhythm.

#ifndef CQ_PERCEPTION_BEAT_BEAM_H
#define CQ_PERCEPTION_BEAT_BEAM_H

#include "perception/beat/hypothesis.h"

enum {
  CQ_BEAM = 128,
  CQ_FIRST_BEAT = 1 // The number of the beat that holds the first attack
};

typedef struct {
  cq_hypothesis of[CQ_BEAM];
  size_t count;
  size_t best;
} cq_beam;

// Starts at the first attack.
void cq_beam_start(cq_beam* beam, const cq_beam_context* context);

// Places attack `number`, which came `gap` seconds after the last.
void cq_beam_extend(cq_beam* beam, const cq_beam_context* context, size_t number, float gap);

// Finds the best hypothesis, and gives it the weight 1.
void cq_beam_rank(cq_beam* beam);

#endif
