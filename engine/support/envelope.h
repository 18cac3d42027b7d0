// Stored bytes: a mark, a version, the body's size, the body as a zlib stream, and a CRC-32 of all
// before it. Every version keeps the mark, the version and the checksum where they are.

#ifndef CQ_SUPPORT_ENVELOPE_H
#define CQ_SUPPORT_ENVELOPE_H

#include "consequent/base.h"

enum {
  CQ_MARK_SIZE = 4
};

typedef struct {
  char mark[CQ_MARK_SIZE];
  unsigned version;
  size_t largest_body;
  unsigned oldest_version; // That is opened
  bool stored;             // Not compressed, and so quick to open
} cq_envelope;

// Appends to `bytes`. Fails if the writing of the body did.
cq_status cq_envelope_seal(const cq_envelope* envelope, const cq_bytes* body, cq_bytes* bytes);

// Unpacks any bytes at all into `body`, which starts zeroed. Either way the caller frees it.
cq_status cq_envelope_open(const cq_envelope* envelope, const void* data, size_t size,
                           cq_bytes* body);

// The version of bytes that have been opened. Every version so far takes one byte.
static inline unsigned cq_envelope_version(const void* data)
{
  return ((const uint8_t*)data)[CQ_MARK_SIZE];
}

#endif
