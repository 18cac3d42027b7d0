// Arithmetic on one number for each of the 32 symbols, four at a time.
//
// Logarithms and powers are our own polynomials: they are quick, and the same on every machine.

#ifndef CQ_MEMORY_EXPECTATION_ROW_H
#define CQ_MEMORY_EXPECTATION_ROW_H

#include <stdint.h>

enum {
  CQ_SYMBOLS = 32, // The moves, or the gaps
  CQ_QUADS = CQ_SYMBOLS / 4
};

typedef float cq_quad __attribute__((vector_size(16)));
typedef int32_t cq_quad_bits __attribute__((vector_size(16)));

typedef union {
  float at[CQ_SYMBOLS];
  cq_quad quads[CQ_QUADS];
} cq_row;

// Unrolled, so that a row can stay in registers.
#define CQ_EACH_QUAD(q) _Pragma("GCC unroll 8") for (int(q) = 0; (q) < CQ_QUADS; (q)++)

static inline cq_quad cq_quad_of(float value)
{
  return (cq_quad){value, value, value, value};
}

// Compilers make one instruction of each of these loops.
static inline cq_quad cq_quad_max(cq_quad a, cq_quad b)
{
  cq_quad greater = b;
  for (int n = 0; n < 4; n++) {
    greater[n] = a[n] > b[n] ? a[n] : b[n];
  }
  return greater;
}

static inline cq_quad cq_quad_clamp(cq_quad value, float low, float high)
{
  return -cq_quad_max(-cq_quad_max(value, cq_quad_of(low)), cq_quad_of(-high));
}

static inline float cq_quad_sum(cq_quad quad)
{
  return (quad[0] + quad[1]) + (quad[2] + quad[3]);
}

// Of positive numbers, to within 0.01.
static inline cq_quad cq_quad_log2(cq_quad value)
{
  const cq_quad_bits bits = (cq_quad_bits)value;
  const cq_quad fraction = (cq_quad)((bits & 0x7FFFFF) | 0x3F800000) - 1;
  return __builtin_convertvector(bits - 0x3F800000, cq_quad) * 0x1p-23F +
         .346F * fraction * (1 - fraction);
}

// Of numbers from -126 to 0, to within 0.3%.
static inline cq_quad cq_quad_exp2(cq_quad value)
{
  const cq_quad raised = value + 127;
  const cq_quad_bits whole = __builtin_convertvector(raised, cq_quad_bits);
  const cq_quad fraction = raised - __builtin_convertvector(whole, cq_quad);
  return (cq_quad)(whole << 23) * (1 + fraction * (.66F + .34F * fraction));
}

static inline float cq_log2(float value)
{
  return cq_quad_log2(cq_quad_of(value))[0];
}

static inline void cq_row_add(cq_row* restrict to, const cq_row* restrict row, float times)
{
  CQ_EACH_QUAD(q)
  {
    to->quads[q] += times * row->quads[q];
  }
}

static inline float cq_row_dot(const cq_row* a, const cq_row* b)
{
  cq_quad sum = {0};
  CQ_EACH_QUAD(q)
  {
    sum += a->quads[q] * b->quads[q];
  }
  return cq_quad_sum(sum);
}

// Turns logarithms into probabilities. None falls below 2^-20 of the greatest.
static inline void cq_row_softmax(cq_row* row)
{
  cq_quad tops = row->quads[0];
  CQ_EACH_QUAD(q)
  {
    tops = cq_quad_max(tops, row->quads[q]);
  }
  tops = cq_quad_max(tops, (cq_quad){tops[2], tops[3], tops[0], tops[1]});
  const float top = tops[0] > tops[1] ? tops[0] : tops[1];
  cq_quad sum = {0};
  CQ_EACH_QUAD(q)
  {
    row->quads[q] = cq_quad_exp2(cq_quad_max(row->quads[q] - top, cq_quad_of(-20)));
    sum += row->quads[q];
  }
  const float scale = 1 / cq_quad_sum(sum);
  CQ_EACH_QUAD(q)
  {
    row->quads[q] *= scale;
  }
}

#endif
