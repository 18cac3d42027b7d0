// Measures the factory styles. See docs/internals/styles.md.

#ifndef CQ_TESTS_BENCH_STYLES_BENCH_H
#define CQ_TESTS_BENCH_STYLES_BENCH_H

#include "tests/support/factory.h"

// Each takes styles that were learnt without the held-out pieces, and read back from their files.
typedef cq_model* style_set[FACTORY_LEARNT_STYLES];
void styles_predict(style_set styles);
void styles_answer(style_set styles);
void styles_recover(style_set styles);

// What a note's pitch costs the predictor, which then hears it. `likeliest` may be NULL.
double styles_bits(cq_predictor* predictor, const cq_note* note, int* likeliest);

#endif
