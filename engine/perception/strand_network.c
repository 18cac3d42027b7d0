#include "engine/perception/strand_network.h"

enum {
  LANES = 4
};

// Unrolled, the sums stay in vector registers. However wide those are, the result is the same.
__attribute__((always_inline)) static inline float
weigh(const cq_strand_network* restrict network, const float* restrict cues, float* restrict units)
{
  float sums[CQ_STRAND_UNITS] = {0};
  for (unsigned cue = 0; cue < CQ_STRAND_CUES; ++cue) {
#pragma GCC unroll 12
    for (unsigned unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
      sums[unit] += cues[cue] * network->hidden[cue][unit];
    }
  }
  for (unsigned unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
    units[unit] = sums[unit] > 0 ? sums[unit] : 0;
  }
  float lanes[LANES] = {0};
  for (unsigned first = 0; first < CQ_STRAND_UNITS; first += LANES) {
    for (unsigned lane = 0; lane < LANES; ++lane) {
      lanes[lane] += units[first + lane] * network->output[first + lane];
    }
  }
  return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

#if defined(__x86_64__)
__attribute__((target("avx2"))) static float weigh_wide(const cq_strand_network* restrict network,
                                                        const float* restrict cues,
                                                        float* restrict units)
{
  return weigh(network, cues, units);
}
#endif

float cq_strand_network_score(const cq_strand_network* network, const float cues[CQ_STRAND_CUES],
                              float units[CQ_STRAND_UNITS])
{
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") ? weigh_wide(network, cues, units)
                                        : weigh(network, cues, units);
#else
  return weigh(network, cues, units);
#endif
}
