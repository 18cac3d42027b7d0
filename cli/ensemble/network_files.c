#include "cli/ensemble/network_files.h"

#include "cli/files.h"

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

// Networks may be larger than cq_read_file allows.
static const char* read_large(const char* path, cq_bytes* bytes)
{
  struct stat about;
  if (stat(path, &about) || !S_ISREG(about.st_mode)) {
    return cq_read_file(path, bytes);
  }
  FILE* stream = fopen(path, "rb");
  bytes->data = stream ? malloc((size_t)about.st_size + 1) : NULL;
  bytes->size = bytes->data ? fread(bytes->data, 1, (size_t)about.st_size, stream) : 0;
  const char* fault = bytes->data && !ferror(stream) ? NULL : strerror(errno);
  if (stream) {
    fclose(stream);
  }
  return fault;
}

static const char* write_and_free(const char* path, cq_bytes bytes)
{
  const char* fault =
      bytes.failed ? cq_status_text(CQ_NO_MEMORY) : cq_write_file(path, bytes.data, bytes.size);
  free(bytes.data);
  return fault;
}

const char* cq_read_network(const char* path, cq_net** net)
{
  if (!path) {
    return cq_net_file_fault(cq_net_read_shipped(net));
  }
  cq_bytes bytes = {0};
  const char* fault = read_large(path, &bytes);
  fault = fault ? fault : cq_net_file_fault(cq_net_read(bytes.data, bytes.size, net));
  free(bytes.data);
  return fault;
}

const char* cq_write_network(const char* path, const cq_net* net)
{
  cq_bytes bytes = {0};
  cq_net_write(net, &bytes);
  return write_and_free(path, bytes);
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
  return write_and_free(path, bytes);
}
