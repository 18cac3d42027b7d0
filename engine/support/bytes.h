// Numbers as bytes that read the same on every machine: LEB128, zigzagged when signed.
// A failure sticks, so callers check `failed` once, at the end.

#ifndef CQ_SUPPORT_BYTES_H
#define CQ_SUPPORT_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

#endif
