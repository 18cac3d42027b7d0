#include "tests/support/command.h"

#include "files/files.h"
#include "tests/support/test.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[] = P_tmpdir "/consequent-test-XXXXXX";
static cq_bytes out;
static cq_bytes err;

static int run_shell(char* script)
{
  char* arguments[] = {(char[]){"sh"}, (char[]){"-c"}, script, NULL};
  pid_t child = 0;
  int status = 0;
  assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ), 0);
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFEXITED(status));
  return WEXITSTATUS(status);
}

int cq_enter_scratch(void** state)
{
  (void)state;
  return !mkdtemp(scratch) || chdir(scratch) || setenv("SCRATCH", scratch, 1) ||
         setenv("SOURCE", CQ_SOURCE_DIR, 1) || setenv("BUILD", CQ_BINARY_DIR, 1) ||
         setenv("TUNE", CQ_SOURCE_DIR "/examples/tune.mid", 1);
}

int cq_leave_scratch(void** state)
{
  (void)state;
  free(out.data);
  free(err.data);
  return chdir("/") || run_shell((char[]){"rm -r \"$SCRATCH\""});
}

static const char* read_text(const char* path, cq_bytes* text)
{
  text->size = 0;
  assert_null(cq_read_file(path, text));
  cq_put(text, "", 1);
  return (const char*)text->data;
}

cq_outcome cq_shell(const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  char* line = NULL;
  const int size = vasprintf(&line, format, arguments);
  va_end(arguments);
  assert_true(size >= 0);
  char* script = cq_format("PATH=\"$BUILD/bin:$PATH\"; exec </dev/null >.out 2>.err; %s", line);
  const int status = run_shell(script);
  free(script);
  free(line);
  return (cq_outcome){status, read_text(".out", &out), read_text(".err", &err)};
}

const char* cq_expect(int status, const char* message, const char* line)
{
  const cq_outcome outcome = cq_shell("%s", line);
  if (outcome.status != status || !strstr(outcome.err, message)) {
    fail_msg("%s\nshould exit %d saying '%s', but exited %d saying:\n%s", line, status, message,
             outcome.status, outcome.err);
  }
  return outcome.out;
}
