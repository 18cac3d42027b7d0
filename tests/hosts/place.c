// The player's turns and ours move one place in the form on, and chords that steer overrule it.
// A bar is two seconds.

#include "consequent/base.h"
#include "consequent/event.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

// Six bars, so that no turn of four begins at the same place twice running.
static const char* const loop[] = {"C2+G2+E3*4",  "A1+E2+C3*4", "D2+A2+F3*4",
                                   "Bb1+F2+D3*4", "F2+C3+A3*4", "G1+D2+B2*4"};
static const char* const tunes[] = {"E5 G5 E5 C5", "C5 E5 A5*2",  "F5 E5 D5 A4",
                                    "D5 F5 D5*2",  "C5 A4 C5 F5", "D5 B4 G4*2"};
static const int roots[] = {0, 9, 2, 10, 5, 7};

static host* after_bars(cq_mode mode, int bars)
{
  host* h = host_new((host_options){.block = 1024, .exporting = true});
  host_set(h, "mode", (float)mode);
  host_set(h, "generate", 0);
  host_set(h, "thru", 0);
  host_roll(h, 1);
  for (int bar = 0; bar < bars; ++bar) {
    host_melody(h, 2 * bar, loop[bar % 6]);
    host_melody(h, 2 * bar, tunes[bar % 6]);
  }
  host_run_to(h, 2 * bars - 0.5);
  host_set(h, "generate", 1);
  return h;
}

// The pitch class of our lowest note that sounds at a time.
static int bass_at(const host* h, double seconds)
{
  const own_notes notes = notes_between(h, seconds - 4, seconds);
  int lowest = CQ_PITCHES;
  for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
    if (note->off < 0 || note->off > host_frames(h, seconds)) {
      lowest = CQ_MIN(lowest, note->pitch);
    }
  }
  assert_true(lowest < CQ_PITCHES);
  return lowest % 12;
}

static void assert_in_place(const host* h, int from_bar, int until_bar)
{
  for (int bar = from_bar; bar < until_bar; ++bar) {
    assert_int_equal(bass_at(h, 2 * bar + 0.2), roots[bar % 6]);
  }
}

TEST(an_answer_and_a_continuation_come_in_where_the_form_has_got_to)
{
  for (int bars = 14; bars < 17; ++bars) {
    for (cq_mode mode = CQ_MODE_ANSWER; mode <= CQ_MODE_CONTINUE; ++mode) {
      host* h = after_bars(mode, bars);
      host_set(h, "bars", 4);
      host_run_to(h, 2 * bars + 8);
      assert_in_place(h, bars + 1, bars + 4);
      host_free(h);
    }
  }
}

TEST(in_trading_the_form_goes_on_through_a_turn_that_the_player_leaves_out)
{
  host* h = after_bars(CQ_MODE_TRADE, 20);
  host_run_to(h, 64);
  assert_in_place(h, 20, 24);
  assert_in_place(h, 28, 32);
  host_free(h);
}

TEST(chords_that_steer_govern_the_bass_whether_early_or_late_and_do_not_wear_it_down)
{
  static const char* const chords[] = {"E0+G#0+B0*4", "F#0+A0+C#1*4", "B0+D#1+F#1*4"};
  static const int basses[] = {4, 6, 11};
  static const double lags[] = {-0.2, -0.03, 0, 0.02};
  for (size_t i = 0; i < CQ_COUNT(lags); ++i) {
    host* h = after_bars(CQ_MODE_CONTINUE, 12);
    host_set(h, "split", 31);
    for (int bar = 13; bar < 25; ++bar) {
      host_melody(h, 2 * bar + lags[i], chords[bar % 3]);
    }
    host_run_to(h, 50);
    for (int bar = 15; bar < 25; ++bar) {
      assert_int_equal(bass_at(h, 2 * bar + 0.04), basses[bar % 3]);
      assert_int_equal(bass_at(h, 2 * bar + 1), basses[bar % 3]);
    }
    const own_notes notes = notes_between(h, 30, 50);
    for (size_t n = 0; n < notes.count; ++n) {
      assert_true(notes.items[n].pitch >= 26);
    }
    host_free(h);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_answer_and_a_continuation_come_in_where_the_form_has_got_to),
      cmocka_unit_test(in_trading_the_form_goes_on_through_a_turn_that_the_player_leaves_out),
      cmocka_unit_test(
          chords_that_steer_govern_the_bass_whether_early_or_late_and_do_not_wear_it_down),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
