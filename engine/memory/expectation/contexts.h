// Counts which symbols have followed each context, in open-addressed tables.

#ifndef CQ_MEMORY_EXPECTATION_CONTEXTS_H
#define CQ_MEMORY_EXPECTATION_CONTEXTS_H

#include "consequent/base.h"

enum {
  CQ_FOLLOWERS = 12, // The rarest symbol gives way to a thirteenth
  CQ_SHARD_BITS = 5,
  CQ_SHARDS = 1 << CQ_SHARD_BITS,
};

typedef struct {
  uint32_t key;   // A hash of the context; 0 in an empty slot
  uint16_t piece; // The last that had it
  uint8_t pieces;
  uint8_t followers;
  uint8_t symbol[CQ_FOLLOWERS];
  uint8_t count[CQ_FOLLOWERS]; // All are halved when one is full
} cq_context;

// The contexts whose keys begin with the same bits. Each grows by itself, which keeps that job
// short.
typedef struct {
  cq_context* slots;
  uint32_t size; // Of `slots`
  uint32_t used;
} cq_shard;

// Starts zeroed. Once any context is in use, every shard has slots.
typedef struct {
  cq_shard shards[CQ_SHARDS];
  size_t used;
} cq_contexts;

void cq_contexts_free(cq_contexts* contexts);
void cq_contexts_clear(cq_contexts* contexts);

static inline unsigned cq_shard_of(uint32_t key)
{
  return key >> (32U - CQ_SHARD_BITS);
}

// The slot where the search for a key starts. Keys lie in nearly rising order, so that growing
// a shard walks through memory once.
static inline cq_context* cq_shard_home(const cq_shard* shard, uint32_t key)
{
  return shard->slots + (((uint32_t)(key << CQ_SHARD_BITS) * (uint64_t)shard->size) >> 32U);
}

// The slot that has a key, or the empty one that would.
static inline cq_context* cq_shard_find(const cq_shard* shard, uint32_t key)
{
  cq_context* slot = cq_shard_home(shard, key);
  while (slot->key != key && slot->key) {
    slot = slot + 1 == shard->slots + shard->size ? shard->slots : slot + 1;
  }
  return slot;
}

// Left as a function of its own, GCC finds that it has no effect and drops the call.
__attribute__((always_inline)) static inline void
cq_contexts_prefetch(const cq_contexts* contexts, const uint32_t* keys, int count)
{
  for (int n = 0; contexts->used && n < count; n++) {
    __builtin_prefetch(cq_shard_home(&contexts->shards[cq_shard_of(keys[n])], keys[n]));
  }
}

// Counts a symbol in each of some contexts, passing over keys of 0.
cq_status cq_contexts_count(cq_contexts* contexts, const uint32_t* keys, int count, uint8_t symbol,
                            uint16_t piece);

// Writes the contexts that `least_pieces` pieces have; of very many, those that most pieces have.
void cq_contexts_write(const cq_contexts* contexts, unsigned least_pieces, cq_bytes* bytes);

// Reads into an empty table, with a bookmark as model.h describes.
cq_status cq_contexts_read(cq_contexts* contexts, cq_reader* reader, size_t* bookmark);

#endif
