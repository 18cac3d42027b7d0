// Reads networks and checkpoints, which may be far larger than other files. Each function returns
// NULL, or the cause of failure.

#ifndef CQ_NETWORK_NETWORK_FILES_H
#define CQ_NETWORK_NETWORK_FILES_H

#include "consequent/ensemble_training.h"

// With no path, the shipped one.
const char* cq_read_network(const char* path, cq_net** net);

// With no file, nothing is resumed.
const char* cq_resume_checkpoint(const char* path, cq_trainer* trainer);

#endif
