#include "perception/voices/strand_network.h"

#include "support/vectors.h"

#define EACH_VECTOR(v) CQ_EACH_VECTOR(v, CQ_STRAND_UNITS)

CQ_INLINE void weigh(const cq_strand_network* network, const float* cues, int first, int end,
                     cq_vector* sums)
{
  for (int cue = first; cue < end; ++cue) {
    EACH_VECTOR(v)
    {
      sums[v] += cues[cue] * ((const cq_vector*)network->hidden[cue])[v];
    }
  }
}

CQ_WIDE void cq_strand_network_begin(const cq_strand_network* network,
                                     const float cues[CQ_STRAND_CUES], cq_strand_sums* own)
{
  cq_vector sums[CQ_STRAND_UNITS / CQ_LANES] = {0};
  weigh(network, cues, 0, CQ_OWN_CUES, sums);
  EACH_VECTOR(v)
  {
    ((cq_vector*)own->of)[v] = sums[v];
  }
}

CQ_WIDE float cq_strand_network_score(const cq_strand_network* network, const cq_strand_sums* own,
                                      const float cues[CQ_STRAND_CUES],
                                      float units[CQ_STRAND_UNITS])
{
  cq_vector sums[CQ_STRAND_UNITS / CQ_LANES];
  EACH_VECTOR(v)
  {
    sums[v] = ((const cq_vector*)own->of)[v];
  }
  weigh(network, cues, CQ_OWN_CUES, CQ_STRAND_CUES, sums);
  cq_sums score = {0};
  EACH_VECTOR(v)
  {
    const cq_vector active = cq_vector_max(sums[v], cq_vector_of(0));
    ((cq_vector*)units)[v] = active;
    cq_sums_add(&score, v, active * ((const cq_vector*)network->output)[v]);
  }
  return cq_sums_total(&score);
}
