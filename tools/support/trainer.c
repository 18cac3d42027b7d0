#include "tools/support/trainer.h"

#include "tests/support/heard_piece.h"

#include <math.h>
#include <stdlib.h>

trainer trainer_new(size_t count, trainer_method method, float decay)
{
  float* all = heard_allocate(5 * count, sizeof *all);
  return (trainer){.weights = all,
                   .gradient = all + count,
                   .average = all + 2 * count,
                   .momentum = all + 3 * count,
                   .squares = all + 4 * count,
                   .count = count,
                   .method = method,
                   .decay = decay};
}

void trainer_free(trainer* self)
{
  free(self->weights);
}

// Duchi, Hazan and Singer's AdaGrad.
static void adagrad(trainer* self, float rate)
{
  for (size_t i = 0; i < self->count; ++i) {
    const float slope = self->gradient[i] - self->decay * self->weights[i];
    self->squares[i] += slope * slope;
    self->weights[i] += rate * slope / sqrtf(self->squares[i] + 1.0F);
  }
}

// Kingma and Ba's Adam, with the decay kept apart from the gradient. The two tiny terms keep the
// averages of unused weights out of the slow subnormal numbers.
static void adam(trainer* self, float rate)
{
  const float warmed = 1 - powf(0.999F, self->steps);
  for (size_t i = 0; i < self->count; ++i) {
    const float slope = self->gradient[i];
    self->momentum[i] += 0.1F * (slope + 1e-12F - self->momentum[i]);
    self->squares[i] += 0.001F * (slope * slope + 1e-8F - self->squares[i]);
    self->weights[i] += rate * (self->momentum[i] / sqrtf(self->squares[i] / warmed) -
                                self->decay * self->weights[i]);
  }
}

CQ_WIDE void trainer_step(trainer* self, float rate)
{
  ++self->steps;
  if (self->method == TRAINER_ADAM) {
    adam(self, rate);
  } else {
    adagrad(self, rate);
  }
  const float share = 4 / (self->steps + 3);
  for (size_t i = 0; i < self->count; ++i) {
    self->average[i] += share * (self->weights[i] - self->average[i]);
    self->gradient[i] = 0;
  }
}

void trainer_randomise(float* weights, size_t count, float deviation, cq_random* random)
{
  for (size_t i = 0; i < count; ++i) {
    weights[i] = deviation * (float)cq_random_normal(random);
  }
}

CQ_WIDE void trainer_backpropagate(cq_perceptron net, const float* inputs,
                                   const cq_hidden_layer* hidden, const float* slopes,
                                   float* gradient)
{
  cq_hidden_layer active = {0};
  cq_hidden_layer unit_slopes = {0};
  for (int unit = 0; unit < net.units; ++unit) {
    active.at[unit] = CQ_MAX(hidden->at[unit], 0.0F);
  }
  for (int output = 0; output < net.outputs; ++output) {
    const int row = net.inputs + output;
    cq_floats_add(unit_slopes.at, cq_perceptron_row(net, row), slopes[output], net.units);
    cq_floats_add(gradient + (ptrdiff_t)row * net.units, active.at, slopes[output], net.units);
  }
  for (int unit = 0; unit < net.units; ++unit) {
    unit_slopes.at[unit] = active.at[unit] > 0 ? unit_slopes.at[unit] : 0;
  }
  for (int input = 0; input < net.inputs; ++input) {
    cq_floats_add(gradient + (ptrdiff_t)input * net.units, unit_slopes.at, inputs[input],
                  net.units);
  }
}
