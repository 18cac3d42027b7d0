#include "tests/hosts/support/guard.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

// These stand in for the C library's functions in the whole process, under their linker names.
#define REPLACES(name) __asm__(name) __attribute__((visibility("default")))

// Volatile, as the compiler takes it that the C library never calls back into this file.
static _Thread_local volatile bool guarded;
static _Thread_local volatile unsigned offences;

bool guard_set(bool on)
{
  const bool was = guarded;
  guarded = on;
  return was;
}

unsigned guard_take_offences(void)
{
  const unsigned count = offences;
  offences = 0;
  return count;
}

static int lock_with(const char* name, void* mutex)
{
  int (*real)(void*) = NULL;
  const bool was_guarded = guard_set(false);
  void* symbol = dlsym(RTLD_NEXT, name);
  guard_set(was_guarded);
  memcpy((void*)&real, (void*)&symbol, sizeof(real));
  offences += guarded;
  return real(mutex);
}

int guard_lock(void* mutex) REPLACES("pthread_mutex_lock");
int guard_lock(void* mutex)
{
  return lock_with("pthread_mutex_lock", mutex);
}

int guard_try_lock(void* mutex) REPLACES("pthread_mutex_trylock");
int guard_try_lock(void* mutex)
{
  return lock_with("pthread_mutex_trylock", mutex);
}

#ifdef CQ_SANITIZER_ALLOCATES

int install_hooks(void (*)(const volatile void*, size_t), void (*)(const volatile void*)) __asm__(
    "__sanitizer_install_malloc_and_free_hooks");

static void on_malloc(const volatile void* block, size_t size)
{
  (void)block;
  (void)size;
  offences += guarded;
}

static void on_free(const volatile void* block)
{
  on_malloc(block, 0);
}

__attribute__((constructor)) static void hook_allocator(void)
{
  install_hooks(on_malloc, on_free);
}

#else

void* real_malloc(size_t size) __asm__("__libc_malloc");
void* real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void* real_realloc(void* block, size_t size) __asm__("__libc_realloc");
void real_free(void* block) __asm__("__libc_free");

void* guard_malloc(size_t size) REPLACES("malloc");
void* guard_malloc(size_t size)
{
  offences += guarded;
  return real_malloc(size);
}

void* guard_calloc(size_t count, size_t size) REPLACES("calloc");
void* guard_calloc(size_t count, size_t size)
{
  offences += guarded;
  return real_calloc(count, size);
}

void* guard_realloc(void* block, size_t size) REPLACES("realloc");
void* guard_realloc(void* block, size_t size)
{
  offences += guarded;
  return real_realloc(block, size);
}

void guard_free(void* block) REPLACES("free");
void guard_free(void* block)
{
  offences += guarded;
  real_free(block);
}

#endif
