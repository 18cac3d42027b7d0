// Total orders for qsort.

#ifndef CQ_MOTIFS_ORDER_H
#define CQ_MOTIFS_ORDER_H

#include "consequent/base.h"

#include <stdint.h>

static inline int cq_first_difference(const int64_t* differences, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    if (differences[i]) {
      return differences[i] < 0 ? -1 : 1;
    }
  }
  return 0;
}

// The sign of the first of some differences that is not zero.
#define CQ_ORDER(...)                                                                              \
  cq_first_difference((const int64_t[]){__VA_ARGS__}, CQ_COUNT(((const int64_t[]){__VA_ARGS__})))

// A difference for values that cannot be subtracted into an integer.
#define CQ_SIGN(a, b) (((a) > (b)) - ((a) < (b)))

static inline int cq_compare_indices(const void* one, const void* other)
{
  return CQ_SIGN(*(const uint32_t*)one, *(const uint32_t*)other);
}

#endif
