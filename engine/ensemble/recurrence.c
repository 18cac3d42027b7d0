// The tape's recurrent layer, and its way back through time.

#include "ensemble/tape.h"

#include "support/kernels.h"

#include <string.h>

enum {
  GATES,
  RECURRENT,
  WEIGHTS,
  START_OUTPUT,
  START_CELL,
  OUTPUT,
  CELL
};

static bool is_lstm(const cq_operation* layer)
{
  return layer->of[WEIGHTS].columns == 4 * layer->of[WEIGHTS].rows;
}

static float* row_of(cq_matrix matrix, size_t row, bool gradient)
{
  return (gradient ? matrix.gradient : matrix.value) + row * matrix.columns;
}

// The outputs or the cells that step t starts from.
static float* before(const cq_operation* layer, size_t t, bool cell, bool gradient)
{
  return t ? row_of(layer->of[cell ? CELL : OUTPUT], layer->packing.starts[t - 1], gradient)
           : row_of(layer->of[cell ? START_CELL : START_OUTPUT], 0, gradient);
}

static cq_net_cell cell_at(const cq_operation* layer, size_t t, size_t sequence, bool gradient)
{
  const size_t row = layer->packing.starts[t] + sequence;
  return (cq_net_cell){
      row_of(layer->of[GATES], row, gradient), row_of(layer->of[RECURRENT], row, gradient),
      before(layer, t, is_lstm(layer), gradient) + sequence * layer->of[WEIGHTS].rows,
      row_of(layer->of[CELL], row, gradient), row_of(layer->of[OUTPUT], row, gradient)};
}

static void transpose(cq_matrix matrix, float* transposed)
{
  enum {
    BAND = 8
  };
  for (size_t first = 0; first < matrix.rows; first += BAND) {
    for (size_t j = 0; j < matrix.columns; ++j) {
      for (size_t i = first; i < first + BAND && i < matrix.rows; ++i) {
        transposed[j * matrix.rows + i] = matrix.value[i * matrix.columns + j];
      }
    }
  }
}

static void recur_back(cq_tape* tape, const cq_operation* layer)
{
  const cq_matrix weights = layer->of[WEIGHTS];
  const cq_matrix recurrent = layer->of[RECURRENT];
  const size_t units = weights.rows;
  const size_t* starts = layer->packing.starts;
  const size_t used = tape->used;
  float* transposed = cq_tape_take(tape, units * weights.columns, sizeof(float));
  float* inputs = cq_tape_take(tape, recurrent.rows * units, sizeof(float));
  if (tape->failed) {
    return;
  }
  transpose(weights, transposed);
  for (size_t t = layer->packing.steps; t--;) {
    const size_t width = starts[t + 1] - starts[t];
    for (size_t s = 0; s < width; ++s) {
      const cq_net_cell cell = cell_at(layer, t, s, false);
      const cq_net_cell gradient = cell_at(layer, t, s, true);
      (is_lstm(layer) ? cq_kernel_lstm_back : cq_kernel_gru_back)(&cell, &gradient, units);
    }
    cq_tape_multiply(tape, CQ_A_B, width, units, weights.columns,
                     row_of(recurrent, starts[t], true), transposed, before(layer, t, false, true));
    memcpy(inputs + starts[t] * units, before(layer, t, false, false),
           width * units * sizeof(float));
  }
  cq_tape_multiply(tape, CQ_A_TRANSPOSED_B, units, weights.columns, recurrent.rows, inputs,
                   recurrent.gradient, weights.gradient);
  tape->used = used;
}

cq_recurrent_state cq_tape_recur(cq_tape* tape, cq_matrix gates, cq_matrix weights,
                                 cq_recurrent_state start, cq_packing packing)
{
  const size_t units = weights.rows;
  cq_operation layer = {recur_back, .of = {gates, gates, weights, start.output, start.cell},
                        .packing = packing};
  const bool lstm = is_lstm(&layer);
  layer.of[RECURRENT] = lstm ? gates : cq_tape_matrix(tape, gates.rows, gates.columns);
  layer.of[OUTPUT] = cq_tape_matrix(tape, gates.rows, units);
  layer.of[CELL] = cq_tape_matrix(tape, gates.rows, lstm ? units : 0);
  for (size_t t = 0; !tape->failed && t < packing.steps; ++t) {
    const size_t width = packing.starts[t + 1] - packing.starts[t];
    cq_tape_multiply(tape, CQ_A_B, width, weights.columns, units, before(&layer, t, false, false),
                     weights.value, row_of(layer.of[RECURRENT], packing.starts[t], false));
    for (size_t s = 0; s < width; ++s) {
      const cq_net_cell cell = cell_at(&layer, t, s, false);
      (lstm ? cq_kernel_lstm : cq_kernel_gru)(&cell, units);
    }
  }
  cq_tape_note(tape, layer);
  return (cq_recurrent_state){layer.of[OUTPUT], layer.of[CELL]};
}
