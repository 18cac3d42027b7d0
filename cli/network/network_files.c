#include "network/network_files.h"

#include "files/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

// The weights follow, and then the optimiser's means and squares.
typedef struct {
  uLong fingerprint;
  uLong checksum;
  cq_training_state state;
} checkpoint_header;

static const char* read_pieces(FILE* stream, size_t size, cq_net** net)
{
  cq_net_reader reader = {.left = size};
  const char* fault = NULL;
  for (bool more = true; more && !fault;) {
    const size_t wanted = cq_net_piece_size(&reader);
    uint8_t* piece = malloc(wanted + 1);
    if (!piece || fread(piece, 1, wanted, stream) != wanted) {
      fault = feof(stream) ? cq_net_file_fault(CQ_DAMAGED) : strerror(errno);
      cq_net_free(reader.net);
      reader.net = NULL;
    } else {
      more = cq_net_read_piece(&reader, piece);
    }
    free(piece);
  }
  *net = reader.net;
  return fault ? fault : cq_net_file_fault(reader.status);
}

const char* cq_read_network(const char* path, cq_net** net)
{
  if (!path) {
    return cq_net_file_fault(cq_net_read_shipped(net));
  }
  struct stat about;
  if (stat(path, &about)) {
    return strerror(errno);
  }
  if (!S_ISREG(about.st_mode)) {
    // A pipe does not tell its size.
    cq_bytes bytes = {0};
    const char* fault = cq_read_file(path, &bytes);
    fault = fault ? fault : cq_net_file_fault(cq_net_read(bytes.data, bytes.size, net));
    free(bytes.data);
    return fault;
  }
  FILE* stream = fopen(path, "rb");
  if (!stream) {
    return strerror(errno);
  }
  const char* fault = read_pieces(stream, (size_t)about.st_size, net);
  fclose(stream);
  return fault;
}

const char* cq_write_network(const char* path, const cq_net* net)
{
  cq_bytes bytes = {0};
  cq_net_write(net, &bytes);
  return cq_write_bytes(path, &bytes);
}

static uLong sum_of(uLong sum, const void* data, size_t size)
{
  return size ? crc32_z(sum, data, size) : sum;
}

static uLong fingerprint_of(const cq_trainer* trainer)
{
  const cq_repertoire* repertoire = trainer->repertoire;
  uLong sum = sum_of(0, &trainer->recipe, sizeof(trainer->recipe));
  sum = sum_of(sum, repertoire->bars.events, repertoire->bars.event_count * sizeof(cq_net_event));
  for (size_t i = 0; i < repertoire->learning.count; ++i) {
    sum = sum_of(sum, &repertoire->learning.items[i].bar, sizeof(size_t));
  }
  return sum;
}

static uLong checksum_of(const cq_trainer* trainer)
{
  const size_t size = trainer->net->count * sizeof(float);
  const uLong sum = sum_of(0, &trainer->state, sizeof(trainer->state));
  return sum_of(sum_of(sum, trainer->net->weights, size), trainer->optimiser.means, 2 * size);
}

const char* cq_resume_checkpoint(const char* path, cq_trainer* trainer)
{
  FILE* stream = fopen(path, "rb");
  if (!stream) {
    return errno == ENOENT ? NULL : strerror(errno);
  }
  const size_t count = trainer->net->count;
  checkpoint_header header = {0};
  const bool ours = fread(&header, sizeof(header), 1, stream) != 1 ||
                    header.fingerprint == fingerprint_of(trainer);
  trainer->state = header.state;
  const bool whole =
      ours && fread(trainer->net->weights, sizeof(float), count, stream) == count &&
      fread(trainer->optimiser.means, sizeof(float), 2 * count, stream) == 2 * count &&
      header.checksum == checksum_of(trainer);
  fclose(stream);
  return !ours    ? "it is from a run with other settings or files; delete it to start afresh"
         : !whole ? "it is damaged; delete it to start afresh"
                  : NULL;
}

const char* cq_write_checkpoint(const char* path, const cq_trainer* trainer)
{
  const checkpoint_header header = {fingerprint_of(trainer), checksum_of(trainer), trainer->state};
  const size_t size = trainer->net->count * sizeof(float);
  cq_bytes bytes = {0};
  cq_put(&bytes, &header, sizeof(header));
  cq_put(&bytes, trainer->net->weights, size);
  cq_put(&bytes, trainer->optimiser.means, 2 * size);
  return cq_write_bytes(path, &bytes);
}
