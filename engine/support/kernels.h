// The inner loops of recurrent networks, which the compiler vectorises. No sum is reordered or
// fused, so every processor gives the same bits, and a seed plays the same notes everywhere.
// Matrices are stored row by row.

#ifndef CQ_SUPPORT_KERNELS_H
#define CQ_SUPPORT_KERNELS_H

#include <stddef.h>
#include <stdint.h>

// One step of one recurrent cell, or its gradients. Each field is `units` wide, but for the first
// two, which are as many times wider as the cell has gates.
typedef struct {
  float* gates;     // What the inputs add to the gates, and afterwards the gates themselves
  float* recurrent; // What the last output adds to them. An LSTM has it in `gates` already
  float* before;    // The last state: an LSTM's cell, a GRU's output
  float* after;     // An LSTM's new cell
  float* output;
} cq_net_cell;

// One step of Adam. With no `momentum` it is RMSProp.
typedef struct {
  float rate;
  float momentum;
  float smoothing; // Of the squares
  float shrink;    // What is left of a weight after its decay
} cq_net_descent;

// c += a b, for a of m by k and b of k by n.
void cq_kernel_product(size_t m, size_t n, size_t k, const float* a, const float* b, float* c);

// These add some rows of a table to one row, and one row to each of them.
void cq_kernel_gather(float* sum, const float* table, const uint32_t* rows, size_t count,
                      size_t width);
void cq_kernel_scatter(const float* row, float* table, const uint32_t* rows, size_t count,
                       size_t width);

void cq_kernel_lstm(const cq_net_cell* cell, size_t units);
void cq_kernel_gru(const cq_net_cell* cell, size_t units);

// These two set the gradients of the gates, and add to that of the last state.
void cq_kernel_lstm_back(const cq_net_cell* cell, const cq_net_cell* gradient, size_t units);
void cq_kernel_gru_back(const cq_net_cell* cell, const cq_net_cell* gradient, size_t units);

// Sets the odds of each class against the likeliest, and returns the likeliest's logit.
float cq_kernel_odds(const float* logits, float* odds, size_t count);

void cq_kernel_tanh(float* values, size_t count);

// Scales down each value whose counterpart in `signs` is not above zero.
void cq_kernel_leaky_relu(float* values, const float* signs, size_t count);

// Adds the values that survive dropout to `sums`. The same key drops the same values.
void cq_kernel_dropout(float* sums, const float* values, size_t count, float dropout, uint32_t key);

// Takes one step, and clears the gradients.
void cq_kernel_descend(const cq_net_descent* descent, float* weights, float* gradients,
                       float* means, float* squares, size_t count);

#endif
