// A network's file: the shape, the weights as 16-bit floats, and a checksum.

#ifndef CQ_ENSEMBLE_NETWORK_FILE_H
#define CQ_ENSEMBLE_NETWORK_FILE_H

#include "consequent/base.h"
#include "ensemble/network.h"

void cq_net_write(const cq_net* net, cq_bytes* bytes);

// Reads any bytes, piece by piece, and allocates little more than twice their size. A piece takes
// under a millisecond, or two where pages are slow to come. Starts zeroed, but for `left`.
typedef struct {
  size_t left; // Of the file's bytes. It is 0 once the file is read or refused
  cq_status status;
  cq_net* net; // The caller's to free, whole or not. NULL once the file is refused
  size_t weights;
  uint32_t checksum;
} cq_net_reader;

// The size of the next piece.
size_t cq_net_piece_size(const cq_net_reader* reader);

// True while more is to come.
bool cq_net_read_piece(cq_net_reader* reader, const uint8_t* piece);

// All at once. `net` is NULL on failure.
cq_status cq_net_read(const uint8_t* data, size_t size, cq_net** net);

// What a reader's status means to people, or NULL for CQ_OK.
const char* cq_net_file_fault(cq_status status);

// The shipped network's file.
bool cq_net_read_shipped_piece(cq_net_reader* reader);
cq_status cq_net_read_shipped(cq_net** net);

#endif
