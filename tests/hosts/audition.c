// Alternatives and recent answers, through the whole plugin.

#include "consequent/base.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <math.h>

// Whatever it plays from now on for some seconds.
static own_notes listen(host* h, double seconds)
{
  const double start = host_seconds(h);
  host_run_to(h, start + seconds);
  const own_notes notes = notes_between(h, start, start + seconds);
  assert_true(notes.count > 0);
  return notes;
}

static own_notes after(host* h, const char* button)
{
  host_press(h, button);
  return listen(h, 14);
}

static bool same_pitches(const own_notes* a, const own_notes* b)
{
  bool same = a->count == b->count;
  for (size_t i = 0; same && i < a->count; ++i) {
    same = a->items[i].pitch == b->items[i].pitch;
  }
  return same;
}

static bool same_rhythm(const own_notes* a, const own_notes* b)
{
  bool same = a->count == b->count;
  for (size_t i = 0; same && i < a->count; ++i) {
    same = a->items[i].on - a->items[0].on == b->items[i].on - b->items[0].on;
  }
  return same;
}

static bool same_phrase(const own_notes* a, const own_notes* b)
{
  return same_pitches(a, b) && same_rhythm(a, b);
}

TEST(next_plays_another_and_previous_goes_back)
{
  host* h = host_playing(TUNE);
  const own_notes first = listen(h, 20);
  const own_notes second = after(h, "next");
  const own_notes back = after(h, "previous");
  host_set_text(h, host_seconds(h), CQ_COMMAND_URI, "choose 2");
  const own_notes chosen = listen(h, 14);
  assert_false(same_phrase(&first, &second));
  assert_true(same_phrase(&first, &back));
  assert_true(same_phrase(&second, &chosen));
  host_free(h);
}

TEST(new_pitches_keep_the_rhythm_and_a_new_rhythm_the_pitches)
{
  host* h = host_playing(TUNE);
  const own_notes first = listen(h, 20);
  const own_notes repitched = after(h, "new_pitches");
  const own_notes retimed = after(h, "new_rhythm");
  assert_true(same_rhythm(&first, &repitched) && !same_pitches(&first, &repitched));
  assert_true(same_pitches(&repitched, &retimed) && !same_rhythm(&repitched, &retimed));
  host_free(h);
}

TEST(again_plays_the_answer_that_recent_names)
{
  host* h = host_playing(TUNE);
  const own_notes older = listen(h, 20);
  host_melody(h, 20, "D5 C5 B4 A4 | G4 B4 A4*2");
  const own_notes latest = listen(h, 14);
  const own_notes first_again = after(h, "again");
  host_set(h, "recent", 2);
  const own_notes second_again = after(h, "again");
  assert_true(same_phrase(&first_again, &latest));
  assert_true(same_phrase(&second_again, &older));
  host_free(h);
}

TEST(hold_loops_the_phrase_under_the_player_until_it_is_let_go)
{
  host* h = host_playing("G4 B4 D5 B4 | C5 A4 G4*2");
  host_set(h, "channel", 2);
  host_run_to(h, 4);
  notes_await(h);
  host_set(h, "hold", 1);
  host_melody(h, 14, TUNE);
  host_run_to(h, 36);

  // Twelve seconds are a whole number of loops of one, two or three bars.
  const own_notes played_over = notes_between(h, 12, 24);
  const own_notes alone = notes_between(h, 24, 36);
  assert_true(alone.count >= 8 && same_phrase(&played_over, &alone));
  host_set(h, "hold", 0);
  host_run_to(h, 70);
  assert_int_equal(notes_between(h, 56, 70).count, 0);
  host_free(h);
}

TEST(keep_learns_an_answer_once_and_only_with_learn_on)
{
  host* h = host_playing(TUNE);
  const size_t answer = listen(h, 20).count;
  for (int press = 0; press < 3; ++press) {
    host_set(h, "learn", (float)press);
    host_press(h, "keep");
    host_run_to(h, host_seconds(h) + 1);
    assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES + (press ? answer : 0));
  }
  host_free(h);
}

TEST(learn_own_keeps_every_answer)
{
  host* h = host_playing(TUNE);
  host_set(h, "learn_own", 1);
  const size_t answer = listen(h, 20).count;
  assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES + answer);
  host_free(h);
}

TEST(a_rejected_answer_does_not_come_again)
{
  for (int rejected = 0; rejected < 2; ++rejected) {
    host* h = host_playing(TUNE);
    host_set(h, "learn", 0);
    const own_notes first = listen(h, 20);
    host_set(h, "learn", (float)rejected);
    host_press(h, "reject");
    host_set(h, "learn", 0);
    host_locate(h, 0);
    host_run_block(h, 1);
    host_melody(h, host_seconds(h), TUNE);
    const own_notes second = listen(h, 20);
    assert_int_equal(same_phrase(&first, &second), !rejected);
    host_free(h);
  }
}

static void run_on(host* h, double seconds)
{
  host_run_to(h, host_seconds(h) + seconds);
}

// In phrases of two bars, which begin every four seconds from 8.5.
static host* continuing(void)
{
  host* h = host_playing(TUNE);
  host_set(h, "mode", 1);
  host_set(h, "bars", 2);
  host_set(h, "channel", 2);
  return h;
}

static own_notes phrase_from(const host* h, double seconds)
{
  const own_notes notes = notes_between(h, seconds - 0.01, seconds + 3.99);
  assert_true(notes.count > 0);
  return notes;
}

TEST(a_loop_an_alternative_and_an_old_answer_keep_to_a_new_range_and_key)
{
  const char* const buttons[] = {"hold", "next", "again"};
  for (size_t i = 0; i < CQ_COUNT(buttons); ++i) {
    host* h = host_playing(TUNE);
    host_set(h, "hold", i ? 0.0F : 1.0F);
    host_run_to(h, 21);
    host_set(h, "lowest", 72);
    host_set(h, "key", 4);
    run_on(h, 1);
    if (i) {
      host_press(h, buttons[i]);
    }
    const own_notes notes = listen(h, 16);
    assert_true(notes_share(&notes, "Eb4 F4 G4 Ab4 Bb4 C5 D5") == 1);
    for (size_t n = 0; n < notes.count; ++n) {
      assert_in_range(notes.items[n].pitch, 72, 127);
    }
    host_free(h);
  }
}

TEST(a_loop_and_its_alternatives_follow_the_chord_and_are_not_worn_away_by_it)
{
  host* h = continuing();
  host_set(h, "hold", 1);
  host_set(h, "split", 60);
  host_set(h, "pitch_link", 2);
  host_melody(h, 14, "C3+E3+G3*4 Eb3+G3+Bb3*4");
  host_run_to(h, 24);
  host_press(h, "next");
  host_run_to(h, 30);
  const own_notes fitted = notes_between(h, 17, 30);
  assert_true(notes_share(&fitted, "Eb4 G4 Bb4") == 1);
  host_press(h, "previous");
  host_set(h, "split", 0);
  host_set(h, "pitch_link", 0);
  host_run_to(h, 41);
  const own_notes first = phrase_from(h, 8.5);
  const own_notes last = phrase_from(h, 36.5);
  assert_true(same_phrase(&first, &last));
  host_free(h);
}

TEST(a_loop_can_be_steered_after_all_else_is_forgotten)
{
  host* h = host_playing(TUNE);
  host_set(h, "hold", 1);
  host_set_text(h, 10, CQ_COMMAND_URI, "forget");
  host_run_to(h, 11);
  host_set(h, "key", 4);
  run_on(h, 1);
  const own_notes notes = listen(h, 12);
  assert_true(notes_share(&notes, "Eb4 F4 G4 Ab4 Bb4 C5 D5") == 1);
  host_free(h);
}

TEST(an_answer_that_a_preset_cut_short_can_be_played_again)
{
  snapshot preset = snapshot_of_melody("C4 D4");
  host* h = host_playing(TUNE);
  const own_notes heard = listen(h, 13);
  snapshot_restore(h, &preset);
  run_on(h, 1);
  own_notes again = after(h, "again");
  assert_true(again.count >= heard.count);
  again.count = heard.count;
  assert_true(same_phrase(&heard, &again));
  snapshot_free(&preset);
  host_free(h);
}

TEST(next_pressed_twice_plays_the_third_alternative_whole)
{
  for (int seed = 0; seed < 8; ++seed) {
    host* h = host_playing(TUNE);
    host_set(h, "seed", (float)seed);
    host_run_to(h, 20);
    host_press(h, "next");
    run_on(h, 0.1);
    const own_notes hurried = after(h, "next");
    const own_notes whole = after(h, "again");
    assert_true(same_phrase(&hurried, &whole));
    host_free(h);
  }
}

TEST(hold_at_the_end_of_a_phrase_loops_that_one_and_not_the_next)
{
  const double presses[] = {12.2, 12.45, 12.5, 12.9};
  for (size_t i = 0; i < CQ_COUNT(presses); ++i) {
    host* h = continuing();
    host_run_to(h, presses[i]);
    host_set(h, "hold", 1);
    host_run_to(h, 21);
    const own_notes heard = phrase_from(h, 8.5);
    const own_notes held = phrase_from(h, 16.5);
    assert_true(same_phrase(&heard, &held));
    host_free(h);
  }
}

TEST(a_button_just_after_a_phrase_means_that_phrase)
{
  host* h = continuing();
  host_run_to(h, 13.1);
  host_press(h, "again");
  host_run_to(h, 19);
  const own_notes again = phrase_from(h, 14.5);
  const own_notes first = phrase_from(h, 8.5);
  assert_true(same_phrase(&first, &again));
  host_free(h);
}

TEST(generate_mutes_a_loop_without_losing_it)
{
  host* h = continuing();
  host_set(h, "hold", 1);
  host_run_to(h, 13);
  host_set(h, "generate", 0);
  host_run_to(h, 20);
  host_set(h, "generate", 1);
  host_run_to(h, 29);
  const own_notes before = phrase_from(h, 8.5);
  const own_notes later = phrase_from(h, 24.5);
  assert_true(same_phrase(&before, &later));
  host_free(h);
}

TEST(an_old_answer_comes_again_with_its_own_harmony)
{
  host* h = host_playing(TUNE);
  host_set(h, "harmonise", 1);
  host_set(h, "accompaniment", 1);
  const own_notes older = listen(h, 20);
  host_melody(h, 20, "D5 C5 B4 A4 | G4 B4 A4*2");
  run_on(h, 14);
  host_set(h, "recent", 2);
  const own_notes again = after(h, "again");
  assert_true(same_phrase(&older, &again));
  host_free(h);
}

TEST(the_harmony_of_a_phrase_keeps_to_the_steering_chord)
{
  host* h = continuing();
  host_set(h, "harmonise", 1);
  host_set(h, "accompaniment", 1);
  host_set(h, "split", 60);
  host_set(h, "pitch_link", 2);
  host_melody(h, 8, "B2+D3+F#3");
  host_run_to(h, 9);
  const own_notes notes = listen(h, 12);
  assert_true(notes_share(&notes, "B3 D4 F#4") > 0.9);
  host_free(h);
}

TEST(trading_counts_bars_through_a_change_of_metre)
{
  // Quarters from the start: the change, and the entries of its first two turns.
  const double cases[][3] = {{8, 14, 38}, {16, 16, 40}, {24, 16, 42}, {32, 16, 44}};
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    host* h = host_playing(TUNE);
    host_set(h, "mode", 3);
    host_set(h, "channel", 2);
    host_run_to(h, cases[i][0] / 2);
    transport_set_metre(&h->transport, (cq_metre){3, 4});
    host_run_to(h, 26);
    const double second = cases[i][2] / 2;
    assert_int_equal(notes_all(h).items[0].on, host_frames(h, cases[i][1] / 2));
    assert_int_equal(notes_between(h, second - 6, 26).items[0].on, host_frames(h, second));
    host_free(h);
  }
}

// A turn of twenty bars, in three sections, from about 8.5 s to 48.5 s.
static host* long_turn(void)
{
  host* h = host_playing(TUNE);
  host_set(h, "bars", 20);
  host_set(h, "channel", 2);
  return h;
}

TEST(again_and_keep_take_all_of_a_long_turn)
{
  host* h = long_turn();
  host_set(h, "harmonise", 1);
  const own_notes whole = listen(h, 52);
  assert_true(whole.items[whole.count - 1].on - whole.items[0].on > host_frames(h, 36));
  for (int present = 0; present < 2; ++present) {
    host_set_text(h, host_seconds(h), CQ_COMMAND_URI, present ? "again -1" : "again");
    const own_notes again = listen(h, 46);
    assert_true(same_phrase(&whole, &again));
  }
  host_set(h, "harmonise", 0);
  host_press(h, "again");
  const size_t tune = listen(h, 46).count;
  host_press(h, "keep");
  run_on(h, 1);
  assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES + tune);
  host_free(h);
}

TEST(hold_loops_all_of_a_long_turn_whenever_it_is_pressed)
{
  const double presses[] = {0, 12, 24.4, 30, 47, 51};
  for (size_t i = 0; i < CQ_COUNT(presses); ++i) {
    host* h = long_turn();
    host_run_to(h, presses[i]);
    host_set(h, "hold", 1);
    host_run_to(h, 135);
    const own_notes all = notes_all(h);
    const double entry = (double)all.items[0].on / h->options.rate;
    const double later = presses[i] > 50 ? 2 * ceil((presses[i] - entry) / 2) : 40;
    const own_notes first = notes_between(h, entry, entry + 39.99);
    for (int pass = 0; pass < 2; ++pass) {
      const double from = entry + later + 40 * pass;
      const own_notes again = notes_between(h, from - 0.01, from + 39.99);
      assert_true(same_phrase(&first, &again));
    }
    host_free(h);
  }
}

TEST(a_long_turn_that_was_cut_short_comes_again_as_far_as_it_went)
{
  host* h = long_turn();
  host_set(h, "interrupt_key", 21);
  host_note(h, 31.1, 0.1, 21);
  const own_notes heard = listen(h, 36);
  host_press(h, "again");
  const own_notes again = listen(h, 46);
  assert_true(same_phrase(&heard, &again));
  host_free(h);
}

TEST(a_long_loop_keeps_new_pitches_in_the_section_that_was_given_them)
{
  host* h = long_turn();
  host_set(h, "hold", 1);
  host_run_to(h, 66);
  host_press(h, "new_pitches");
  host_run_to(h, 128);
  const own_notes first = notes_between(h, 10, 48);
  const own_notes later = notes_between(h, 90, 128);
  assert_true(same_rhythm(&first, &later) && !same_pitches(&first, &later));
  const own_notes kept = notes_between(h, 10, 24);
  const own_notes still = notes_between(h, 90, 104);
  assert_true(same_phrase(&kept, &still));
  const own_notes changed = notes_between(h, 67, 80);
  const own_notes again = notes_between(h, 107, 120);
  assert_true(same_phrase(&changed, &again));
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(next_plays_another_and_previous_goes_back),
      cmocka_unit_test(new_pitches_keep_the_rhythm_and_a_new_rhythm_the_pitches),
      cmocka_unit_test(again_plays_the_answer_that_recent_names),
      cmocka_unit_test(hold_loops_the_phrase_under_the_player_until_it_is_let_go),
      cmocka_unit_test(keep_learns_an_answer_once_and_only_with_learn_on),
      cmocka_unit_test(learn_own_keeps_every_answer),
      cmocka_unit_test(a_rejected_answer_does_not_come_again),
      cmocka_unit_test(a_loop_an_alternative_and_an_old_answer_keep_to_a_new_range_and_key),
      cmocka_unit_test(a_loop_and_its_alternatives_follow_the_chord_and_are_not_worn_away_by_it),
      cmocka_unit_test(a_loop_can_be_steered_after_all_else_is_forgotten),
      cmocka_unit_test(an_answer_that_a_preset_cut_short_can_be_played_again),
      cmocka_unit_test(next_pressed_twice_plays_the_third_alternative_whole),
      cmocka_unit_test(hold_at_the_end_of_a_phrase_loops_that_one_and_not_the_next),
      cmocka_unit_test(a_button_just_after_a_phrase_means_that_phrase),
      cmocka_unit_test(generate_mutes_a_loop_without_losing_it),
      cmocka_unit_test(an_old_answer_comes_again_with_its_own_harmony),
      cmocka_unit_test(the_harmony_of_a_phrase_keeps_to_the_steering_chord),
      cmocka_unit_test(trading_counts_bars_through_a_change_of_metre),
      cmocka_unit_test(again_and_keep_take_all_of_a_long_turn),
      cmocka_unit_test(hold_loops_all_of_a_long_turn_whenever_it_is_pressed),
      cmocka_unit_test(a_long_turn_that_was_cut_short_comes_again_as_far_as_it_went),
      cmocka_unit_test(a_long_loop_keeps_new_pitches_in_the_section_that_was_given_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
