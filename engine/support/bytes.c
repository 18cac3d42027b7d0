#include "consequent/base.h"

#include <math.h>
#include <string.h>

void cq_put(cq_bytes* bytes, const void* data, size_t size)
{
  if (bytes->failed || !size) {
    return;
  }
  uint8_t* grown = cq_grow(bytes->data, &bytes->capacity, bytes->size + size, 1);
  if (!grown) {
    bytes->failed = true;
    return;
  }
  bytes->data = grown;
  memcpy(grown + bytes->size, data, size);
  bytes->size += size;
}

void cq_put_unsigned(cq_bytes* bytes, uint64_t value)
{
  uint8_t digits[10];
  size_t count = 0;
  for (; value > 0x7FU; value >>= 7U) {
    digits[count++] = (uint8_t)(value | 0x80U);
  }
  digits[count++] = (uint8_t)value;
  cq_put(bytes, digits, count);
}

void cq_put_signed(cq_bytes* bytes, int64_t value)
{
  cq_put_unsigned(bytes, value < 0 ? ~((uint64_t)value << 1U) : (uint64_t)value << 1U);
}

void cq_put_float(cq_bytes* bytes, float value)
{
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof(bits));
  cq_put_unsigned(bytes, bits);
}

uint64_t cq_get_unsigned(cq_reader* reader, uint64_t most)
{
  uint64_t value = 0;
  for (unsigned shift = 0; !reader->failed && reader->left && shift < 64; shift += 7) {
    const uint8_t digit = *reader->data++;
    --reader->left;
    value |= (uint64_t)(digit & 0x7FU) << shift;
    if (digit < 0x80U) {
      reader->failed = value > most;
      return reader->failed ? 0 : value;
    }
  }
  reader->failed = true;
  return 0;
}

int64_t cq_get_signed(cq_reader* reader, int64_t least, int64_t most)
{
  const uint64_t zigzag = cq_get_unsigned(reader, UINT64_MAX);
  const int64_t value = zigzag & 1U ? -(int64_t)(zigzag >> 1U) - 1 : (int64_t)(zigzag >> 1U);
  reader->failed |= value < least || value > most;
  return reader->failed ? 0 : value;
}

float cq_get_float(cq_reader* reader)
{
  const uint32_t bits = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  float value = 0.0F;
  memcpy(&value, &bits, sizeof(value));
  reader->failed |= !isfinite(value);
  return reader->failed ? 0.0F : value;
}

void cq_put_counts(cq_bytes* bytes, const uint32_t* counts, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    cq_put_unsigned(bytes, counts[i]);
  }
}

void cq_get_counts(cq_reader* reader, uint32_t* counts, size_t count)
{
  for (size_t i = 0; i < count; ++i) {
    counts[i] = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  }
}
