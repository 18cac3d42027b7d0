// Alternatives and recent answers, through the whole plugin.

#include "plugin/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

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
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
