#include "support/perceptron.h"

#include <math.h>

static float greatest(const float* scores, size_t count)
{
  float most = scores[0];
  for (size_t i = 1; i < count; ++i) {
    most = scores[i] > most ? scores[i] : most;
  }
  return most;
}

void cq_softmax(float* scores, size_t count)
{
  const float most = greatest(scores, count);
  float sum = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    scores[i] = expf(scores[i] - most);
    sum += scores[i];
  }
  for (size_t i = 0; i < count; ++i) {
    scores[i] /= sum;
  }
}

void cq_log_softmax(float* scores, size_t count)
{
  const float most = greatest(scores, count);
  float sum = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    sum += expf(scores[i] - most);
  }
  const float total = most + logf(sum);
  for (size_t i = 0; i < count; ++i) {
    scores[i] -= total;
  }
}
