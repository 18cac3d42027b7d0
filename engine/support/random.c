#include "consequent/base.h"

#include <math.h>

size_t cq_random_choose(cq_random* random, const float* weights, size_t count)
{
  double total = 0.0;
  for (size_t i = 0; i < count; ++i) {
    total += weights[i] > 0.0F ? weights[i] : 0.0F;
  }
  double left = total * cq_random_unit(random);
  size_t chosen = count;
  for (size_t i = 0; i < count && left >= 0.0; ++i) {
    if (weights[i] > 0.0F) {
      chosen = i;
      left -= weights[i];
    }
  }
  return chosen;
}

double cq_random_normal(cq_random* random)
{
  const double radius = sqrt(-2.0 * log(1.0 - cq_random_unit(random)));
  return radius * cos(6.283185307179586 * cq_random_unit(random));
}
