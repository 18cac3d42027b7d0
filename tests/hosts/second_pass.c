// A track that is played again: the journal knows what lies further on in the song.

#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

enum {
  PASS_BARS = 24, // From the start of one pass to the next
  PASS_SECONDS = 2 * PASS_BARS,
};

// A root for each bar, in semitones above C, or a dash for a bar's rest.
static void play_pass(host* h, int pass, const char* roots)
{
  static const uint8_t figure[] = {0, 7, 12, 16};
  const double start = pass * PASS_SECONDS;
  host_run_to(h, start);
  host_locate(h, 0);
  host_roll(h, 1);
  for (int bar = 0; roots[bar]; ++bar) {
    for (int i = 0; roots[bar] != '-' && i < 4; ++i) {
      const int root = 48 + roots[bar] - '0';
      host_note(h, start + 2 * bar + 0.5 * i, 0.48, (uint8_t)(root + figure[i]));
      host_note(h, start + 2 * bar + 0.5 * i, 0.48, (uint8_t)(root + 12 + figure[1 + i % 3]));
    }
  }
  host_run_to(h, start + PASS_SECONDS - 1);
  host_roll(h, 0);
}

// In bars of a pass, counted from 0.
static own_notes notes_in(const host* h, int pass, double from, double until)
{
  return notes_between(h, pass * PASS_SECONDS + 2 * from, pass * PASS_SECONDS + 2 * until);
}

TEST(an_answer_fills_a_known_gap_up_to_the_re_entry)
{
  // The longer one parts two takes.
  static const char* const tracks[] = {"07---0507", "07------0507"};
  for (int i = 0; i < 2; ++i) {
    const int re_entry = 5 + 3 * i;
    host* h = host_new((host_options){0});
    play_pass(h, 0, tracks[i]);
    play_pass(h, 1, tracks[i]);
    assert_true(!i || !notes_in(h, 0, re_entry - 1, re_entry).count);
    for (int bar = 3; bar < re_entry; ++bar) {
      assert_true(notes_in(h, 1, bar, bar + 1).count >= 4);
    }
    assert_true(notes_in(h, 1, re_entry - 0.5, re_entry).count > 0);
    assert_int_equal(notes_in(h, 1, re_entry - 0.02, re_entry + 4).count, 0);
    host_free(h);
  }
}

TEST(it_keeps_out_of_a_rest_that_it_knows_to_be_short)
{
  host* h = host_new((host_options){0});
  play_pass(h, 0, "0570-0570");
  play_pass(h, 1, "0570-0570");
  assert_true(notes_in(h, 0, 4, 5).count > 0);
  assert_int_equal(notes_in(h, 1, 0, 9).count, 0);
  assert_true(notes_in(h, 1, 9, 12).count > 0);
  host_free(h);
}

static int bass_in(const host* h, int pass, int bar)
{
  const own_notes notes = notes_in(h, pass, bar - 0.02, bar + 0.98);
  int bass = CQ_PITCHES;
  for (size_t i = 0; i < notes.count; ++i) {
    bass = CQ_MIN(bass, notes.items[i].pitch);
  }
  return bass % 12;
}

TEST(bars_that_were_taken_out_of_the_track_keep_their_chords)
{
  host* h = host_new((host_options){0});
  play_pass(h, 0, "057003810570");
  play_pass(h, 1, "0570----0570");
  assert_true(bass_in(h, 1, 5) == 3 && bass_in(h, 1, 6) == 8 && bass_in(h, 1, 7) == 1);

  // Other playing at the same place is not held to them.
  play_pass(h, 2, "2929");
  assert_true(notes_in(h, 2, 5, 7).count > 0);
  assert_int_equal(bass_in(h, 2, 5), 9);
  assert_int_equal(bass_in(h, 2, 6), 2);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_answer_fills_a_known_gap_up_to_the_re_entry),
      cmocka_unit_test(it_keeps_out_of_a_rest_that_it_knows_to_be_short),
      cmocka_unit_test(bars_that_were_taken_out_of_the_track_keep_their_chords),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
