// Two ways to hand data from one thread to another, in which neither ever waits: a queue of bytes,
// and a box for the latest of some texts.

#ifndef CQ_REALTIME_RING_H
#define CQ_REALTIME_RING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Room for some 8,000 events or four of the longest cues. A power of two, so the counts may wrap.
enum {
  CQ_RING_SIZE = 1 << 19
};

// Starts zeroed.
typedef struct {
  atomic_size_t written;
  atomic_size_t read;
  atomic_size_t origin; // The count at which `bytes` starts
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

typedef struct {
  char text[4096];
} cq_long_text;

// Starts zeroed.
typedef struct {
  atomic_int state;
  cq_long_text content;
} cq_text_box;

// Each fails while the other side is at the box, and is then tried again later. Taking also fails
// if nothing new was put in.
bool cq_text_box_put(cq_text_box* box, const cq_long_text* text);
bool cq_text_box_take(cq_text_box* box, cq_long_text* text);

#endif
