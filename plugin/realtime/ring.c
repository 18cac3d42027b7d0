#include "realtime/ring.h"

#include "consequent/base.h"

#include <string.h>

size_t cq_ring_used(const cq_ring* ring)
{
  return atomic_load(&ring->written) - atomic_load(&ring->read);
}

bool cq_ring_write(cq_ring* ring, const void* data, size_t size)
{
  if (size > CQ_RING_SIZE - cq_ring_used(ring)) {
    return false;
  }
  // An empty ring starts again at its first byte, so that the audio thread keeps to pages that are
  // in the cache, and does not fault a new one in for every few events.
  const size_t written = atomic_load(&ring->written);
  if (written == atomic_load(&ring->read)) {
    atomic_store(&ring->origin, written);
  }
  const size_t start = (written - atomic_load(&ring->origin)) % CQ_RING_SIZE;
  const size_t first = CQ_MIN(size, CQ_RING_SIZE - start);
  memcpy(ring->bytes + start, data, first);
  memcpy(ring->bytes, (const uint8_t*)data + first, size - first);
  atomic_fetch_add(&ring->written, size);
  return true;
}

bool cq_ring_peek(const cq_ring* ring, void* data, size_t size)
{
  if (size > cq_ring_used(ring)) {
    return false;
  }
  const size_t start = (atomic_load(&ring->read) - atomic_load(&ring->origin)) % CQ_RING_SIZE;
  const size_t first = CQ_MIN(size, CQ_RING_SIZE - start);
  memcpy(data, ring->bytes + start, first);
  memcpy((uint8_t*)data + first, ring->bytes, size - first);
  return true;
}

bool cq_ring_read(cq_ring* ring, void* data, size_t size)
{
  if (!cq_ring_peek(ring, data, size)) {
    return false;
  }
  atomic_fetch_add(&ring->read, size);
  return true;
}

enum {
  EMPTY,
  IN_USE,
  FULL
};

static bool claim(cq_text_box* box, int state)
{
  return atomic_compare_exchange_strong(&box->state, &state, IN_USE);
}

bool cq_text_box_put(cq_text_box* box, const cq_long_text* text)
{
  if (!claim(box, FULL) && !claim(box, EMPTY)) {
    return false;
  }
  box->content = *text;
  atomic_store(&box->state, FULL);
  return true;
}

bool cq_text_box_take(cq_text_box* box, cq_long_text* text)
{
  if (atomic_load(&box->state) != FULL || !claim(box, FULL)) {
    return false;
  }
  *text = box->content;
  atomic_store(&box->state, EMPTY);
  return true;
}
