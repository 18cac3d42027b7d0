// Fits weights by gradient ascent, for a linear model or for a perceptron.
//
// Add the gradient of what should grow (a log likelihood, say) to `gradient` for one example or a
// few, then call trainer_step.

#ifndef CQ_TOOLS_SUPPORT_TRAINER_H
#define CQ_TOOLS_SUPPORT_TRAINER_H

#include "consequent/base.h"
#include "support/perceptron.h"

typedef enum {
  TRAINER_ADAGRAD, // Suits linear models, and cues that are seldom on. Try a rate of 0.3
  TRAINER_ADAM,    // Suits perceptrons. Try a rate of 0.003 and a decay of 0.02
} trainer_method;

typedef struct {
  float* weights;
  float* gradient;
  float* average; // Of the weights, over the later steps mostly. It is less noisy than the last
  size_t count;
  trainer_method method;
  float decay; // How hard each step pulls the weights towards zero
  float* momentum;
  float* squares;
  float steps;
} trainer;

// The weights start at zero. Ends the program if memory runs out.
trainer trainer_new(size_t count, trainer_method method, float decay);
void trainer_free(trainer* self);

// Moves the weights up the gradient, and clears it.
void trainer_step(trainer* self, float rate);

// Draws a perceptron's first weights from a normal distribution. Try a deviation of 0.1.
void trainer_randomise(float* weights, size_t count, float deviation, cq_random* random);

// Adds one example's gradient, given the `hidden` layer that the network made of its inputs.
// `slopes` is the gradient by each output: after a softmax, the target less the probability.
//
// For plain stochastic gradient ascent, which needs no trainer, multiply the slopes by the rate and
// pass the network's own weights as `gradient`.
void trainer_backpropagate(cq_perceptron net, const float* inputs, const cq_hidden_layer* hidden,
                           const float* slopes, float* gradient);

#endif
