#include "production/melody/planner/planner.h"

#include "tests/support/segments.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum {
  SEEDS = 200
};

// A model that has learnt one piece, and a planner in that piece's key and register.
typedef struct {
  segmented_piece piece;
  cq_cueing* cueing;
  cq_sources sources;
  cq_planner_place place;
  cq_planner planner;
} scene;

static scene scene_of(segmented_piece piece, unsigned source)
{
  scene made = {
      .piece = piece, .cueing = cq_cueing_new(), .place = {piece.notes->note, piece.notes->key, 0}};
  segments_converge(made.cueing, piece, 3);
  made.sources.layers[source] = made.cueing;
  made.sources.weights[source] = 1.0F;
  cq_planner_start(&made.planner, &made.sources, &made.place);
  return made;
}

static segmented_piece in_c(const char* text)
{
  return segments_read(text, cq_key_of_mode(0, CQ_IONIAN));
}

static void scene_free(scene* made)
{
  free(made->piece.notes);
  cq_cueing_free(made->cueing);
}

static cq_motif play(cq_planner* planner, const cq_sources* sources, cq_random* random)
{
  cq_motif motif;
  assert_true(cq_planner_next(planner, sources, random, &motif));
  cq_planner_hear(planner, sources, motif.notes, motif.count);
  return motif;
}

TEST(with_nothing_learnt_there_is_nothing_to_play)
{
  scene made = scene_of(in_c("C4 D4"), CQ_SOURCE_MEMORY);
  cq_cueing_clear(made.cueing);
  cq_random random = {0};
  cq_motif motif;
  cq_planner_plan(&made.planner, &made.sources, &random);
  assert_false(cq_planner_next(&made.planner, &made.sources, &random, &motif));
  scene_free(&made);
}

TEST(a_top_down_plan_unwinds_into_mozarts_phrase)
{
  scene made = scene_of(segments_of_mozart(), CQ_SOURCE_MEMORY);
  unsigned exact = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    cq_random random = {seed << 32U};
    cq_planner planner = made.planner;
    cq_planner_plan(&planner, &made.sources, &random);
    size_t count = 0;
    bool same = true;
    for (int segment = 0; segment < 6; ++segment) {
      const cq_motif motif = play(&planner, &made.sources, &random);
      assert_int_equal(motif.notes->phrase_start, segment == 0);
      assert_int_equal(motif.phrase_end, segment == 5);
      for (size_t i = 0; i < motif.count; ++i, ++count) {
        const cq_note* heard = &made.piece.notes[count].note;
        same = same && motif.notes[i].note.pitch == heard->pitch &&
               motif.notes[i].note.onset == heard->onset;
      }
    }
    exact += same;
  }
  assert_in_range(exact, SEEDS / 20, SEEDS - 1); // It can recall the theme, and it can vary it
  scene_free(&made);
}

TEST(a_line_is_continued_bottom_up_in_its_own_key)
{
  scene made = scene_of(in_c("C4/2 D4/2 E4, G4/2 F4/2 D4, A4 A4"), CQ_SOURCE_STYLE);
  const segmented_piece line = segments_read("A4/2 B4/2", cq_key_of_mode(9, CQ_AEOLIAN));
  made.place = (cq_planner_place){line.notes->note, line.notes->key, 0};
  cq_planner_start(&made.planner, &made.sources, &made.place);
  cq_planner_hear(&made.planner, &made.sources, line.notes, line.count);
  cq_random random = {0};
  const cq_motif rest = play(&made.planner, &made.sources, &random);
  assert_int_equal(rest.count, 1);
  assert_false(rest.notes->segment_start);
  assert_int_equal(rest.notes->note.pitch, 72);
  assert_int_equal(rest.notes->note.onset, CQ_QUARTER);
  const cq_motif next = play(&made.planner, &made.sources, &random);
  assert_true(next.notes->segment_start && !next.notes->phrase_start);
  assert_int_equal(next.notes->note.pitch, 76);
  assert_int_equal(next.notes->note.onset, 2 * CQ_QUARTER);
  free(line.notes);
  scene_free(&made);
}

// Figure 4.21, and a segment that its player has moved.
TEST(the_plan_goes_on_from_its_boundary_as_it_was_played)
{
  scene made = scene_of(in_c("C4 D4 E4 F4, D4 C4 B3"), CQ_SOURCE_MEMORY);
  unsigned as_planned = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    cq_random random = {seed << 32U};
    cq_planner planner = made.planner;
    cq_motif motif;
    assert_true(cq_planner_next(&planner, &made.sources, &random, &motif));
    assert_int_equal(motif.count, 4);
    for (size_t i = 0; i < motif.count; ++i) {
      motif.notes[i].note.pitch = cq_fitted_pitch(made.place.key, motif.notes[i].note.pitch, -1, 0);
    }
    motif.notes[2].segment_start = true;
    cq_planner_hear(&planner, &made.sources, motif.notes, motif.count);
    as_planned += play(&planner, &made.sources, &random).notes->note.pitch == 60;
  }
  assert_true(as_planned > SEEDS * 9 / 10);
  scene_free(&made);
}

static unsigned count_zigzags(const scene* style, const cq_cueing* live)
{
  cq_sources sources = style->sources;
  sources.layers[CQ_SOURCE_SHORT_TERM] = live;
  unsigned count = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    cq_random random = {seed << 32U};
    cq_planner planner;
    cq_planner_start(&planner, &sources, &style->place);
    const cq_motif motif = play(&planner, &sources, &random);
    count += motif.count == 3 && motif.steps[1] == 2 && motif.steps[2] == -1 && motif.salience > 0;
  }
  return count;
}

TEST(motifs_in_working_memory_come_back)
{
  scene style = scene_of(in_c("C4 D4 E4 D4, G4 F4 E4 E4"), CQ_SOURCE_STYLE);
  scene live = scene_of(in_c("C4 E4 D4"), CQ_SOURCE_SHORT_TERM);
  assert_int_equal(count_zigzags(&style, NULL), 0);
  assert_in_range(count_zigzags(&style, live.cueing), SEEDS / 10, SEEDS / 2);
  scene_free(&style);
  scene_free(&live);
}

TEST(a_long_run_keeps_its_register_its_scale_and_its_beat)
{
  scene made =
      scene_of(in_c("C4/2 D4/2 E4, F4/3 G4/3 A4/3 B4, C5/4 D5/4 E5/4 F5/4 E5, C5 G4*1.5 E4/2, "
                    "D4/2 E4/2 F4, G4/3 A4/3 B4/3 C5"),
               CQ_SOURCE_MEMORY);
  made.place.key.scale = 0x295; // C, D, E, G and A
  cq_planner_start(&made.planner, &made.sources, &made.place);
  cq_random random = {0};
  cq_ticks last = 0;
  for (int segment = 0; segment < 2000; ++segment) {
    const cq_motif motif = play(&made.planner, &made.sources, &random);
    for (size_t i = 0; i < motif.count; ++i) {
      const cq_note* note = &motif.notes[i].note;
      assert_in_range(note->pitch, 60 - 24, 60 + 24);
      assert_true(cq_key_holds(made.place.key, note->pitch));
      if (last % CQ_QUARTER == CQ_QUARTER / 3) {
        assert_int_equal(note->onset - last, CQ_QUARTER / 3);
      }
      last = note->onset;
    }
  }
  scene_free(&made);
}

TEST(even_sixteenths_stay_even)
{
  scene made = scene_of(
      in_c("C4/4 D4/4 E4/4, G4/4 F4/4, A4/4 G4/4 F4/4 E4/4 D4/4, B3/4 C4/4 E4/4,"
           "D4/4 F4/4 A4/4 G4/4, C5/4 B4/4, G4/4 A4/4 F4/4, E4/4 G4/4 C4/4 D4/4, F4/4 E4/4"),
      CQ_SOURCE_MEMORY);
  cq_random random = {0};
  unsigned notes = 0;
  unsigned broken = 0;
  for (int segment = 0; segment < 500; ++segment) {
    const cq_ticks last = made.planner.recent[0].onset;
    const cq_motif motif = play(&made.planner, &made.sources, &random);
    for (size_t i = 0; i < motif.count && segment > 0; ++i, ++notes) {
      broken +=
          motif.notes[i].note.onset - (i ? motif.notes[i - 1].note.onset : last) != CQ_QUARTER / 4;
    }
  }
  assert_in_range(broken, 0, notes / 100);
  scene_free(&made);
}

TEST(whatever_was_learnt_notes_are_in_order_and_follow_from_the_seed)
{
  for (uint64_t seed = 0; seed < 30; ++seed) {
    scene made = scene_of(segments_jumble(seed, 400), (unsigned)seed % CQ_SOURCES);
    cq_planner_hear(&made.planner, &made.sources, made.piece.notes, seed % 2 * 400);
    cq_planner copy = made.planner;
    cq_random random = {seed};
    cq_random same = {seed};
    cq_ticks last = -1;
    for (int segment = 0; segment < 100; ++segment) {
      const cq_motif motif = play(&made.planner, &made.sources, &random);
      const cq_motif again = play(&copy, &made.sources, &same);
      assert_in_range(motif.count, 1, CQ_MOST_SEGMENT_NOTES);
      assert_int_equal(motif.count, again.count);
      for (size_t i = 0; i < motif.count; ++i) {
        const cq_note* note = &motif.notes[i].note;
        assert_true(note->onset > last && note->length > 0 && note->pitch < CQ_PITCHES);
        assert_int_equal(note->in_bar, note->onset % cq_metre_bar(note->metre));
        assert_int_equal(note->pitch, again.notes[i].note.pitch);
        assert_int_equal(note->onset, again.notes[i].note.onset);
        last = note->onset;
      }
    }
    scene_free(&made);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(with_nothing_learnt_there_is_nothing_to_play),
      cmocka_unit_test(a_top_down_plan_unwinds_into_mozarts_phrase),
      cmocka_unit_test(a_line_is_continued_bottom_up_in_its_own_key),
      cmocka_unit_test(the_plan_goes_on_from_its_boundary_as_it_was_played),
      cmocka_unit_test(motifs_in_working_memory_come_back),
      cmocka_unit_test(a_long_run_keeps_its_register_its_scale_and_its_beat),
      cmocka_unit_test(even_sixteenths_stay_even),
      cmocka_unit_test(whatever_was_learnt_notes_are_in_order_and_follow_from_the_seed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
