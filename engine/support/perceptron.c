#include "support/perceptron.h"

#include <math.h>

void cq_softmax(float* scores, size_t count)
{
  float most = scores[0];
  for (size_t i = 1; i < count; ++i) {
    most = scores[i] > most ? scores[i] : most;
  }
  float sum = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    scores[i] = expf(scores[i] - most);
    sum += scores[i];
  }
  for (size_t i = 0; i < count; ++i) {
    scores[i] /= sum;
  }
}
