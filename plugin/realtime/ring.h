// A queue of bytes from one writer to one reader, neither of whom ever waits.

#ifndef CQ_REALTIME_RING_H
#define CQ_REALTIME_RING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Room for some 9,000 events or six of the longest cues. A power of two, so the counts may wrap.
enum {
  CQ_RING_SIZE = 1 << 19
};

// Starts zeroed.
typedef struct {
  atomic_size_t written;
  atomic_size_t read;
  uint8_t bytes[CQ_RING_SIZE];
} cq_ring;

// The bytes that wait to be read. For either side.
size_t cq_ring_used(const cq_ring* ring);

// Writes all of it or nothing.
bool cq_ring_write(cq_ring* ring, const void* data, size_t size);

// Copies the next bytes, if there are that many, and leaves them in the ring.
bool cq_ring_peek(const cq_ring* ring, void* data, size_t size);

// As cq_ring_peek, but takes them out.
bool cq_ring_read(cq_ring* ring, void* data, size_t size);

#endif
