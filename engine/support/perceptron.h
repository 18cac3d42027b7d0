// A small neural network: a perceptron with one hidden layer of rectified units. It is quick enough
// to run many times for each note, and allocates nothing. tools/support/trainer.h fits its weights.
//
// The functions are inline so that a shape that is known to the compiler stays in registers. Call
// them from a CQ_WIDE function where speed matters.

#ifndef CQ_SUPPORT_PERCEPTRON_H
#define CQ_SUPPORT_PERCEPTRON_H

#include "support/vectors.h"

#include <math.h>
#include <stddef.h>

enum {
  CQ_PERCEPTRON_MOST_UNITS = 96
};

#define CQ_PERCEPTRON_WEIGHTS(inputs, units, outputs) (((inputs) + (outputs)) * (units))

// The weights are rows of `units` numbers: one row for each input, then one for each output. There
// are no biases, so give the network one input that is always 1.
typedef struct {
  const float* weights;
  int inputs;
  int units; // A multiple of 8
  int outputs;
} cq_perceptron;

// The hidden layer before it is rectified: what the inputs so far add up to. Starts zeroed.
typedef union {
  float at[CQ_PERCEPTRON_MOST_UNITS];
  cq_vector parts[CQ_PERCEPTRON_MOST_UNITS / CQ_LANES];
} cq_hidden_layer;

CQ_INLINE const float* cq_perceptron_row(cq_perceptron net, int row)
{
  return net.weights + (ptrdiff_t)row * net.units;
}

// Adds inputs[first] to inputs[end - 1]. Inputs that many candidates share can be added once, and
// inputs that are zero can be left out.
CQ_INLINE void cq_perceptron_feed(cq_perceptron net, const float* inputs, int first, int end,
                                  cq_hidden_layer* hidden)
{
  cq_hidden_layer sums;
  cq_floats_copy(sums.at, hidden->at, net.units);
  for (int input = first; input < end; ++input) {
    cq_floats_add(sums.at, cq_perceptron_row(net, input), inputs[input], net.units);
  }
  cq_floats_copy(hidden->at, sums.at, net.units);
}

CQ_INLINE float cq_perceptron_output(cq_perceptron net, const cq_hidden_layer* hidden, int output)
{
  const cq_vector* row = (const cq_vector*)cq_perceptron_row(net, net.inputs + output);
  cq_sums sums = {0};
  CQ_EACH_VECTOR(v, net.units)
  {
    cq_sums_add(&sums, v, cq_vector_max(hidden->parts[v], cq_vector_of(0)) * row[v]);
  }
  return cq_sums_total(&sums);
}

// Computes every output from every input. Only the trainer has a use for `hidden` afterwards.
CQ_INLINE void cq_perceptron_run(cq_perceptron net, const float* inputs, cq_hidden_layer* hidden,
                                 float* outputs)
{
  CQ_EACH_VECTOR(v, net.units)
  {
    hidden->parts[v] = cq_vector_of(0);
  }
  cq_perceptron_feed(net, inputs, 0, net.inputs, hidden);
  for (int output = 0; output < net.outputs; ++output) {
    outputs[output] = cq_perceptron_output(net, hidden, output);
  }
}

// For inputs: maps any number into (-1, 1), reaching a half at `half`.
static inline float cq_squash(float value, float half)
{
  return value / (fabsf(value) + half);
}

// For inputs: compares two amounts, from -1 to 1, with 0 where they are equal.
static inline float cq_contrast(float a, float b)
{
  return (a - b) / (a + b + 1);
}

// Turns scores into probabilities, in place.
void cq_softmax(float* scores, size_t count);

#endif
