// What is chosen in the chord lane and drawn on the roll, as the real plugin then plays it.

#include "lv2/names.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"
#include "tests/window/support/desk.h"

enum {
  PLAYED_BARS = 8,
  PLAYED_SECONDS = 2 * PLAYED_BARS,
};

static desk* desk_after_pop(double speed)
{
  desk* d = desk_new((host_options){0});
  d->blind = true;
  desk_open(d, 1);
  host_set(d->host, "clock", CQ_CLOCK_HOST);
  host_roll(d->host, speed);
  desk_play_pop(d, 0, PLAYED_BARS);
  desk_wait_until(d, PLAYED_SECONDS + 0.3);
  return d;
}

// In the lane, a share of the way across.
static void click_chord(desk* d, double across)
{
  const cq_box roll = desk_widget(d, CQ_WIDGET_CANVAS, 0).box;
  desk_click_on(d, (cq_box){roll.x + across * roll.width, roll.y + 28, 0, 0});
}

// The bar in which most of two hands' notes are of E flat minor, and the bass is its root. Or -1.
static int bar_in_e_flat_minor(const desk* d, int from, int until)
{
  for (int bar = from; bar < until; ++bar) {
    const own_notes notes = notes_between(d->host, 2 * bar - 0.05, 2 * bar + 1.95);
    size_t held = 0;
    int bass = CQ_PITCHES;
    for (size_t i = 0; i < notes.count; ++i) {
      held += cq_chord_holds(cq_chord_of(3, CQ_CHORD_MIN), notes.items[i].pitch);
      bass = CQ_MIN(bass, notes.items[i].pitch);
    }
    if (bass % 12 == 3 && 4 * held >= 3 * notes.count) {
      return bar;
    }
  }
  return -1;
}

static void choose_e_flat_minor(desk* d)
{
  click_chord(d, 0.8);
  desk_click(d, "E♭");
  desk_click_on(d, desk_widget(d, CQ_WIDGET_ITEM, CQ_CHORD_MIN).box);
}

// Plays the same again from the top of the song, and returns the bar of the song that has the
// chord.
static int on_another_pass(desk* d)
{
  host_roll(d->host, 0);
  host_locate(d->host, 0);
  const int first = (int)(host_seconds(d->host) / 2) + 2;
  desk_wait_until(d, 2 * first);
  host_roll(d->host, 1);
  desk_play_pop(d, 2 * first, PLAYED_BARS);
  desk_wait_until(d, 2 * (first + 2 * PLAYED_BARS));
  const int bar = bar_in_e_flat_minor(d, first, first + 2 * PLAYED_BARS);
  return bar < 0 ? bar : bar - first;
}

TEST(a_chosen_chord_is_played_and_stays_at_its_place_in_a_saved_song)
{
  desk* d = desk_after_pop(1);
  click_chord(d, 0.3);
  assert_null(desk_find(d, "Chords that fit")); // That one was heard
  choose_e_flat_minor(d);
  desk_wait_until(d, 2 * PLAYED_SECONDS);
  const int bar = bar_in_e_flat_minor(d, PLAYED_BARS, 2 * PLAYED_BARS);
  assert_in_range(bar, PLAYED_BARS + 1, PLAYED_BARS + 6);
  snapshot saved = snapshot_save(d->host);
  desk_free(d);

  d = desk_new((host_options){0});
  d->blind = true;
  snapshot_restore(d->host, &saved);
  snapshot_free(&saved);
  assert_int_equal(on_another_pass(d), bar);
  desk_open(d, 1);
  desk_wait(d, 0.5);
  click_chord(d, 0.9);
  desk_click(d, "Clear all");
  assert_int_equal(on_another_pass(d), -1);
  desk_free(d);
}

TEST(with_the_song_stopped_it_stays_in_every_phrase_until_it_is_cleared)
{
  desk* d = desk_after_pop(0);
  desk_wait_until(d, 40);
  choose_e_flat_minor(d);
  desk_wait_until(d, 60);
  assert_true(bar_in_e_flat_minor(d, 20, 30) > 0);
  desk_play_pop(d, 60, PLAYED_BARS);
  desk_wait_until(d, 100);
  assert_true(bar_in_e_flat_minor(d, 38, 50) > 0);

  click_chord(d, 0.8);
  const cq_widget clear_all = *desk_find(d, "Clear all");
  desk_click_on(d, (cq_box){clear_all.box.x - 20, clear_all.box.y + 10, 0, 0});
  click_chord(d, 0.8);
  assert_true(desk_find(d, "Clear all")->disabled);
  desk_free(d);
}

TEST(saved_chords_that_are_damaged_change_nothing)
{
  desk* d = desk_after_pop(1);
  choose_e_flat_minor(d);
  snapshot saved = snapshot_save(d->host);
  snapshot cut = snapshot_save(d->host);
  for (cq_bytes* chords = snapshot_find(&cut, CQ_CHOSEN_CHORDS_URI); --chords->size;) {
    assert_int_not_equal(snapshot_restore(d->host, &cut), LV2_STATE_SUCCESS);
  }
  snapshot after = snapshot_save(d->host);
  assert_true(snapshot_same_bytes(snapshot_find(&saved, CQ_CHOSEN_CHORDS_URI),
                                  snapshot_find(&after, CQ_CHOSEN_CHORDS_URI)));
  snapshot_free(&saved);
  snapshot_free(&cut);
  snapshot_free(&after);
  desk_free(d);
}

TEST(a_line_past_the_end_lengthens_the_answer_and_is_followed_to_its_last_note)
{
  for (int seed = 0; seed < 4; ++seed) {
    desk* d = desk_new((host_options){0});
    d->blind = true;
    desk_open(d, 1);
    host_set(d->host, "seed", (float)seed);
    host_set(d->host, "clock", CQ_CLOCK_HOST);
    host_melody(d->host, 0, TUNE);
    desk_wait_until(d, 20);
    const own_notes plain = notes_all(d->host);
    // Level over the answer, and then up for a bar and a half beyond it.
    const cq_box roll = desk_widget(d, CQ_WIDGET_CANVAS, 0).box;
    desk_mouse(d, CQ_MOUSE_PRESS, roll, 0.52, 0.7);
    desk_mouse(d, CQ_MOUSE_MOVE, roll, 0.9, 0.7);
    desk_mouse(d, CQ_MOUSE_MOVE, roll, 1.05, 0.2);
    desk_mouse(d, CQ_MOUSE_RELEASE, roll, 1.05, 0.2);
    desk_wait_until(d, 40);
    // The next answer is as long.
    host_melody(d->host, 40, TUNE);
    desk_wait_until(d, 70);
    for (int from = 20; from <= 45; from += 25) {
      const own_notes notes = notes_between(d->host, from, from + 20);
      const own_note last = notes.items[notes.count - 1];
      assert_true(last.off - notes.items[0].on >
                  plain.items[plain.count - 1].off - plain.items[0].on + host_frames(d->host, 2));
      assert_true(last.pitch >= notes.items[0].pitch + 10);
    }
    desk_free(d);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_chosen_chord_is_played_and_stays_at_its_place_in_a_saved_song),
      cmocka_unit_test(with_the_song_stopped_it_stays_in_every_phrase_until_it_is_cleared),
      cmocka_unit_test(saved_chords_that_are_damaged_change_nothing),
      cmocka_unit_test(a_line_past_the_end_lengthens_the_answer_and_is_followed_to_its_last_note),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
