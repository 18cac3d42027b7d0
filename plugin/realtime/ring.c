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
  const size_t start = atomic_load(&ring->written) % CQ_RING_SIZE;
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
  const size_t start = atomic_load(&ring->read) % CQ_RING_SIZE;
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
