// The chords that a tune alone implies.

#include "band/implied.h"
#include "tests/support/test.h"

// Pitch classes in quarters, four to the bar.
static cq_tune_beat beat_of(const int* notes, size_t index, int shift)
{
  static const cq_bar_place places[] = {CQ_ON_BAR_LINE, CQ_ON_WEAK_BEAT, CQ_IN_MID_BAR,
                                        CQ_ON_WEAK_BEAT};
  return cq_tune_beat_of(&(cq_beat_keys){.count = 1, .highest = notes[index] + shift},
                         places[index % 4]);
}

// At the last note.
static cq_implied_guess guess_of(const int* notes, size_t count, int shift)
{
  cq_followed_tune tune = {0};
  for (size_t i = 0; i + 1 < count; ++i) {
    cq_implied_hear(&tune, &cq_shipped_implied_model, beat_of(notes, i, shift));
  }
  return cq_implied_guess_at(&tune, &cq_shipped_implied_model, beat_of(notes, count - 1, shift));
}

TEST(a_cadence_is_heard_in_any_key)
{
  static const int notes[] = {0, 4, 7, 4, 5, 9, 0, 9, 7, 11, 2, 5, 4};
  for (int shift = 0; shift < 12; ++shift) {
    const cq_implied_guess guess = guess_of(notes, CQ_COUNT(notes), shift);
    assert_true(guess.tonics[shift] > 0.5F);
    assert_true(guess.before[(shift + 7) % 12] > 0.5F);
    assert_true(guess.roots[shift] > 0.5F);
  }
}

TEST(the_second_time_a_chord_suits_the_notes_that_are_to_come)
{
  // After the same two bars and a C, one goes on in F and the other in C.
  static const int in_f[] = {0, 4, 7,  4, 2, 7, 11, 2, 0, 9,  5, 9, 7,
                             5, 2, 11, 0, 4, 7, 4,  2, 7, 11, 2, 0};
  static const int in_c[] = {0, 4, 7,  4, 2, 7, 11, 2, 0, 7,  4, 7, 7,
                             5, 2, 11, 0, 4, 7, 4,  2, 7, 11, 2, 0};
  const cq_implied_guess guess = guess_of(in_f, CQ_COUNT(in_f), 0);
  assert_true(guess.repeats > 0.7F);
  assert_true(guess.roots[5] > 3 * guess_of(in_c, CQ_COUNT(in_c), 0).roots[5]);
  assert_true(guess_of(in_f, 9, 0).repeats < 0.5F);
}

TEST(any_notes_leave_chances_that_add_up_to_one)
{
  cq_random random = {1};
  cq_followed_tune tune = {0};
  for (int i = 0; i < 3 * CQ_TUNE_BEATS; ++i) {
    const cq_beat_keys keys = {.count = 1,
                               .highest = (int)cq_random_below(&random, 12),
                               .later = i % 2 ? 0xFFF : (unsigned)cq_random_below(&random, 0x1000)};
    const cq_tune_beat beat =
        cq_tune_beat_of(&keys, (cq_bar_place)cq_random_below(&random, CQ_BAR_PLACES));
    const cq_implied_guess guess = cq_implied_guess_at(&tune, &cq_shipped_implied_model, beat);
    float sum = 0;
    for (int root = 0; root < 12; ++root) {
      sum += guess.roots[root];
    }
    assert_true(fabsf(sum - 1) < 0.001F);
    cq_implied_hear(&tune, &cq_shipped_implied_model, beat);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cadence_is_heard_in_any_key),
      cmocka_unit_test(the_second_time_a_chord_suits_the_notes_that_are_to_come),
      cmocka_unit_test(any_notes_leave_chances_that_add_up_to_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
