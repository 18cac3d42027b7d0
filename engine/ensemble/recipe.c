#include "ensemble/recipe.h"

#include <math.h>

// The rate rises over the first share of a run, holds, and falls to nothing over the last.
static const double warming = 0.02;
static const double cooling = 0.6;
static const double weight_decay = 0.05;
static const double adam_momentum = 0.9;
static const double adam_smoothing = 0.99;
static const float rmsprop_smoothing = 0.9F;

const cq_net_recipe cq_net_usual_recipe = {
    .shape =
        {{1, 48}, {1, 64}, {1, 128}, 16, 192, CQ_NET_LEAKY | CQ_NET_CONDITIONINGS | CQ_NET_HINTS},
    .epochs = 20,
    .patience = 8,
    .batch = 32,
    .most_events = CQ_USUAL_BAR_EVENTS,
    .transposition = 3,
    .rate = 0.003F,
    .dropout = 0.1F,
    .beta = 1.0F};

const cq_net_recipe cq_net_thesis_recipe = {
    .shape = {{2, 512},
              {2, 512},
              {2, 512},
              256,
              0,
              CQ_NET_LEAKY | CQ_NET_BATCH_NORM | CQ_NET_CONDITIONINGS},
    .epochs = 33,
    .patience = 1,
    .batch = 128,
    .most_events = CQ_USUAL_BAR_EVENTS,
    .rmsprop = true,
    .steady = true,
    .rate = 0.001F,
    .dropout = 0.35F,
    .beta = 1.0F};

const char* cq_net_recipe_fault(const cq_net_recipe* recipe)
{
  if (recipe->linear_sampling && recipe->sigmoid_sampling) {
    return "scheduled sampling has one schedule";
  }
  if ((recipe->linear_sampling || recipe->sigmoid_sampling) &&
      recipe->shape.traits & (CQ_NET_CONDITIONINGS | CQ_NET_HINTS | CQ_NET_BALSTM)) {
    return "scheduled sampling goes with neither conditioning nor the BALSTM";
  }
  return cq_net_shape_fault(&recipe->shape);
}

void cq_net_shuffle(const cq_net_recipe* recipe, size_t epoch, const cq_net_example* examples,
                    size_t count, cq_net_example* order)
{
  const uint32_t reach = recipe->transposition;
  cq_random random = {cq_mix(cq_mix(1, recipe->seed), epoch)};
  for (size_t i = 0; i < count; ++i) {
    const size_t other = cq_random_below(&random, i + 1);
    order[i] = order[other];
    order[other] = (cq_net_example){examples[i].bar,
                                    (int)cq_random_below(&random, 2 * reach + 1) - (int)reach};
  }
}

cq_net_batch cq_net_batch_at(const cq_net_recipe* recipe, size_t step)
{
  const double steps = (double)step;
  const double rate = recipe->sigmoid_sampling;
  const double truth = recipe->linear_sampling ? fmax(1.0 - steps / recipe->linear_sampling, 0.0)
                       : rate > 0.0            ? rate / (rate + exp(steps / rate))
                                               : 1.0;
  const double risen = recipe->annealing ? 1.0 - exp(-steps / recipe->annealing) : 1.0;
  return (cq_net_batch){.beta = recipe->beta * (float)risen,
                        .free_bits = recipe->free_bits,
                        .sampling = (float)(1.0 - truth)};
}

cq_net_descent cq_net_descent_at(const cq_net_recipe* recipe, size_t step, size_t steps)
{
  const double progress = (double)step / (double)steps;
  const double swell = fmin(fmin(0.1 + progress / warming, (1.0 - progress) / cooling), 1.0);
  const double rate = recipe->rate * (recipe->steady ? 1.0 : swell);
  const float shrink = recipe->steady ? 1.0F : (float)(1.0 - rate * weight_decay);
  if (recipe->rmsprop) {
    return (cq_net_descent){(float)rate, 0.0F, rmsprop_smoothing, shrink};
  }
  const double taken = (double)step + 1.0;
  const double unbiased =
      sqrt(1.0 - pow(adam_smoothing, taken)) / (1.0 - pow(adam_momentum, taken));
  return (cq_net_descent){(float)(rate * unbiased), (float)adam_momentum, (float)adam_smoothing,
                          shrink};
}
