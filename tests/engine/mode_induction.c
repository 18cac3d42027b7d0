#include "perception/key/mode_induction.h"
#include "tests/support/test.h"

TEST(table_4_2_is_g_aeolian)
{
  const float chroma[12] = {0.3F, 0, 0.5F, 0.2F, 0, 0.3F, 0.1F, 0.8F, 0, 0.2F, 0.4F, 0};
  const cq_induction induction = cq_induce_mode(chroma);
  assert_int_equal(induction.centre, 7);
  assert_int_equal(induction.mode, CQ_AEOLIAN);
  assert_float_equal(induction.support, 2.7F, 1e-5F);

  float supports[CQ_CHURCH_MODES];
  cq_mode_supports(chroma, 7, supports);
  assert_float_equal(supports[CQ_IONIAN], 1.9F, 1e-5F);
  assert_float_equal(supports[CQ_DORIAN], 2.5F, 1e-5F);
  assert_float_equal(supports[CQ_LOCRIAN], 2.0F, 1e-5F);
}

TEST(each_mask_is_its_modes_scale)
{
  for (int i = 0; i < 12 * 12; ++i) {
    float chroma[12] = {0};
    float supports[CQ_CHURCH_MODES];
    chroma[i % 12] = 1;
    cq_mode_supports(chroma, i / 12, supports);
    for (int mode = 0; mode < CQ_CHURCH_MODES; ++mode) {
      const cq_key key = cq_key_of_mode((uint8_t)(i / 12), (cq_church_mode)mode);
      assert_int_equal((int)supports[mode], cq_key_holds(key, i % 12));
    }
  }
}

TEST(a_note_adds_the_harmonics_of_table_4_1)
{
  const float expected[12] = {4.83F, 0, 0.09F, 0, 0.39F, 0, 0, 1.0F, 0, 0, 0.22F, 0};
  float chroma[12] = {0};
  cq_chroma_add(chroma, 60, 2);
  for (int i = 0; i < 12; ++i) {
    assert_float_equal(chroma[i], (2 * expected[i]), 1e-5F);
  }
}

TEST(silence_has_no_confidence)
{
  assert_true(cq_induce_mode((float[12]){0}).confidence == 0);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(table_4_2_is_g_aeolian),
      cmocka_unit_test(each_mask_is_its_modes_scale),
      cmocka_unit_test(a_note_adds_the_harmonics_of_table_4_1),
      cmocka_unit_test(silence_has_no_confidence),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
