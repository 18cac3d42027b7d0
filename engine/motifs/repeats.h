// All the repeats in a string, from its suffix array and longest common prefixes.

#ifndef CQ_MOTIFS_REPEATS_H
#define CQ_MOTIFS_REPEATS_H

#include "consequent/base.h"

#include <stddef.h>
#include <stdint.h>

// Places where the same `length` tokens stand, and after which they differ. From `shortest` tokens
// on, no other place has them.
typedef struct {
  const uint32_t* places;
  uint32_t count;
  uint32_t shortest;
  uint32_t length;
} cq_repeat;

typedef struct {
  uint32_t* suffixes;
  cq_repeat* repeats;
  size_t count;
} cq_repeats;

// A longer repeat is given as one of `longest` tokens. To be freed even on failure.
cq_status cq_repeats_find(cq_repeats* found, const uint64_t* tokens, size_t count,
                          uint32_t longest);
void cq_repeats_free(cq_repeats* found);

// A token for a place that no repeat may cross. Other tokens are hashes.
static inline uint64_t cq_barrier(size_t place)
{
  return place;
}

#endif
