// The factory styles at the command line.

#include "tests/support/command.h"
#include "tests/support/test.h"

#include <stdlib.h>

static double total_bits(const char* options, const char* file)
{
  const cq_outcome outcome =
      cq_shell("consequent predict %s %s | awk '{ sum += $4 } END { print sum }'", options, file);
  return strtod(outcome.out, NULL);
}

static void continue_in(const char* style, int seed, const char* file)
{
  const cq_outcome outcome = cq_shell("consequent continue --style %s --seed %d --set texture=1 "
                                      "--set blend=1 --bars 16 \"$TUNE\" -o %s",
                                      style, seed, file);
  assert_int_equal(outcome.status, 0);
}

// By its tune: an accompaniment is built of the key's triads in every style.
TEST(predict_knows_a_style_by_its_own_continuation)
{
  for (int seed = 0; seed < 3; ++seed) {
    continue_in("ragtime", seed, "rag.mid");
    continue_in("Hymns", seed, "hymn.mid");
    assert_true(total_bits("--style ragtime", "rag.mid") < total_bits("--style hymns", "rag.mid"));
    assert_true(total_bits("--style hymns", "hymn.mid") <
                total_bits("--style ragtime", "hymn.mid"));
  }
  assert_true(total_bits("--style none", "rag.mid") == total_bits("", "rag.mid"));
}

TEST(a_wrong_name_lists_the_styles)
{
  cq_expect(2, "Swedish dance (10)", "consequent predict --style polka \"$TUNE\"");
  cq_expect(2, "needs its --preset", "consequent predict --style own \"$TUNE\"");
}

TEST(a_damaged_style_is_named_and_nothing_is_written)
{
  cq_expect(0, "",
            "mkdir -p p/bin p/lib && cp \"$BUILD/bin/consequent\" p/bin && cp -r "
            "\"$BUILD/lib/lv2\" p/lib && "
            "truncate -s 999 p/lib/lv2/consequent.lv2/hymns.style");
  cq_expect(1, "hymns.style: the saved data is damaged",
            "p/bin/consequent predict --style hymns \"$TUNE\"");
  cq_expect(1, "hymns.style: the saved data is damaged",
            "p/bin/consequent continue --style hymns \"$TUNE\" -o lost.mid");
  cq_expect(0, "", "test ! -e lost.mid");
}

TEST(a_users_preset_never_takes_a_factory_presets_uri)
{
  cq_expect(0, "", "consequent train \"$TUNE\" -o hymns.lv2");
  cq_expect(0, "", "grep -q '<urn:consequent:preset:user:hymns>' hymns.lv2/manifest.ttl");
  cq_expect(1, "", "grep -r 'preset:user:' \"$SOURCE/ttl\" \"$SOURCE/presets\"");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(predict_knows_a_style_by_its_own_continuation),
      cmocka_unit_test(a_wrong_name_lists_the_styles),
      cmocka_unit_test(a_damaged_style_is_named_and_nothing_is_written),
      cmocka_unit_test(a_users_preset_never_takes_a_factory_presets_uri),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
