// Gradient ascent (AdaGrad) and the printing of weights, for the commands that fit constants.

#ifndef CQ_TESTS_SUPPORT_FITTING_H
#define CQ_TESTS_SUPPORT_FITTING_H

#include <stddef.h>

// Moves `weights` up `gradient` and, by `shrink`, towards zero, then clears `gradient`. `squares`
// keeps each weight's history and starts as zeros.
void fitting_step(float* weights, float* gradient, float* squares, size_t count, float rate,
                  float shrink);

// Turns log odds into probabilities.
void fitting_softmax(const float* scores, size_t count, float* chances);

// Prints the items of a C array, twelve to a line.
void fitting_print(const float* weights, size_t count);

#endif
