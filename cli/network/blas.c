#include "network/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <stdlib.h>

static __typeof__(cblas_sgemm)* sgemm;

static void multiply(cq_product_form form, size_t m, size_t n, size_t k, const float* a,
                     const float* b, float* c)
{
  const bool turn_a = form == CQ_A_TRANSPOSED_B;
  const bool turn_b = form == CQ_A_B_TRANSPOSED;
  sgemm(CblasRowMajor, turn_a ? CblasTrans : CblasNoTrans, turn_b ? CblasTrans : CblasNoTrans,
        (int)m, (int)n, (int)k, 1.0F, a, (int)(turn_a ? m : k), b, (int)(turn_b ? k : n), 1.0F, c,
        (int)n);
}

const char* cq_load_blas(cq_product* product)
{
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  void* library = dlopen("libopenblas.so.0", RTLD_NOW);
  *(void**)&sgemm = library ? dlsym(library, "cblas_sgemm") : NULL;
  *product = multiply;
  return sgemm ? NULL : dlerror();
}
