// Trains the network. In each step every thread takes a share of the batch, and then of the
// weights.

#include "consequent/ensemble_training.h"
#include "ensemble/recipe.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// With fewer bars than this a thread's matrices are too thin to gain by it.
enum {
  LEAST_SHARE = 8
};

// How far the running moments of batch normalisation move toward each batch's own.
static const float moment_rate = 0.1F;

struct cq_trainer {
  cq_net_recipe recipe;
  const cq_net_bars* bars;
  cq_net_machine machine;
  cq_net* net;
  // For each weight: the running mean of its gradient, that of its square, and then each thread's
  // gradient
  float* averages;
  cq_net_example* learnt;
  cq_net_example* kept_out;
  cq_net_example* order; // Of the bars that are learnt, in this epoch
  cq_training_state state;
  struct {
    cq_tape tape;
    cq_net_figures figures;
  } shares[CQ_MOST_TRAINING_THREADS];
};

// Returns NULL, or why it cannot train.
static const char* prepare(cq_trainer* self)
{
  const cq_net_recipe* recipe = &self->recipe;
  cq_training_state* state = &self->state;
  self->net = cq_net_new(&recipe->shape, recipe->seed);
  if (!self->net) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  self->learnt =
      cq_net_examples(self->net, self->bars, false, recipe->most_events, &state->learnt_bars);
  self->kept_out =
      cq_net_examples(self->net, self->bars, true, recipe->most_events, &state->kept_out_bars);
  if (!state->learnt_bars) {
    return self->learnt ? CQ_NO_BAR_FOUND : cq_status_text(CQ_NO_MEMORY);
  }
  const size_t count = self->net->count;
  state->weights = self->net->learnt;
  state->epoch_steps = (state->learnt_bars + recipe->batch - 1) / recipe->batch;
  state->threads =
      CQ_CLAMP(state->learnt_bars / state->epoch_steps / LEAST_SHARE, 1, self->machine.threads);
  self->averages = calloc((2 + state->threads) * count, sizeof(float));
  self->order = calloc(state->learnt_bars, sizeof *self->order);
  for (size_t i = 0; self->averages && i < state->threads; ++i) {
    self->shares[i].tape = (cq_tape){self->machine.product, self->averages + (2 + i) * count,
                                     .dropout = recipe->dropout};
  }
  return self->averages && self->order && self->kept_out ? NULL : cq_status_text(CQ_NO_MEMORY);
}

const char* cq_trainer_new(const cq_net_recipe* recipe, const cq_net_bars* bars,
                           const cq_net_machine* machine, cq_trainer** trainer)
{
  *trainer = malloc(sizeof(cq_trainer));
  if (!*trainer) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  **trainer = (cq_trainer){*recipe, bars, .machine = *machine};
  return prepare(*trainer);
}

void cq_trainer_free(cq_trainer* trainer)
{
  if (trainer) {
    for (size_t i = 0; i < trainer->state.threads; ++i) {
      cq_tape_free(&trainer->shares[i].tape);
    }
    free(trainer->order);
    free(trainer->kept_out);
    free(trainer->learnt);
    free(trainer->averages);
    cq_net_free(trainer->net);
    free(trainer);
  }
}

const cq_net* cq_trainer_net(const cq_trainer* trainer)
{
  return trainer->net;
}

const cq_training_state* cq_trainer_state(const cq_trainer* trainer)
{
  return &trainer->state;
}

static void learn_share(void* handle, size_t thread)
{
  cq_trainer* self = handle;
  const cq_training_state* state = &self->state;
  const size_t shares = state->epoch_steps * state->threads;
  const size_t index = state->step % state->epoch_steps * state->threads + thread;
  const size_t first = state->learnt_bars * index / shares;
  cq_net_batch batch = cq_net_batch_at(&self->recipe, state->step);
  batch.bars = self->bars;
  batch.examples = self->order + first;
  batch.count = state->learnt_bars * (index + 1) / shares - first;
  batch.share = 1.0F / (float)state->threads;
  cq_tape* tape = &self->shares[thread].tape;
  tape->random.state = cq_mix(cq_mix(cq_mix(2, self->recipe.seed), state->step), thread);
  self->shares[thread].figures = (cq_net_figures){0};
  cq_net_run_batch(tape, self->net, &batch, &self->shares[thread].figures);
}

// Sums the threads' gradients for a share of the weights, moves those, and clears the gradients.
static void descend_share(void* handle, size_t thread)
{
  const cq_trainer* self = handle;
  const cq_net* net = self->net;
  const size_t threads = self->state.threads;
  const size_t first = net->count * thread / threads;
  const size_t end = net->count * (thread + 1) / threads;
  float* restrict sum = self->shares[0].tape.gradients;
  for (size_t other = 1; other < threads; ++other) {
    float* restrict gradients = self->shares[other].tape.gradients;
    for (size_t i = first; i < end; ++i) {
      sum[i] += gradients[i];
      gradients[i] = 0.0F;
    }
  }
  const cq_net_descent descent = cq_net_descent_at(&self->recipe, self->state.step,
                                                   self->state.epoch_steps * self->recipe.epochs);
  const size_t moments = CQ_CLAMP(net->learnt, first, end);
  cq_kernel_descend(&descent, net->weights + first, sum + first, self->averages + first,
                    self->averages + net->count + first, moments - first);
  for (size_t i = moments; i < end; ++i) {
    net->weights[i] += moment_rate * (sum[i] / (float)threads - net->weights[i]);
    sum[i] = 0.0F;
  }
}

// Epochs are compared under one beta, whatever the annealing has reached.
static cq_status end_epoch(cq_trainer* self)
{
  const cq_net_recipe* recipe = &self->recipe;
  cq_training_state* state = &self->state;
  const cq_net_batch batch = {self->bars, self->kept_out, state->kept_out_bars,
                              .beta = recipe->beta, recipe->free_bits};
  state->validation = batch.count ? (cq_net_figures){0} : state->training;
  const cq_status status =
      cq_net_examine(self->net, self->machine.product, batch, recipe->seed, &state->validation);
  const double loss = cq_net_loss(&state->validation);
  const size_t epoch = state->step / state->epoch_steps;
  if (!batch.count || !state->best_epoch || loss < state->best_loss) {
    state->best_loss = loss;
    state->best_epoch = epoch;
  }
  state->done = epoch >= recipe->epochs || epoch >= state->best_epoch + recipe->patience;
  return status;
}

static void add_figures(cq_net_figures* sum, const cq_net_figures* more)
{
  for (size_t head = 0; head < CQ_NET_HEADS; ++head) {
    sum->heads[head].count += more->heads[head].count;
    sum->heads[head].scored += more->heads[head].scored;
    sum->heads[head].right += more->heads[head].right;
    sum->heads[head].nats += more->heads[head].nats;
    sum->heads[head].distance += more->heads[head].distance;
  }
  sum->events += more->events;
  sum->bars += more->bars;
  sum->divergence += more->divergence;
  sum->penalty += more->penalty;
}

cq_status cq_trainer_step(cq_trainer* trainer)
{
  cq_training_state* state = &trainer->state;
  if (state->step % state->epoch_steps == 0) {
    cq_net_shuffle(&trainer->recipe, state->step / state->epoch_steps, trainer->learnt,
                   state->learnt_bars, trainer->order);
    state->training = (cq_net_figures){0};
  }
  trainer->machine.run(learn_share, trainer, state->threads);
  state->step_events = 0;
  for (size_t i = 0; i < state->threads; ++i) {
    if (trainer->shares[i].tape.failed) {
      return CQ_NO_MEMORY;
    }
    add_figures(&state->training, &trainer->shares[i].figures);
    state->step_events += trainer->shares[i].figures.events;
  }
  trainer->machine.run(descend_share, trainer, state->threads);
  return ++state->step % state->epoch_steps ? CQ_OK : end_epoch(trainer);
}

// A checkpoint is this header, the weights, their averages, and the CRC-32 of all that.
typedef struct {
  uLong fingerprint;
  cq_training_state state;
} checkpoint_header;

static uLong fingerprint_of(const cq_trainer* self)
{
  uLong sum = crc32_z(0, (const Bytef*)&self->recipe, sizeof self->recipe);
  sum = crc32_z(sum, (const Bytef*)self->bars->events,
                self->bars->event_count * sizeof(cq_net_event));
  return crc32_z(sum, (const Bytef*)self->learnt, self->state.learnt_bars * sizeof *self->learnt);
}

void cq_trainer_save(const cq_trainer* trainer, cq_bytes* bytes)
{
  const checkpoint_header header = {fingerprint_of(trainer), trainer->state};
  cq_put(bytes, &header, sizeof header);
  cq_put(bytes, trainer->net->weights, trainer->net->count * sizeof(float));
  cq_put(bytes, trainer->averages, 2 * trainer->net->count * sizeof(float));
  const uLong sum = crc32_z(0, bytes->data, bytes->size);
  cq_put(bytes, &sum, sizeof sum);
}

const char* cq_trainer_resume(cq_trainer* trainer, const uint8_t* data, size_t size)
{
  const size_t weights = trainer->net->count * sizeof(float);
  checkpoint_header header = {.fingerprint = fingerprint_of(trainer)};
  if (size >= sizeof header && memcmp(data, &header.fingerprint, sizeof(uLong)) != 0) {
    return "it is from a run with other settings or files; delete it to start afresh";
  }
  const size_t body = sizeof header + 3 * weights;
  if (size != body + sizeof(uLong) ||
      memcmp(data + body, &(uLong){crc32_z(0, data, body)}, sizeof(uLong)) != 0) {
    return "it is damaged; delete it to start afresh";
  }
  memcpy(&header, data, sizeof header);
  memcpy(trainer->net->weights, data + sizeof header, weights);
  memcpy(trainer->averages, data + sizeof header + weights, 2 * weights);
  // The run goes on with this machine's threads and this run's bars.
  cq_training_state* state = &trainer->state;
  state->step = header.state.step;
  state->training = header.state.training;
  state->best_epoch = header.state.best_epoch;
  state->best_loss = header.state.best_loss;
  cq_net_shuffle(&trainer->recipe, state->step / state->epoch_steps, trainer->learnt,
                 state->learnt_bars, trainer->order);
  return NULL;
}
