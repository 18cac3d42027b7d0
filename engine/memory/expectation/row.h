// Arithmetic on one number for each of the 32 symbols.
//
// The logarithm is our own polynomial, which is quick and the same on every machine.

#ifndef CQ_MEMORY_EXPECTATION_ROW_H
#define CQ_MEMORY_EXPECTATION_ROW_H

#include "support/vectors.h"

enum {
  CQ_SYMBOLS = 32, // The moves of history.h
};

typedef union {
  float at[CQ_SYMBOLS];
  cq_vector parts[CQ_SYMBOLS / CQ_LANES];
} cq_row;

#define CQ_EACH_PART(p) CQ_EACH_VECTOR(p, CQ_SYMBOLS)

// Takes positive numbers, and is accurate to within 0.01.
CQ_INLINE cq_vector cq_vector_log2(cq_vector value)
{
  const cq_vector_bits bits = (cq_vector_bits)value;
  const cq_vector fraction = (cq_vector)((bits & 0x7FFFFF) | 0x3F800000) - 1;
  return __builtin_convertvector(bits - 0x3F800000, cq_vector) * 0x1p-23F +
         .346F * fraction * (1 - fraction);
}

CQ_INLINE float cq_log2(float value)
{
  return cq_vector_log2(cq_vector_of(value))[0];
}

CQ_INLINE void cq_row_copy(cq_row* restrict to, const cq_row* restrict row)
{
  cq_floats_copy(to->at, row->at, CQ_SYMBOLS);
}

CQ_INLINE void cq_row_add(cq_row* restrict to, const cq_row* restrict row, float times)
{
  cq_floats_add(to->at, row->at, times, CQ_SYMBOLS);
}

// Adds the products of two rows.
CQ_INLINE void cq_row_multiply(const cq_row* a, const cq_row* b, cq_sums* sums)
{
  CQ_EACH_PART(p)
  {
    cq_sums_add(sums, p, a->parts[p] * b->parts[p]);
  }
}

// Turns logarithms to base 2 into probabilities. None falls below 2^-20 of the greatest.
CQ_INLINE void cq_row_softmax(cq_row* row)
{
  cq_vector tops = row->parts[0];
  CQ_EACH_PART(p)
  {
    tops = cq_vector_max(tops, row->parts[p]);
  }
  const float top = cq_vector_greatest(tops);
  const float nats_a_bit = .693147181F;
  CQ_EACH_PART(p)
  {
    row->parts[p] = nats_a_bit * cq_vector_max(row->parts[p] - top, cq_vector_of(-20));
  }
  for (int n = 0; n < CQ_SYMBOLS; n++) {
    row->at[n] = cq_exp(row->at[n]);
  }
  cq_sums sums = {0};
  CQ_EACH_PART(p)
  {
    cq_sums_add(&sums, p, row->parts[p]);
  }
  const float scale = 1 / cq_sums_total(&sums);
  CQ_EACH_PART(p)
  {
    row->parts[p] *= scale;
  }
}

#endif
