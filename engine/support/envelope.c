#include "support/envelope.h"

#include <stdlib.h>
#include <string.h>

#include <zlib.h>

enum {
  CHECKSUM_SIZE = 4,
  QUICK_LEVEL = 4, // Packs a journal in half the time of zlib's default, and 4% larger
};

static void checksum(const uint8_t* data, size_t size, uint8_t sum[CHECKSUM_SIZE])
{
  const uLong crc = crc32_z(0, data, size);
  for (unsigned i = 0; i < CHECKSUM_SIZE; ++i) {
    sum[i] = (uint8_t)(crc >> (8 * i));
  }
}

cq_status cq_envelope_seal(const cq_envelope* envelope, const cq_bytes* body, cq_bytes* bytes)
{
  uLongf packed_size = compressBound(body->size);
  uint8_t* packed = body->failed ? NULL : malloc(packed_size);
  const int level = envelope->stored ? Z_NO_COMPRESSION : QUICK_LEVEL;
  bytes->failed |=
      !packed || compress2(packed, &packed_size, body->data, body->size, level) != Z_OK;

  const size_t start = bytes->size;
  cq_put(bytes, envelope->mark, CQ_MARK_SIZE);
  cq_put_unsigned(bytes, envelope->version);
  cq_put_unsigned(bytes, body->size);
  cq_put(bytes, packed, packed_size);
  if (!bytes->failed) {
    uint8_t sum[CHECKSUM_SIZE];
    checksum(bytes->data + start, bytes->size - start, sum);
    cq_put(bytes, sum, CHECKSUM_SIZE);
  }
  free(packed);
  return bytes->failed ? CQ_NO_MEMORY : CQ_OK;
}

cq_status cq_envelope_open(const cq_envelope* envelope, const void* data, size_t size,
                           cq_bytes* body)
{
  const uint8_t* const start = data;
  if (size < CQ_MARK_SIZE + CHECKSUM_SIZE || memcmp(start, envelope->mark, CQ_MARK_SIZE) != 0) {
    return CQ_DAMAGED;
  }
  uint8_t sum[CHECKSUM_SIZE];
  checksum(start, size - CHECKSUM_SIZE, sum);
  if (memcmp(sum, start + size - CHECKSUM_SIZE, CHECKSUM_SIZE) != 0) {
    return CQ_DAMAGED;
  }

  cq_reader header = {start + CQ_MARK_SIZE, size - CQ_MARK_SIZE - CHECKSUM_SIZE, false};
  const uint64_t version = cq_get_unsigned(&header, UINT64_MAX);
  if (version < envelope->oldest_version || version > envelope->version) {
    return version > envelope->version ? CQ_TOO_NEW : CQ_DAMAGED;
  }
  uLongf body_size = cq_get_unsigned(&header, envelope->largest_body);
  if (!body_size) {
    return CQ_DAMAGED;
  }
  body->data = malloc(body_size);
  const int unpacked =
      body->data ? uncompress(body->data, &body_size, header.data, header.left) : Z_MEM_ERROR;
  if (unpacked != Z_OK) {
    return unpacked == Z_MEM_ERROR ? CQ_NO_MEMORY : CQ_DAMAGED;
  }
  body->size = body->capacity = body_size;
  return CQ_OK;
}
