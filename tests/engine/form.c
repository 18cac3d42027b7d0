#include "perception/form/form.h"

#include "tests/support/form_truth.h"
#include "tests/support/heard_piece.h"
#include "tests/support/hearing.h"
#include "tests/support/rendition.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLUES "F7 | F7 | F7 | F7 | Bb7 | Bb7 | F7 | F7 | C7 | Bb7 | F7 | C7 |"
#define JAZZ_BLUES                                                                                 \
  "F7 | Bb7 | F7 | Cm7 F7 | Bb7 | Bdim7 | F7 | Am7 D7 | Gm7 | C7 | F7 D7 | Gm7 C7 |"
#define MINOR_BLUES "Cm7 | Fm7 | Cm7 | Cm7 | Fm7 | Fm7 | Cm7 | Cm7 | Ab7 | G7 | Cm7 | G7 |"
#define A_BODY "C6 | Am7 | Dm7 | G7 | Em7 A7 | Dm7 G7 |"
#define BRIDGE "Gm7 | C7 | Fmaj7 | Fmaj7 | Am7 | D7 | Dm7 | G7 |"
#define AABA A_BODY "Em7 A7 | Dm7 G7 |" A_BODY "C6 | C6 |" BRIDGE A_BODY "C6 | Dm7 G7 |"
#define LOOP "C | G | Am | F |"
#define VERSE "C | Em | F | C | Dm | Am | F | G |"
#define CHORUS "F | G | E7 | Am | Bb | F | G | G |"
#define CHORUS_A_TONE_UP "G | A | F#7 | Bm | C | G | A | A |"

static cq_chart chart;

static void write_chart(const char* text)
{
  chord_sheet sheet = sheet_typed(text, (cq_metre){4, 4});
  sheet_chart(&sheet, &chart);
  sheet_free(&sheet);
}

// From `first` bars on, the cycle and the place in it are known, and so is what comes next.
static void assert_goes_round(const char* text, int first, cq_cycle_kind kind, int bars, int intro)
{
  write_chart(text);
  for (int end = first; end <= chart.count; ++end) {
    const cq_cycle cycle = cq_form_cycle(&chart, end);
    assert_int_equal(cycle.kind, kind);
    assert_int_equal(cycle.bars, bars);
    assert_int_equal(cq_cycle_place(cycle, end), (end - intro) % bars);
    const cq_sequel sequel = cq_form_sequel(&chart, end);
    assert_int_equal(sequel.shift, 0);
    for (int bar = end; bar < end + 2 * bars; ++bar) {
      const int source = cq_sequel_source(sequel, &chart, end, bar);
      assert_in_range(source, intro, end - 1);
      assert_int_equal((bar - source) % bars, 0);
    }
  }
}

// As letters with their lengths, such as "A8 B8 A8+2".
static const char* sections_of(const char* text)
{
  static char written[256];
  write_chart(text);
  cq_section sections[CQ_CHART_BARS];
  int letters[CQ_CHART_BARS];
  int next = 'A';
  size_t used = 0;
  for (int i = 0, count = cq_form_sections(&chart, chart.count, true, sections); i < count; ++i) {
    const cq_section each = sections[i];
    letters[each.start] = each.first == each.start ? next++ : letters[each.first];
    used +=
        (size_t)snprintf(written + used, sizeof written - used, each.shift ? " %c%d%+d" : " %c%d",
                         letters[each.start], each.bars, each.shift);
  }
  return written + 1;
}

TEST(a_loop_is_known_in_its_second_time_round)
{
  assert_goes_round(LOOP LOOP LOOP LOOP LOOP, 6, CQ_CYCLE_LOOP, 4, 0);
  assert_goes_round("Dm7 | G7 | Dm7 | G7 | Dm7 | G7 | Dm7 | G7", 4, CQ_CYCLE_LOOP, 2, 0);
  assert_goes_round("Am | F | G | Am | F | G | Am | F | G | Am | F | G", 6, CQ_CYCLE_LOOP, 3, 0);
  assert_goes_round(VERSE VERSE VERSE, 12, CQ_CYCLE_LOOP, 8, 0);
  assert_goes_round("Eb | Ab | Db | Eb |" VERSE VERSE VERSE, 16, CQ_CYCLE_LOOP, 8, 4);
}

TEST(a_loop_whose_halves_end_differently_is_heard_whole)
{
  assert_goes_round(LOOP "C | G | F | G |" LOOP "C | G | F | G |" LOOP, 16, CQ_CYCLE_LOOP, 8, 0);
}

TEST(one_wrong_bar_does_not_break_a_loop)
{
  assert_goes_round(LOOP LOOP "C | Bb | Am | F |" LOOP LOOP, 12, CQ_CYCLE_LOOP, 4, 0);
}

TEST(a_blues_is_known_after_one_chorus)
{
  assert_goes_round(BLUES BLUES BLUES, 12, CQ_CYCLE_BLUES, 12, 0);
  assert_goes_round(JAZZ_BLUES BLUES JAZZ_BLUES, 12, CQ_CYCLE_BLUES, 12, 0);
  assert_goes_round(MINOR_BLUES MINOR_BLUES, 12, CQ_CYCLE_BLUES, 12, 0);
  assert_goes_round("C7 | Bb7 | F7 | C7 |" BLUES BLUES, 16, CQ_CYCLE_BLUES, 12, 4);
}

TEST(an_aaba_is_known_after_one_chorus)
{
  assert_goes_round(AABA AABA AABA, 32, CQ_CYCLE_AABA, 32, 0);
  assert_goes_round("Dm7 | Db7 | Ab7 | G7 |" AABA AABA, 36, CQ_CYCLE_AABA, 32, 4);
}

static void assert_heard_form(const char* text, cq_cycle_kind kind, int bars)
{
  chord_sheet sheet = sheet_typed(text, (cq_metre){4, 4});
  for (rendition_texture texture = TEXTURE_BLOCK; texture <= TEXTURE_COMPING; ++texture) {
    const rendition played = rendition_play(&sheet, texture, true, 1);
    cq_heard* heard = heard_allocate(played.count, sizeof *heard);
    hear_notes(played.notes, played.count, heard);
    chart_of_notes(heard, played.count, &chart);
    const cq_cycle cycle = cq_form_cycle(&chart, 2 * bars - 1);
    assert_int_equal(cycle.kind, kind);
    assert_int_equal(cycle.bars, bars);
    assert_int_equal(cq_cycle_place(cycle, 2 * bars), 0);
    free(heard);
    free(played.notes);
  }
  sheet_free(&sheet);
}

TEST(the_form_is_known_from_the_notes_in_every_texture)
{
  assert_heard_form(LOOP LOOP, CQ_CYCLE_LOOP, 4);
  assert_heard_form(JAZZ_BLUES JAZZ_BLUES, CQ_CYCLE_BLUES, 12);
  assert_heard_form(AABA AABA, CQ_CYCLE_AABA, 32);
}

TEST(a_player_who_rests_keeps_their_place)
{
  write_chart(BLUES
              "F7 | F7 | F7 | F7 | NC | NC | NC | NC | C7 | Bb7 | F7 | C7 | F7 | F7 | F7 | F7");
  assert_int_equal(cq_cycle_place(cq_form_cycle(&chart, 28), 28), 4);
  assert_int_equal(cq_sequel_source(cq_form_sequel(&chart, 28), &chart, 28, 28), 4);
}

TEST(music_that_goes_on_to_new_chords_has_no_cycle)
{
  write_chart(VERSE CHORUS);
  assert_int_equal(cq_form_cycle(&chart, 16).kind, CQ_NO_CYCLE);
  write_chart(BLUES BLUES "Db | Gb | Ebm | Ab | Db | Gb | A | E");
  assert_int_equal(cq_form_cycle(&chart, 32).kind, CQ_NO_CYCLE);
}

TEST(a_section_that_has_begun_again_goes_on_as_before_in_any_key)
{
  write_chart(VERSE CHORUS VERSE CHORUS_A_TONE_UP);
  cq_sequel sequel = cq_form_sequel(&chart, 19);
  assert_int_equal(sequel.lag, 16);
  assert_int_equal(sequel.shift, 0);
  sequel = cq_form_sequel(&chart, 28);
  assert_int_equal(sequel.lag, 16);
  assert_int_equal(sequel.shift, 2);
}

TEST(sections_and_their_returns_are_marked)
{
  assert_string_equal(sections_of(AABA), "A8 A8 B8 A8");
  assert_string_equal(
      sections_of(BLUES "F7 | F7 | F7 | F7 | NC | NC | NC | NC | C7 | Bb7 | F7 | C7"), "A12 A12");
  assert_string_equal(sections_of(BLUES JAZZ_BLUES BLUES), "A12 A12 A12");
  assert_string_equal(sections_of(VERSE CHORUS VERSE VERSE CHORUS CHORUS_A_TONE_UP),
                      "A8 B8 A8 A8 B8 B8+2");
}

TEST(an_empty_chart_has_no_form)
{
  memset(&chart, 0, sizeof chart);
  cq_section sections[CQ_CHART_BARS];
  assert_int_equal(cq_form_cycle(&chart, 0).kind, CQ_NO_CYCLE);
  assert_int_equal(cq_sequel_source(cq_form_sequel(&chart, 0), &chart, 0, 0), -1);
  assert_int_equal(cq_form_sections(&chart, 0, true, sections), 0);
}

TEST(the_place_is_kept_when_the_oldest_bars_are_dropped)
{
  chord_sheet chorus = sheet_typed(BLUES, (cq_metre){4, 4});
  chord_sheet all = sheet_repeated(&chorus, 30);
  sheet_chart(&all, &chart);
  const cq_cycle cycle = cq_form_cycle(&chart, 353);
  assert_int_equal(cycle.kind, CQ_CYCLE_BLUES);
  assert_int_equal(cq_cycle_place(cycle, 353), 5);
  cq_section sections[CQ_CHART_BARS];
  const int count = cq_form_sections(&chart, 360, true, sections);
  assert_int_equal(sections[0].start, 360 - CQ_CHART_BARS);
  assert_int_equal(sections[count - 1].start, 348);
  sheet_free(&all);
  sheet_free(&chorus);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_loop_is_known_in_its_second_time_round),
      cmocka_unit_test(a_loop_whose_halves_end_differently_is_heard_whole),
      cmocka_unit_test(one_wrong_bar_does_not_break_a_loop),
      cmocka_unit_test(a_blues_is_known_after_one_chorus),
      cmocka_unit_test(an_aaba_is_known_after_one_chorus),
      cmocka_unit_test(the_form_is_known_from_the_notes_in_every_texture),
      cmocka_unit_test(a_player_who_rests_keeps_their_place),
      cmocka_unit_test(music_that_goes_on_to_new_chords_has_no_cycle),
      cmocka_unit_test(a_section_that_has_begun_again_goes_on_as_before_in_any_key),
      cmocka_unit_test(sections_and_their_returns_are_marked),
      cmocka_unit_test(an_empty_chart_has_no_form),
      cmocka_unit_test(the_place_is_kept_when_the_oldest_bars_are_dropped),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
