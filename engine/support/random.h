// Seeded random numbers (SplitMix64), the same on every machine.

#ifndef CQ_SUPPORT_RANDOM_H
#define CQ_SUPPORT_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t state;
} cq_random;

// Folds a value into a hash or a seed.
static inline uint64_t cq_mix(uint64_t hash, uint64_t value)
{
  uint64_t z = hash + (value + 1U) * 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

static inline uint64_t cq_random_next(cq_random* random)
{
  return cq_mix(0, random->state++);
}

// In [0, 1).
static inline double cq_random_unit(cq_random* random)
{
  return (double)(cq_random_next(random) >> 11U) * 0x1p-53;
}

// In [0, bound), for a bound above zero.
static inline size_t cq_random_below(cq_random* random, size_t bound)
{
  return (size_t)(cq_random_next(random) % bound);
}

// An index drawn in proportion to its weight, or `count` if no weight is above zero.
size_t cq_random_choose(cq_random* random, const float* weights, size_t count);

// From the standard normal distribution.
double cq_random_normal(cq_random* random);

#endif
