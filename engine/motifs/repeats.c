#include "motifs/repeats.h"

#include "consequent/base.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct {
  uint64_t key;
  uint32_t place;
} suffix;

static int compare_suffixes(const void* one, const void* other)
{
  const suffix* a = one;
  const suffix* b = other;
  return a->key != b->key ? CQ_SIGN(a->key, b->key) : CQ_SIGN(a->place, b->place);
}

// By prefix doubling, as far as their first `longest` tokens.
static void sort_suffixes(const uint64_t* tokens, uint32_t count, uint32_t longest, suffix* sorted,
                          uint32_t* ranks)
{
  for (uint32_t i = 0; i < count; ++i) {
    sorted[i] = (suffix){tokens[i], i};
  }
  qsort(sorted, count, sizeof *sorted, compare_suffixes);
  for (uint32_t known = 1; known < longest; known *= 2) {
    for (uint32_t i = 0, rank = 0; i < count; ++i) {
      rank += !i || sorted[i].key != sorted[i - 1].key;
      ranks[sorted[i].place] = rank;
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
      const uint32_t rank = ranks[sorted[first].place];
      for (; end < count && ranks[sorted[end].place] == rank; ++end) {
        const uint32_t later = sorted[end].place + known;
        sorted[end].key = (uint64_t)rank << 32U | (later < count ? ranks[later] : 0);
      }
      if (end - first > 1) {
        qsort(sorted + first, end - first, sizeof *sorted, compare_suffixes);
      }
    }
  }
}

static uint32_t common_prefix(const uint64_t* tokens, size_t count, uint32_t a, uint32_t b,
                              uint32_t longest)
{
  uint32_t length = 0;
  while (length < longest && CQ_MAX(a, b) + length < count &&
         tokens[a + length] == tokens[b + length]) {
    ++length;
  }
  return length;
}

// `open` is a stack of the repeats that the next suffix may belong to, each within the one before.
static void collect(cq_repeats* found, const uint64_t* tokens, size_t count, uint32_t longest,
                    cq_repeat* open)
{
  const uint32_t* suffixes = found->suffixes;
  cq_repeat* top = open;
  for (size_t i = 1; i <= count; ++i) {
    const uint32_t length =
        i < count ? common_prefix(tokens, count, suffixes[i - 1], suffixes[i], longest) : 0;
    const uint32_t* first = &suffixes[i - 1];
    for (; top->length > length; --top) {
      first = top->places;
      found->repeats[found->count++] = (cq_repeat){first, (uint32_t)(&suffixes[i] - first),
                                                   CQ_MAX(top[-1].length, length) + 1, top->length};
    }
    if (top->length < length) {
      *++top = (cq_repeat){.places = first, .length = length};
    }
  }
}

cq_status cq_repeats_find(cq_repeats* found, const uint64_t* tokens, size_t count, uint32_t longest)
{
  *found =
      (cq_repeats){calloc(count + 1, sizeof(uint32_t)), calloc(count + 1, sizeof(cq_repeat)), 0};
  suffix* sorted = calloc(count + 1, sizeof *sorted);
  cq_repeat* open = calloc((size_t)longest + 1, sizeof *open);
  const bool made = found->suffixes && found->repeats && sorted && open;
  if (made) {
    sort_suffixes(tokens, (uint32_t)count, longest, sorted, found->suffixes);
    for (size_t i = 0; i < count; ++i) {
      found->suffixes[i] = sorted[i].place;
    }
    collect(found, tokens, count, longest, open);
  }
  free(open);
  free(sorted);
  return made ? CQ_OK : CQ_NO_MEMORY;
}

void cq_repeats_free(cq_repeats* found)
{
  free(found->repeats);
  free(found->suffixes);
}
