#include "engine/perception/strand_network.h"

float cq_strand_network_score(const cq_strand_network* network, const float cues[CQ_STRAND_CUES],
                              float units[CQ_STRAND_UNITS])
{
  // Unrolled, the sums stay in vector registers.
  float sums[CQ_STRAND_UNITS] = {0};
  for (unsigned cue = 0; cue < CQ_STRAND_CUES; ++cue) {
#pragma GCC unroll 12
    for (unsigned unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
      sums[unit] += cues[cue] * network->hidden[cue][unit];
    }
  }
  float score = 0;
  for (unsigned unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
    units[unit] = sums[unit] > 0 ? sums[unit] : 0;
  }
  for (unsigned unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
    score += units[unit] * network->output[unit];
  }
  return score;
}
