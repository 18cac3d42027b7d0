// The ensemble's benchmarks. Each prints rows of "what, measure, value".

#ifndef CQ_TESTS_BENCH_ENSEMBLE_ENSEMBLE_H
#define CQ_TESTS_BENCH_ENSEMBLE_ENSEMBLE_H

#include "ensemble/drawing.h"
#include "ensemble/preprocessor.h"
#include "ensemble/recipe.h"
#include "network/machine.h"
#include "network/scores.h"

void bench_parts(void);
void bench_speed(void);
void bench_loading(void);
void bench_thesis(void);
void bench_batches(void);

void row(const char* what, const char* measure, double value);
double processor_seconds(void);

// Each of these ends the program if it fails.
void need(bool done);
cq_net* shipped_network(void);
cq_net_bars* bars_of(const char* set);
cq_trainer* trainer_of(const cq_net_recipe* recipe, const cq_net_bars* bars);

#endif
