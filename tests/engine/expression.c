#include "consequent/base.h"
#include "tests/support/composing.h"
#include "tests/support/test.h"

enum {
  SEEDS = 12,
  BAR = 4 * CQ_QUARTER
};

static const cq_metre common = {4, 4};

TEST(quantised_input_gets_quantised_output)
{
  lesson* l = lesson_new(QUESTION, common);
  lesson_add(l, BROKEN_CHORDS, 0);
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i < phrase->count; ++i) {
      const cq_note* note = &phrase->notes[i].note;
      assert_true(!note->deviation && note->length % (CQ_QUARTER / 8) == 0 && note->velocity == 80);
    }
  }
  lesson_free(l);
}

TEST(swing_staccato_and_accents_follow_the_player)
{
  lesson* l = lesson_new(QUESTION, common);
  for (cq_note* note = l->played; note < l->played + l->count; ++note) {
    const bool off_beat = note->onset % CQ_QUARTER;
    note->deviation = off_beat ? 100 : 0;
    note->velocity = off_beat ? 40 : 100;
    note->length /= 3;
  }
  lesson_hear(l);
  int swung = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_phrase* phrase = lesson_compose(l, seed);
    for (size_t i = 0; i + 1 < phrase->count; ++i) {
      const cq_note* note = &phrase->notes[i].note;
      const cq_ticks gap = phrase->notes[i + 1].note.onset - note->onset;
      assert_true(note->length <= gap / 2);
      if (note->onset % CQ_QUARTER == CQ_QUARTER / 2) {
        ++swung;
        assert_true(note->deviation == 100 && note->velocity < 65);
      } else if (note->onset % CQ_QUARTER == 0) {
        assert_true(note->deviation == 0 && note->velocity > 85);
      }
    }
  }
  assert_true(swung > SEEDS);
  lesson_free(l);
}

TEST(a_ritard_slows_the_close_ever_more_and_changes_no_note)
{
  static cq_phrase strict;
  lesson* l = lesson_new(QUESTION, common);
  strict = *lesson_compose(l, 0);
  l->request.ritard = 1;
  const cq_phrase* slowed = lesson_compose(l, 0);
  assert_true(shared_notes(strict.notes, strict.count, slowed->notes, slowed->count, 0) == 1);
  double stretch = 0;
  for (size_t i = 1; i < slowed->count; ++i) {
    const cq_note* note = &slowed->notes[i].note;
    const cq_note* before = &slowed->notes[i - 1].note;
    const double next =
        (double)(note->deviation - before->deviation) / (double)(note->onset - before->onset);
    assert_true(next >= stretch && (note->onset > 5 * BAR || next == 0));
    stretch = next;
  }
  assert_true(stretch > 0.3 && stretch < 1);
  l->request.ending = CQ_ENDING_OPEN;
  slowed = lesson_compose(l, 0);
  assert_int_equal(slowed->notes[slowed->count - 1].note.deviation, 0);
  lesson_free(l);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(quantised_input_gets_quantised_output),
      cmocka_unit_test(swing_staccato_and_accents_follow_the_player),
      cmocka_unit_test(a_ritard_slows_the_close_ever_more_and_changes_no_note),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
