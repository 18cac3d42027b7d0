// What the engine and its callers both build on: status, arrays, orders, bytes and random numbers.

#ifndef CQ_BASE_H
#define CQ_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What can go wrong in the engine.

typedef enum {
  CQ_OK,
  CQ_NO_MEMORY,  // An allocation failed. The object stays valid
  CQ_DAMAGED,    // Stored bytes are cut short, altered, or not ours
  CQ_TOO_NEW,    // Stored bytes come from a later version
  CQ_FULL,       // The memory holds as many notes as it may
  CQ_NO_STYLE,   // The chosen factory style's file is missing or damaged
  CQ_NO_NETWORK, // The user's network cannot be played, so the shipped one is
} cq_status;

static inline cq_status cq_first_fault(cq_status earlier, cq_status later)
{
  return earlier != CQ_OK ? earlier : later;
}

// A reason for people, in lower case with no full stop.
const char* cq_status_text(cq_status status);

// Plain arrays: their size, their growth, and bounds on numbers.

#define CQ_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CQ_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CQ_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CQ_CLAMP(value, low, high) CQ_MIN(CQ_MAX(value, low), high)

// Returns `items` with room for `wanted` of them, perhaps moved, and updates `capacity`.
// Returns NULL if memory runs out, and then both stay as they were.
void* cq_grow(void* items, size_t* capacity, size_t wanted, size_t item_size);

// Total orders for qsort.

static inline int cq_first_difference(const int64_t* differences, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    if (differences[i]) {
      return differences[i] < 0 ? -1 : 1;
    }
  }
  return 0;
}

// The sign of the first of some differences that is not zero.
#define CQ_ORDER(...)                                                                              \
  cq_first_difference((const int64_t[]){__VA_ARGS__}, CQ_COUNT(((const int64_t[]){__VA_ARGS__})))

// A difference for values that cannot be subtracted into an integer.
#define CQ_SIGN(a, b) (((a) > (b)) - ((a) < (b)))

static inline int cq_compare_indices(const void* one, const void* other)
{
  return CQ_SIGN(*(const uint32_t*)one, *(const uint32_t*)other);
}

// Numbers as bytes that read the same on every machine: LEB128, zigzagged when signed.
// A failure sticks, so callers check `failed` once, at the end.

// Starts zeroed. The caller frees `data`.
typedef struct {
  uint8_t* data;
  size_t size;
  size_t capacity;
  bool failed;
} cq_bytes;

typedef struct {
  const uint8_t* data;
  size_t left;
  bool failed; // After a failure every read gives zero
} cq_reader;

void cq_put(cq_bytes* bytes, const void* data, size_t size);
void cq_put_unsigned(cq_bytes* bytes, uint64_t value);
void cq_put_signed(cq_bytes* bytes, int64_t value);
void cq_put_float(cq_bytes* bytes, float value);

// Each fails on a value outside its bounds, or one that is not finite.
uint64_t cq_get_unsigned(cq_reader* reader, uint64_t most);
int64_t cq_get_signed(cq_reader* reader, int64_t least, int64_t most);
float cq_get_float(cq_reader* reader);

void cq_put_counts(cq_bytes* bytes, const uint32_t* counts, size_t count);
void cq_get_counts(cq_reader* reader, uint32_t* counts, size_t count);

// Seeded random numbers (SplitMix64), the same on every machine.

typedef struct {
  uint64_t state;
} cq_random;

// Folds a value into a hash or a seed.
static inline uint64_t cq_mix(uint64_t hash, uint64_t value)
{
  uint64_t z = hash + (value + 1U) * 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

static inline uint64_t cq_random_next(cq_random* random)
{
  return cq_mix(0, random->state++);
}

// In [0, 1).
static inline double cq_random_unit(cq_random* random)
{
  return (double)(cq_random_next(random) >> 11U) * 0x1p-53;
}

// In [0, bound), for a bound above zero.
static inline size_t cq_random_below(cq_random* random, size_t bound)
{
  return (size_t)(cq_random_next(random) % bound);
}

// An index drawn in proportion to its weight, or `count` if no weight is above zero.
size_t cq_random_choose(cq_random* random, const float* weights, size_t count);

// From the standard normal distribution.
double cq_random_normal(cq_random* random);

#endif
