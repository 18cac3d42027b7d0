// A perceptron with one hidden layer, small enough to run many times for each note.

#ifndef CQ_PERCEPTION_BEAT_NETWORK_H
#define CQ_PERCEPTION_BEAT_NETWORK_H

#include <stddef.h>

enum {
  CQ_PERCEPTRON_UNITS = 32
};

// A network is a list of rows: one for each input, and then one for each output. One input is
// always 1, and stands for the biases.
typedef struct {
  float to[CQ_PERCEPTRON_UNITS];
} cq_perceptron_row;

// Adds what `count` inputs give to the hidden units.
static inline void cq_perceptron_feed(const cq_perceptron_row* rows, const float* inputs,
                                      size_t count, cq_perceptron_row* hidden)
{
  cq_perceptron_row sum = *hidden;
  for (size_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
    for (size_t h = 0; h < CQ_PERCEPTRON_UNITS; h += 4) {
      for (size_t k = h; k < h + 4; ++k) {
        sum.to[k] += inputs[i] * rows[i].to[k];
      }
    }
  }
  *hidden = sum;
}

// One output, from the hidden units that are above zero.
static inline float cq_perceptron_output(const cq_perceptron_row* row,
                                         const cq_perceptron_row* hidden)
{
  float sums[4] = {0};
  for (size_t h = 0; h < CQ_PERCEPTRON_UNITS; h += 4) {
    for (size_t k = 0; k < 4; ++k) {
      const float unit = hidden->to[h + k];
      sums[k] += row->to[h + k] * (unit > 0.0F ? unit : 0.0F);
    }
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

// Turns scores into the natural logarithms of their probabilities.
void cq_perceptron_normalise(float* scores, size_t count);

#endif
