// OpenBLAS's matrix product, loaded only when it is wanted. It starts no threads of its own: the
// trainer's threads each call it, which suits our small matrices better.

#ifndef CQ_NETWORK_BLAS_H
#define CQ_NETWORK_BLAS_H

#include "consequent/ensemble.h"

// Returns NULL, or the cause of failure. Call it before starting threads.
const char* cq_load_blas(cq_product* product);

#endif
