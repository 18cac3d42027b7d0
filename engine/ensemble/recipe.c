#include "ensemble/recipe.h"

#include "consequent/base.h"
#include "support/kernels.h"

#include <math.h>

// The rate rises over the first share of a run, holds, and falls to nothing over the last.
static const double warming = 0.02;
static const double cooling = 0.6;
static const double weight_decay = 0.05;
static const double adam_momentum = 0.9;
static const double adam_smoothing = 0.99;
static const float rmsprop_smoothing = 0.9F;
static const float moment_rate = 0.1F;

const cq_net_recipe cq_net_usual_recipe = {
    .shape =
        {{1, 48}, {1, 64}, {1, 128}, 16, 192, CQ_NET_LEAKY | CQ_NET_CONDITIONINGS | CQ_NET_HINTS},
    .epochs = 20,
    .patience = 8,
    .batch = 32,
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

cq_net_lesson cq_net_lesson_at(const cq_net_recipe* recipe, size_t step)
{
  const double steps = (double)step;
  const double rate = recipe->sigmoid_sampling;
  const double truth = recipe->linear_sampling ? fmax(1.0 - steps / recipe->linear_sampling, 0.0)
                       : rate > 0.0            ? rate / (rate + exp(steps / rate))
                                               : 1.0;
  const double risen = recipe->annealing ? 1.0 - exp(-steps / recipe->annealing) : 1.0;
  return (cq_net_lesson){.beta = recipe->beta * (float)risen,
                         .free_bits = recipe->free_bits,
                         .sampling = (float)(1.0 - truth),
                         .share = 1.0F};
}

static cq_net_descent descent_at(const cq_net_recipe* recipe, size_t step, double progress)
{
  const double swell = fmin(fmin(0.1 + progress / warming, (1.0 - progress) / cooling), 1.0);
  const double rate = recipe->rate * (recipe->steady ? 1.0 : swell);
  const float shrink = recipe->steady ? 1.0F : (float)(1.0 - rate * weight_decay);
  if (recipe->rmsprop) {
    return (cq_net_descent){(float)rate, 0.0F, rmsprop_smoothing, shrink};
  }
  const double steps = (double)step + 1.0;
  const double unbiased =
      sqrt(1.0 - pow(adam_smoothing, steps)) / (1.0 - pow(adam_momentum, steps));
  return (cq_net_descent){(float)(rate * unbiased), (float)adam_momentum, (float)adam_smoothing,
                          shrink};
}

void cq_net_descend(cq_net* net, const cq_net_optimiser* optimiser, const cq_net_recipe* recipe,
                    size_t step, double progress, size_t lessons, size_t first, size_t end)
{
  const cq_net_descent descent = descent_at(recipe, step, progress);
  const size_t learnt = CQ_CLAMP(net->learnt, first, end);
  cq_kernel_descend(&descent, net->weights + first, optimiser->gradients + first,
                    optimiser->means + first, optimiser->squares + first, learnt - first);
  for (size_t i = learnt; i < end; ++i) {
    net->weights[i] += moment_rate * (optimiser->gradients[i] / (float)lessons - net->weights[i]);
    optimiser->gradients[i] = 0.0F;
  }
}
