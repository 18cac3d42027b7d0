// Fits the weights that expectation starts with, for the tool and for the benchmark of its parts.

#ifndef CQ_TESTS_SUPPORT_EXPECTATION_FIT_H
#define CQ_TESTS_SUPPORT_EXPECTATION_FIT_H

#include "memory/expectation/expectation.h"
#include "memory/expectation/forecast.h"

// The parts that can be switched off.
typedef enum {
  PART_NONE,
  PART_PRINCIPLES,
  PART_REPETITION,
  PART_VIEWPOINTS,
  PART_SITUATION,
  PART_ADAPTATION,
  PARTS
} expectation_part;

// Zeroes the weights through which a part  speaks.
void expectation_mute(cq_forecast_weights* weights, expectation_part off);

// Fits weights from nothing, with one part muted all along.
void expectation_fit(cq_forecast_weights* weights, expectation_part off);

#endif
