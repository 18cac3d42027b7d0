#include "tools/fit_beat/descent.h"

#include <math.h>
#include <string.h>

// A Newton-Schulz iteration, with the method's published coefficients. It takes each singular
// value of `x`, which is at most 1, towards 1.
static void orthogonalise(cq_tape* tape, float* x, size_t rows, size_t columns)
{
  enum {
    ITERATIONS = 4
  };
  const size_t count = rows * columns;
  float* gram = cq_tape_take(tape, rows * rows, sizeof *gram);
  float* factor = cq_tape_take(tape, rows * rows, sizeof *factor);
  float* before = cq_tape_take(tape, count, sizeof *before);
  for (int n = 0; n < ITERATIONS && !tape->failed; ++n) {
    memset(gram, 0, rows * rows * sizeof *gram);
    memset(factor, 0, rows * rows * sizeof *factor);
    cq_tape_multiply(tape, CQ_A_B_TRANSPOSED, rows, rows, columns, x, x, gram);
    cq_tape_multiply(tape, CQ_A_B, rows, rows, rows, gram, gram, factor);
    for (size_t i = 0; i < rows * rows; ++i) {
      factor[i] = 2.0315F * factor[i] - 4.775F * gram[i] + (i % (rows + 1) == 0 ? 3.4445F : 0.0F);
    }
    memcpy(before, x, count * sizeof *x);
    memset(x, 0, count * sizeof *x);
    cq_tape_multiply(tape, CQ_A_B, rows, columns, rows, factor, before, x);
  }
}

void descent_step(cq_tape* tape, cq_matrix weights, float* momentum, float rate)
{
  const float kept = 0.9F;
  const float decay = 0.1F;
  const size_t count = weights.rows * weights.columns;
  float* direction = weights.gradient;
  float squares = 1e-12F;
  for (size_t i = 0; i < count; ++i) {
    momentum[i] = kept * momentum[i] + direction[i];
    direction[i] += kept * momentum[i];
    squares += direction[i] * direction[i];
  }
  for (size_t i = 0; i < count; ++i) {
    direction[i] /= sqrtf(squares);
  }
  orthogonalise(tape, direction, weights.rows, weights.columns);
  const float scale = sqrtf((float)CQ_MAX(weights.rows, weights.columns)) / 5.0F;
  for (size_t i = 0; i < count; ++i) {
    weights.value[i] -= rate * (scale * direction[i] + decay * weights.value[i]);
    direction[i] = 0.0F;
  }
}
