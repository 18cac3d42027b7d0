#include "network/network_files.h"

#include "files/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

// The checkpoint's parts follow.
typedef struct {
  uint32_t fingerprint;
  uint32_t checksum;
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

static uint32_t checksum_of(const cq_checkpoint* checkpoint)
{
  uLong sum = 0;
  for (size_t i = 0; i < CQ_CHECKPOINT_PARTS; ++i) {
    sum = crc32_z(sum, checkpoint->parts[i].data, checkpoint->parts[i].size);
  }
  return (uint32_t)sum;
}

const char* cq_resume_checkpoint(const char* path, cq_trainer* trainer)
{
  FILE* stream = fopen(path, "rb");
  if (!stream) {
    return errno == ENOENT ? NULL : strerror(errno);
  }
  const cq_checkpoint checkpoint = cq_trainer_checkpoint(trainer);
  checkpoint_header header = {0};
  const bool ours = fread(&header, sizeof(header), 1, stream) != 1 ||
                    header.fingerprint == checkpoint.fingerprint;
  bool whole = ours;
  for (size_t i = 0; whole && i < CQ_CHECKPOINT_PARTS; ++i) {
    whole = fread(checkpoint.parts[i].data, checkpoint.parts[i].size, 1, stream) == 1;
  }
  whole = whole && header.checksum == checksum_of(&checkpoint);
  fclose(stream);
  return !ours    ? "it is from a run with other settings or files; delete it to start afresh"
         : !whole ? "it is damaged; delete it to start afresh"
                  : NULL;
}

const char* cq_write_checkpoint(const char* path, cq_trainer* trainer)
{
  const cq_checkpoint checkpoint = cq_trainer_checkpoint(trainer);
  const checkpoint_header header = {checkpoint.fingerprint, checksum_of(&checkpoint)};
  cq_bytes bytes = {0};
  cq_put(&bytes, &header, sizeof(header));
  for (size_t i = 0; i < CQ_CHECKPOINT_PARTS; ++i) {
    cq_put(&bytes, checkpoint.parts[i].data, checkpoint.parts[i].size);
  }
  return cq_write_bytes(path, &bytes);
}
