#include "network/machine.h"

#include <cblas.h>
#include <dlfcn.h>
#include <pthread.h>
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

typedef struct {
  cq_shared_job* job;
  void* handle;
  size_t index;
  pthread_t thread;
  bool started;
} share;

static void* run_share(void* argument)
{
  const share* own = argument;
  own->job(own->handle, own->index);
  return NULL;
}

// This thread does the first share, and any for which no other could be started.
static void run(cq_shared_job* job, void* handle, size_t count)
{
  share shares[CQ_MOST_TRAINING_THREADS];
  for (size_t i = 0; i < count; ++i) {
    shares[i] = (share){job, handle, .index = i};
    shares[i].started = i && !pthread_create(&shares[i].thread, NULL, run_share, &shares[i]);
  }
  for (size_t i = 0; i < count; ++i) {
    if (shares[i].started) {
      pthread_join(shares[i].thread, NULL);
    } else {
      job(handle, i);
    }
  }
}

const char* cq_open_machine(size_t threads, cq_net_machine* machine)
{
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  void* library = dlopen("libopenblas.so.0", RTLD_NOW);
  *(void**)&sgemm = library ? dlsym(library, "cblas_sgemm") : NULL;
  *machine = (cq_net_machine){multiply, threads, run};
  return sgemm ? NULL : dlerror();
}
