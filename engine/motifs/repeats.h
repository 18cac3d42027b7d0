// All the repeats in a string of tokens. They are the inner nodes of its suffix tree, found by
// sorting the suffixes one token at a time.

#ifndef CQ_MOTIFS_REPEATS_H
#define CQ_MOTIFS_REPEATS_H

#include "consequent/base.h"

typedef struct {
  uint64_t token; // The one that it is being sorted by
  uint32_t place;
} cq_suffix;

// Suffixes that begin with the same `length` tokens, and then differ. From `shortest` tokens on, no
// other suffix begins as they do.
typedef struct {
  const cq_suffix* suffixes;
  uint32_t count;
  uint32_t shortest;
  uint32_t length;
} cq_repeat;

typedef struct {
  cq_suffix* suffixes;
  cq_repeat* repeats;
  size_t count;
} cq_repeats;

// The last token must be a barrier. A longer repeat is given as one of `longest` tokens. False if
// memory runs out. `found` is to be freed either way.
bool cq_repeats_find(cq_repeats* found, const uint64_t* tokens, uint32_t count, uint32_t longest);
void cq_repeats_free(cq_repeats* found);

// A token for a place that no repeat may cross. Other tokens are hashes.
static inline uint64_t cq_barrier(size_t place)
{
  return place;
}

#endif
