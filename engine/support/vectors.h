// Arithmetic on several numbers at once. Sums are taken in one order whatever the vectors' width,
// so every processor gives the same result to the bit.

#ifndef CQ_SUPPORT_VECTORS_H
#define CQ_SUPPORT_VECTORS_H

#include <stdint.h>
#include <string.h>

// A CQ_WIDE function is compiled twice, with all that it calls in its file, and the loader picks
// the AVX2 version where the processor has it. This needs GCC and glibc, and crashes under
// ThreadSanitizer, which has not started when the loader picks. Elsewhere there is one version.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define CQ_WIDE __attribute__((flatten, target_clones("avx2", "default")))
#define CQ_LANES 8
#else
#define CQ_WIDE
#define CQ_LANES 4
#endif

// The two versions pass vectors differently, so a function that takes or returns one is inlined.
#define CQ_INLINE __attribute__((always_inline)) static inline

// It needs no more alignment than a float, so any array of floats may be read as vectors.
typedef float cq_vector __attribute__((vector_size(4 * CQ_LANES), aligned(4), may_alias));
typedef int32_t cq_vector_bits __attribute__((vector_size(4 * CQ_LANES)));

// Eight running sums: the nth takes every eighth number from the nth on.
typedef struct {
  cq_vector parts[8 / CQ_LANES];
} cq_sums;

// Unrolled, so that the vectors of a short array can stay in registers.
#define CQ_EACH_VECTOR(v, floats)                                                                  \
  _Pragma("GCC unroll 12") for (int(v) = 0; (v) < (floats) / CQ_LANES; (v)++)

CQ_INLINE cq_vector cq_vector_of(float value)
{
  return value - (cq_vector){0};
}

// Compilers make one instruction of this loop.
CQ_INLINE cq_vector cq_vector_max(cq_vector a, cq_vector b)
{
  cq_vector greater = b;
  for (int n = 0; n < CQ_LANES; n++) {
    greater[n] = a[n] > b[n] ? a[n] : b[n];
  }
  return greater;
}

CQ_INLINE cq_vector cq_vector_clamp(cq_vector value, float low, float high)
{
  return -cq_vector_max(-cq_vector_max(value, cq_vector_of(low)), cq_vector_of(-high));
}

CQ_INLINE float cq_vector_greatest(cq_vector value)
{
  float greatest = value[0];
#pragma GCC unroll 8
  for (int n = 1; n < CQ_LANES; n++) {
    greatest = value[n] > greatest ? value[n] : greatest;
  }
  return greatest;
}

// The C library's expf is not vectorised, and differs between machines. This is accurate to a few
// parts in ten million, and takes numbers from -80 to 80.
CQ_INLINE float cq_exp(float x)
{
  const float rounder = 0x1.8p23F;
  const float shifted = x * 1.44269504F + rounder;
  const float r = x - (shifted - rounder) * 0.693147181F;
  const float tail = 0.166665053F + r * (0.0419175072F + r * 0.00836914849F);
  const float near_one = 1.0F + r * (1.0F + r * (0.499988693F + r * tail));
  uint32_t bits = 0;
  memcpy(&bits, &shifted, sizeof(bits));
  bits = (bits + 127U) << 23U;
  float power = 0.0F;
  memcpy(&power, &bits, sizeof(power));
  return near_one * power;
}

// Adds a vector that is number `v` of its array.
CQ_INLINE void cq_sums_add(cq_sums* sums, int v, cq_vector value)
{
  sums->parts[v % (8 / CQ_LANES)] += value;
}

CQ_INLINE float cq_sums_total(const cq_sums* sums)
{
#if CQ_LANES == 8
  const cq_vector all = sums->parts[0];
  const cq_vector four = all + __builtin_shuffle(all, (cq_vector_bits){4, 5, 6, 7, 0, 1, 2, 3});
#else
  const cq_vector four = sums->parts[0] + sums->parts[1];
#endif
  return (four[0] + four[2]) + (four[1] + four[3]);
}

// These two take short arrays whose length is a multiple of 8. A plain assignment would write
// narrower pieces than are read back, and the processor would stall.
CQ_INLINE void cq_floats_copy(float* restrict to, const float* restrict from, int count)
{
  CQ_EACH_VECTOR(v, count)
  {
    ((cq_vector*)to)[v] = ((const cq_vector*)from)[v];
  }
}

CQ_INLINE void cq_floats_add(float* restrict to, const float* restrict from, float times, int count)
{
  CQ_EACH_VECTOR(v, count)
  {
    ((cq_vector*)to)[v] += times * ((const cq_vector*)from)[v];
  }
}

#endif
