#include "tests/faults/support/failing.h"

#include "tests/support/test.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <zlib.h>

enum {
  MOST_LIVE = 1 << 14,
  LASTING_STRIDE = 16,
};

static bool watching;
static bool forking;
static size_t countdown;
static bool lasts;
static bool happened;
static bool in_trial;
static size_t tried;
static size_t failed_trials;
static const void* live[MOST_LIVE];
static size_t live_count;

bool failing_watch(bool on)
{
  const bool was = watching;
  watching = on;
  return was;
}

void failing_plan(size_t number, bool lasting)
{
  countdown = number;
  lasts = lasting;
  happened = false;
}

void failing_fork(bool on)
{
  forking = on;
  lasts = false;
}

bool failing_happened(void)
{
  return happened;
}

void failing_finish(void)
{
  assert_int_equal(live_count, 0);
  if (in_trial) {
    _exit(0);
  }
}

size_t failing_take_count(void)
{
  const size_t count = tried;
  const size_t failed = failed_trials;
  tried = failed_trials = 0;
  assert_int_equal(failed, 0);
  return count;
}

static bool fork_trial(bool lasting)
{
  fflush(NULL);
  const pid_t child = fork();
  if (!child) {
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    in_trial = true;
    lasts = lasting;
    return true;
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status) {
    print_message("Failed without allocation %zu%s\n", tried, lasting ? " and all after it" : "");
    ++failed_trials;
  }
  return false;
}

static bool fails(void)
{
  if (!watching) {
    return false;
  }
  bool failure = happened && lasts;
  if (countdown) {
    failure = !--countdown;
  } else if (forking && !in_trial) {
    ++tried;
    failure = fork_trial(false) || (tried % LASTING_STRIDE == 1 && fork_trial(true));
  }
  happened |= failure;
  errno = failure ? ENOMEM : errno;
  return failure;
}

static void* remember(void* block)
{
  if (block && watching) {
    assert_true(live_count < MOST_LIVE);
    live[live_count++] = block;
  }
  return block;
}

static void forget(const void* block)
{
  for (size_t i = live_count; block && i--;) {
    if (live[i] == block) {
      live[i] = live[--live_count];
      return;
    }
  }
}

WRAP(void*, malloc, size_t size)
{
  return fails() ? NULL : remember(real_malloc(size));
}

WRAP(void*, calloc, size_t count, size_t size)
{
  return fails() ? NULL : remember(real_calloc(count, size));
}

WRAP(void*, realloc, void* block, size_t size)
{
  if (fails()) {
    return NULL;
  }
  forget(block);
  return remember(real_realloc(block, size));
}

WRAP(char*, strdup, const char* text)
{
  return fails() ? NULL : remember(real_strdup(text));
}

WRAP(char*, strndup, const char* text, size_t size)
{
  return fails() ? NULL : remember(real_strndup(text, size));
}

WRAP(int, vasprintf, char** text, const char* format, va_list arguments)
{
  const int size = fails() ? -1 : real_vasprintf(text, format, arguments);
  remember(size < 0 ? NULL : *text);
  return size;
}

WRAP(int, compress, Bytef* to, uLongf* room, const Bytef* from, uLong size)
{
  return fails() ? Z_MEM_ERROR : real_compress(to, room, from, size);
}

WRAP(int, uncompress, Bytef* to, uLongf* room, const Bytef* from, uLong size)
{
  return fails() ? Z_MEM_ERROR : real_uncompress(to, room, from, size);
}

WRAP(void, free, void* block)
{
  forget(block);
  real_free(block);
}
