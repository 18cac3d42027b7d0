// Networks and checkpoints on disk, each written whole or not at all. A `const char*` result is
// NULL, or the cause of failure.

#ifndef CQ_NETWORK_NETWORK_FILES_H
#define CQ_NETWORK_NETWORK_FILES_H

#include "consequent/ensemble.h"

// With no path, the shipped one.
const char* cq_read_network(const char* path, cq_net** net);
const char* cq_write_network(const char* path, const cq_net* net);

// A checkpoint is for the same build, recipe and bars only. With no file, nothing is resumed.
const char* cq_resume_checkpoint(const char* path, cq_trainer* trainer);
const char* cq_write_checkpoint(const char* path, cq_trainer* trainer);

#endif
