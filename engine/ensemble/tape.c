#include "ensemble/tape.h"

#include "support/kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  CACHE_LINE = 64,
  // A BLAS copies b before it starts, which so few rows do not repay.
  FEW_ROWS = 16
};

static const float variance_floor = 1e-3F;

void cq_tape_free(cq_tape* tape)
{
  for (size_t i = 0; i < tape->buffer_count; ++i) {
    free(tape->buffers[i].allocation);
  }
  free(tape->buffers);
  free(tape->operations);
}

void cq_tape_rewind(cq_tape* tape)
{
  tape->used = 0;
  tape->count = 0;
  tape->failed = false;
}

void cq_tape_play_back(cq_tape* tape)
{
  while (tape->count && !tape->failed) {
    const cq_operation* operation = &tape->operations[--tape->count];
    operation->back(tape, operation);
  }
}

static cq_tape_buffer* next_buffer(cq_tape* tape)
{
  if (tape->used == tape->buffer_count) {
    cq_tape_buffer* buffers =
        cq_grow(tape->buffers, &tape->buffer_capacity, tape->buffer_count + 1, sizeof(*buffers));
    if (!buffers) {
      return NULL;
    }
    tape->buffers = buffers;
    buffers[tape->buffer_count++] = (cq_tape_buffer){0};
  }
  return &tape->buffers[tape->used++];
}

void* cq_tape_take(cq_tape* tape, size_t count, size_t size)
{
  cq_tape_buffer* buffer = tape->failed ? NULL : next_buffer(tape);
  const size_t wanted = count * size;
  if (buffer && (!buffer->data || buffer->size < wanted)) {
    free(buffer->allocation);
    buffer->size = wanted + wanted / 4;
    char* start = buffer->allocation = malloc(buffer->size + CACHE_LINE);
    buffer->data = start ? start + (0 - (uintptr_t)start) % CACHE_LINE : NULL;
  }
  tape->failed = !buffer || !buffer->data;
  return buffer ? buffer->data : NULL;
}

static float* zeros(cq_tape* tape, size_t count)
{
  float* values = cq_tape_take(tape, count, sizeof(float));
  return values ? memset(values, 0, count * sizeof(float)) : NULL;
}

cq_matrix cq_tape_matrix(cq_tape* tape, size_t rows, size_t columns)
{
  float* value = zeros(tape, rows * columns);
  return (cq_matrix){value, tape->gradients ? zeros(tape, rows * columns) : NULL, rows, columns};
}

cq_picks cq_tape_picks(cq_tape* tape, size_t rows, size_t most_in_row)
{
  uint32_t* starts = cq_tape_take(tape, rows + 1 + rows * most_in_row, sizeof(*starts));
  if (!starts) {
    return (cq_picks){0};
  }
  starts[0] = 0;
  return (cq_picks){starts, starts + rows + 1};
}

void cq_tape_note(cq_tape* tape, cq_operation operation)
{
  if (!tape->gradients || tape->failed) {
    return;
  }
  cq_operation* operations =
      cq_grow(tape->operations, &tape->capacity, tape->count + 1, sizeof(operation));
  tape->failed = !operations;
  if (operations) {
    tape->operations = operations;
    operations[tape->count++] = operation;
  }
}

void cq_tape_multiply(const cq_tape* tape, cq_product_form form, size_t m, size_t n, size_t k,
                      const float* a, const float* b, float* c)
{
  if (form == CQ_A_B && (m <= FEW_ROWS || !tape->product)) {
    cq_kernel_product(m, n, k, a, b, c);
  } else {
    tape->product(form, m, n, k, a, b, c);
  }
}

static void product_back(cq_tape* tape, const cq_operation* operation)
{
  const cq_matrix sum = operation->of[0];
  const cq_matrix x = operation->of[1];
  const cq_matrix weights = operation->of[2];
  cq_tape_multiply(tape, CQ_A_B_TRANSPOSED, x.rows, x.columns, sum.columns, sum.gradient,
                   weights.value, x.gradient);
  cq_tape_multiply(tape, CQ_A_TRANSPOSED_B, x.columns, sum.columns, x.rows, x.value, sum.gradient,
                   weights.gradient);
}

void cq_tape_add_product(cq_tape* tape, cq_matrix sum, cq_matrix x, cq_matrix weights)
{
  if (!tape->failed && x.columns) {
    cq_tape_multiply(tape, CQ_A_B, x.rows, sum.columns, x.columns, x.value, weights.value,
                     sum.value);
    cq_tape_note(tape, (cq_operation){product_back, .of = {sum, x, weights}});
  }
}

static void picked_back(cq_tape* tape, const cq_operation* operation)
{
  (void)tape;
  const cq_matrix sum = operation->of[0];
  const cq_picks x = operation->picks;
  for (size_t r = 0; r < sum.rows; ++r) {
    cq_kernel_scatter(sum.gradient + r * sum.columns, operation->of[1].gradient,
                      x.columns + x.starts[r], x.starts[r + 1] - x.starts[r], sum.columns);
  }
}

void cq_tape_add_picked(cq_tape* tape, cq_matrix sum, cq_picks x, cq_matrix weights)
{
  for (size_t r = 0; !tape->failed && r < sum.rows; ++r) {
    cq_kernel_gather(sum.value + r * sum.columns, weights.value, x.columns + x.starts[r],
                     x.starts[r + 1] - x.starts[r], sum.columns);
  }
  cq_tape_note(tape, (cq_operation){picked_back, .of = {sum, weights}, .picks = x});
}

void cq_tape_add_spread(cq_tape* tape, cq_matrix sum, cq_matrix rows)
{
  const cq_picks picks = cq_tape_picks(tape, sum.rows, 1);
  for (uint32_t r = 0; picks.starts && r < sum.rows; ++r) {
    picks.columns[r] = (uint32_t)(r * rows.rows / sum.rows);
    picks.starts[r + 1] = r + 1;
  }
  if (picks.starts) {
    cq_tape_add_picked(tape, sum, picks, rows);
  }
}

static void tanh_back(cq_tape* tape, const cq_operation* operation)
{
  (void)tape;
  const cq_matrix x = operation->of[0];
  for (size_t i = 0; i < x.rows * x.columns; ++i) {
    x.gradient[i] *= 1.0F - x.value[i] * x.value[i];
  }
}

void cq_tape_tanh(cq_tape* tape, cq_matrix x)
{
  if (!tape->failed) {
    cq_kernel_tanh(x.value, x.rows * x.columns);
    cq_tape_note(tape, (cq_operation){tanh_back, .of = {x}});
  }
}

static void leaky_relu_back(cq_tape* tape, const cq_operation* operation)
{
  (void)tape;
  const cq_matrix x = operation->of[0];
  cq_kernel_leaky_relu(x.gradient, x.value, x.rows * x.columns);
}

void cq_tape_leaky_relu(cq_tape* tape, cq_matrix x)
{
  if (!tape->failed) {
    cq_kernel_leaky_relu(x.value, x.value, x.rows * x.columns);
    cq_tape_note(tape, (cq_operation){leaky_relu_back, .of = {x}});
  }
}

static void dropout_back(cq_tape* tape, const cq_operation* operation)
{
  const cq_matrix x = operation->of[0];
  cq_kernel_dropout(x.gradient, operation->of[1].gradient, x.rows * x.columns, tape->dropout,
                    operation->key);
}

cq_matrix cq_tape_dropout(cq_tape* tape, cq_matrix x)
{
  if (!tape->gradients || tape->dropout <= 0.0F) {
    return x;
  }
  const cq_matrix thinned = cq_tape_matrix(tape, x.rows, x.columns);
  const uint32_t key = (uint32_t)cq_random_next(&tape->random);
  if (!tape->failed) {
    cq_kernel_dropout(thinned.value, x.value, x.rows * x.columns, tape->dropout, key);
    cq_tape_note(tape, (cq_operation){dropout_back, .of = {x, thinned}, .key = key});
  }
  return thinned;
}

static void normalise_back(cq_tape* tape, const cq_operation* operation)
{
  (void)tape;
  const cq_matrix x = operation->of[0];
  const float* slopes = operation->of[1].gradient;
  const cq_matrix affine = operation->of[2];
  const size_t n = x.columns;
  const float* means = operation->of[3].value;
  const float* scales = means + n;
  float* along = operation->of[3].gradient;
  float* level = along + n;
  for (size_t r = 0; r < x.rows; ++r) {
    for (size_t j = 0; j < n; ++j) {
      along[j] += slopes[r * n + j] * (x.value[r * n + j] - means[j]) * scales[j];
      level[j] += slopes[r * n + j];
    }
  }
  for (size_t r = 0; r < x.rows; ++r) {
    for (size_t j = 0; j < n; ++j) {
      const float normal = (x.value[r * n + j] - means[j]) * scales[j];
      const float shared = (level[j] + normal * along[j]) / (float)x.rows;
      x.gradient[r * n + j] += affine.value[j] * scales[j] * (slopes[r * n + j] - shared);
    }
  }
  for (size_t j = 0; j < 2 * n; ++j) {
    affine.gradient[j] += along[j];
  }
}

static void measure(cq_matrix x, float* means, float* variances)
{
  for (size_t r = 0; r < x.rows; ++r) {
    for (size_t j = 0; j < x.columns; ++j) {
      means[j] += x.value[r * x.columns + j] / (float)x.rows;
    }
  }
  for (size_t r = 0; r < x.rows; ++r) {
    for (size_t j = 0; j < x.columns; ++j) {
      const float away = x.value[r * x.columns + j] - means[j];
      variances[j] += away * away / (float)x.rows;
    }
  }
}

cq_matrix cq_tape_normalise(cq_tape* tape, cq_matrix x, cq_matrix affine, cq_matrix moments)
{
  const size_t n = x.columns;
  const cq_matrix y = cq_tape_matrix(tape, x.rows, n);
  const cq_matrix used = cq_tape_matrix(tape, 2, n);
  if (tape->failed || !y.value || !used.value) {
    return y;
  }
  float* means = used.value;
  float* scales = means + n;
  if (tape->gradients) {
    measure(x, means, scales);
    for (size_t j = 0; j < 2 * n; ++j) {
      moments.gradient[j] += used.value[j];
    }
  } else {
    memcpy(used.value, moments.value, 2 * n * sizeof(float));
  }
  for (size_t j = 0; j < n; ++j) {
    scales[j] = 1.0F / sqrtf(fabsf(scales[j]) + variance_floor);
  }
  for (size_t r = 0; r < x.rows; ++r) {
    for (size_t j = 0; j < n; ++j) {
      y.value[r * n + j] =
          (x.value[r * n + j] - means[j]) * scales[j] * affine.value[j] + affine.value[n + j];
    }
  }
  cq_tape_note(tape, (cq_operation){normalise_back, .of = {x, y, affine, used}});
  return y;
}
