// Measures and trains the ensemble's network, on bars that ensemble.h has written down.

#ifndef CQ_ENSEMBLE_TRAINING_H
#define CQ_ENSEMBLE_TRAINING_H

#include "consequent/ensemble.h"

// 1. Measuring

// Sums, which start zeroed. A head counts the events that have its property.
typedef struct {
  struct {
    double count;
    double scored; // Fewer if a free-running bar ends too soon
    double right;
    double nats;
    double distance; // In classes, from the likeliest to the true one
  } heads[CQ_NET_HEADS];
  double events;
  double bars;
  double divergence; // From the prior, in nats
  double penalty;    // What the loss makes of that
} cq_net_figures;

// Cross-entropy for each event, plus the penalty for each bar: what training lowers.
double cq_net_loss(const cq_net_figures* figures);

enum {
  CQ_USUAL_BAR_EVENTS = 128,
  CQ_MOST_BAR_EVENTS_READ = 1024
};

typedef struct {
  uint32_t most_events; // A bar is left out if it or the one before has more
  bool kept_out;        // Takes those bars, or else the others
  bool encoded;         // Takes z from the bar itself, and not from the prior
  bool free_running;    // Feeds back the network's likeliest notes, and not the true ones
  uint32_t seed;
} cq_net_test;

// Adds to the figures.
cq_status cq_net_measure(const cq_net* net, const cq_net_bars* bars, cq_net_test test,
                         cq_net_figures* figures);

// 2. Training

enum {
  CQ_NET_MOST_UNITS = 1024
};

// A network's traits. With none it has LSTM cells, an RNN decoder and tanh, and models every
// property of a note.
enum {
  CQ_NET_GRU = 1U << 0U,
  CQ_NET_BALSTM = 1U << 1U,
  CQ_NET_NO_PITCH_IDENTITY = 1U << 2U, // The BALSTM's RNNs are not told which pitch is theirs
  CQ_NET_PITCH_ONLY = 1U << 3U,
  CQ_NET_LEAKY = 1U << 4U,
  CQ_NET_BATCH_NORM = 1U << 5U,
  // The three conditionings, and our hints to the heads
  CQ_NET_BEAT = 1U << 6U,
  CQ_NET_ACTIVE_PITCHES = 1U << 7U,
  CQ_NET_ACTIVE_INSTRUMENTS = 1U << 8U,
  CQ_NET_HINTS = 1U << 9U,
  CQ_NET_CONDITIONINGS = CQ_NET_BEAT | CQ_NET_ACTIVE_PITCHES | CQ_NET_ACTIVE_INSTRUMENTS,
  CQ_NET_ALL_TRAITS = 2 * CQ_NET_HINTS - 1
};

typedef struct {
  uint32_t layers;
  uint32_t units;
} cq_net_size;

typedef struct {
  cq_net_size encoder;
  cq_net_size context; // No layers for a network without one
  cq_net_size decoder;
  uint32_t latent;
  uint32_t head_units; // A hidden layer in the pitch head, and half of it in the others. Ours
  uint32_t traits;
} cq_net_shape;

// Counts are of steps, each being one batch.
typedef struct {
  cq_net_shape shape;
  uint32_t seed;
  uint32_t epochs;
  uint32_t patience; // Stops after so many epochs without a better validation loss
  uint32_t batch;
  uint32_t most_events;   // As in a cq_net_test
  uint32_t transposition; // Up to so many semitones either way
  uint32_t rmsprop;       // In place of Adam
  uint32_t steady;        // The rate neither warms up nor falls, and the weights do not decay
  float rate;
  float dropout;
  float beta;
  float free_bits;
  uint32_t annealing; // Beta rises from 0, and is 63% of the way after so many
  // Scheduled sampling, by at most one of these
  uint32_t linear_sampling;  // The truth is fed less and less, and after so many never
  uint32_t sigmoid_sampling; // The rate of the inverse sigmoid
} cq_net_recipe;

// Ours, for some minutes on a processor, and the final one of the thesis (section 5.2.4).
extern const cq_net_recipe cq_net_usual_recipe;
extern const cq_net_recipe cq_net_thesis_recipe;

// NULL, or why it cannot be followed.
const char* cq_net_recipe_fault(const cq_net_recipe* recipe);

typedef enum {
  CQ_A_B,
  CQ_A_TRANSPOSED_B,
  CQ_A_B_TRANSPOSED
} cq_product_form;

// Adds to c, of m by n, a product whose inner size is k.
typedef void (*cq_product)(cq_product_form form, size_t m, size_t n, size_t k, const float* a,
                           const float* b, float* c);

enum {
  CQ_MOST_TRAINING_THREADS = 16
};

typedef void cq_shared_job(void* handle, size_t share);

// What training needs of the computer, since the engine has neither BLAS nor threads.
typedef struct {
  cq_product product;
  size_t threads;
  // Runs a job for each share from 0 to `shares` - 1, side by side, and waits for them all.
  void (*run)(cq_shared_job* job, void* handle, size_t shares);
} cq_net_machine;

// A step depends only on the steps before it, the recipe, the bars and the number of threads.
// So a run that is resumed ends as one that was never stopped.
typedef struct cq_trainer cq_trainer;

#define CQ_NO_BAR_FOUND "no bar that the network can read was found"

// For a recipe without fault, and bars that outlive the trainer. Returns NULL, or the cause of
// failure. The trainer is to be freed either way.
const char* cq_trainer_new(const cq_net_recipe* recipe, const cq_net_bars* bars,
                           const cq_net_machine* machine, cq_trainer** trainer);
void cq_trainer_free(cq_trainer* trainer);

// Learns one batch. After an epoch's last it also judges whether the epoch is the best so far.
cq_status cq_trainer_step(cq_trainer* trainer);

typedef struct {
  size_t weights;
  size_t learnt_bars;
  size_t kept_out_bars;
  size_t threads; // Fewer than the machine's if the batch is small
  size_t epoch_steps;
  size_t step;               // How many have been taken
  double step_events;        // In the last of them
  cq_net_figures training;   // Of this epoch so far
  cq_net_figures validation; // Of the bars kept out, or with none the last epoch's own
  size_t best_epoch;         // From 1. With no bars kept out it is the latest
  double best_loss;
  bool done; // The recipe's epochs or its patience have run out
} cq_training_state;

const cq_training_state* cq_trainer_state(const cq_trainer* trainer);
const cq_net* cq_trainer_net(const cq_trainer* trainer);

// Appends a network's file: the shape, the weights as 16-bit floats, and a checksum.
void cq_net_write(const cq_net* net, cq_bytes* bytes);

// Writes a checkpoint to empty bytes. It suits only this build, and a new trainer with the same
// recipe and bars. Resuming returns NULL, or why the checkpoint does not suit.
void cq_trainer_save(const cq_trainer* trainer, cq_bytes* bytes);
const char* cq_trainer_resume(cq_trainer* trainer, const uint8_t* data, size_t size);

#endif
