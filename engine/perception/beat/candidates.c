#include "perception/beat/candidates.h"

#include "consequent/base.h"

#include <string.h>

enum {
  WEIGHT_CLASSES = 128 // Four to each doubling
};

static const float hopeless = 1e-12F;
static const float shortest_beat = 0.22F;
static const float longest_beat = 2.2F;

// A logarithm of a positive number, with 2 to the power of `bits` steps to each doubling.
static uint32_t size_class(float value, unsigned bits)
{
  uint32_t pattern = 0;
  memcpy(&pattern, &value, sizeof pattern);
  return pattern >> (23U - bits);
}

static uint16_t* slot_of(cq_candidates* all, const cq_beam_candidate* one)
{
  return &all->slots[one->feel][one->steady][one->place]
                    [size_class(one->pulse.period, 4) % CQ_PERIOD_CLASSES];
}

void cq_candidates_clear(cq_candidates* all)
{
  all->count = 0;
  memset(all->slots, 0, sizeof all->slots);
}

void cq_candidates_offer(cq_candidates* all, const cq_beam_candidate* offered)
{
  const float period = offered->pulse.period;
  if (!(offered->weight > hopeless && period > shortest_beat && period < longest_beat)) {
    return;
  }
  if (all->count == CQ_MOST_CANDIDATES) {
    cq_candidates_keep(all, CQ_MOST_CANDIDATES / 2);
  }
  uint16_t* slot = slot_of(all, offered);
  if (*slot == 0) {
    all->of[all->count++] = *offered;
    *slot = (uint16_t)all->count;
  } else if (offered->weight > all->of[*slot - 1].weight) {
    all->of[*slot - 1] = *offered;
  }
}

// Counting by classes of weight needs no sort.
void cq_candidates_keep(cq_candidates* all, size_t most)
{
  uint32_t top = 0;
  for (size_t i = 0; i < all->count; ++i) {
    top = CQ_MAX(top, size_class(all->of[i].weight, 2));
  }
  uint8_t ranks[CQ_MOST_CANDIDATES];
  size_t room[WEIGHT_CLASSES + 1] = {0};
  for (size_t i = 0; i < all->count; ++i) {
    const cq_beam_candidate* one = &all->of[i];
    const uint32_t rank = one->fresh || one->ratio > 0.0F ? 0 : top - size_class(one->weight, 2);
    ranks[i] = (uint8_t)CQ_MIN(rank, WEIGHT_CLASSES);
    ++room[ranks[i]];
  }
  room[WEIGHT_CLASSES] = 0;
  for (size_t rank = 0; rank < WEIGHT_CLASSES; ++rank) {
    room[rank] = CQ_MIN(room[rank], most);
    most -= room[rank];
  }
  size_t kept = 0;
  for (size_t i = 0; i < all->count; ++i) {
    uint16_t* slot = slot_of(all, &all->of[i]);
    *slot = 0;
    if (room[ranks[i]] > 0) {
      --room[ranks[i]];
      all->of[kept++] = all->of[i];
      *slot = (uint16_t)kept;
    }
  }
  all->count = kept;
}
