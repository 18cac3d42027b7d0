#include "tests/support/test.h"
#include "tools/support/trainer.h"

#include <math.h>

enum {
  INPUTS = 3,
  UNITS = 16,
  OUTPUTS = 2,
  WEIGHTS = CQ_PERCEPTRON_WEIGHTS(INPUTS, UNITS, OUTPUTS),
};

// Returns the log likelihood of the class, and adds its gradient.
static float learn(trainer* fit, const float inputs[INPUTS], int class)
{
  const cq_perceptron net = {fit->weights, INPUTS, UNITS, OUTPUTS};
  cq_hidden_layer hidden;
  float outputs[OUTPUTS];
  cq_perceptron_run(net, inputs, &hidden, outputs);
  cq_softmax(outputs, OUTPUTS);
  const float slopes[OUTPUTS] = {(float)(class == 0) - outputs[0],
                                 (float)(class == 1) - outputs[1]};
  trainer_backpropagate(net, inputs, &hidden, slopes, fit->gradient);
  return logf(outputs[class]);
}

TEST(the_gradient_is_the_slope_of_the_likelihood)
{
  const float inputs[INPUTS] = {1, 0.7F, -0.4F};
  const float nudge = 0.001F;
  trainer fit = trainer_new(WEIGHTS, TRAINER_ADAM, 0);
  trainer_randomise(fit.weights, WEIGHTS, 0.5F, &(cq_random){1});
  for (size_t i = 0; i < WEIGHTS; ++i) {
    fit.gradient[i] = 0;
    const float before = learn(&fit, inputs, 1);
    const float gradient = fit.gradient[i];
    fit.weights[i] += nudge;
    assert_true(fabsf((learn(&fit, inputs, 1) - before) / nudge - gradient) < 0.005F);
  }
  trainer_free(&fit);
}

TEST(either_method_learns_exclusive_or)
{
  for (trainer_method method = TRAINER_ADAGRAD; method <= TRAINER_ADAM; ++method) {
    trainer fit = trainer_new(WEIGHTS, method, 0);
    trainer_randomise(fit.weights, WEIGHTS, 0.3F, &(cq_random){2});
    float likelihood = 0;
    for (int step = 0; step < 500; ++step) {
      likelihood = 0;
      for (int bits = 0; bits < 4; ++bits) {
        const float inputs[INPUTS] = {1, (float)(bits & 1), (float)(bits >> 1)};
        likelihood += learn(&fit, inputs, bits == 1 || bits == 2);
      }
      trainer_step(&fit, method == TRAINER_ADAM ? 0.01F : 0.3F);
    }
    assert_true(likelihood > logf(0.9F));
    trainer_free(&fit);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_gradient_is_the_slope_of_the_likelihood),
      cmocka_unit_test(either_method_learns_exclusive_or),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
