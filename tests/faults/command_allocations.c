// Whichever allocation fails, a command gives its usual result, or says that it failed and leaves
// the earlier file. Either way it leaks nothing.

#include "tests/faults/support/invoke.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

TEST(reading_commands_fail_cleanly)
{
  invoke_failing_each("analyze --svg out.svg a.mid", NULL);
  invoke_failing_each("beats a.mid", NULL);
  invoke_failing_each("chords a.mid", NULL);
  invoke_failing_each("predict --preset a.lv2 a.mid", NULL);
  invoke_failing_each("inspect a.lv2", NULL);
}

TEST(the_search_for_motifs_fails_cleanly)
{
  invoke_failing_each("motifs --runs 0 a.mid", NULL);
  invoke_failing_each("motifs --segment --measure seqDC_DIALGrp --turtle out.ttl a.mid", "out.ttl");
}

TEST(writing_commands_fail_cleanly)
{
  invoke_failing_each("train in -o out.lv2", "out.lv2/state.ttl");
  invoke_failing_each("export a.lv2 -o out.mid", "out.mid");
  invoke_failing_each("continue --bars 1 --preset a.lv2 a.mid -o out.mid", "out.mid");
  invoke_failing_each("vary --from 1 --to 1 --chords C a.mid -o out.mid", "out.mid");
}

TEST(accompanying_fails_cleanly)
{
  invoke_failing_each("accompany --as chorale a.mid -o out.mid", "out.mid");
  invoke_failing_each("accompany --as fifth-species a.mid -o out.mid", "out.mid");
  invoke_failing_each("accompany --as first-species --learnt a.mid -o out.mid", "out.mid");
  invoke_failing_each("accompany --as cantus-firmus --bars 4 -o out.mid", "out.mid");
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
