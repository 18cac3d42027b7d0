// Counts which symbols have followed each context, in one flat, open-addressed table.

#ifndef CQ_MEMORY_EXPECTATION_CONTEXTS_H
#define CQ_MEMORY_EXPECTATION_CONTEXTS_H

#include "engine/support/bytes.h"
#include "engine/support/status.h"

enum {
  CQ_FOLLOWERS = 12 // The rarest symbol gives way to a thirteenth
};

typedef struct {
  uint32_t key;   // A hash of the context; 0 in an empty slot
  uint16_t piece; // The last that had it
  uint8_t pieces;
  uint8_t followers;
  uint8_t symbol[CQ_FOLLOWERS];
  uint8_t count[CQ_FOLLOWERS]; // All are halved when one is full
} cq_context;

// Starts zeroed.
typedef struct {
  cq_context* slots;
  size_t size; // Of `slots`
  size_t used;
} cq_contexts;

void cq_contexts_free(cq_contexts* contexts);
void cq_contexts_clear(cq_contexts* contexts);

// Makes room for more contexts, so that counting cannot fail.
cq_status cq_contexts_reserve(cq_contexts* contexts, size_t more);

// The slot where the search for a key starts. Keys lie in nearly rising order, so that growing
// the table walks through memory once.
static inline cq_context* cq_contexts_home(const cq_contexts* contexts, uint32_t key)
{
  return contexts->slots + ((key * (uint64_t)contexts->size) >> 32U);
}

// The slot that has a key, or the empty one that would. The table must have slots.
static inline cq_context* cq_contexts_find(const cq_contexts* contexts, uint32_t key)
{
  cq_context* slot = cq_contexts_home(contexts, key);
  while (slot->key != key && slot->key) {
    slot = slot + 1 == contexts->slots + contexts->size ? contexts->slots : slot + 1;
  }
  return slot;
}

void cq_contexts_count(cq_contexts* contexts, uint32_t key, uint8_t symbol, uint16_t piece);

// Writes the contexts that `least_pieces` pieces have; of very many, those that most pieces have.
void cq_contexts_write(const cq_contexts* contexts, unsigned least_pieces, cq_bytes* bytes);

// Reads into an empty table.
cq_status cq_contexts_read(cq_contexts* contexts, cq_reader* reader);

#endif
