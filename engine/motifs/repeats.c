#include "motifs/repeats.h"

#include <stdlib.h>

static int compare_suffixes(const void* one, const void* other)
{
  const cq_suffix* a = one;
  const cq_suffix* b = other;
  return a->token != b->token ? CQ_SIGN(a->token, b->token) : CQ_SIGN(a->place, b->place);
}

// Gives each suffix its token in `tokens`, and returns whether they are all the same.
static bool read_tokens(const uint64_t* tokens, cq_suffix* suffixes, uint32_t count)
{
  bool same = true;
  for (uint32_t i = 0; i < count; ++i) {
    suffixes[i].token = tokens[suffixes[i].place];
    same = same && suffixes[i].token == suffixes->token;
  }
  return same;
}

// Lists the repeats among two or more suffixes that have their first `shared` tokens in common.
static void split(cq_repeats* found, const uint64_t* tokens, uint32_t longest, cq_suffix* suffixes,
                  uint32_t count, uint32_t shared)
{
  uint32_t length = shared;
  while (length < longest && read_tokens(tokens + length, suffixes, count)) {
    ++length;
  }
  if (length) {
    found->repeats[found->count++] = (cq_repeat){suffixes, count, CQ_MAX(shared, 1), length};
  }
  if (length == longest) {
    return;
  }
  qsort(suffixes, count, sizeof *suffixes, compare_suffixes);
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    while (end < count && suffixes[end].token == suffixes[first].token) {
      ++end;
    }
    if (end - first > 1) {
      split(found, tokens, longest, suffixes + first, end - first, length + 1);
    }
  }
}

bool cq_repeats_find(cq_repeats* found, const uint64_t* tokens, uint32_t count, uint32_t longest)
{
  *found =
      (cq_repeats){calloc(count + 1, sizeof(cq_suffix)), calloc(count + 1, sizeof(cq_repeat)), 0};
  if (!found->suffixes || !found->repeats) {
    return false;
  }
  for (uint32_t i = 0; i < count; ++i) {
    found->suffixes[i].place = i;
  }
  if (count > 1) {
    split(found, tokens, longest, found->suffixes, count, 0);
  }
  return true;
}

void cq_repeats_free(cq_repeats* found)
{
  free(found->repeats);
  free(found->suffixes);
}
