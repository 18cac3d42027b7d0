#include "memory/habits/habits.h"
#include "consequent/base.h"
#include "memory/habits/tune.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum {
  SEEDS = 36,
  BAR = 4 * CQ_QUARTER
};

static const cq_metre common = {4, 4};

// A period whose second half has new pitches in long notes, and closes by rising from the seventh.
static cq_model* learn_slow_endings(void)
{
  const char* const texts[] = {
      "G4 A4/2 B4/2 C5 E5 | D5/2 C5/2 B4 A4 G4 | C5 C5/2 D5/2 E5 F5 | E5/2 D5/2 C5/2 E5/2 D5*2 | "
      "F5*2 D5*2 | E5*2 G5*2 | A4*2 B4*2 | C5*4",
      "E5 D5/2 C5/2 D5 G4 | A4/2 B4/2 C5 E5 G5 | F5 E5/2 D5/2 C5 A4 | B4/2 C5/2 D5/2 E5/2 D5*2 | "
      "G5*2 E5*2 | F5*2 D5*2 | C5*2 B4*2 | C5*4"};
  cq_model* model = cq_model_new();
  for (size_t t = 0; t < CQ_COUNT(texts); ++t) {
    lesson* piece = lesson_new(texts[t], common);
    for (int i = 0; i < 20; ++i) {
      learn_piece(model, piece->context, piece->count);
    }
    lesson_free(piece);
  }
  return model;
}

static double mean_notes(cq_layers layers)
{
  lesson* l = lesson_new(QUESTION, common);
  l->request.layers = layers;
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  size_t count = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    count += lesson_compose(l, seed)->count;
  }
  lesson_free(l);
  return (double)count / SEEDS;
}

TEST(learnt_habits_shape_the_phrase_as_far_as_the_blend_allows)
{
  cq_model* slow = learn_slow_endings();
  cq_model* other = cq_model_new();
  lesson* piece = lesson_new(QUESTION " " QUESTION, common);
  for (int i = 0; i < 20; ++i) {
    learn_piece(other, piece->context, piece->count);
  }
  assert_true(mean_notes((cq_layers){0}) > 14);
  assert_true(mean_notes((cq_layers){.memory = slow}) < 10);
  assert_true(mean_notes((cq_layers){other, slow, 0}) < 10);
  assert_true(mean_notes((cq_layers){slow, other, 0.5F}) <
              mean_notes((cq_layers){slow, other, 0}) - 2);
  assert_true(mean_notes((cq_layers){slow, other, 0}) > 14);
  lesson_free(piece);
  cq_model_free(other);
  cq_model_free(slow);
}

TEST(a_style_that_prevails_gives_an_answer_its_own_rhythm)
{
  cq_model* slow = cq_model_new();
  lesson* piece = lesson_new(
      "G4*2 A4*2 | B4*2 C5*2 | E5*2 D5*2 | G4*4 | F5*2 D5*2 | E5*2 G5*2 | A4*2 B4*2 | C5*4",
      common);
  learn_piece(slow, piece->context, piece->count);
  lesson_free(piece);
  lesson* l = lesson_new(
      "C5/4 D5/4 E5/2 G5/2 E5/2 F5/4 E5/4 D5/2 C5/2 D5/2 | E5/4 F5/4 G5/2 A5/2 G5/2 E5/2 C5/2 D5",
      common);
  size_t counts[2] = {0};
  for (uint64_t i = 0; i < 2 * SEEDS; ++i) {
    l->request.layers = (cq_layers){slow, NULL, i % 2 ? 1.0F : 0.5F};
    counts[i % 2] += lesson_compose(l, i / 2)->count;
  }
  assert_true(4 * counts[1] < 3 * counts[0]);
  lesson_free(l);
  cq_model_free(slow);
}

TEST(habits_are_read_as_written_and_refused_if_cut_short)
{
  static cq_weights weights[2];
  cq_model* models[2] = {learn_slow_endings(), cq_model_new()};
  cq_bytes bytes = {0};
  cq_habits_write(models[0]->habits, &bytes);
  cq_reader reader = {bytes.data, bytes.size - 1, false};
  assert_int_equal(cq_habits_read(models[1]->habits, &reader), CQ_DAMAGED);
  assert_int_equal(cq_habits_home(models[1]->habits)->notes, 0);
  reader = (cq_reader){bytes.data, bytes.size, false};
  assert_int_equal(cq_habits_read(models[1]->habits, &reader), CQ_OK);
  assert_int_equal(reader.left, 0);
  assert_memory_equal(cq_habits_home(models[0]->habits), cq_habits_home(models[1]->habits),
                      sizeof(cq_home));
  for (int i = 0; i < 2; ++i) {
    cq_habits_blend(models[i] ? models[i]->habits : NULL, NULL, 1, &weights[i]);
    cq_model_free(models[i]);
  }
  for (int i = 0; i < CQ_WEIGHTS; ++i) {
    assert_float_equal(weights[0].all[i], weights[1].all[i], 0.51 / CQ_WEIGHT_STEPS);
  }
  free(bytes.data);
}

TEST(the_tune_is_the_melody_without_what_fills_its_long_notes_and_rests)
{
  static cq_tune tune;
  lesson* l = lesson_new("E5*2 r G5 | F5*3 D5 | r C5 E5*2 | D5*4", common);
  lesson_add(l, BROKEN_CHORDS, 0);
  cq_tune_take(&tune, l->context, l->count, common);
  const int melody[] = {76, 79, 77, 74, 72, 76, 74};
  assert_int_equal(tune.count, CQ_COUNT(melody));
  for (int i = 0; i < tune.count; ++i) {
    assert_int_equal(tune.tones[i].pitch, melody[i]);
    assert_int_equal(tune.tones[i].at, l->context[tune.tones[i].origin].note.onset);
  }
  lesson_free(l);
}

TEST(the_tune_keeps_the_leaps_of_a_single_line_and_drops_silent_bars)
{
  static cq_tune tune;
  lesson* l = lesson_new("A5 C4 G5 B3 | r*12 | F5 A3 E5*2", common);
  cq_tune_take(&tune, l->context, l->count, common);
  assert_int_equal(tune.count, 7);
  assert_int_equal(tune.tones[4].at, BAR);
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(learnt_habits_shape_the_phrase_as_far_as_the_blend_allows),
      cmocka_unit_test(a_style_that_prevails_gives_an_answer_its_own_rhythm),
      cmocka_unit_test(habits_are_read_as_written_and_refused_if_cut_short),
      cmocka_unit_test(the_tune_is_the_melody_without_what_fills_its_long_notes_and_rests),
      cmocka_unit_test(the_tune_keeps_the_leaps_of_a_single_line_and_drops_silent_bars),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
