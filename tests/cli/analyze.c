#include "tests/support/command.h"
#include "tests/support/test.h"

#include <string.h>

// Files at 96 ticks a quarter. DUET has C4 D4 over a held C3, and a drum.
#define HEADER "MThd\\0\\0\\0\\6\\0\\0\\0\\1\\0\\140MTrk\\0\\0\\0"
#define END "\\0\\377\\57\\0"
#define DUET                                                                                       \
  "printf '" HEADER "\\44\\0\\220\\60@\\0\\220\\74@\\140\\200\\74@\\0\\220\\76@\\0\\231\\46@"      \
  "\\140\\200\\76@\\0\\200\\60@\\0\\211\\46@" END "' > duet.mid && "
#define SILENCE "printf '" HEADER "\\4" END "' > silence.mid && "

TEST(each_note_gets_a_row_in_the_ticks_of_its_file)
{
  assert_string_equal(cq_expect(0, "", DUET "consequent analyze duet.mid | cut -f 1-6,8"),
                      "file\tonset_ticks\tpitch\tvoice\tsegment_start\tphrase_start\tchannel\n"
                      "duet.mid\t0\t48\t2\t1\t1\t1\n"
                      "duet.mid\t0\t60\t1\t1\t1\t1\n"
                      "duet.mid\t96\t38\t3\t1\t1\t10\n"
                      "duet.mid\t96\t62\t1\t0\t0\t1\n");
  assert_string_equal(cq_expect(0, "", "consequent analyze duet.mid | cut -f 7"),
                      "key\nC:major\nC:major\n-\nC:major\n");
  assert_string_equal(cq_expect(0, "", "consequent analyze duet.mid | cut -f 10"),
                      "role\nbass\nmelody\ndrums\nmelody\n");
}

// The ballad's left hand is one line, which changes chord once a bar and twice in bar 8.
TEST(a_broken_chord_in_the_pedal_has_one_bass_note)
{
  assert_string_equal(cq_expect(0, "",
                                "consequent analyze '" CQ_SOURCE_DIR
                                "/examples/ballad.mid' | grep -c 'bass$'"),
                      "13\n");
}

TEST(a_summary_has_a_row_for_each_file_that_can_be_read)
{
  assert_string_equal(cq_expect(1, "missing.mid: No such file",
                                DUET SILENCE
                                "consequent analyze --summary duet.mid missing.mid silence.mid"),
                      "file\tnotes\tvoices\tkey\nduet.mid\t4\t3\tC:major\nsilence.mid\t0\t0\t-\n");
}

TEST(the_roll_has_a_colour_for_each_voice)
{
  const char* svg = cq_expect(0, "",
                              DUET "consequent analyze --svg a.svg duet.mid >rows && "
                                   "grep -o -e '</svg>' -e 'rgb([^)]*)' a.svg | sort -u");
  assert_non_null(strstr(svg, "</svg>"));
  assert_non_null(strstr(svg, "rgb(90.19")); // Orange, for the first voice
  assert_non_null(strstr(svg, "rgb(33.72")); // Sky blue, for the second
  assert_null(strstr(svg, "rgb(80%"));       // Purple, for a fourth
}

TEST(a_continuation_is_drawn_in_a_colour_of_its_own)
{
  cq_expect(0, "",
            "consequent analyze --svg a.svg \"$TUNE\" >rows && ! grep -F 'rgb(70.19' a.svg && "
            "consequent continue \"$TUNE\" -o longer.mid && "
            "consequent analyze --svg b.svg longer.mid >rows && grep -F 'rgb(70.19' b.svg >found");
}

TEST(any_name_or_an_empty_file_can_be_drawn)
{
  cq_expect(0, "", SILENCE "consequent analyze --svg a.svg silence.mid && grep '</svg>' a.svg");
  cq_expect(0, "",
            DUET "name=$(printf '\\377.mid') && cp duet.mid $name && "
                 "consequent analyze --svg b.svg $name && grep -F 'rgb(90.19' b.svg >found");
  cq_expect(0, "",
            "cp duet.mid '<b>.mid' && consequent analyze --svg c.svg '<b>.mid' && "
            "! grep '<b>' c.svg");
}

TEST(a_roll_that_cannot_be_made_is_explained)
{
  cq_expect(2, "--svg draws one", "consequent analyze --svg a.svg \"$TUNE\" \"$TUNE\"");
  cq_expect(1, "nowhere/a.svg: No such file", "consequent analyze --svg nowhere/a.svg \"$TUNE\"");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_note_gets_a_row_in_the_ticks_of_its_file),
      cmocka_unit_test(a_broken_chord_in_the_pedal_has_one_bass_note),
      cmocka_unit_test(a_summary_has_a_row_for_each_file_that_can_be_read),
      cmocka_unit_test(the_roll_has_a_colour_for_each_voice),
      cmocka_unit_test(a_continuation_is_drawn_in_a_colour_of_its_own),
      cmocka_unit_test(any_name_or_an_empty_file_can_be_drawn),
      cmocka_unit_test(a_roll_that_cannot_be_made_is_explained),

  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
