#include "support/kernels.h"

#include "consequent/base.h"
#include "support/vectors.h"

#include <math.h>
#include <string.h>

// The rows of c that stay in the first cache while b streams past.
#define ROWS_AT_ONCE 8
// A logit beyond this makes no difference, and would overflow.
#define STRONGEST 60.0F
#define LEAK 0.2F
// Each gradient is clipped to this by itself, as the author does.
#define STEEPEST 1.0F

CQ_INLINE float sigmoid(float x)
{
  return 1.0F / (1.0F + cq_exp(CQ_CLAMP(-x, -STRONGEST, STRONGEST)));
}

CQ_INLINE float fast_tanh(float x)
{
  return 2.0F * sigmoid(2.0F * x) - 1.0F;
}

CQ_INLINE void add_scaled(float* restrict sum, const float* restrict row, float scale, size_t n)
{
  for (size_t j = 0; j < n; ++j) {
    sum[j] += scale * row[j];
  }
}

CQ_INLINE void add_four(float* restrict c, const float* restrict a, const float* restrict b,
                        size_t n)
{
  for (size_t j = 0; j < n; ++j) {
    c[j] = c[j] + a[0] * b[j] + a[1] * b[n + j] + a[2] * b[2 * n + j] + a[3] * b[3 * n + j];
  }
}

// Two rows share each load of b.
CQ_INLINE void add_four_twice(float* restrict c, float* restrict d, const float* restrict a,
                              const float* restrict e, const float* restrict b, size_t n)
{
  for (size_t j = 0; j < n; ++j) {
    c[j] = c[j] + a[0] * b[j] + a[1] * b[n + j] + a[2] * b[2 * n + j] + a[3] * b[3 * n + j];
    d[j] = d[j] + e[0] * b[j] + e[1] * b[n + j] + e[2] * b[2 * n + j] + e[3] * b[3 * n + j];
  }
}

CQ_WIDE void cq_kernel_product(size_t m, size_t n, size_t k, const float* a, const float* b,
                               float* c)
{
  for (size_t first = 0; first < m; first += ROWS_AT_ONCE) {
    const size_t end = CQ_MIN(first + ROWS_AT_ONCE, m);
    size_t p = 0;
    for (; p + 4 <= k; p += 4) {
      size_t i = first;
      for (; i + 2 <= end; i += 2) {
        add_four_twice(c + i * n, c + (i + 1) * n, a + i * k + p, a + (i + 1) * k + p, b + p * n,
                       n);
      }
      if (i < end) {
        add_four(c + i * n, a + i * k + p, b + p * n, n);
      }
    }
    for (; p < k; ++p) {
      for (size_t i = first; i < end; ++i) {
        add_scaled(c + i * n, b + p * n, a[i * k + p], n);
      }
    }
  }
}

CQ_INLINE void add_three(float* restrict sum, const float* restrict a, const float* restrict b,
                         const float* restrict c, size_t n)
{
  for (size_t j = 0; j < n; ++j) {
    sum[j] = sum[j] + a[j] + b[j] + c[j];
  }
}

CQ_WIDE void cq_kernel_gather(float* sum, const float* table, const uint32_t* rows, size_t count,
                              size_t width)
{
  size_t i = 0;
  for (; i + 3 <= count; i += 3) {
    add_three(sum, table + rows[i] * width, table + rows[i + 1] * width,
              table + rows[i + 2] * width, width);
  }
  for (; i < count; ++i) {
    add_scaled(sum, table + rows[i] * width, 1.0F, width);
  }
}

CQ_WIDE void cq_kernel_scatter(const float* row, float* table, const uint32_t* rows, size_t count,
                               size_t width)
{
  for (size_t i = 0; i < count; ++i) {
    add_scaled(table + rows[i] * width, row, 1.0F, width);
  }
}

CQ_INLINE void sigmoids(float* values, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    values[i] = sigmoid(values[i]);
  }
}

CQ_WIDE void cq_kernel_tanh(float* values, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    values[i] = fast_tanh(values[i]);
  }
}

// The gates are input, forget, output, and the new content.
CQ_WIDE void cq_kernel_lstm(const cq_net_cell* cell, size_t units)
{
  sigmoids(cell->gates, 3 * units);
  cq_kernel_tanh(cell->gates + 3 * units, units);
  const float* gates = cell->gates;
#pragma GCC ivdep
  for (size_t i = 0; i < units; ++i) {
    const float kept = gates[units + i] * cell->before[i] + gates[i] * gates[3 * units + i];
    cell->after[i] = kept;
    cell->output[i] = gates[2 * units + i] * fast_tanh(kept);
  }
}

CQ_WIDE void cq_kernel_lstm_back(const cq_net_cell* cell, const cq_net_cell* gradient, size_t units)
{
#pragma GCC ivdep
  for (size_t i = 0; i < units; ++i) {
    const float in = cell->gates[i];
    const float forget = cell->gates[units + i];
    const float out = cell->gates[2 * units + i];
    const float content = cell->gates[3 * units + i];
    const float shown = fast_tanh(cell->after[i]);
    const float output = gradient->output[i];
    const float kept = gradient->after[i] + output * out * (1.0F - shown * shown);
    gradient->gates[i] = kept * content * in * (1.0F - in);
    gradient->gates[units + i] = kept * cell->before[i] * forget * (1.0F - forget);
    gradient->gates[2 * units + i] = output * shown * out * (1.0F - out);
    gradient->gates[3 * units + i] = kept * in * (1.0F - content * content);
    gradient->before[i] += kept * forget;
  }
}

// The gates are reset, keep, and the new content. The reset comes after the product.
CQ_WIDE void cq_kernel_gru(const cq_net_cell* cell, size_t units)
{
  float* gates = cell->gates;
  add_scaled(gates, cell->recurrent, 1.0F, 2 * units);
  sigmoids(gates, 2 * units);
#pragma GCC ivdep
  for (size_t i = 0; i < units; ++i) {
    const float content =
        fast_tanh(gates[2 * units + i] + gates[i] * cell->recurrent[2 * units + i]);
    gates[2 * units + i] = content;
    cell->output[i] = content + gates[units + i] * (cell->before[i] - content);
  }
}

CQ_WIDE void cq_kernel_gru_back(const cq_net_cell* cell, const cq_net_cell* gradient, size_t units)
{
#pragma GCC ivdep
  for (size_t i = 0; i < units; ++i) {
    const float reset = cell->gates[i];
    const float keep = cell->gates[units + i];
    const float content = cell->gates[2 * units + i];
    const float output = gradient->output[i];
    const float inner = output * (1.0F - keep) * (1.0F - content * content);
    gradient->gates[i] = inner * cell->recurrent[2 * units + i] * reset * (1.0F - reset);
    gradient->gates[units + i] = output * (cell->before[i] - content) * keep * (1.0F - keep);
    gradient->gates[2 * units + i] = inner;
    gradient->recurrent[2 * units + i] = inner * reset;
    gradient->before[i] += output * keep;
  }
  memcpy(gradient->recurrent, gradient->gates, 2 * units * sizeof(float));
}

CQ_WIDE float cq_kernel_odds(const float* logits, float* odds, size_t count)
{
  float best = logits[0];
  for (size_t i = 1; i < count; ++i) {
    best = CQ_MAX(best, logits[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    odds[i] = cq_exp(CQ_MAX(logits[i] - best, -STRONGEST));
  }
  return best;
}

CQ_WIDE void cq_kernel_leaky_relu(float* values, const float* signs, size_t count)
{
#pragma GCC ivdep
  for (size_t i = 0; i < count; ++i) {
    values[i] *= signs[i] > 0.0F ? 1.0F : LEAK;
  }
}

CQ_WIDE void cq_kernel_dropout(float* sums, const float* values, size_t count, float dropout,
                               uint32_t key)
{
  const int32_t least = (int32_t)(dropout * 0x1p24F);
  const float scale = 1.0F / (1.0F - dropout);
  for (size_t i = 0; i < count; ++i) {
    key += 0x9E3779B9U;
    uint32_t hash = (key ^ key >> 16U) * 0x85EBCA6BU;
    hash = (hash ^ hash >> 13U) * 0xC2B2AE35U;
    sums[i] += values[i] * ((int32_t)(hash >> 8U) >= least ? scale : 0.0F);
  }
}

CQ_WIDE void cq_kernel_descend(const cq_net_descent* descent, float* restrict weights,
                               float* restrict gradients, float* restrict means,
                               float* restrict squares, size_t count)
{
  const cq_net_descent d = *descent;
  // Keeps the averages of weights that are seldom used out of the slow subnormal numbers.
  const float trace = 1e-12F;
  for (size_t i = 0; i < count; ++i) {
    const float slope = CQ_CLAMP(gradients[i], -STEEPEST, STEEPEST) + trace;
    gradients[i] = 0.0F;
    means[i] = d.momentum * means[i] + (1.0F - d.momentum) * slope;
    squares[i] = d.smoothing * squares[i] + (1.0F - d.smoothing) * slope * slope;
    weights[i] = d.shrink * weights[i] - d.rate * means[i] / (sqrtf(squares[i]) + 1e-7F);
  }
}
