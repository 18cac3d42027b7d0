// Plain arrays: their size, their growth, and bounds on numbers.

#ifndef CQ_SUPPORT_ARRAY_H
#define CQ_SUPPORT_ARRAY_H

#include <stddef.h>

#define CQ_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CQ_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CQ_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CQ_CLAMP(value, low, high) CQ_MIN(CQ_MAX(value, low), high)

// Returns `items` with room for `wanted` of them, perhaps moved, and updates `capacity`.
// Returns NULL if memory runs out, and then both stay as they were.
void* cq_grow(void* items, size_t* capacity, size_t wanted, size_t item_size);

#endif
