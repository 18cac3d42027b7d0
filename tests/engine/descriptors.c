#include "memory/cueing/descriptors.h"

#include "consequent/base.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

static void read_tones(const char* text, cq_metre metre, cq_key key, cq_tone tones[8])
{
  cq_note notes[8] = {0};
  const size_t count = melody_read(text, metre, notes, 8);
  for (size_t i = 0; i < count; ++i) {
    tones[i] = cq_tone_of(&notes[i], key);
  }
}

TEST(figure_4_2_has_the_printed_beds)
{
  static const int32_t beds[] = {1440, 720, 960, 960}; // 1.5, 0.75, 1 and 1 beats
  cq_tone tones[8] = {0};
  read_tones("r/2 C4 C4/4 C4/4 C4 C4", (cq_metre){4, 4}, (cq_key){0}, tones);
  for (size_t i = 0; i < 4; ++i) {
    assert_int_equal(cq_bed_encode(&tones[i], &tones[i + 1]), beds[i]);
  }
}

TEST(decoding_inverts_encoding)
{
  cq_random random = {1};
  for (int i = 0; i < 10000; ++i) {
    const int16_t beat = i % 2 ? CQ_QUARTER : 3 * CQ_QUARTER / 2;
    const cq_ticks onset = (cq_ticks)cq_random_below(&random, 100000);
    const cq_tone from = {.onset = onset, .beat = beat, .phase = (int16_t)(onset % beat)};
    const cq_tone to = {.onset = onset + 1 + (cq_ticks)cq_random_below(&random, 20000)};
    assert_int_equal(cq_bed_decode(&from, cq_bed_encode(&from, &to)), to.onset);
  }
}

TEST(a_bed_keeps_its_place_in_the_beat_in_a_new_context)
{
  const cq_tone late = {.onset = 720, .beat = CQ_QUARTER, .phase = 720};
  assert_int_equal(cq_bed_decode(&late, 1440), 1440);
  assert_int_equal(cq_bed_decode(&late, 240), 1200);
  const cq_tone distant = {.onset = 1000 * CQ_QUARTER + 240};
  assert_int_equal(cq_bed_encode(&late, &distant), CQ_LONGEST_BED - CQ_QUARTER + 240);
}

TEST(a_move_is_told_at_three_tiers)
{
  cq_tone tones[8] = {0};
  read_tones("G5 F#5/2 Eb5", (cq_metre){4, 4}, cq_key_of_mode(7, CQ_AEOLIAN), tones);
  const cq_descriptor pitch = cq_describe(CQ_PITCH, &tones[0], &tones[1], &tones[2]);
  assert_int_equal(pitch.tiers[CQ_SCHEMA], -1);
  assert_int_equal(pitch.tiers[CQ_INVARIANCE], -1); // An augmented second, not a third
  assert_int_equal(pitch.tiers[CQ_IDENTITY], 75);

  const cq_descriptor shorter = cq_describe(CQ_RHYTHM, &tones[0], &tones[1], &tones[2]);
  tones[1].tempo /= 2;
  const cq_descriptor slow = cq_describe(CQ_RHYTHM, NULL, &tones[1], &tones[2]);
  assert_int_equal(shorter.tiers[CQ_SCHEMA], slow.tiers[CQ_SCHEMA] - 1);
  assert_int_equal(shorter.tiers[CQ_INVARIANCE], slow.tiers[CQ_INVARIANCE]);
  assert_true(shorter.tiers[CQ_IDENTITY] < slow.tiers[CQ_IDENTITY]);
  assert_true(cq_schema_has_beat(slow.tiers[CQ_SCHEMA], CQ_QUARTER));
  assert_false(cq_schema_has_beat(slow.tiers[CQ_SCHEMA], 3 * CQ_QUARTER / 2));
}

TEST(steps_follow_the_key_only_when_it_is_sure)
{
  cq_tone tones[8] = {0};
  read_tones("Eb5 F#5", (cq_metre){4, 4}, cq_key_of_mode(7, CQ_AEOLIAN), tones);
  assert_int_equal(cq_steps_between(&tones[0], &tones[1]), 1);
  read_tones("Eb5 F#5", (cq_metre){4, 4}, (cq_key){0}, tones);
  assert_int_equal(cq_steps_between(&tones[0], &tones[1]), 2);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(figure_4_2_has_the_printed_beds),
      cmocka_unit_test(decoding_inverts_encoding),
      cmocka_unit_test(a_bed_keeps_its_place_in_the_beat_in_a_new_context),
      cmocka_unit_test(a_move_is_told_at_three_tiers),
      cmocka_unit_test(steps_follow_the_key_only_when_it_is_sure),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
