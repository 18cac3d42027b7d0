// Whichever allocation fails, a command gives its usual result, or says that it failed and leaves
// the earlier file. Either way it leaks nothing.

#include "cli/command.h"
#include "cli/files.h"
#include "tests/faults/support/failing.h"
#include "tests/faults/support/invoke.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

// `written` is a file that the command writes, or NULL.
static void try_command(const char* line, const char* written)
{
  char* usual = NULL;
  char* out = NULL;
  char* err = NULL;
  cq_bytes file = {0};
  failing_plan(0, false);
  assert_int_equal(invoke(line, &usual, &err), CQ_EXIT_OK);
  assert_true(!written || !cq_read_file(written, &file));
  size_t trial = 0;
  do {
    free(out);
    free(err);
    failing_plan(1 + trial / 2, trial % 2);
    const int status = invoke(line, &out, &err);
    if ((status == CQ_EXIT_OK ? strcmp(out, usual) != 0 : !strstr(err, "memory")) ||
        (written && !invoke_reads_as(written, &file))) {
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
  try_command("accompany --as fifth-species a.mid -o out.mid", "out.mid");
  try_command("accompany --as chorale a.mid -o out.mid", "out.mid");
  try_command("continue --bars 1 --preset a.lv2 a.mid -o out.mid", "out.mid");
}

TEST(accompanying_fails_cleanly)
{
  try_command("accompany --as chorale a.mid -o out.mid", "out.mid");
  try_command("accompany --as first-species --learnt a.mid -o out.mid", "out.mid");
  try_command("accompany --as cantus-firmus --bars 4 -o out.mid", "out.mid");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reading_commands_fail_cleanly),
      cmocka_unit_test(the_search_for_motifs_fails_cleanly),
      cmocka_unit_test(writing_commands_fail_cleanly),
      cmocka_unit_test(accompanying_fails_cleanly),
  };
  return cmocka_run_group_tests(tests, invoke_set_up, cq_leave_scratch);
}
