#include "consequent/midi.h"
#include "files/files.h"
#include "tests/support/command.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST = 64
};

// Writes some bars so many times over, each time `rise` semitones higher.
static void write_piece(const char* text, int bars, int times, int rise)
{
  cq_note once[MOST];
  const size_t count = melody_read(text, (cq_metre){4, 4}, once, MOST);
  cq_note* notes = calloc(count * (size_t)times, sizeof *notes);
  assert_non_null(notes);
  for (size_t i = 0; i < count * (size_t)times; ++i) {
    const int time = (int)(i / count);
    notes[i] = once[i % count];
    notes[i].onset += (cq_ticks)time * bars * 4 * CQ_QUARTER;
    notes[i].pitch = (uint8_t)(notes[i].pitch + time * rise);
  }
  cq_passages* out = cq_passages_new();
  cq_passages_add(out, notes, count * (size_t)times, NULL);
  cq_bytes file = cq_passages_finish(out, "piano");
  assert_null(cq_write_bytes("a.mid", &file));
  free(notes);
}

#define VERSE                                                                                      \
  "C3+E4+G4*4 E3+B3+G4*4 F3+C4+A4*4 C3+E4+G4*4 D3+F4+A4*4 A2+C4+E4*4 F3+C4+A4*4 G3+B3+D4*4"

TEST(a_row_is_printed_for_each_chord)
{
  write_piece("D3+F3+C4+E4*2 G2+F3+B3+D4*2 E3+G3+C4*8 r*4 Bb2+F3+D4*8", 6, 1, 0);
  assert_string_equal(cq_expect(0, "", "consequent chords a.mid | cut -f 1-6"),
                      "file\tonset_ticks\tend_ticks\troot\tquality\tbass\n"
                      "a.mid\t0\t1920\tD\tmin7\tD\n"
                      "a.mid\t1920\t3840\tG\t7\tG\n"
                      "a.mid\t3840\t11520\tC\tmaj\tE\n"
                      "a.mid\t11520\t15360\t-\t-\t-\n"
                      "a.mid\t15360\t23040\tBb\tmaj\tBb\n");
  assert_string_equal(cq_expect(0, "", "consequent chords --symbols a.mid | cut -f 8 | xargs"),
                      "symbol Dm9 G7 C/E N.C. Bb\n");
  assert_non_null(strstr(cq_expect(0, "", "consequent chords --symbols \"$TUNE\""), "\t("));
}

TEST(a_section_is_marked_when_it_returns_in_another_key)
{
  write_piece(VERSE, 8, 2, 2);
  assert_string_equal(cq_expect(0, "", "consequent chords a.mid | cut -f 7 | uniq | xargs"),
                      "section 1:A 2:A+2\n");
}

TEST(a_piece_longer_than_the_chart_keeps_its_sections)
{
  write_piece(VERSE, 8, 70, 0);
  assert_string_equal(cq_expect(0, "", "consequent chords a.mid | tail -n 1"),
                      "a.mid\t2146560\t2150400\tG\tmaj\tG\t70:A\n");
}

TEST(each_chord_is_drawn)
{
  // Each letter in the picture is one use of an outline, and C and Cm in turn have 11 more.
  const char* count = "consequent analyze --svg a.svg a.mid >rows && grep -c '<use' a.svg";
  write_piece("C3+E3+G3*4", 1, 8, 0);
  const long with_one_chord = strtol(cq_expect(0, "", count), NULL, 10);
  write_piece("C3+E3+G3*4 C3+Eb3+G3*4", 2, 4, 0);
  assert_true(strtol(cq_expect(0, "", count), NULL, 10) >= with_one_chord + 11);
}

TEST(what_is_wrong_is_named)
{
  cq_expect(1, "missing.mid", "consequent chords missing.mid");
  cq_expect(2, "no MIDI file", "consequent chords");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_row_is_printed_for_each_chord),
      cmocka_unit_test(a_section_is_marked_when_it_returns_in_another_key),
      cmocka_unit_test(a_piece_longer_than_the_chart_keeps_its_sections),
      cmocka_unit_test(each_chord_is_drawn),
      cmocka_unit_test(what_is_wrong_is_named),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
