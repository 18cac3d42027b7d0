// What training needs of the computer: POSIX threads, and OpenBLAS's matrix product, which is
// loaded only when it is wanted. OpenBLAS starts no threads of its own: ours each call it, which
// suits our small matrices better.

#ifndef CQ_NETWORK_MACHINE_H
#define CQ_NETWORK_MACHINE_H

#include "consequent/ensemble_training.h"

// Returns NULL, or the cause of failure. Call it before starting threads.
const char* cq_open_machine(size_t threads, cq_net_machine* machine);

#endif
