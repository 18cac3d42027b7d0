#include "ensemble/kernels.h"

#define KERNEL static
#include "ensemble/kernels.inc"

const cq_net_kernels cq_net_portable_kernels = KERNELS;
