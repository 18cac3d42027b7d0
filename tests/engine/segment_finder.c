#include "perception/phrases/segment_finder.h"

#include "consequent/analysis.h"
#include "consequent/base.h"
#include "tests/support/listening.h"
#include "tests/support/melody.h"
#include "tests/support/mozart.h"
#include "tests/support/test.h"

// The segment stage alone, since the start of a phrase also starts a segment.
static const char* segments(music* piece, const cq_predictability* memory)
{
  static cq_segment_finder finder;
  finder = (cq_segment_finder){0};
  cq_heard* next = piece->heard;
  for (size_t i = 0; i <= piece->count; ++i) {
    if (i < piece->count) {
      cq_segment_finder_hear(&finder, &(cq_heard){.note = piece->notes[i], .voice_start = !i},
                             memory);
    } else {
      cq_segment_finder_flush(&finder);
    }
    while (cq_heard_queue_next(&finder.queue, next)) {
      ++next;
    }
  }
  return music_marks(piece, ".S_");
}

TEST(mozart_40_falls_into_the_segments_of_the_thesis)
{
  static const char expected[] = "S..S..S...S..S..S...S..S..S...S..S..S...";
  static const float tempos[] = {80, 120, 160, 220};
  static music piece;
  music_add(&piece, 1, 0, MOZART_40);
  music_hear(&piece, NULL);
  assert_string_equal(music_marks(&piece, ".S_"), expected);
  static cq_played played[MOST_NOTES];
  for (size_t i = 0; i < piece.count; ++i) {
    played[i].note = piece.notes[i];
  }
  cq_key key;
  assert_int_equal(cq_analyze(played, piece.count, piece.heard, &key), CQ_OK);
  assert_string_equal(music_marks(&piece, ".S_"), expected);
  for (size_t t = 0; t < CQ_COUNT(tempos); ++t) {
    for (size_t i = 0; i < piece.count; ++i) {
      piece.notes[i].tempo = tempos[t];
    }
    assert_string_equal(segments(&piece, NULL), expected);
  }
}

TEST(an_uneven_touch_does_not_move_the_segments)
{
  static music clean;
  static music played;
  music_add(&clean, 1, 0,
            "C4/2 D4/2 E4/2 F#4/2 G#4/2 A#4/2 C5*2 C5/2 A#4/2 G#4/2 F#4/2 E4/2 D4/2 C4");
  cq_random random = {5};
  for (int take = 0; take < 20; ++take) {
    played = clean;
    for (size_t i = 0; i < played.count; ++i) {
      cq_note* note = &played.notes[i];
      note->length = (int32_t)(note->length * (0.55 + 0.5 * cq_random_unit(&random)));
      note->deviation = (int32_t)(15 * MILLISECOND * cq_random_normal(&random));
    }
    assert_string_equal(segments(&played, NULL), "S......S......");
  }
}

static float knows_groups_of_four(const void* memory, const cq_note* segment, size_t count)
{
  (void)memory;
  return segment[count - 1].onset % (4 * CQ_QUARTER) ? 1 : 0;
}

TEST(an_even_line_is_cut_at_sixteen_notes_or_where_memory_is_surprised)
{
  static music piece;
  music_add(&piece, 1, 0, "C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4 C4");
  assert_string_equal(segments(&piece, NULL), "S...............S...");
  const cq_predictability memory = {.of = knows_groups_of_four};
  assert_string_equal(segments(&piece, &memory), "S...S...S...S...S...");
  music_hear(&piece, &memory);
  assert_true(piece.heard[4].segment_start && piece.heard[12].segment_start);
}

TEST(cohesion_falls_with_leaps_rests_and_crossings)
{
  cq_note notes[3];
  melody_read("C4 D4 E4", (cq_metre){4, 4}, notes, 3);
  cq_line line = cq_line_start(&notes[0]);
  cq_line_extend(&line, &notes[1]);
  const float step = cq_melodic_cohesion(&line, &notes[2], 0, 0);
  assert_true(cq_melodic_cohesion(&line, &notes[2], 1, 0) > step);
  assert_true(cq_melodic_cohesion(&line, &notes[2], 0, 1) < step);
  cq_note leap = notes[2];
  leap.pitch += 12;
  assert_true(cq_melodic_cohesion(&line, &leap, 0, 0) < step);
  notes[2].onset += 4 * CQ_QUARTER;
  assert_float_equal(cq_melodic_cohesion(&line, &notes[2], 0, 0), 0, 1e-6);
  assert_float_equal(cq_desain_expectancy(1, 1), 1, 1e-6);
  assert_float_equal(cq_desain_expectancy(1, 2), 0.25, 0.01);
  assert_true(cq_desain_expectancy(1, 1.5F) < 0.05F);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mozart_40_falls_into_the_segments_of_the_thesis),
      cmocka_unit_test(an_uneven_touch_does_not_move_the_segments),
      cmocka_unit_test(an_even_line_is_cut_at_sixteen_notes_or_where_memory_is_surprised),
      cmocka_unit_test(cohesion_falls_with_leaps_rests_and_crossings),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
