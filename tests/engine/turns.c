// When the partner plays.

#include "partner/offer.h"
#include "tests/support/session.h"
#include "tests/support/test.h"

#include <stdlib.h>

static const char phrase[] = "C4 D4 E4 G4 F4 E4 D4*2";
static const cq_metre common = {4, 4};

static const cq_cue* last_cue(const session* s)
{
  assert_true(s->cue_count > 0);
  return &s->cues[s->cue_count - 1];
}

TEST(it_answers_once_after_the_pause_and_within_a_bar)
{
  for (int pause = 1; pause <= 3; ++pause) {
    session* s = session_rolling();
    session_set(s, CQ_CONTROL_PAUSE, (float)pause);
    session_play(s, phrase, 1.0);
    session_wait_until(s, 20 * BAR);
    assert_int_equal(s->cue_count, 1);
    assert_in_range(s->cues[0].notes[0].onset, 2 * BAR + pause * BEAT, 3 * BAR);
    session_free(s);
  }
}

TEST(a_loop_that_begins_in_mid_bar_comes_round_under_its_last_long_note)
{
  // In beats: the first onset, the last one, its end, and the loop's length.
  static const int loops[][4] = {{2, 16, 20, 16}, {2, 12, 16, 16}, {0, 16, 20, 20}, {0, 4, 12, 12}};
  static cq_offer offer;
  const cq_turn turn = {.grid = {0, 0, 1, 120, {4, 4}}};
  for (size_t i = 0; i < CQ_COUNT(loops); ++i) {
    const cq_ticks entry = (cq_ticks)loops[i][0] * CQ_QUARTER;
    offer.phrase.notes[0].note = (cq_note){.onset = entry, .length = CQ_QUARTER};
    offer.phrase.notes[1].note = (cq_note){.onset = (cq_ticks)loops[i][1] * CQ_QUARTER,
                                           .length = (loops[i][2] - loops[i][1]) * CQ_QUARTER};
    offer.phrase.count = 2;
    offer.phrase.end = (cq_ticks)loops[i][2] * CQ_QUARTER;
    assert_int_equal(cq_offer_loop_end(&offer, &turn) - entry, loops[i][3] * CQ_QUARTER);
  }
}

TEST(a_player_who_lags_is_answered_within_a_bar_too)
{
  const cq_ticks lag = 47;
  int at_the_limit = 0; // Entries that would be late if they lagged as the player does
  for (int seed = 0; seed < 8; ++seed) {
    session* s = session_rolling();
    session_set(s, CQ_CONTROL_SEED, (float)seed);
    session_wait_until(s, lag);
    session_play(s, "C4 C4 G4 G4 A4 A4 G4*2 F4 F4 E4 E4 D4 D4 C4*1.96", 1.0);
    const cq_ticks limit = s->now + BAR - 1; // A bar is two seconds, which it stays under
    session_wait_until(s, 8 * BAR);
    assert_true(s->cues[0].notes[0].onset <= limit);
    at_the_limit += s->cues[0].notes[0].onset + lag > limit;
    session_free(s);
  }
  assert_true(at_the_limit > 0);
}

// From the last key up to the first note of the answer to a phrase.
static cq_ticks wait_after(session* s, const char* text)
{
  session_wait_until(s, cq_ceil_to(s->now, BAR) + BEAT);
  session_play(s, text, 1.0);
  const cq_ticks ended = s->now;
  session_wait_until(s, ended + BEAT);
  const cq_ticks wait = last_cue(s)->start - ended;
  session_wait_until(s, ended + 10 * BAR);
  return wait;
}

TEST(a_first_phrase_is_answered_within_a_short_bar_however_it_ends)
{
  session* s = session_new();
  session_transport(s, CQ_TRANSPORT_LOCATE, 0, (cq_metre){2, 4});
  session_play(s, "C4 D4 r*0.8 E4*1.2 G4 F4 E4 D4", 1.0);
  const cq_ticks ended = s->now;
  session_wait_until(s, 4 * BAR);
  assert_in_range(last_cue(s)->notes[0].onset, ended + BEAT, ended + 2 * BEAT - 1);
  session_free(s);
}

TEST(it_waits_longer_after_a_phrase_that_sounds_unfinished)
{
  session* s = session_rolling();
  assert_int_equal(wait_after(s, phrase), BEAT);
  assert_int_equal(wait_after(s, "C4 D4 E4 G4 F4 E4 D4"), 2 * BEAT);
  session_free(s);
}

TEST(it_learns_how_long_the_player_breathes_and_unlearns_it)
{
  session* s = session_rolling();
  assert_int_equal(wait_after(s, "C4 D4 E4 r*1.5 F4/2 G4 F4 E4 D4*3"), 3 * BEAT);
  for (int i = 0; i < 4; ++i) {
    wait_after(s, phrase);
  }
  assert_int_equal(wait_after(s, phrase), BEAT);
  session_free(s);
}

TEST(being_cut_off_makes_it_wait_longer_but_never_two_seconds)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_wait_until(s, s->now + BEAT);
  session_wait_until(s, last_cue(s)->notes[0].onset + BEAT / 2);
  session_play(s, phrase, 1.0);
  const cq_ticks ended = s->now;
  session_wait_until(s, ended + BAR);
  assert_in_range(last_cue(s)->notes[0].onset - ended, 5 * BEAT / 2, 4 * BEAT - 1);
  session_free(s);
}

TEST(a_held_key_is_no_pause)
{
  session* s = session_rolling();
  session_key(s, 36, 80);
  session_play(s, phrase, 1.0);
  session_wait_until(s, 10 * BAR);
  assert_int_equal(s->cue_count, 0);
  session_key(s, 36, 0);
  session_wait_until(s, 12 * BAR);
  assert_int_equal(s->cue_count, 1);
  session_free(s);
}

TEST(an_answer_is_owed_until_it_has_begun)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_wait_until(s, s->now + 3 * BEAT / 4);
  assert_int_equal(s->cue_count, 1);
  session_set(s, CQ_CONTROL_GENERATE, 0.0F);
  session_wait_until(s, 4 * BAR);
  session_set(s, CQ_CONTROL_GENERATE, 1.0F);
  session_wait_until(s, 5 * BAR);
  assert_int_equal(s->cue_count, 2);
  assert_int_equal(last_cue(s)->start, 4 * BAR + BEAT);
  session_set(s, CQ_CONTROL_GENERATE, 0.0F);
  session_set(s, CQ_CONTROL_GENERATE, 1.0F);
  session_wait_until(s, 9 * BAR);
  assert_int_equal(s->cue_count, 2);
  session_free(s);
}

TEST(all_notes_off_at_the_end_of_a_phrase_is_still_answered)
{
  session* s = session_rolling();
  session_play(s, phrase, 1.0);
  session_send(s, (cq_event){.type = CQ_EVENT_SILENCE});
  session_wait_until(s, 4 * BAR);
  assert_int_equal(s->cue_count, 1);
  session_free(s);
}

TEST(a_long_turn_comes_in_parts_that_meet)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_BARS, 26.0F);
  session_play(s, phrase, 1.0);
  session_wait_until(s, 40 * BAR);
  assert_int_equal(s->cue_count, 4);
  for (size_t i = 1; i < s->cue_count; ++i) {
    assert_int_equal(s->cues[i].start, s->cues[i - 1].end);
  }
  assert_in_range(last_cue(s)->end - s->cues[0].start, 25 * BAR, 27 * BAR);
  session_free(s);
}

TEST(continue_mode_rests_for_staccato_and_resumes_on_the_next_beat)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_MODE, CQ_MODE_CONTINUE);
  session_play(s, "C4/2 D4/2 E4 G4 F4 E4 D4 G4 F4", 0.5);
  assert_int_equal(s->cue_count, 0);
  session_wait_until(s, 12 * BAR);
  assert_int_equal(s->cues[0].notes[0].onset, 2 * BAR + BEAT);
  for (size_t i = 1; i < s->cue_count; ++i) {
    assert_int_equal(s->cues[i].start, s->cues[i - 1].end);
  }
  assert_true(last_cue(s)->end > 12 * BAR);
  session_free(s);
}

static session* switched_on(cq_ticks late)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_MODE, CQ_MODE_CONTINUE);
  session_set(s, CQ_CONTROL_GENERATE, 0.0F);
  session_play(s, phrase, 1.0);
  session_wait_until(s, 2 * BAR + late);
  session_set(s, CQ_CONTROL_GENERATE, 1.0F);
  session_wait_until(s, 2 * BAR + BEAT);
  return s;
}

TEST(generate_sounds_on_the_bar_line_or_joins_the_same_phrase_a_beat_later)
{
  session* prompt = switched_on(0);
  session* late = switched_on(40);
  const cq_cue* whole = last_cue(prompt);
  const cq_cue* joined = last_cue(late);
  assert_int_equal(whole->notes[0].onset, 2 * BAR);
  assert_int_equal(joined->notes[0].onset, 2 * BAR + BEAT);
  for (size_t i = 1; i < joined->count; ++i) {
    assert_int_equal(joined->notes[joined->count - i].onset, whole->notes[whole->count - i].onset);
    assert_int_equal(joined->notes[joined->count - i].pitch, whole->notes[whole->count - i].pitch);
  }
  session_free(prompt);
  session_free(late);
}

TEST(a_stop_silences_it_until_a_note_or_a_roll)
{
  session* s = switched_on(0);
  session_transport(s, CQ_TRANSPORT_STOP, CQ_NOWHERE, common);
  const size_t before = s->cue_count;
  session_set(s, CQ_CONTROL_GENERATE, 0.0F);
  session_transport(s, CQ_TRANSPORT_LOCATE, CQ_NOWHERE, common);
  session_set(s, CQ_CONTROL_GENERATE, 1.0F);
  session_wait_until(s, 10 * BAR);
  assert_int_equal(s->cue_count, before);
  session_transport(s, CQ_TRANSPORT_RESUME, 0, common);
  session_wait_until(s, 11 * BAR);
  assert_int_equal(s->cues[before].notes[0].onset, 10 * BAR);
  session_free(s);
}

TEST(a_new_metre_is_joined_on_its_next_beat)
{
  session* s = switched_on(0);
  session_wait_until(s, 3 * BAR);
  const size_t before = s->cue_count;
  session_transport(s, CQ_TRANSPORT_UPDATE, 3 * BAR, (cq_metre){6, 8});
  session_wait_until(s, 3 * BAR + BEAT);
  assert_int_equal(s->cue_count, before + 2);
  assert_int_equal(s->cues[before].count, 0);
  assert_int_equal(last_cue(s)->notes[0].onset, 3 * BAR + 3 * BEAT / 2);
  session_free(s);
}

TEST(a_request_continues_from_its_own_moment)
{
  session* s = session_rolling();
  session_set(s, CQ_CONTROL_BARS, 3.0F);
  session_play(s, "C4 D4 E4 G4 F4 E4", 1.0);
  session_send(s, (cq_event){.type = CQ_EVENT_CONTINUE, .delay = BAR});
  session_wait_until(s, 20 * BAR);
  assert_int_equal(s->cue_count, 1);
  assert_int_equal(s->cues[0].notes[0].onset, 6 * BEAT + BAR);
  assert_int_equal(s->cues[0].end, 6 * BEAT + 4 * BAR);
  session_free(s);
}

static void perform(session* s)
{
  const cq_ticks start = s->now;
  session_transport(s, CQ_TRANSPORT_LOCATE, 0, common);
  session_play(s, "G4 E4/2 F4/2 G4 C5 B4 A4 G4*2", 0.9);
  session_wait_until(s, start + 6 * BAR);
  session_set(s, CQ_CONTROL_MODE, CQ_MODE_CONTINUE);
  session_wait_until(s, start + 16 * BAR);
}

TEST(equal_memory_and_playing_give_equal_cues_whatever_went_before)
{
  session* played = session_new();
  session_play(played, phrase, 0.8);
  session_wait_until(played, 3 * BAR + 123);
  session_transport(played, CQ_TRANSPORT_STOP, CQ_NOWHERE, common);
  const cq_bytes bytes = session_save(played);
  const size_t before = played->cue_count;
  perform(played);

  session* exported = session_new();
  exported->block = 7;
  session_restore(exported, &bytes);
  perform(exported);
  assert_true(exported->cue_count > 2);
  assert_int_equal(exported->cue_count, played->cue_count - before);
  for (size_t i = 0; i < exported->cue_count; ++i) {
    assert_true(session_cues_equal(&exported->cues[i], &played->cues[before + i], 3 * BAR + 123));
  }
  free(bytes.data);
  session_free(played);
  session_free(exported);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_answers_once_after_the_pause_and_within_a_bar),
      cmocka_unit_test(a_loop_that_begins_in_mid_bar_comes_round_under_its_last_long_note),
      cmocka_unit_test(a_player_who_lags_is_answered_within_a_bar_too),
      cmocka_unit_test(a_first_phrase_is_answered_within_a_short_bar_however_it_ends),
      cmocka_unit_test(it_waits_longer_after_a_phrase_that_sounds_unfinished),
      cmocka_unit_test(it_learns_how_long_the_player_breathes_and_unlearns_it),
      cmocka_unit_test(being_cut_off_makes_it_wait_longer_but_never_two_seconds),
      cmocka_unit_test(a_held_key_is_no_pause),
      cmocka_unit_test(an_answer_is_owed_until_it_has_begun),
      cmocka_unit_test(all_notes_off_at_the_end_of_a_phrase_is_still_answered),
      cmocka_unit_test(a_long_turn_comes_in_parts_that_meet),
      cmocka_unit_test(continue_mode_rests_for_staccato_and_resumes_on_the_next_beat),
      cmocka_unit_test(generate_sounds_on_the_bar_line_or_joins_the_same_phrase_a_beat_later),
      cmocka_unit_test(a_stop_silences_it_until_a_note_or_a_roll),
      cmocka_unit_test(a_new_metre_is_joined_on_its_next_beat),
      cmocka_unit_test(a_request_continues_from_its_own_moment),
      cmocka_unit_test(equal_memory_and_playing_give_equal_cues_whatever_went_before),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
