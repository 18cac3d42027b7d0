#include "consequent/music.h"
#include "tests/support/test.h"

TEST(modes_have_their_notes_and_their_third)
{
  for (int mode = CQ_IONIAN; mode <= CQ_LOCRIAN; ++mode) {
    static const uint8_t white_keys[] = {0, 2, 4, 5, 7, 9, 11};
    const cq_key key = cq_key_of_mode(white_keys[mode], (cq_church_mode)mode);
    assert_int_equal(key.scale, 0xAB5);
    assert_int_equal(key.minor, mode != CQ_IONIAN && mode != CQ_LYDIAN && mode != CQ_MIXOLYDIAN);
  }
}

TEST(steps_and_pitches_invert_each_other_in_every_mode)
{
  for (int i = 0; i < 12 * 7; ++i) {
    const cq_key key = cq_key_of_mode((uint8_t)(i % 12), (cq_church_mode)(i / 12));
    for (int pitch = 0; pitch < 128; ++pitch) {
      const int step = cq_key_step(key, pitch);
      assert_true(step >= 0);
      assert_in_range(cq_key_pitch(key, step) - pitch + 1, 0, 2);
      assert_int_equal(cq_key_pitch(key, step) == pitch, cq_key_holds(key, pitch));
    }
  }
}

TEST(a_leading_note_is_the_seventh_degree_in_minor)
{
  assert_int_equal(cq_key_step(cq_key_of_mode(7, CQ_AEOLIAN), 66) % 7, 6);
}

TEST(fitting_finds_the_nearest_note_within_midi_range)
{
  const cq_key c_major = cq_key_of_mode(0, CQ_IONIAN);
  assert_int_equal(cq_key_fit(c_major, 64, 1), 64);
  assert_int_equal(cq_key_fit(c_major, 61, 1), 62);
  assert_int_equal(cq_key_fit(c_major, 61, -1), 60);
  assert_int_equal(cq_key_fit(cq_key_of_mode(11, CQ_IONIAN), 0, -1), 1);
  assert_int_equal(cq_key_fit(cq_key_of_mode(11, CQ_IONIAN), 127, 1), 126);
}

TEST(names_use_the_usual_spelling)
{
  char name[CQ_KEY_NAME_SIZE];
  assert_string_equal(cq_key_name(cq_key_of_mode(3, CQ_IONIAN), name), "Eb:major");
  assert_string_equal(cq_key_name(cq_key_of_mode(1, CQ_DORIAN), name), "C#:minor");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(modes_have_their_notes_and_their_third),
      cmocka_unit_test(steps_and_pitches_invert_each_other_in_every_mode),
      cmocka_unit_test(a_leading_note_is_the_seventh_degree_in_minor),
      cmocka_unit_test(fitting_finds_the_nearest_note_within_midi_range),
      cmocka_unit_test(names_use_the_usual_spelling),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
