// The network's inner loops. One text is compiled twice, for AVX2 and for any processor. No sum is
// reordered or fused, so the two give the same bits, and a seed plays the same notes everywhere.
// Matrices are stored row by row.

#ifndef CQ_ENSEMBLE_KERNELS_H
#define CQ_ENSEMBLE_KERNELS_H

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

typedef struct {
  // c += a b, for a of m by k and b of k by n
  void (*product)(size_t m, size_t n, size_t k, const float* a, const float* b, float* c);
  // Adds some rows of a table to one row, or one row to each of them.
  void (*gather)(float* sum, const float* table, const uint32_t* rows, size_t count, size_t width);
  void (*scatter)(const float* row, float* table, const uint32_t* rows, size_t count, size_t width);
  void (*lstm)(const cq_net_cell* cell, size_t units);
  void (*gru)(const cq_net_cell* cell, size_t units);
  // These two set the gradients of the gates, and add to that of the last state.
  void (*lstm_back)(const cq_net_cell* cell, const cq_net_cell* gradient, size_t units);
  void (*gru_back)(const cq_net_cell* cell, const cq_net_cell* gradient, size_t units);
  // The odds of each class against the likeliest, whose logit it returns.
  float (*odds)(const float* logits, float* odds, size_t count);
  void (*tanh)(float* values, size_t count);
  void (*leak)(float* values, const float* signs, size_t count);
  // Adds what survives dropout. The same key drops the same values.
  void (*thin)(float* sums, const float* values, size_t count, float dropout, uint32_t key);
  // Also clears the gradients.
  void (*descend)(const cq_net_descent* descent, float* weights, float* gradients, float* means,
                  float* squares, size_t count);
} cq_net_kernels;

extern const cq_net_kernels cq_net_portable_kernels;

// The fastest that this processor runs.
const cq_net_kernels* cq_net_best_kernels(void);

#endif
