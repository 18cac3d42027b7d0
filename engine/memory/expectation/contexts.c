#include "memory/expectation/contexts.h"

#include "consequent/base.h"
#include "memory/expectation/row.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum {
  FIRST_SIZE = 16,
  MOST_WRITTEN = 32768,  // About 300 kB
  READ_AT_A_TIME = 4096, // Counted from the end. Each such run starts with a whole key
};

void cq_contexts_free(cq_contexts* contexts)
{
  for (int n = 0; n < CQ_SHARDS; n++) {
    free(contexts->shards[n].slots);
  }
}

void cq_contexts_clear(cq_contexts* contexts)
{
  for (cq_shard* shard = contexts->shards; shard < contexts->shards + CQ_SHARDS; shard++) {
    if (shard->used) {
      memset(shard->slots, 0, shard->size * sizeof(cq_context));
    }
    shard->used = 0;
  }
  contexts->used = 0;
}

static cq_status resize(cq_shard* shard, uint32_t size)
{
  const cq_shard grown = {calloc(size, sizeof(cq_context)), size, shard->used};
  if (!grown.slots) {
    return CQ_NO_MEMORY;
  }
  for (uint32_t n = 0; n < shard->size; n++) {
    if (shard->slots[n].key) {
      *cq_shard_find(&grown, shard->slots[n].key) = shard->slots[n];
    }
  }
  free(shard->slots);
  *shard = grown;
  return CQ_OK;
}

// Gives each shard of an empty table about its share of room. The sizes differ, or all shards
// would grow at the same moment.
static cq_status prepare(cq_contexts* contexts, size_t expected)
{
  const uint32_t share = FIRST_SIZE + (uint32_t)(expected * 3 / 2 / CQ_SHARDS);
  for (uint32_t n = 0; n < CQ_SHARDS; n++) {
    const uint32_t size = share + FIRST_SIZE * n / CQ_SHARDS;
    if (contexts->shards[n].size < size && resize(&contexts->shards[n], size)) {
      return CQ_NO_MEMORY;
    }
  }
  return CQ_OK;
}

// The slot of a key, which is made if need be. NULL if memory runs out.
static inline cq_context* claim(cq_contexts* contexts, uint32_t key)
{
  cq_shard* shard = &contexts->shards[cq_shard_of(key)];
  if (shard->used >= shard->size / 4 * 3 && resize(shard, shard->size + shard->size / 2)) {
    return NULL;
  }
  cq_context* context = cq_shard_find(shard, key);
  shard->used += !context->key;
  contexts->used += !context->key;
  context->key = key;
  return context;
}

// A symbol's place among the followers plus one, or 0. Where it lies cannot be foreseen, so all
// places are looked at together.
static unsigned place_of(const cq_context* context, uint8_t symbol)
{
  typedef int8_t bytes __attribute__((vector_size(16)));
  typedef uint64_t words __attribute__((vector_size(16)));
  static const bytes places = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
  bytes symbols;
  memcpy(&symbols, (const char*)context + offsetof(cq_context, symbol), sizeof symbols);
  const words found =
      (words)(places & (symbols == (int8_t)symbol) & (places <= (int8_t)context->followers));
  // The product's top byte is the sum of all bytes, and no symbol is listed twice.
  return (unsigned)((found[0] | found[1]) * 0x0101010101010101U >> 56U);
}

// Finds a symbol's place among the followers, or makes one.
static int follower(cq_context* context, uint8_t symbol)
{
  const unsigned found = place_of(context, symbol);
  if (found) {
    return (int)found - 1;
  }
  int place = context->followers;
  if (place < CQ_FOLLOWERS) {
    context->followers++;
  } else {
    place = 0;
    for (int n = 1; n < CQ_FOLLOWERS; n++) {
      place = context->count[n] < context->count[place] ? n : place;
    }
  }
  context->symbol[place] = symbol;
  context->count[place] = 0;
  return place;
}

static void count_in(cq_context* context, uint8_t symbol, uint16_t piece)
{
  const int new_piece = !context->pieces | (context->piece != piece);
  context->pieces = (uint8_t)CQ_MIN(context->pieces + new_piece, UINT8_MAX);
  context->piece = piece;
  if (++context->count[follower(context, symbol)] == UINT8_MAX) {
    for (int n = 0; n < CQ_FOLLOWERS; n++) {
      context->count[n] = (uint8_t)((context->count[n] + 1) / 2);
    }
  }
}

cq_status cq_contexts_count(cq_contexts* contexts, const uint32_t* keys, int count, uint8_t symbol,
                            uint16_t piece)
{
  if (count && !contexts->used && prepare(contexts, 0)) {
    return CQ_NO_MEMORY;
  }
  for (int n = 0; n < count; n++) {
    if (keys[n]) {
      cq_context* context = claim(contexts, keys[n]);
      if (!context) {
        return CQ_NO_MEMORY;
      }
      count_in(context, symbol, piece);
    }
  }
  return CQ_OK;
}

static int by_pieces(const void* a, const void* b)
{
  const cq_context* first = a;
  const cq_context* second = b;
  return first->pieces != second->pieces ? second->pieces - first->pieces
                                         : CQ_SIGN(first->key, second->key);
}

static int by_key(const void* a, const void* b)
{
  const uint32_t first = ((const cq_context*)a)->key;
  const uint32_t second = ((const cq_context*)b)->key;
  return CQ_SIGN(first, second);
}

void cq_contexts_write(const cq_contexts* contexts, unsigned least_pieces, cq_bytes* bytes)
{
  cq_context* kept = malloc((contexts->used + 1) * sizeof *kept);
  if (!kept) {
    bytes->failed = true;
    return;
  }
  size_t count = 0;
  for (const cq_shard* shard = contexts->shards; shard < contexts->shards + CQ_SHARDS; shard++) {
    for (uint32_t n = 0; n < shard->size; n++) {
      if (shard->slots[n].key && shard->slots[n].pieces >= least_pieces) {
        kept[count++] = shard->slots[n];
      }
    }
  }
  qsort(kept, count, sizeof *kept, by_pieces);
  count = CQ_MIN(count, MOST_WRITTEN);
  qsort(kept, count, sizeof *kept, by_key);

  cq_put_unsigned(bytes, count);
  for (size_t n = 0; n < count; n++) {
    cq_put_unsigned(bytes, kept[n].key - (n && (count - n) % READ_AT_A_TIME ? kept[n - 1].key : 0));
    cq_put_unsigned(bytes, kept[n].followers);
    for (int f = 0; f < kept[n].followers; f++) {
      cq_put_unsigned(bytes, (kept[n].count[f] - 1U) * CQ_SYMBOLS + kept[n].symbol[f]);
    }
  }
  free(kept);
}

cq_status cq_contexts_read(cq_contexts* contexts, cq_reader* reader, size_t* bookmark)
{
  if (!*bookmark) {
    *bookmark = cq_get_unsigned(reader, CQ_MIN(reader->left, MOST_WRITTEN));
    if (prepare(contexts, *bookmark)) {
      return CQ_NO_MEMORY;
    }
  }
  uint32_t key = 0;
  for (const size_t pause = *bookmark ? (*bookmark - 1) / READ_AT_A_TIME * READ_AT_A_TIME : 0;
       *bookmark > pause; --*bookmark) {
    const uint32_t rise = (uint32_t)cq_get_unsigned(reader, UINT32_MAX - key);
    key += rise;
    cq_context context = {.key = key, .pieces = UINT8_MAX};
    context.followers = (uint8_t)cq_get_unsigned(reader, CQ_FOLLOWERS);
    uint32_t listed = 0;
    for (int f = 0; f < context.followers; f++) {
      const uint64_t both = cq_get_unsigned(reader, (UINT8_MAX - 1) * CQ_SYMBOLS - 1);
      reader->failed |= listed >> both % CQ_SYMBOLS & 1U;
      listed |= 1U << both % CQ_SYMBOLS;
      context.symbol[f] = (uint8_t)(both % CQ_SYMBOLS);
      context.count[f] = (uint8_t)(both / CQ_SYMBOLS + 1);
    }
    if (reader->failed || !rise || !context.followers) {
      return CQ_DAMAGED;
    }
    cq_context* slot = claim(contexts, key);
    if (!slot) {
      return CQ_NO_MEMORY;
    }
    *slot = context;
  }
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}
