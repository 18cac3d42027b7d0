// The operations that the network is made of. Each acts at once, and while learning is also noted
// on a tape, which is then played backwards for the gradients. So one description of the network
// serves both to train and to play.
//
// A failure to allocate sticks: every later operation does nothing, and its matrices hold NULL.

#ifndef CQ_ENSEMBLE_TAPE_H
#define CQ_ENSEMBLE_TAPE_H

#include "consequent/ensemble_training.h"

typedef struct {
  float* value;
  float* gradient; // NULL unless learning
  size_t rows;
  size_t columns;
} cq_matrix;

// A sparse matrix of ones: row r has them in columns[starts[r]] up to columns[starts[r + 1]].
typedef struct {
  uint32_t* starts;
  uint32_t* columns;
} cq_picks;

// Sequences side by side with no padding, the longest first: step t of sequence s is the row
// starts[t] + s, and step t has the rows up to starts[t + 1].
typedef struct {
  const size_t* starts;
  size_t steps;
} cq_packing;

typedef struct cq_tape cq_tape;
typedef struct cq_operation cq_operation;

struct cq_operation {
  void (*back)(cq_tape* tape, const cq_operation* operation);
  cq_matrix of[7];
  cq_picks picks;
  cq_packing packing;
  uint32_t key;
};

typedef struct {
  void* allocation;
  void* data; // The first cache line within it
  size_t size;
} cq_tape_buffer;

// Starts zeroed. Its memory is used again from one pass to the next.
struct cq_tape {
  cq_product product; // For large matrices. Learning needs one, and playing does not
  float* gradients;   // One for each weight, added to while learning, or NULL
  float dropout;      // While learning
  cq_random random;
  bool failed;

  cq_tape_buffer* buffers;
  size_t buffer_count;
  size_t buffer_capacity;
  size_t used; // Of the buffers. Setting it back gives up what was taken since
  cq_operation* operations;
  size_t count;
  size_t capacity;
};

void cq_tape_free(cq_tape* tape);

// Starts a pass: forgets the operations, their memory and any failure.
void cq_tape_rewind(cq_tape* tape);

// Adds the gradients of all that was noted to `gradients`.
void cq_tape_play_back(cq_tape* tape);

// Memory for this pass. Only a matrix is zeroed.
void* cq_tape_take(cq_tape* tape, size_t count, size_t size);
cq_matrix cq_tape_matrix(cq_tape* tape, size_t rows, size_t columns);
cq_picks cq_tape_picks(cq_tape* tape, size_t rows, size_t most_in_row);

// For operations that are defined elsewhere.
void cq_tape_note(cq_tape* tape, cq_operation operation);
void cq_tape_multiply(const cq_tape* tape, cq_product_form form, size_t m, size_t n, size_t k,
                      const float* a, const float* b, float* c);

static inline cq_matrix cq_matrix_reshaped(cq_matrix matrix, size_t columns)
{
  return (cq_matrix){matrix.value, matrix.gradient, matrix.rows * matrix.columns / columns,
                     columns};
}

static inline cq_matrix cq_matrix_row(cq_matrix matrix, size_t row)
{
  const size_t at = row * matrix.columns;
  return (cq_matrix){matrix.value + at, matrix.gradient ? matrix.gradient + at : NULL, 1,
                     matrix.columns};
}

// sum += x weights, for a dense and for a sparse x. A matrix is summed in full before it is used.
void cq_tape_add_product(cq_tape* tape, cq_matrix sum, cq_matrix x, cq_matrix weights);
void cq_tape_add_picked(cq_tape* tape, cq_matrix sum, cq_picks x, cq_matrix weights);

// Adds each row of `rows` to an equal share of the sum's rows: a single one is a bias.
void cq_tape_add_spread(cq_tape* tape, cq_matrix sum, cq_matrix rows);

// In place.
void cq_tape_tanh(cq_tape* tape, cq_matrix x);
void cq_tape_leaky_relu(cq_tape* tape, cq_matrix x);

cq_matrix cq_tape_dropout(cq_tape* tape, cq_matrix x);

// Batch normalisation. `affine` has a row of scales and one of shifts, and `moments` the running
// means and variances. While learning, the batch's own moments are added to the gradient of those.
cq_matrix cq_tape_normalise(cq_tape* tape, cq_matrix x, cq_matrix affine, cq_matrix moments);

// An LSTM's output and cell. A GRU has only the first.
typedef struct {
  cq_matrix output;
  cq_matrix cell;
} cq_recurrent_state;

// Runs a layer over packed sequences, and returns its state after every step. `gates` is what the
// inputs add, and is used up. The shape of `weights` tells an LSTM from a GRU.
cq_recurrent_state cq_tape_recur(cq_tape* tape, cq_matrix gates, cq_matrix weights,
                                 cq_recurrent_state start, cq_packing packing);

#endif
