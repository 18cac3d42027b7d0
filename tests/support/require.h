// For helpers that also serve benchmarks, and so cannot use cmocka's assertions.

#ifndef CQ_TESTS_SUPPORT_REQUIRE_H
#define CQ_TESTS_SUPPORT_REQUIRE_H

#include "terminal/console.h"

#include <stdlib.h>

// Otherwise ends the program with a message.
static inline void require(bool holds, const char* subject, const char* cause)
{
  if (!holds) {
    exit(cq_fail(subject, cause));
  }
}

static inline void require_memory(bool got)
{
  require(got, "test", "out of memory");
}

#endif
