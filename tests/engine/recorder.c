// What the partner learns.

#include "tests/support/session.h"
#include "tests/support/test.h"

#include <stdlib.h>

static const char phrase[] = "C4 D4 E4 G4 F4 E4 D4 C4";
static const cq_metre common = {4, 4};

static void assert_saves(session* s, size_t takes, size_t notes)
{
  const cq_bytes bytes = session_save(s);
  cq_journal* journal = NULL;
  assert_int_equal(cq_journal_read(bytes.data, bytes.size, &journal), CQ_OK);
  assert_int_equal(cq_journal_take_count(journal), takes);
  assert_int_equal(cq_journal_note_count(journal), notes);
  assert_int_equal(cq_partner_report(s->partner).notes_learnt, notes);
  cq_journal_free(journal);
  free(bytes.data);
}

TEST(a_save_holds_every_note_so_far)
{
  session* s = session_new();
  session_play(s, phrase, 1.0);
  session_key(s, 72, 80);
  assert_saves(s, 1, 9);
  session_free(s);
}

TEST(a_long_silence_ends_the_take)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_wait_until(s, 4 * BAR);
  session_play(s, phrase, 1.0);
  session_wait_until(s, 12 * BAR);
  session_play(s, phrase, 1.0);
  assert_saves(s, 2, 24);
  session_free(s);
}

TEST(with_learn_off_it_answers_and_no_byte_changes)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_set(s, CQ_CONTROL_LEARN, 0.0F);
  const cq_bytes before = session_save(s);
  const uint64_t changes = cq_partner_report(s->partner).changes;
  session_play(s, "A4 G4 F4 E4", 1.0);
  session_wait_until(s, 12 * BAR);
  assert_int_equal(s->cue_count, 1);
  const cq_bytes after = session_save(s);
  assert_int_equal(before.size, after.size);
  assert_memory_equal(before.data, after.data, before.size);
  assert_int_equal(cq_partner_report(s->partner).changes, changes);
  free(before.data);
  free(after.data);
  session_free(s);
}

TEST(a_late_switch_counts_from_the_note_that_it_was_drawn_at)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_LEARN, 0.0F);
  session_play(s, phrase, 1.0);
  for (int on = 1; on >= 0; --on) {
    session_key(s, 72, 80);
    session_wait_until(s, s->now + 40);
    session_set(s, CQ_CONTROL_LEARN, (float)on);
    session_wait_until(s, s->now + BAR - 40);
    session_key(s, 72, 0);
    session_play(s, phrase, 1.0);
  }
  assert_saves(s, 1, 9);
  session_free(s);
}

TEST(a_loop_is_learnt_once_and_then_changes_nothing)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_transport(s, CQ_TRANSPORT_LOOP, 0, common);
  const uint64_t changes = cq_partner_report(s->partner).changes;
  for (int lap = 0; lap < 3; ++lap) {
    session_play(s, phrase, 1.0);
    assert_saves(s, 1, 8);
    session_transport(s, CQ_TRANSPORT_LOOP, 0, common);
  }
  assert_int_equal(cq_partner_report(s->partner).changes, changes);
  session_free(s);
}

TEST(nothing_is_heard_in_bypass)
{
  session* s = session_rolling();
  session_key(s, 48, 80);
  session_wait_until(s, BAR);
  session_set(s, CQ_CONTROL_ENABLED, 0.0F);
  session_play(s, phrase, 1.0);
  session_set(s, CQ_CONTROL_ENABLED, 1.0F);
  session_wait_until(s, 8 * BAR);
  assert_int_equal(s->cue_count, 0);
  assert_saves(s, 1, 1);
  session_play(s, phrase, 1.0);
  session_wait_until(s, 12 * BAR);
  assert_int_equal(s->cue_count, 1);
  session_free(s);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_save_holds_every_note_so_far),
      cmocka_unit_test(a_long_silence_ends_the_take),
      cmocka_unit_test(with_learn_off_it_answers_and_no_byte_changes),
      cmocka_unit_test(a_late_switch_counts_from_the_note_that_it_was_drawn_at),
      cmocka_unit_test(a_loop_is_learnt_once_and_then_changes_nothing),
      cmocka_unit_test(nothing_is_heard_in_bypass),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
