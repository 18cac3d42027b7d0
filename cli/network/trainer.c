#include "network/trainer.h"

#include "consequent/base.h"
#include "network/blas.h"

#include <pthread.h>
#include <stdlib.h>

// With fewer bars than this a thread's matrices are too thin to gain by it.
enum {
  LEAST_SHARE = 8
};

const char* cq_trainer_open(cq_trainer* trainer, const cq_net_recipe* recipe,
                            const cq_repertoire* repertoire, size_t threads)
{
  const size_t examples = repertoire->learning.count;
  const size_t steps = (examples + recipe->batch - 1) / recipe->batch;
  *trainer = (cq_trainer){.recipe = *recipe,
                          .repertoire = repertoire,
                          .epoch_steps = steps,
                          .ordered_epoch = SIZE_MAX,
                          .threads = CQ_CLAMP(examples / steps / LEAST_SHARE, 1, threads)};
  cq_product product = NULL;
  const char* fault = cq_load_blas(&product);
  trainer->net = fault ? NULL : cq_net_new(&recipe->shape, recipe->seed);
  if (!trainer->net) {
    return fault ? fault : cq_status_text(CQ_NO_MEMORY);
  }
  const size_t count = trainer->net->count;
  float* arrays = calloc((2 + trainer->threads) * count, sizeof(float));
  trainer->optimiser.means = arrays;
  trainer->order = calloc(examples, sizeof(*trainer->order));
  if (!arrays || !trainer->order) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  trainer->optimiser.squares = arrays + count;
  trainer->optimiser.gradients = arrays + 2 * count;
  for (size_t i = 0; i < trainer->threads; ++i) {
    const cq_tape tape = {product, arrays + (2 + i) * count, .dropout = recipe->dropout};
    trainer->shares[i] = (cq_trainer_share){trainer, i, .tape = tape};
  }
  return NULL;
}

void cq_trainer_close(cq_trainer* trainer)
{
  for (size_t i = 0; i < trainer->threads; ++i) {
    cq_tape_free(&trainer->shares[i].tape);
  }
  free(trainer->order);
  free(trainer->optimiser.means);
  cq_net_free(trainer->net);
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

static void* study_share(void* argument)
{
  cq_trainer_share* share = argument;
  const cq_trainer* trainer = share->trainer;
  const size_t step = trainer->state.step;
  const size_t shares = trainer->epoch_steps * trainer->threads;
  const size_t index = step % trainer->epoch_steps * trainer->threads + share->index;
  const size_t first = trainer->repertoire->learning.count * index / shares;
  cq_net_lesson lesson = cq_net_lesson_at(&trainer->recipe, step);
  lesson.bars = &trainer->repertoire->bars;
  lesson.examples = trainer->order + first;
  lesson.count = trainer->repertoire->learning.count * (index + 1) / shares - first;
  lesson.share = 1.0F / (float)trainer->threads;
  share->tape.random.state = cq_mix(cq_mix(cq_mix(2, trainer->recipe.seed), step), share->index);
  share->figures = (cq_net_figures){0};
  share->status = cq_net_study(&share->tape, trainer->net, &lesson, &share->figures);
  return NULL;
}

static void* descend_share(void* argument)
{
  const cq_trainer_share* share = argument;
  const cq_trainer* trainer = share->trainer;
  const size_t first = trainer->net->count * share->index / trainer->threads;
  const size_t end = trainer->net->count * (share->index + 1) / trainer->threads;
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
  return NULL;
}

// This thread does the first share, and any for which no other could be started.
static void share_out(cq_trainer* trainer, void* (*work)(void*))
{
  pthread_t threads[CQ_MOST_TRAINING_THREADS];
  size_t started = 1;
  while (started < trainer->threads &&
         !pthread_create(&threads[started], NULL, work, &trainer->shares[started])) {
    ++started;
  }
  work(&trainer->shares[0]);
  for (size_t i = 1; i < trainer->threads; ++i) {
    if (i < started) {
      pthread_join(threads[i], NULL);
    } else {
      work(&trainer->shares[i]);
    }
  }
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
  share_out(trainer, study_share);
  for (size_t i = 0; i < trainer->threads; ++i) {
    if (trainer->shares[i].status != CQ_OK) {
      return trainer->shares[i].status;
    }
    cq_net_figures_add(&trainer->state.epoch, &trainer->shares[i].figures);
  }
  share_out(trainer, descend_share);
  ++trainer->state.step;
  return CQ_OK;
}

cq_status cq_trainer_validate(cq_trainer* trainer, cq_net_figures* figures)
{
  // Epochs are compared under one beta, whatever the annealing has reached.
  const cq_net_lesson lesson = {.bars = &trainer->repertoire->bars,
                                .examples = trainer->repertoire->validation.items,
                                .count = trainer->repertoire->validation.count,
                                .beta = trainer->recipe.beta,
                                .free_bits = trainer->recipe.free_bits};
  return cq_examine(&trainer->shares[0].tape, trainer->net, lesson, trainer->recipe.seed, figures);
}
