// Whichever allocation fails, `consequent ensemble` gives its usual result, or says that it failed
// and leaves the earlier file. Either way it leaks nothing.

#include "tests/faults/support/invoke.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#define TRAIN                                                                                      \
  "ensemble train --threads 1 --epochs 1 --encoder 1x2 --context 1x2 --latent 2 --head-units 2 "

// Ten files, so that one is kept out, and not all alike, so that it matters which are learnt.
static int set_up(void** state)
{
  const int status = invoke_set_up(state);
  cq_expect(0, "",
            "mkdir ten && for i in 0 1 2 3 4 5 6 7 8; do cp a.mid ten/$i.mid; done && "
            "consequent ensemble generate --bars 1 --metre 2/4 -o ten/9.mid && "
            "consequent " TRAIN "--decoder 1x2 a.mid -o a.net");
  return status;
}

TEST(training_fails_cleanly)
{
  invoke_failing_each(TRAIN "--decoder 1x2 --batch 9 ten -o out.net", "out.net");
}

TEST(training_the_other_kinds_of_network_fails_cleanly)
{
  invoke_failing_each(TRAIN "--decoder 2x2 --traits gru,batch-norm --linear-sampling 1 --batch 1 "
                            "a.mid -o out.net",
                      "out.net");
  invoke_failing_each(TRAIN "--decoder 1x1 --traits balstm,pitch-only a.mid -o out.net", "out.net");
}

TEST(measuring_fails_cleanly)
{
  invoke_failing_each("ensemble eval --network a.net in", NULL);
  invoke_failing_each("ensemble eval --network a.net --encoded --free-running a.mid", NULL);
}

TEST(generating_fails_cleanly)
{
  invoke_failing_each("ensemble generate --network a.net --bars 2 a.mid -o out.mid", "out.mid");
  invoke_failing_each("ensemble generate --network a.net --reconstruct a.mid -o out.mid",
                      "out.mid");
  invoke_failing_each(
      "ensemble generate --network a.net --interpolate 1,2 --bars 2 a.mid -o out.mid", "out.mid");
  invoke_failing_each("ensemble generate --bars 1 --metre 2/8 -o out.mid", "out.mid");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(training_fails_cleanly),
      cmocka_unit_test(training_the_other_kinds_of_network_fails_cleanly),
      cmocka_unit_test(measuring_fails_cleanly),
      cmocka_unit_test(generating_fails_cleanly),
  };
  return cmocka_run_group_tests(tests, set_up, cq_leave_scratch);
}
