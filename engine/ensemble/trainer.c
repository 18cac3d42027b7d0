#include "ensemble/trainer.h"

#include <stdlib.h>
#include <zlib.h>

// With fewer bars than this a thread's matrices are too thin to gain by it.
enum {
  LEAST_SHARE = 8
};

cq_trainer* cq_trainer_new(const cq_net_recipe* recipe, const cq_repertoire* repertoire,
                           const cq_net_machine* machine)
{
  cq_trainer* trainer = calloc(1, sizeof(cq_trainer));
  if (!trainer) {
    return NULL;
  }
  const size_t examples = repertoire->learning.count;
  trainer->recipe = *recipe;
  trainer->repertoire = repertoire;
  trainer->machine = *machine;
  trainer->epoch_steps = (examples + recipe->batch - 1) / recipe->batch;
  trainer->ordered_epoch = SIZE_MAX;
  trainer->threads = CQ_CLAMP(examples / trainer->epoch_steps / LEAST_SHARE, 1, machine->threads);
  trainer->net = cq_net_new(&recipe->shape, recipe->seed);
  const size_t count = trainer->net ? trainer->net->count : 0;
  float* arrays = count ? calloc((2 + trainer->threads) * count, sizeof(float)) : NULL;
  trainer->optimiser.means = arrays;
  trainer->order = calloc(examples, sizeof(*trainer->order));
  if (!arrays || !trainer->order) {
    cq_trainer_free(trainer);
    return NULL;
  }
  trainer->optimiser.squares = arrays + count;
  trainer->optimiser.gradients = arrays + 2 * count;
  for (size_t i = 0; i < trainer->threads; ++i) {
    trainer->shares[i].tape =
        (cq_tape){machine->product, arrays + (2 + i) * count, .dropout = recipe->dropout};
  }
  return trainer;
}

void cq_trainer_free(cq_trainer* trainer)
{
  if (trainer) {
    for (size_t i = 0; i < trainer->threads; ++i) {
      cq_tape_free(&trainer->shares[i].tape);
    }
    free(trainer->order);
    free(trainer->optimiser.means);
    cq_net_free(trainer->net);
    free(trainer);
  }
}

const cq_net* cq_trainer_net(const cq_trainer* trainer)
{
  return trainer->net;
}

size_t cq_trainer_epoch_steps(const cq_trainer* trainer)
{
  return trainer->epoch_steps;
}

size_t cq_trainer_threads(const cq_trainer* trainer)
{
  return trainer->threads;
}

const cq_training_state* cq_trainer_state(const cq_trainer* trainer)
{
  return &trainer->state;
}

bool cq_trainer_is_done(const cq_trainer* trainer)
{
  const size_t epochs = trainer->state.step / trainer->epoch_steps;
  return epochs >= trainer->recipe.epochs ||
         epochs >= trainer->state.best_epoch + trainer->recipe.patience;
}

static void shuffle(cq_trainer* trainer, size_t epoch)
{
  const cq_examples* examples = &trainer->repertoire->learning;
  const uint32_t reach = trainer->recipe.transposition;
  cq_random random = {cq_mix(cq_mix(1, trainer->recipe.seed), epoch)};
  for (size_t i = 0; i < examples->count; ++i) {
    const size_t other = cq_random_below(&random, i + 1);
    trainer->order[i] = trainer->order[other];
    trainer->order[other] = (cq_net_example){
        examples->items[i].bar, (int)cq_random_below(&random, 2 * reach + 1) - (int)reach};
  }
  trainer->ordered_epoch = epoch;
}

static void study_share(void* handle, size_t thread)
{
  cq_trainer* trainer = handle;
  cq_trainer_share* share = &trainer->shares[thread];
  const size_t step = trainer->state.step;
  const size_t shares = trainer->epoch_steps * trainer->threads;
  const size_t index = step % trainer->epoch_steps * trainer->threads + thread;
  const size_t first = trainer->repertoire->learning.count * index / shares;
  cq_net_lesson lesson = cq_net_lesson_at(&trainer->recipe, step);
  lesson.bars = &trainer->repertoire->bars;
  lesson.examples = trainer->order + first;
  lesson.count = trainer->repertoire->learning.count * (index + 1) / shares - first;
  lesson.share = 1.0F / (float)trainer->threads;
  share->tape.random.state = cq_mix(cq_mix(cq_mix(2, trainer->recipe.seed), step), thread);
  share->figures = (cq_net_figures){0};
  share->status = cq_net_study(&share->tape, trainer->net, &lesson, &share->figures);
}

static void descend_share(void* handle, size_t thread)
{
  const cq_trainer* trainer = handle;
  const size_t first = trainer->net->count * thread / trainer->threads;
  const size_t end = trainer->net->count * (thread + 1) / trainer->threads;
  float* restrict sum = trainer->optimiser.gradients;
  for (size_t other = 1; other < trainer->threads; ++other) {
    float* restrict gradients = trainer->shares[other].tape.gradients;
    for (size_t i = first; i < end; ++i) {
      sum[i] += gradients[i];
      gradients[i] = 0.0F;
    }
  }
  const size_t step = trainer->state.step;
  const double progress = (double)step / (double)(trainer->epoch_steps * trainer->recipe.epochs);
  cq_net_descend(trainer->net, &trainer->optimiser, &trainer->recipe, step, progress,
                 trainer->threads, first, end);
}

cq_status cq_trainer_step(cq_trainer* trainer)
{
  const size_t epoch = trainer->state.step / trainer->epoch_steps;
  if (epoch != trainer->ordered_epoch) {
    shuffle(trainer, epoch);
  }
  if (trainer->state.step % trainer->epoch_steps == 0) {
    trainer->state.epoch = (cq_net_figures){0};
  }
  trainer->machine.run(study_share, trainer, trainer->threads);
  trainer->state.step_events = 0;
  for (size_t i = 0; i < trainer->threads; ++i) {
    if (trainer->shares[i].status != CQ_OK) {
      return trainer->shares[i].status;
    }
    cq_net_figures_add(&trainer->state.epoch, &trainer->shares[i].figures);
    trainer->state.step_events += trainer->shares[i].figures.events;
  }
  trainer->machine.run(descend_share, trainer, trainer->threads);
  ++trainer->state.step;
  return CQ_OK;
}

cq_status cq_trainer_end_epoch(cq_trainer* trainer, cq_net_figures* validation)
{
  // Epochs are compared under one beta, whatever the annealing has reached.
  const cq_net_lesson lesson = {.bars = &trainer->repertoire->bars,
                                .examples = trainer->repertoire->validation.items,
                                .count = trainer->repertoire->validation.count,
                                .beta = trainer->recipe.beta,
                                .free_bits = trainer->recipe.free_bits};
  *validation = (cq_net_figures){0};
  const cq_status status =
      cq_examine(&trainer->shares[0].tape, trainer->net, lesson, trainer->recipe.seed, validation);
  cq_training_state* state = &trainer->state;
  const double loss = cq_net_loss(lesson.count ? validation : &state->epoch);
  if (!lesson.count || !state->best_epoch || loss < state->best_loss) {
    state->best_loss = loss;
    state->best_epoch = state->step / trainer->epoch_steps;
  }
  return status;
}

static uint32_t fingerprint_of(const cq_trainer* trainer)
{
  const cq_repertoire* repertoire = trainer->repertoire;
  uLong sum = crc32_z(0, (const Bytef*)&trainer->recipe, sizeof(trainer->recipe));
  sum = crc32_z(sum, (const Bytef*)repertoire->bars.events,
                repertoire->bars.event_count * sizeof(cq_net_event));
  for (size_t i = 0; i < repertoire->learning.count; ++i) {
    sum = crc32_z(sum, (const Bytef*)&repertoire->learning.items[i].bar, sizeof(size_t));
  }
  return (uint32_t)sum;
}

cq_checkpoint cq_trainer_checkpoint(cq_trainer* trainer)
{
  const size_t size = trainer->net->count * sizeof(float);
  return (cq_checkpoint){fingerprint_of(trainer),
                         {{&trainer->state, sizeof(trainer->state)},
                          {trainer->net->weights, size},
                          {trainer->optimiser.means, 2 * size}}}; // The squares follow the means
}
