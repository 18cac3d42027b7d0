// cmocka, with the headers that it needs before it.

#ifndef CQ_TESTS_TEST_H
#define CQ_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Declares a test that has no fixture.
#define TEST(name) static void name(void** state __attribute__((unused)))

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
