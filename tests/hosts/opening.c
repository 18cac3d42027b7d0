// Continue mode and a held loop play from the very beat at which the transport starts.

#include "consequent/base.h"
#include "consequent/event.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

// Remembers the tune, and stands at the start of the song in Continue mode.
static host* standing(host_options options)
{
  snapshot memory = snapshot_of_melody(TUNE);
  host* h = host_new(options);
  assert_int_equal(snapshot_restore(h, &memory), LV2_STATE_SUCCESS);
  snapshot_free(&memory);
  host_set(h, "mode", CQ_MODE_CONTINUE);
  return h;
}

static void stand(host* h, double seconds)
{
  host_run_to(h, host_seconds(h) + seconds);
}

// What it plays in the first seconds of a roll, in frames from the start of that.
static own_notes roll(host* h, double seconds)
{
  const int64_t first_frame = h->frame;
  const double start = host_seconds(h);
  host_roll(h, 1);
  stand(h, seconds);
  host_roll(h, 0);
  host_run_block(h, 1);
  own_notes notes = notes_between(h, start, start + seconds);
  for (size_t i = 0; i < notes.count; ++i) {
    notes.items[i].on -= first_frame;
    notes.items[i].off -= first_frame;
  }
  assert_true(notes.count > 0);
  return notes;
}

static own_notes without_the_lead(const host* h, const own_notes* notes)
{
  own_notes later = {.count = 0};
  for (size_t i = 0; i < notes->count; ++i) {
    later.items[later.count] = notes->items[i];
    later.count += notes->items[i].on > host_frames(h, CQ_LEAD_SECONDS);
  }
  return later;
}

TEST(the_first_beat_sounds_alike_in_every_host_after_any_wait)
{
  static const host_options hosts[] = {
      {.kind = HOST_ARDOUR, .block = 1024}, {.kind = HOST_CARLA, .block = 1000},
      {.kind = HOST_SPARE, .block = 37},    {.kind = HOST_JALV},
      {.block = 512, .exporting = true},
  };
  own_notes expected = {.count = 0};
  for (size_t i = 0; i < CQ_COUNT(hosts); ++i) {
    host* h = standing(hosts[i]);
    host_set(h, "harmonise", 1);
    host_locate(h, 8);
    stand(h, 0.25 + 0.617 * (double)i);
    assert_int_equal(notes_all(h).count, 0);
    const own_notes notes = roll(h, 12);
    assert_int_equal(notes.items[0].on, 0);
    expected = i ? expected : notes;
    notes_assert_equal(&notes, &expected);
    host_free(h);
  }
}

TEST(a_long_take_is_taken_up_alike_after_any_wait)
{
#define RUN "A4/4 C5/4 E5/4 C5/4 A5/4 G#5/4 A5/4 E5/4 F5/4 E5/4 D5/4 C5/4 B4/4 D5/4 G#4/4 B4/4 "
#define LEAPS "E4/4 A4/4 C5/4 E5/4 F4/4 A4/4 D5/4 F5/4 E4/4 G#4/4 B4/4 D5/4 C5/4 A4/4 E4/4 C5/4 "
  snapshot memory = snapshot_of_melody(RUN LEAPS LEAPS RUN RUN LEAPS);
  own_notes expected = {.count = 0};
  for (int i = 0; i < 8; ++i) {
    host* h = host_new((host_options){0});
    assert_int_equal(snapshot_restore(h, &memory), LV2_STATE_SUCCESS);
    host_set(h, "mode", CQ_MODE_CONTINUE);
    host_locate(h, 8);
    stand(h, 0.5 + 1.37 * i);
    const own_notes notes = roll(h, 6);
    expected = i ? expected : notes;
    notes_assert_equal(&notes, &expected);
    host_free(h);
  }
  snapshot_free(&memory);
}

TEST(a_roll_without_warning_lacks_only_the_notes_within_the_lead)
{
  host* h = standing((host_options){.kind = HOST_SPARE});
  stand(h, 1);
  const own_notes whole = roll(h, 20);
  const own_notes expected = without_the_lead(h, &whole);
  assert_true(expected.count < whole.count);
  stand(h, 1);
  host_locate(h, 0);
  const own_notes sudden = roll(h, 20);
  notes_assert_equal(&sudden, &expected);
  host_free(h);
}

// The first notes of the phrase that is cued at the roll, which Again brings out whole.
static void assert_opens_its_own_phrase(host* h)
{
  const own_notes opened = roll(h, 3);
  assert_int_equal(opened.items[0].on, 0);
  const double start = host_seconds(h);
  host_set_text(h, start + 0.1, CQ_COMMAND_URI, "again -1");
  stand(h, 6);
  const own_notes again = notes_between(h, start, start + 6);
  assert_true(again.count >= opened.count);
  for (size_t i = 0; i < opened.count; ++i) {
    assert_int_equal(again.items[i].pitch, opened.items[i].pitch);
    assert_int_equal(again.items[i].on - again.items[0].on, opened.items[i].on);
  }
  host_free(h);
}

TEST(the_opening_follows_what_changes_while_the_song_stands)
{
  static const struct {
    const char* symbol;
    float value;
  } changes[] = {{"seed", 5}, {"key", 4}, {"lowest", 84}, {"style", 4}, {"texture", 2}};
  for (size_t i = 0; i < CQ_COUNT(changes); ++i) {
    host* h = standing((host_options){.block = 1024});
    stand(h, 1);
    host_set(h, changes[i].symbol, changes[i].value);
    stand(h, 0.3);
    assert_opens_its_own_phrase(h);
  }
  host* h = standing((host_options){.block = 1024});
  host_run_to(h,
              host_melody(h, 1, "C#3 D#3 F3 G#3 A#3 G#3 F3 D#3 C#3 F3 G#3 F3 D#3 F3 C3 C#3") + 9);
  assert_opens_its_own_phrase(h);
}

TEST(it_resumes_on_the_beat_at_which_it_was_stopped)
{
  for (int seed = 0; seed < 8; ++seed) {
    host* h = host_playing(TUNE);
    host_set(h, "mode", CQ_MODE_CONTINUE);
    host_set(h, "seed", (float)seed);
    host_run_to(h, 12 + 0.5 * seed);
    host_roll(h, 0);
    stand(h, 0.41 + 1.3 * seed);
    assert_opens_its_own_phrase(h);
  }
}

TEST(a_held_loop_that_begins_on_the_bar_line_starts_with_the_song)
{
  host* h = host_playing(TUNE);
  host_set(h, "hold", 1);
  host_set(h, "pause", 4);
  host_run_to(h, 19);
  const own_notes held = notes_all(h);
  assert_int_equal(held.items[0].on % host_frames(h, 2), 0);
  host_roll(h, 0);
  host_locate(h, 0);
  stand(h, 1);
  const own_notes notes = roll(h, 4);
  assert_int_equal(notes.items[0].on, 0);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_int_equal(notes.items[i].pitch, held.items[i].pitch);
  }
  host_free(h);
}

TEST(the_opening_gives_way_to_the_player_and_to_the_controls)
{
  for (int reason = 0; reason < 4; ++reason) {
    host* h = standing((host_options){0});
    stand(h, 1);
    if (reason == 0) {
      host_melody(h, 1, "G4 A4");
    } else if (reason == 3) {
      host_set_text(h, 1, CQ_COMMAND_URI, "forget");
      stand(h, 0.3);
    } else {
      host_set(h, reason == 1 ? "generate" : "mode", 0);
    }
    host_roll(h, 1);
    stand(h, 0.9);
    assert_int_equal(notes_all(h).count, 0);
    host_free(h);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_first_beat_sounds_alike_in_every_host_after_any_wait),
      cmocka_unit_test(a_long_take_is_taken_up_alike_after_any_wait),
      cmocka_unit_test(a_roll_without_warning_lacks_only_the_notes_within_the_lead),
      cmocka_unit_test(the_opening_follows_what_changes_while_the_song_stands),
      cmocka_unit_test(it_resumes_on_the_beat_at_which_it_was_stopped),
      cmocka_unit_test(a_held_loop_that_begins_on_the_bar_line_starts_with_the_song),
      cmocka_unit_test(the_opening_gives_way_to_the_player_and_to_the_controls),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
