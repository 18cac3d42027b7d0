#include "counterpoint/dyads.h"

#include <math.h>

// So that no step is impossible, this many are added, with their three features independent.
static const float imagined_steps = 100;

void cq_dyad_model_make(cq_dyad_model* model, const cq_voicing_tables* counts)
{
  float seen[3][12] = {0};
  float total = 12;
  for (int step = 0; step < 12 * 12 * 12; ++step) {
    const float count = counts->dyads[step / 144][step / 12 % 12][step % 12];
    seen[0][step / 144] += count;
    seen[1][step / 12 % 12] += count;
    seen[2][step % 12] += count;
    total += count;
  }
  for (int before = 0; before < 12; ++before) {
    float weights[12 * 12];
    float sum = 0;
    for (int step = 0; step < 12 * 12; ++step) {
      const int upper = step / 12;
      const int lower = step % 12;
      const int after = cq_pitch_class(before + upper - lower);
      const float share = (seen[0][upper] + 1) / total * (seen[1][lower] + 1) / total *
                          (seen[2][after] + 1) / total;
      sum += weights[step] = counts->dyads[upper][lower][after] + imagined_steps * share;
    }
    for (int step = 0; step < 12 * 12; ++step) {
      model->nats[step / 12][step % 12][cq_pitch_class(before + step / 12 - step % 12)] =
          logf(sum / weights[step]);
    }
  }
}
