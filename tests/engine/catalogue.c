#include "consequent/base.h"
#include "motifs/miner.h"
#include "tests/support/hearing.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <string.h>

enum {
  MOST = 64
};

static const char* marks_of(const char* text)
{
  static char letters[MOST + 1];
  cq_note notes[MOST];
  cq_heard heard[MOST];
  cq_motif_mark marks[MOST];
  const size_t count = melody_read(text, (cq_metre){4, 4}, notes, MOST);
  hear_notes(notes, count, heard);
  cq_mark_motifs(heard, count, marks);
  for (size_t i = 0; i < count; ++i) {
    letters[i] = "AI.abcd"[marks[i].first ? marks[i].inverted : 2 + marks[i].motif];
  }
  letters[count] = 0;
  return letters;
}

TEST(occurrences_are_marked_at_any_pitch_and_either_way_up)
{
  assert_string_equal(
      marks_of("C4 E4/2 D4/2 G4*2 B4 B4 A3*2 D4 F4/2 E4/2 A4*2 r*2 G4 E4/2 F4/2 C4*2"),
      "Aaaa...AaaaIaaa");
  assert_string_equal(marks_of("C4 E4/2 D4/2 G4*2 r*2 C4 E4 D4 G4*2"), "........");
}

TEST(a_figure_that_goes_round_is_one_motif_many_times)
{
  assert_string_equal(
      marks_of("C4 G4/2 E4/2 F4 A4 C4 G4/2 E4/2 F4 A4 C4 G4/2 E4/2 F4 A4 C4 G4/2 E4/2 F4 A4"),
      "AaaaaAaaaaAaaaaAaaaa");
}

TEST(a_tritone_stands_for_a_fourth_or_a_fifth)
{
  assert_true(cq_intervals_agree(6, 5) && cq_intervals_agree(-6, -7) && cq_intervals_agree(3, 4));
  assert_false(cq_intervals_agree(5, 7) || cq_intervals_agree(2, 3) || cq_intervals_agree(0, 1) ||
               cq_intervals_agree(2, -2));
}

static void mine_stream(cq_miner* miner, int notes)
{
  cq_random random = {1};
  cq_heard heard = {.key = cq_key_of_mode(0, CQ_IONIAN)};
  for (int i = 0; i < notes; ++i) {
    heard.note.onset +=
        (cq_ticks)(cq_random_below(&random, 40) ? cq_random_below(&random, 3) : 9) * CQ_QUARTER / 2;
    heard.note.length = CQ_QUARTER / 2;
    heard.note.pitch =
        (uint8_t)(i % 1000 < 20 ? 127 * (i % 2) : 60 + (int)cq_random_below(&random, 4));
    heard.voice = (uint8_t)(i / 200 % CQ_MOST_VOICES);
    heard.segment_start = !cq_random_below(&random, 3);
    cq_miner_hear(miner, &heard);
  }
  cq_miner_flush(miner);
}

TEST(sparing_the_early_eras_changes_no_theme)
{
  for (int notes = 2 * CQ_MINED_ERA; notes <= 2 * CQ_MINED_ERA + 1; ++notes) {
    static cq_miner miners[2];
    memset(miners, 0, sizeof miners);
    cq_miner_expect(&miners[1], (size_t)notes);
    mine_stream(&miners[0], notes);
    mine_stream(&miners[1], notes);
    assert_int_equal(miners[1].catalogue.count, CQ_MOST_THEMES);
    for (int i = 0; i < CQ_MOST_THEMES; ++i) {
      const cq_theme* live = &miners[0].catalogue.themes[i];
      const cq_theme* spared = &miners[1].catalogue.themes[i];
      assert_true(live->salience == spared->salience && live->count == spared->count &&
                  live->heard == spared->heard && live->in_bar == spared->in_bar);
    }
  }
}

TEST(any_stream_leaves_a_bounded_catalogue_in_order_of_salience)
{
  static cq_miner miner;
  mine_stream(&miner, 8000);
  assert_int_equal(miner.catalogue.count, CQ_MOST_THEMES);
  for (int i = 0; i < CQ_MOST_THEMES; ++i) {
    const cq_theme* theme = &miner.catalogue.themes[i];
    assert_in_range(theme->count, CQ_SHORTEST_THEME, CQ_LONGEST_THEME);
    assert_true(!i || theme->salience <= theme[-1].salience);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(occurrences_are_marked_at_any_pitch_and_either_way_up),
      cmocka_unit_test(a_figure_that_goes_round_is_one_motif_many_times),
      cmocka_unit_test(a_tritone_stands_for_a_fourth_or_a_fifth),
      cmocka_unit_test(sparing_the_early_eras_changes_no_theme),
      cmocka_unit_test(any_stream_leaves_a_bounded_catalogue_in_order_of_salience),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
