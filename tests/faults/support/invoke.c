#include "tests/faults/support/invoke.h"

#include "command.h"
#include "files/files.h"
#include "files/inputs.h"
#include "tests/faults/support/failing.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  MOST_WORDS = 32
};

static bool reads_as(const char* path, const cq_bytes* wanted)
{
  cq_bytes bytes = {0};
  const bool same = !cq_read_file(path, &bytes) && bytes.size == wanted->size &&
                    (!bytes.size || !memcmp(bytes.data, wanted->data, bytes.size));
  free(bytes.data);
  return same;
}

int invoke(const char* line, char** out, char** err)
{
  char text[256];
  char* words[MOST_WORDS] = {NULL};
  int count = 0;
  snprintf(text, sizeof(text), "%s", line);
  for (char* rest = text; rest; ++count) {
    words[count] = strsep(&rest, " ");
  }
  const cq_command* const* command = cq_commands;
  while (strcmp((*command)->name, words[0]) != 0) {
    ++command;
  }
  FILE* const streams[] = {stdout, stderr};
  size_t sizes[2];
  stdout = open_memstream(out, &sizes[0]);
  stderr = open_memstream(err, &sizes[1]);
  failing_watch(true);
  const int status = (*command)->run(*command, count, words);
  cq_forget_inputs();
  failing_watch(false);
  fclose(stdout);
  fclose(stderr);
  stdout = streams[0];
  stderr = streams[1];
  return status;
}

// A run of `ensemble train` that failed would otherwise be resumed, and its allocations passed
// over.
static void start_afresh(const char* written, const cq_bytes* earlier)
{
  char checkpoint[256];
  snprintf(checkpoint, sizeof(checkpoint), "%s.checkpoint", written);
  unlink(checkpoint);
  unlink(written);
  assert_null(cq_write_file(written, earlier->data, earlier->size));
}

void invoke_failing_each(const char* line, const char* written)
{
  char* usual = NULL;
  char* out = NULL;
  char* err = NULL;
  cq_bytes file = {0};
  cq_bytes earlier = {0};
  failing_plan(0, false);
  assert_int_equal(invoke(line, &usual, &err), CQ_EXIT_OK);
  if (written) {
    assert_null(cq_read_file(written, &file));
    assert_null(cq_read_file(written, &earlier));
    cq_put(&earlier, "\n", 1);
  }
  size_t trial = 0;
  do {
    free(out);
    free(err);
    if (written) {
      start_afresh(written, &earlier);
    }
    failing_plan(1 + trial / 2, trial % 2);
    const int status = invoke(line, &out, &err);
    const bool told = status == CQ_EXIT_BAD_INPUT && strstr(err, "memory");
    if ((status == CQ_EXIT_OK ? strcmp(out, usual) != 0 : !told) ||
        (written && !reads_as(written, status == CQ_EXIT_OK ? &file : &earlier))) {
      fail_msg("Without allocation %zu, '%s' exits %d saying: %s", 1 + trial / 2, line, status,
               err);
    }
    failing_finish();
    ++trial;
  } while (failing_happened());
  print_message("%s: %zu allocations\n", line, trial / 2);
  assert_true(trial > 2);
  assert_string_equal(cq_expect(0, "", "find . -name '.consequent-*'"), "");
  free(usual);
  free(out);
  free(err);
  free(file.data);
  free(earlier.data);
}

#define FIGURE "00 90 3C 50 18 3C 00 00 3E 50 18 3E 00 00 40 50 18 40 00 00 43 50 18 43 00 "

int invoke_set_up(void** state)
{
  const int status = cq_enter_scratch(state);
  cq_write_smf_text("a.mid", 0, 24, FIGURE FIGURE);
  cq_expect(0, "", "mkdir in && cp a.mid in && cp a.mid in/b.mid && consequent train in -o a.lv2");
  return status;
}
