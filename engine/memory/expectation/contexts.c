#include "engine/memory/expectation/contexts.h"

#include "engine/memory/expectation/row.h"
#include "engine/support/array.h"

#include <stdlib.h>
#include <string.h>

enum {
  FIRST_SIZE = 256,
  MOST_WRITTEN = 32768, // About 300 kB
};

void cq_contexts_free(cq_contexts* contexts)
{
  free(contexts->slots);
}

void cq_contexts_clear(cq_contexts* contexts)
{
  if (contexts->used) {
    memset(contexts->slots, 0, contexts->size * sizeof(cq_context));
  }
  contexts->used = 0;
}

cq_status cq_contexts_reserve(cq_contexts* contexts, size_t more)
{
  const size_t wanted = (contexts->used + more) * 10 / 7 + 1;
  if (wanted <= contexts->size) {
    return CQ_OK;
  }
  cq_contexts grown = {NULL, CQ_MAX(wanted + contexts->size / 2, FIRST_SIZE), contexts->used};
  grown.slots = calloc(grown.size, sizeof(cq_context));
  if (!grown.slots) {
    return CQ_NO_MEMORY;
  }
  for (size_t n = 0; n < contexts->size; n++) {
    if (contexts->slots[n].key) {
      *cq_contexts_find(&grown, contexts->slots[n].key) = contexts->slots[n];
    }
  }
  free(contexts->slots);
  *contexts = grown;
  return CQ_OK;
}

// Finds a symbol's place among the followers, or makes one.
static int follower(cq_context* context, uint8_t symbol)
{
  for (int n = 0; n < context->followers; n++) {
    if (context->symbol[n] == symbol) {
      return n;
    }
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

void cq_contexts_count(cq_contexts* contexts, uint32_t key, uint8_t symbol, uint16_t piece)
{
  cq_context* context = cq_contexts_find(contexts, key);
  const bool known = context->key;
  contexts->used += !known;
  context->key = key;
  if ((!known || context->piece != piece) && context->pieces < UINT8_MAX) {
    context->pieces++;
  }
  context->piece = piece;
  if (++context->count[follower(context, symbol)] == UINT8_MAX) {
    for (int n = 0; n < CQ_FOLLOWERS; n++) {
      context->count[n] = (uint8_t)((context->count[n] + 1) / 2);
    }
  }
}

static int by_pieces(const void* a, const void* b)
{
  const cq_context* first = a;
  const cq_context* second = b;
  return first->pieces != second->pieces ? second->pieces - first->pieces
                                         : (first->key > second->key) - (first->key < second->key);
}

static int by_key(const void* a, const void* b)
{
  const uint32_t first = ((const cq_context*)a)->key;
  const uint32_t second = ((const cq_context*)b)->key;
  return (first > second) - (first < second);
}

void cq_contexts_write(const cq_contexts* contexts, unsigned least_pieces, cq_bytes* bytes)
{
  cq_context* kept = malloc((contexts->used + 1) * sizeof *kept);
  if (!kept) {
    bytes->failed = true;
    return;
  }
  size_t count = 0;
  for (size_t n = 0; n < contexts->size; n++) {
    if (contexts->slots[n].key && contexts->slots[n].pieces >= least_pieces) {
      kept[count++] = contexts->slots[n];
    }
  }
  qsort(kept, count, sizeof *kept, by_pieces);
  count = CQ_MIN(count, MOST_WRITTEN);
  qsort(kept, count, sizeof *kept, by_key);

  cq_put_unsigned(bytes, count);
  for (size_t n = 0; n < count; n++) {
    cq_put_unsigned(bytes, kept[n].key - (n ? kept[n - 1].key : 0));
    cq_put_unsigned(bytes, kept[n].followers);
    for (int f = 0; f < kept[n].followers; f++) {
      cq_put_unsigned(bytes, (kept[n].count[f] - 1U) * CQ_SYMBOLS + kept[n].symbol[f]);
    }
  }
  free(kept);
}

cq_status cq_contexts_read(cq_contexts* contexts, cq_reader* reader)
{
  const size_t count = cq_get_unsigned(reader, CQ_MIN(reader->left, MOST_WRITTEN));
  if (cq_contexts_reserve(contexts, count)) {
    return CQ_NO_MEMORY;
  }
  uint32_t key = 0;
  for (size_t n = 0; n < count; n++) {
    const uint32_t rise = (uint32_t)cq_get_unsigned(reader, UINT32_MAX - key);
    key += rise;
    cq_context context = {.key = key, .pieces = UINT8_MAX};
    context.followers = (uint8_t)cq_get_unsigned(reader, CQ_FOLLOWERS);
    for (int f = 0; f < context.followers; f++) {
      const uint64_t both = cq_get_unsigned(reader, (UINT8_MAX - 1) * CQ_SYMBOLS - 1);
      context.symbol[f] = (uint8_t)(both % CQ_SYMBOLS);
      context.count[f] = (uint8_t)(both / CQ_SYMBOLS + 1);
    }
    if (reader->failed || !rise || !context.followers) {
      return CQ_DAMAGED;
    }
    *cq_contexts_find(contexts, key) = context;
    contexts->used++;
  }
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}
