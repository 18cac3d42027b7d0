#include "perception/beat/quantiser.h"
#include "tests/support/test.h"

TEST(values_near_a_cluster_take_its_exact_value)
{
  cq_quantiser quantiser;
  cq_quantiser_reset(&quantiser);
  assert_int_equal(quantiser.cluster_count, 20);
  assert_int_equal(cq_quantise_input(&quantiser, 1000.0F), CQ_QUARTER);
  assert_float_equal(quantiser.clusters[0].centre, 980.0F, 0.01F);
  assert_int_equal(cq_quantise_input(&quantiser, 315.0F), CQ_QUARTER / 3);
  assert_int_equal(cq_quantise_input(&quantiser, 1420.0F), 3 * CQ_QUARTER / 2);
}

TEST(a_cluster_never_drifts_away_from_its_value)
{
  cq_quantiser quantiser;
  cq_quantiser_reset(&quantiser);
  for (int played = 960; played < 1100; ++played) {
    cq_quantise_input(&quantiser, (float)played);
  }
  assert_int_equal(cq_quantise_input(&quantiser, 960.0F), CQ_QUARTER);
}

TEST(a_strange_value_starts_a_cluster_while_there_is_room)
{
  cq_quantiser quantiser;
  cq_quantiser_reset(&quantiser);
  assert_int_equal(cq_quantise_input(&quantiser, 6720.0F), 6720);
  assert_int_equal(cq_quantise_input(&quantiser, 6700.0F), 6720);
  for (int played = 10000; played < 8000000; played += played / 4) {
    assert_int_equal(cq_quantise_input(&quantiser, (float)played), played);
  }
  assert_int_equal(quantiser.cluster_count, CQ_CLUSTERS);
}

TEST(a_first_note_near_the_beat_is_on_it_whatever_fine_division_it_happens_to_hit)
{
  for (int32_t off = -90; off <= 90; ++off) {
    cq_quantiser quantiser;
    cq_quantiser_reset(&quantiser);
    cq_onset onset = {.played = off < 0 ? CQ_QUARTER + off : off};
    cq_quantise_beat(&quantiser, CQ_QUARTER, CQ_DEFAULT_TEMPO, &onset, 1);
    assert_int_equal(onset.written, off < 0 ? CQ_QUARTER : 0);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(values_near_a_cluster_take_its_exact_value),
      cmocka_unit_test(a_cluster_never_drifts_away_from_its_value),
      cmocka_unit_test(a_strange_value_starts_a_cluster_while_there_is_room),
      cmocka_unit_test(
          a_first_note_near_the_beat_is_on_it_whatever_fine_division_it_happens_to_hit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
