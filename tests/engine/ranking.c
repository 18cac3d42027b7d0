#include "consequent/base.h"
#include "motifs/lines.h"
#include "motifs/trace.h"
#include "tests/support/motif_scores.h"
#include "tests/support/test.h"

#include <stdlib.h>

static cq_motif_list ranked(const owned_score* owned, uint32_t runs)
{
  cq_motif_list list = {0};
  assert_int_equal(cq_rank_motifs(&owned->score, &(cq_motif_search){.runs = runs}, &list), CQ_OK);
  return list;
}

static void assert_named(const cq_motif_list* list, const char* const* names, size_t count)
{
  assert_int_equal(list->motifs->count, count + 1);
  for (size_t i = 0; i < count; ++i) {
    assert_string_equal(list->motifs->occurrences[1 + i].name, names[i]);
  }
}

TEST(each_transformation_of_a_theme_is_found_and_named)
{
  const owned_score owned =
      VOICES("C4 E4/2 D4/2 G4 F4/2 A4/2 D4 E4*2 r*3  C4 E4/2 D4/2 G4 F4/2 A4/2 D4 E4*2 r*3 "
             "G4 B4/2 A4/2 D5 C5/2 E5/2 A4 B4*2 r*3  D4 F4/2 E4/2 A4 G4/2 B4/2 E4 F4*2 r*3 "
             "C5 A4/2 B4/2 F4 G4/2 E4/2 B4 A4*2 r*3  E4*2 D4 A4/2 F4/2 G4 D4/2 E4/2 C4 r*3 "
             "C4*2 E4 D4 G4*2 F4 A4 D4*2 E4*4 r*3  C4/2 E4/4 D4/4 G4/2 F4/4 A4/4 D4/2 E4 r*3 "
             "G4 B4/2 A4/2 C5 C5/2 E5/2 A4 B4*2");
  static const char* const names[] = {"repetition", "transposition",       "diatonic transposition",
                                      "inversion",  "retrograde",          "augmentation",
                                      "diminution", "varied transposition"};
  cq_motif_list list = ranked(&owned, 0);
  assert_named(&list, names, CQ_COUNT(names));
  cq_motif_list_free(&list);
  free(owned.notes);
}

TEST(a_theme_is_followed_from_one_voice_into_another)
{
  const owned_score owned =
      VOICES("C5 G5 E5/2 A5/2 D5 B5*2 F5 C6 r*4 C5 G5 E5/2 A5/2", "r*15 D5 B5*2 F5 C6");
  cq_motif_list list = ranked(&owned, 0);
  assert_named(&list, (const char*[]){"repetition"}, 1);
  assert_int_equal(list.motifs->occurrences[1].count, 8);
  cq_motif_list_free(&list);
  free(owned.notes);
}

TEST(a_repeated_section_is_found_whole_in_spite_of_a_wrong_note)
{
  const owned_score once = score_by_chance(2, 4, 160);
  const cq_ticks period = 40 * CQ_QUARTER;
  cq_written notes[320];
  uint32_t count = 0;
  for (size_t i = 0; i < CQ_COUNT(notes); ++i) {
    notes[count] = once.notes[i % 160];
    notes[count].tag = count;
    const bool within = notes[count].onset < period;
    notes[count].onset += i < 160 ? 0 : period;
    count += within;
  }
  notes[count * 3 / 4].pitch = 30;
  const owned_score owned = {notes, cq_score_of_written(notes, count)};
  cq_motif_list list = ranked(&owned, 0);
  const cq_found_motif* section = list.motifs;
  while (section->kind != CQ_MOTIF_SECTION) {
    assert_true(++section < list.motifs + list.count);
  }
  assert_int_equal(section->count, 2);
  assert_int_equal(section->occurrences->count, count / 2);
  assert_string_equal(section->occurrences[1].name, "varied repetition");
  cq_motif_list_free(&list);
  free(once.notes);
}

TEST(only_the_genetic_search_finds_a_cadence_that_comes_again)
{
  const owned_score owned =
      VOICES("F3+A3+D4+A4 G3+C4+E4+G4 C3+G3+E4+C5 B5/3 G3+B3+E4+B4 A3+D4+F#4+A4 D3+A3+F#4+D5");
  for (uint32_t runs = 0; runs < 2; ++runs) {
    cq_motif_list list = ranked(&owned, runs * CQ_USUAL_RUNS);
    assert_int_equal(list.count > 0, runs);
    assert_true(!runs || list.motifs->kind == CQ_MOTIF_CHORDS);
    cq_motif_list_free(&list);
  }
  free(owned.notes);
}

TEST(any_score_gives_a_sound_list_that_falls_in_salience)
{
  for (uint32_t seed = 0; seed < 14; ++seed) {
    const owned_score owned = score_by_chance(seed, (uint8_t)(1 + seed % 4), seed * seed);
    cq_motif_list list = ranked(&owned, seed % 4 == 1);
    for (const cq_found_motif* pattern = list.motifs;
         list.count && pattern < list.motifs + list.count; ++pattern) {
      assert_true(pattern->count >= 2);
      assert_true(pattern == list.motifs || pattern->salience <= pattern[-1].salience);
      for (size_t i = 0; i < pattern->count; ++i) {
        const uint32_t* notes = pattern->occurrences[i].notes;
        for (uint32_t j = 1; j < pattern->occurrences[i].count; ++j) {
          assert_true(notes[j - 1] < notes[j] && notes[j] < owned.score.count);
        }
      }
    }
    cq_motif_list_free(&list);
    free(owned.notes);
  }
}

TEST(a_trace_that_is_given_up_early_loses_no_tone_within_its_limit)
{
  const owned_score owned = score_by_chance(1, 3, 400);
  cq_layout layout;
  assert_true(cq_layout_build(&layout, &owned.score));
  uint32_t notes[12] = {0};
  for (size_t i = 1; i < CQ_COUNT(notes); ++i) {
    notes[i] = layout.links[notes[i - 1]].next;
  }
  cq_model_line model;
  cq_model_line_of(&layout, notes, CQ_COUNT(notes), (cq_transformation){0}, &model);
  size_t shortened = 0;
  for (uint32_t turn = 0; turn < 5 * layout.count; ++turn) {
    const float limit = 0.6F * (float)(turn % 5);
    cq_trace whole;
    cq_trace early;
    cq_trace_line(&layout, &model, turn / 5, INFINITY, &whole);
    cq_trace_line(&layout, &model, turn / 5, limit, &early);
    for (uint32_t i = 0; i < whole.count && whole.faults[i] <= limit; ++i) {
      assert_true(i < early.count && early.notes[i] == whole.notes[i]);
    }
    shortened += early.count < whole.count;
  }
  assert_true(shortened > layout.count);
  cq_layout_free(&layout);
  free(owned.notes);
}

// Seeks the opening of a score in which a theme comes four times. Returns how often it is found.
static size_t occurrences_within(int64_t* budget)
{
  const owned_score owned =
      VOICES("C4 E4/2 D4/2 G4 F4/2 A4/2 D4 E4*2 r*3  C4 E4/2 D4/2 G4 F4/2 A4/2 D4 E4*2 r*3 "
             "C4 E4/2 D4/2 G4 F4/2 A4/2 D4 E4*2 r*3  C4 E4/2 D4/2 G4 F4/2 A4/2 D4 E4*2");
  const uint32_t theme[] = {0, 1, 2, 3, 4, 5, 6, 7};
  cq_layout layout;
  assert_true(cq_layout_build(&layout, &owned.score));
  layout.budget = *budget;
  cq_motif_list list = {0};
  cq_add_line(&list, &layout, theme, CQ_COUNT(theme));
  assert_false(list.failed);
  const size_t found = list.count ? list.motifs->count : 0;
  *budget = layout.budget;
  cq_motif_list_free(&list);
  cq_layout_free(&layout);
  free(owned.notes);
  return found;
}

TEST(tracing_stops_when_its_budget_is_spent_and_keeps_what_it_has_found)
{
  int64_t left = INT32_MAX;
  assert_int_equal(occurrences_within(&left), 4);
  int64_t half = (INT32_MAX - left) / 2;
  assert_in_range(occurrences_within(&half), 2, 3);
  int64_t none = 0;
  assert_int_equal(occurrences_within(&none), 0);
  assert_int_equal(none, 0);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_trace_that_is_given_up_early_loses_no_tone_within_its_limit),
      cmocka_unit_test(tracing_stops_when_its_budget_is_spent_and_keeps_what_it_has_found),
      cmocka_unit_test(each_transformation_of_a_theme_is_found_and_named),
      cmocka_unit_test(a_theme_is_followed_from_one_voice_into_another),
      cmocka_unit_test(a_repeated_section_is_found_whole_in_spite_of_a_wrong_note),
      cmocka_unit_test(only_the_genetic_search_finds_a_cadence_that_comes_again),
      cmocka_unit_test(any_score_gives_a_sound_list_that_falls_in_salience),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
