// A full disk or a kill, at each step of writing in turn, leaves the earlier file or the new one.

#include "consequent/base.h"
#include "tests/faults/support/failing.h"
#include "tests/faults/support/invoke.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  DISK_FULL = 0, // In place of a signal
  NOT_REACHED = 99
};

static int mishap;
static int steps_left;

static bool fails(void)
{
  if (--steps_left) {
    return false;
  }
  raise(mishap);
  errno = ENOSPC;
  return mishap == DISK_FULL;
}

// In halves, so that a file is also caught partly written.
WRAP(ssize_t, write, int descriptor, const void* data, size_t size)
{
  return fails() ? -1 : real_write(descriptor, data, size > 200 ? size / 2 : size);
}

WRAP(int, fsync, int descriptor)
{
  (void)descriptor;
  return fails() ? -1 : 0;
}

WRAP(int, rename, const char* from, const char* to)
{
  return fails() ? -1 : real_rename(from, to);
}

// Returns whether the command came as far as that step.
static bool befall(const char* line, int step)
{
  const pid_t child = fork();
  if (!child) {
    char* out = NULL;
    char* err = NULL;
    steps_left = step;
    const int status = invoke(line, &out, &err);
    _exit(steps_left > 0 && !status ? NOT_REACHED : status != 1 || !strstr(err, "No space left"));
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_REACHED) {
    return false;
  }
  assert_true(mishap == DISK_FULL ? !status : WIFSIGNALED(status) && WTERMSIG(status) == mishap);
  return true;
}

// `before` is a line of shell that fills the folder `out`, into which the command writes.
static void try_command(const char* before, const char* line)
{
  static const int mishaps[] = {DISK_FULL, SIGTERM, SIGKILL};
  assert_int_equal(cq_shell("rm -rf out old new; mkdir out && %s && cp -r out old && "
                            "consequent %s && mv out new && ! diff -r old new",
                            before, line)
                       .status,
                   0);
  for (size_t i = 0; i < CQ_COUNT(mishaps); ++i) {
    mishap = mishaps[i];
    int step = 1;
    for (; !cq_shell("rm -rf out; cp -r old out").status && befall(line, step); ++step) {
      // SIGKILL alone may leave a hidden draft, which no host must take for a preset.
      const cq_outcome outcome =
          cq_shell("! ls out/.consequent-*/manifest.ttl && { diff -r %s out old || %s; }",
                   mishap == SIGKILL ? "-x '.consequent-*'" : "",
                   mishap == DISK_FULL ? "false" : "diff -r out new");
      if (outcome.status) {
        fail_msg("After signal %d at step %d of '%s':\n%s", mishap, step, line, outcome.out);
      }
    }
    assert_true(step > 2);
  }
}

TEST(a_midi_file_is_replaced_whole_or_not_at_all)
{
  try_command("cp a.mid out", "continue --bars 4 a.mid -o out/a.mid");
  try_command("cp a.mid out", "export a.lv2 -o out/a.mid");
}

TEST(a_preset_is_replaced_whole_or_not_at_all)
{
  try_command("cp -r a.lv2 out", "train a.mid -o out/a.lv2");
}

TEST(a_new_preset_appears_whole_or_not_at_all)
{
  try_command("true", "train a.mid -o out/a.lv2");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_midi_file_is_replaced_whole_or_not_at_all),
      cmocka_unit_test(a_preset_is_replaced_whole_or_not_at_all),
      cmocka_unit_test(a_new_preset_appears_whole_or_not_at_all),
  };
  return cmocka_run_group_tests(tests, invoke_set_up, cq_leave_scratch);
}
