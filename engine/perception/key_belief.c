#include "engine/perception/key_belief.h"

void cq_key_belief_init(cq_key_belief* belief)
{
  for (int key = 0; key < CQ_KEYS; ++key) {
    belief->of[key] = 1.0F / CQ_KEYS;
  }
}

void cq_key_belief_hear(cq_key_belief* belief, const cq_heard* heard)
{
  // Krumhansl and Kessler's ratings, squared below to serve as likelihoods.
  static const float profiles[2][12] = {
      {6.35F, 2.23F, 3.48F, 2.33F, 4.38F, 4.09F, 2.52F, 5.19F, 2.39F, 3.66F, 2.29F, 2.88F},
      {5.94F, 2.52F, 3.30F, 5.05F, 2.44F, 3.31F, 2.38F, 4.46F, 3.74F, 2.52F, 3.13F, 2.98F}};
  if (cq_note_is_drum(&heard->note)) {
    return;
  }
  float sum = 0.0F;
  for (int key = 0; key < CQ_KEYS; ++key) {
    const float fit = profiles[key / 12][(heard->note.pitch + CQ_KEYS - key) % 12];
    belief->of[key] = (belief->of[key] + 1e-5F) * fit * fit;
    sum += belief->of[key];
  }
  for (int key = 0; key < CQ_KEYS; ++key) {
    belief->of[key] /= sum;
  }
}

int cq_key_belief_best(const cq_key_belief* belief)
{
  int best = 0;
  for (int key = 1; key < CQ_KEYS; ++key) {
    best = belief->of[key] > belief->of[best] ? key : best;
  }
  return best;
}
