// cmocka, with the headers that it needs before it.

#ifndef CQ_TESTS_SUPPORT_TEST_H
#define CQ_TESTS_SUPPORT_TEST_H

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Declares a test that has no fixture.
#define TEST(name) static void name(void** state __attribute__((unused)))

// cmocka's own takes NaN and infinity to equal any number.
#undef assert_float_equal
#define assert_float_equal(value, expected, epsilon)                                               \
  do {                                                                                             \
    const float got_ = (float)(value);                                                             \
    const float wanted_ = (float)(expected);                                                       \
    if (!(fabsf(got_ - wanted_) <= fmaxf((float)(epsilon), FLT_EPSILON * fabsf(wanted_)))) {       \
      fail_msg("%g != %g", (double)got_, (double)wanted_);                                         \
    }                                                                                              \
  } while (0)

// The exit status of a program that cannot run without a corpus.
enum {
  TEST_SKIPPED = 77
};

// Skips the present test if the build has no corpora.
#define NEED_CORPORA()                                                                             \
  do {                                                                                             \
    if (!CQ_CORPORA[0]) {                                                                          \
      skip();                                                                                      \
    }                                                                                              \
  } while (0)

#endif
