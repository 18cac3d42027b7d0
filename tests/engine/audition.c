// Alternatives, revisions, loops and trading.

#include "tests/support/session.h"
#include "tests/support/test.h"

static const char phrase[] =
    "C4 D4/2 E4/2 F4 G4 A4/2 G4/2 F4 E4 D4 E4 G4/2 F4/2 E4 D4 C4/2 E4/2 D4 G4*2";

static const cq_cue* last_cue(const session* s)
{
  assert_true(s->cue_count > 0);
  return &s->cues[s->cue_count - 1];
}

// The first answer has been played to its end.
static session* answered(void)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_wait_until(s, 12 * BAR);
  assert_int_equal(s->cue_count, 1);
  return s;
}

static const cq_cue* heard_after(session* s, cq_command_id command, int value)
{
  const size_t before = s->cue_count;
  session_command(s, command, value);
  session_wait_until(s, s->now + 8 * BAR);
  assert_int_equal(s->cue_count, before + 1);
  return last_cue(s);
}

static bool is_replay(const cq_cue* a, const cq_cue* b)
{
  const cq_ticks later = b->notes[0].onset - a->notes[0].onset;
  return later % BAR == 0 && session_cues_equal(a, b, later);
}

TEST(next_and_previous_walk_through_different_answers)
{
  session* s = answered();
  const cq_cue* second = heard_after(s, CQ_COMMAND_NEXT, 0);
  const cq_cue* third = heard_after(s, CQ_COMMAND_NEXT, 0);
  assert_false(is_replay(&s->cues[0], second) || is_replay(&s->cues[0], third) ||
               is_replay(second, third));
  assert_true(is_replay(second, heard_after(s, CQ_COMMAND_PREVIOUS, 0)));
  assert_true(is_replay(&s->cues[0], heard_after(s, CQ_COMMAND_CHOOSE, 1)));
  session_free(s);
}

TEST(new_pitches_keep_the_rhythm_and_a_new_rhythm_keeps_the_pitches)
{
  session* s = answered();
  const cq_cue* first = &s->cues[0];
  const cq_cue* repitched = heard_after(s, CQ_COMMAND_NEW_PITCHES, 0);
  const cq_cue* retimed = heard_after(s, CQ_COMMAND_NEW_RHYTHM, 0);
  assert_int_equal(repitched->count, first->count);
  assert_int_equal(retimed->count, first->count);
  size_t new_pitches = 0;
  size_t new_onsets = 0;
  for (size_t i = 0; i < first->count; ++i) {
    assert_int_equal(repitched->notes[i].onset % BAR, first->notes[i].onset % BAR);
    assert_int_equal(retimed->notes[i].pitch, repitched->notes[i].pitch);
    new_pitches += repitched->notes[i].pitch != first->notes[i].pitch;
    new_onsets += retimed->notes[i].onset % BAR != first->notes[i].onset % BAR;
  }
  assert_true(new_pitches >= 3 && new_onsets >= 2);
  session_free(s);
}

TEST(the_last_sixteen_answers_can_be_played_again)
{
  session* s = session_rolling();
  for (int i = 1; i <= 18; ++i) {
    session_play(s, "C4 E4/2 F4/2 G4 A4 G4 F4 E4 D4", 1.0);
    session_wait_until(s, 8 * BAR * i);
  }
  assert_true(is_replay(&s->cues[2], heard_after(s, CQ_COMMAND_AGAIN, 16)));
  session_set(s, CQ_CONTROL_RECENT, 3.0F);
  assert_true(is_replay(&s->cues[15], heard_after(s, CQ_COMMAND_AGAIN, 0)));
  session_free(s);
}

TEST(a_held_phrase_goes_round_under_the_player_until_it_is_let_go)
{
  session* s = answered();
  session_set(s, CQ_CONTROL_HOLD, 1.0F);
  for (int i = 0; i < 5; ++i) {
    session_play(s, phrase, 1.0);
  }
  const size_t passes = s->cue_count;
  assert_true(passes >= 4);
  for (size_t i = 1; i < passes; ++i) {
    assert_true(is_replay(&s->cues[0], &s->cues[i]));
    assert_true(s->cues[i].yields_from == CQ_NEVER);
    assert_true(i == 1 || s->cues[i].start - s->cues[i - 1].end < BAR);
  }
  session_set(s, CQ_CONTROL_HOLD, 0.0F);
  session_wait_until(s, s->now + 20 * BAR);
  assert_in_range(s->cue_count, passes, passes + 1);
  session_free(s);
}

TEST(a_new_range_takes_effect_by_the_next_beat)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_wait_until(s, 5 * BAR + BEAT / 2);
  session_set(s, CQ_CONTROL_LOWEST, 76.0F);
  session_wait_until(s, 12 * BAR);
  assert_int_equal(s->cue_count, 2);
  const cq_cue* first = &s->cues[0];
  const cq_cue* rest = &s->cues[1];
  assert_true(rest->count > 0 &&
              first->notes[first->count - rest->count - 1].onset < 5 * BAR + BEAT);
  for (size_t i = 1; i <= rest->count; ++i) {
    assert_int_equal(rest->notes[rest->count - i].onset, first->notes[first->count - i].onset);
    assert_true(rest->notes[rest->count - i].pitch >= 76);
  }
  session_free(s);
}

TEST(trading_enters_on_every_other_fourth_bar_line_counted_from_a_pickup)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_MODE, CQ_MODE_TRADE);
  session_wait_until(s, 3 * BEAT);
  session_play(s, "G3", 1.0);
  for (int turn = 0; turn < 3; ++turn) {
    session_play(s, phrase, 1.0);
    session_wait_until(s, (9 + 8 * turn) * BAR);
    assert_int_equal(s->cue_count, turn + 1);
    assert_int_equal(last_cue(s)->notes[0].onset, (5 + 8 * turn) * BAR);
    assert_in_range(last_cue(s)->end, s->now - BAR, s->now);
  }
  session_free(s);
}

TEST(a_trigger_plays_over_held_keys_and_an_interrupt_lasts_until_the_next_note)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_MODE, CQ_MODE_CONTINUE);
  session_key(s, 48, 80);
  session_play(s, phrase, 1.0);
  session_command(s, CQ_COMMAND_TRIGGER, 0);
  session_wait_until(s, 4 * BAR + 2 * BEAT);
  assert_int_equal(last_cue(s)->notes[0].onset, 4 * BAR + BEAT);
  assert_true(last_cue(s)->yields_from == CQ_NEVER);
  session_key(s, 48, 0);
  session_command(s, CQ_COMMAND_INTERRUPT, 0);
  session_wait_until(s, 12 * BAR);
  assert_int_equal(s->cue_count, 1);
  session_play(s, "C4", 1.0);
  session_wait_until(s, 13 * BAR);
  assert_true(s->cue_count > 1);
  session_free(s);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(next_and_previous_walk_through_different_answers),
      cmocka_unit_test(new_pitches_keep_the_rhythm_and_a_new_rhythm_keeps_the_pitches),
      cmocka_unit_test(the_last_sixteen_answers_can_be_played_again),
      cmocka_unit_test(a_held_phrase_goes_round_under_the_player_until_it_is_let_go),
      cmocka_unit_test(a_new_range_takes_effect_by_the_next_beat),
      cmocka_unit_test(trading_enters_on_every_other_fourth_bar_line_counted_from_a_pickup),
      cmocka_unit_test(a_trigger_plays_over_held_keys_and_an_interrupt_lasts_until_the_next_note),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
