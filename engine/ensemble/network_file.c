// "CQNET", the version and the shape as LEB128, each weight as a little-endian IEEE half, and the
// CRC-32 of all that.

#include "consequent/ensemble.h"
#include "ensemble/network.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
  VERSION = 1,
  CHECKSUM_SIZE = 4,
  PIECE_SIZE = 256 << 10,
  // Of a half
  SIGN = 0x8000,
  INFINITE = 0x7C00,
  LEAST_NORMAL = 0x400,
  LOST_BITS = 13,
  REBIAS = (127 - 15) << 10,
};

static const char magic[5] = "CQNET";

// The file has the shape's numbers in the order of its struct.
typedef union {
  cq_net_shape shape;
  uint32_t fields[9];
} shape_fields;

_Static_assert(sizeof(cq_net_shape) == 9 * sizeof(uint32_t), "a new field needs a new version");

static uint32_t to_half(float value)
{
  const float size = fminf(fabsf(value), 65504.0F);
  uint32_t bits = 0;
  memcpy(&bits, &size, sizeof(bits));
  const uint32_t half = size < 0x1p-14F ? (uint32_t)lrintf(size * 0x1p24F)
                                        : ((bits + (1U << (LOST_BITS - 1))) >> LOST_BITS) - REBIAS;
  return half | (value < 0.0F ? SIGN : 0U);
}

static float from_half(uint32_t half)
{
  const uint32_t size = half & (SIGN - 1U);
  const uint32_t bits = (size + REBIAS) << LOST_BITS;
  float value = 0.0F;
  memcpy(&value, &bits, sizeof(value));
  value = size < LEAST_NORMAL ? (float)(int32_t)size * 0x1p-24F : value;
  return value * (1.0F - (float)(int32_t)(half / SIGN * 2));
}

static void put_little_endian(cq_bytes* bytes, uint32_t value, size_t size)
{
  const uint8_t parts[] = {(uint8_t)value, (uint8_t)(value >> 8U), (uint8_t)(value >> 16U),
                           (uint8_t)(value >> 24U)};
  cq_put(bytes, parts, size);
}

static uint32_t get_pair(const uint8_t* data)
{
  return data[0] | (uint32_t)data[1] << 8U;
}

void cq_net_write(const cq_net* net, cq_bytes* bytes)
{
  const size_t start = bytes->size;
  const shape_fields header = {net->shape};
  cq_put(bytes, magic, sizeof(magic));
  cq_put_unsigned(bytes, VERSION);
  for (size_t i = 0; i < CQ_COUNT(header.fields); ++i) {
    cq_put_unsigned(bytes, header.fields[i]);
  }
  for (size_t i = 0; i < net->count; ++i) {
    put_little_endian(bytes, to_half(net->weights[i]), 2);
  }
  if (!bytes->failed) {
    put_little_endian(bytes, (uint32_t)crc32_z(0, bytes->data + start, bytes->size - start),
                      CHECKSUM_SIZE);
  }
}

static cq_status read_weights(const uint8_t* restrict data, float* restrict weights, size_t count)
{
  uint32_t largest = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t half = get_pair(data + 2 * i);
    largest = CQ_MAX(largest, half & INFINITE);
    weights[i] = from_half(half);
  }
  return largest < INFINITE ? CQ_OK : CQ_DAMAGED;
}

// Takes the header off the first piece, and makes room for the weights.
static cq_status read_header(cq_net_reader* reader, cq_reader* piece)
{
  if (piece->left < sizeof(magic) || memcmp(piece->data, magic, sizeof(magic)) != 0) {
    return CQ_DAMAGED;
  }
  const uint8_t* start = piece->data;
  piece->data += sizeof(magic);
  piece->left -= sizeof(magic);
  if (cq_get_unsigned(piece, UINT32_MAX) > VERSION) {
    return CQ_TOO_NEW;
  }
  shape_fields header;
  for (size_t i = 0; i < CQ_COUNT(header.fields); ++i) {
    header.fields[i] = (uint32_t)cq_get_unsigned(piece, UINT32_MAX);
  }
  if (piece->failed || cq_net_shape_fault(&header.shape)) {
    return CQ_DAMAGED;
  }
  cq_net* net = reader->net = malloc(sizeof(*net));
  if (!net) {
    return CQ_NO_MEMORY;
  }
  cq_net_lay_out(net, &header.shape);
  if (reader->left != (size_t)(piece->data - start) + 2 * net->count + CHECKSUM_SIZE) {
    return CQ_DAMAGED;
  }
  net->weights = malloc(net->count * sizeof(float));
  return net->weights ? CQ_OK : CQ_NO_MEMORY;
}

// No weight is cut in two, and neither is the checksum.
size_t cq_net_piece_size(const cq_net_reader* reader)
{
  return reader->left < PIECE_SIZE + CHECKSUM_SIZE ? reader->left : PIECE_SIZE + reader->left % 2;
}

static cq_status take_piece(cq_net_reader* reader, const uint8_t* data, size_t size)
{
  if (size < CHECKSUM_SIZE) {
    return CQ_DAMAGED;
  }
  const bool last = size == reader->left;
  size -= last ? CHECKSUM_SIZE : 0;
  reader->checksum = (uint32_t)crc32_z(reader->checksum, data, size);
  if (last && reader->checksum != (get_pair(data + size) | get_pair(data + size + 2) << 16U)) {
    return CQ_DAMAGED;
  }
  cq_reader piece = {data, size, false};
  const cq_status status =
      reader->net || reader->status ? reader->status : read_header(reader, &piece);
  if (status != CQ_OK) {
    return status;
  }
  float* weights = reader->net->weights + reader->weights;
  reader->weights += piece.left / 2;
  return read_weights(piece.data, weights, piece.left / 2);
}

bool cq_net_read_piece(cq_net_reader* reader, const uint8_t* piece)
{
  const size_t size = cq_net_piece_size(reader);
  reader->status = take_piece(reader, piece, size);
  reader->left -= size;
  // Only the checksum tells a later version from damage.
  if (reader->status != CQ_OK && reader->status != CQ_TOO_NEW) {
    cq_net_free(reader->net);
    *reader = (cq_net_reader){.status = reader->status};
  }
  return reader->left;
}

cq_status cq_net_read(const uint8_t* data, size_t size, cq_net** net)
{
  cq_net_reader reader = {.left = size};
  while (cq_net_read_piece(&reader, data)) {
    data += size - reader.left;
    size = reader.left;
  }
  *net = reader.net;
  return reader.status;
}

// The build makes these of shipped.net.
extern const uint8_t cq_shipped_net[];
extern const size_t cq_shipped_net_size;

cq_status cq_net_read_shipped(cq_net** net)
{
  return cq_net_read(cq_shipped_net, cq_shipped_net_size, net);
}

bool cq_net_read_shipped_piece(cq_net_reader* reader)
{
  reader->left = reader->left ? reader->left : cq_shipped_net_size;
  return cq_net_read_piece(reader, cq_shipped_net + cq_shipped_net_size - reader->left);
}

const char* cq_net_file_fault(cq_status status)
{
  return status == CQ_DAMAGED   ? "it is damaged, or not a network from consequent ensemble train"
         : status == CQ_TOO_NEW ? "it is a network from a later version of Consequent"
         : status               ? cq_status_text(status)
                                : NULL;
}
