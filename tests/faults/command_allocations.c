// Whichever allocation fails, a command gives its usual result, or says that it failed and leaves
// the earlier file. Either way it leaks nothing.

#include "cli/command.h"
#include "cli/files.h"
#include "engine/support/array.h"
#include "tests/faults/support/failing.h"
#include "tests/support/command.h"
#include "tests/support/smf_text.h"
#include "tests/support/test.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_WORDS = 16
};

static bool reads_as(const char* path, const cq_bytes* wanted)
{
  cq_bytes bytes = {0};
  const bool same = !cq_read_file(path, &bytes) && bytes.size == wanted->size &&
                    (!bytes.size || !memcmp(bytes.data, wanted->data, bytes.size));
  free(bytes.data);
  return same;
}

// The caller frees what it printed.
static int run(const char* line, char** out, char** err)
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
  optind = 0;
  failing_watch(true);
  const int status = (*command)->run(count, words);
  failing_watch(false);
  fclose(stdout);
  fclose(stderr);
  stdout = streams[0];
  stderr = streams[1];
  return status;
}

// `written` is a file that the command writes, or NULL.
static void try_command(const char* line, const char* written)
{
  char* usual = NULL;
  char* out = NULL;
  char* err = NULL;
  cq_bytes file = {0};
  failing_plan(0, false);
  assert_int_equal(run(line, &usual, &err), CQ_EXIT_OK);
  assert_true(!written || !cq_read_file(written, &file));
  size_t trial = 0;
  do {
    free(out);
    free(err);
    failing_plan(1 + trial / 2, trial % 2);
    const int status = run(line, &out, &err);
    if ((status == CQ_EXIT_OK ? strcmp(out, usual) != 0 : !strstr(err, "memory")) ||
        (written && !reads_as(written, &file))) {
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
}

#define FIGURE "00 90 3C 50 18 3C 00 00 3E 50 18 3E 00 00 40 50 18 40 00 00 43 50 18 43 00 "

static int make_files(void** state)
{
  const int status = cq_enter_scratch(state);
  cq_write_smf_text("a.mid", 0, 24, FIGURE FIGURE);
  cq_expect(0, "", "mkdir in && cp a.mid in && cp a.mid in/b.mid && consequent train in -o a.lv2");
  return status;
}

TEST(reading_commands_fail_cleanly)
{
  try_command("analyze --svg out.svg a.mid", NULL);
  try_command("beats a.mid", NULL);
  try_command("predict --preset a.lv2 a.mid", NULL);
  try_command("inspect a.lv2", NULL);
}

TEST(the_search_for_motifs_fails_cleanly)
{
  try_command("motifs --runs 0 a.mid", NULL);
  try_command("motifs --segment --measure seqDC_DIALGrp --turtle out.ttl a.mid", "out.ttl");
}

TEST(writing_commands_fail_cleanly)
{
  try_command("train in -o out.lv2", "out.lv2/state.ttl");
  try_command("export a.lv2 -o out.mid", "out.mid");
  try_command("continue --bars 1 --preset a.lv2 a.mid -o out.mid", "out.mid");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reading_commands_fail_cleanly),
      cmocka_unit_test(the_search_for_motifs_fails_cleanly),
      cmocka_unit_test(writing_commands_fail_cleanly),
  };
  return cmocka_run_group_tests(tests, make_files, cq_leave_scratch);
}
