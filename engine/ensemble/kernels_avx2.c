#include "ensemble/kernels.h"

#if defined(__x86_64__)

#define KERNEL __attribute__((target("avx2"))) static
#include "ensemble/kernels.inc"

const cq_net_kernels* cq_net_best_kernels(void)
{
  static const cq_net_kernels avx2 = KERNELS;
  return __builtin_cpu_supports("avx2") ? &avx2 : &cq_net_portable_kernels;
}

#else

const cq_net_kernels* cq_net_best_kernels(void)
{
  return &cq_net_portable_kernels;
}

#endif
