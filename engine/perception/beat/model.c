#include "perception/beat/model.h"

#include "support/kernels.h"

#include <string.h>

const cq_beat_model cq_beat_learnt = {
#include "perception/beat/learnt.generated.inc"
};

const float cq_beat_tuned[CQ_TUNED_COUNT] = {
#include "perception/beat/tuned.generated.inc"
};

void cq_beat_network_hear(cq_beat_network* self, const cq_attacks* attacks, double seconds,
                          cq_metre_scores* scores)
{
  const cq_beat_weights* weights = &cq_beat_learnt.network;
  float cues[CQ_BEAT_CUES];
  cq_beat_cues(&self->history, attacks, seconds, cues);
  float hidden[CQ_BEAT_UNITS] = {0};
  cq_kernel_product(1, CQ_BEAT_UNITS, CQ_BEAT_CUES, cues, weights->cues, hidden);
  cq_kernel_leaky_relu(hidden, hidden, CQ_BEAT_UNITS);

  float gates[CQ_BEAT_GATES];
  float recurrent[CQ_BEAT_GATES] = {0};
  float before[CQ_BEAT_UNITS];
  memcpy(gates, weights->gate_biases, sizeof gates);
  memcpy(before, self->state, sizeof before);
  cq_kernel_product(1, CQ_BEAT_GATES, CQ_BEAT_UNITS, hidden, weights->gates, gates);
  cq_kernel_product(1, CQ_BEAT_GATES, CQ_BEAT_UNITS, before, weights->recurrent, recurrent);
  cq_kernel_gru(
      &(cq_net_cell){
          .gates = gates, .recurrent = recurrent, .before = before, .output = self->state},
      CQ_BEAT_UNITS);

  float all[CQ_METRE_SCORES];
  memcpy(all, weights->score_biases, sizeof all);
  cq_kernel_product(1, CQ_METRE_SCORES, CQ_BEAT_UNITS, self->state, weights->scores, all);
  memcpy(scores, all, sizeof all);
}
