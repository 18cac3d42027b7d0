#include "perception/beat/network.h"

#include <math.h>

void cq_perceptron_normalise(float* scores, size_t count)
{
  float most = scores[0];
  for (size_t i = 1; i < count; ++i) {
    most = scores[i] > most ? scores[i] : most;
  }
  float sum = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    sum += expf(scores[i] - most);
  }
  const float total = most + logf(sum);
  for (size_t i = 0; i < count; ++i) {
    scores[i] -= total;
  }
}
