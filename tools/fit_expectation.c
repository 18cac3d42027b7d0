// Fits the weights that expectation starts with. The factory styles must be made anew afterwards.

#include "consequent/base.h"
#include "tests/support/expectation_fit.h"
#include "tools/support/table.h"

int main(void)
{
  static cq_forecast_weights weights;
  expectation_fit(&weights, PART_NONE);
  table_write("memory/expectation/starting_weights", "fit_expectation", weights.all,
              CQ_COUNT(weights.all), 3);
  return 0;
}
