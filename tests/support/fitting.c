#include "tests/support/fitting.h"

#include <math.h>
#include <stdio.h>

void fitting_step(float* weights, float* gradient, float* squares, size_t count, float rate,
                  float shrink)
{
  for (size_t i = 0; i < count; ++i) {
    const float slope = gradient[i] - shrink * weights[i];
    squares[i] += slope * slope;
    weights[i] += rate * slope / sqrtf(squares[i] + 1.0F);
    gradient[i] = 0.0F;
  }
}

void fitting_softmax(const float* scores, size_t count, float* chances)
{
  float most = scores[0];
  for (size_t i = 1; i < count; ++i) {
    most = scores[i] > most ? scores[i] : most;
  }
  float sum = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    chances[i] = expf(scores[i] - most);
    sum += chances[i];
  }
  for (size_t i = 0; i < count; ++i) {
    chances[i] /= sum;
  }
}

void fitting_print(const float* weights, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    printf("%s%5.2fF,%s", i % 12 ? " " : "  ", (double)weights[i],
           i % 12 == 11 || i + 1 == count ? "\n" : "");
  }
}
