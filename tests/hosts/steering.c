// Each musical control, measured by its effect on what the whole plugin plays.

#include "consequent/base.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

enum {
  SEEDS = 4
};

typedef struct {
  const char* symbol;
  float value;
} setting;

// The answers to a melody for several seeds, one after another, with up to two controls set.
static own_notes answers_to(const char* melody, setting first, setting second)
{
  own_notes all = {.count = 0};
  for (int seed = 0; seed < SEEDS; ++seed) {
    host* h = host_new((host_options){.block = 1024});
    host_set(h, "seed", (float)seed);
    host_set(h, first.symbol, first.value);
    if (second.symbol) {
      host_set(h, second.symbol, second.value);
    }
    host_roll(h, 1);
    host_run_to(h, host_melody(h, 0, melody) + 14);
    const own_notes notes = notes_all(h);
    assert_true(notes.count > 0);
    for (size_t i = 0; i < notes.count; ++i) {
      all.items[all.count++] = notes.items[i];
    }
    host_free(h);
  }
  return all;
}

static own_notes answers(const char* symbol, float value)
{
  return answers_to(TUNE, (setting){symbol, value}, (setting){0});
}

static int step_at(const own_notes* notes, size_t i)
{
  return notes->items[i + 1].pitch - notes->items[i].pitch;
}

// The share of pairs of intervals that the tune has too, give or take a semitone.
static double familiar_share(const own_notes* notes)
{
  cq_note tune[TUNE_NOTES];
  melody_read(TUNE, (cq_metre){4, 4}, tune, TUNE_NOTES);
  double familiar = 0;
  for (size_t i = 0; i + 2 < notes->count; ++i) {
    bool known = false;
    for (size_t j = 0; j + 2 < TUNE_NOTES; ++j) {
      known = known || (abs(tune[j + 1].pitch - tune[j].pitch - step_at(notes, i)) <= 1 &&
                        abs(tune[j + 2].pitch - tune[j + 1].pitch - step_at(notes, i + 1)) <= 1);
    }
    familiar += known;
  }
  return familiar / (double)notes->count;
}

TEST(surprise_leaves_what_was_heard)
{
  const own_notes familiar = answers("surprise", 0);
  const own_notes adventurous = answers("surprise", 1);
  assert_true(familiar_share(&familiar) >= familiar_share(&adventurous) + 0.2);
}

TEST(fidelity_keeps_to_the_phrase)
{
  const own_notes free = answers("fidelity", 0);
  const own_notes faithful = answers("fidelity", 1);
  assert_true(familiar_share(&faithful) >= familiar_share(&free) + 0.1);
}

TEST(density_gives_about_half_to_twice_the_notes)
{
  const size_t usual = answers("density", 0.5F).count;
  assert_in_range(100 * answers("density", 0).count / usual, 35, 70);
  assert_in_range(100 * answers("density", 1).count / usual, 150, 250);
}

TEST(bars_sets_the_length)
{
  for (int bars = 1; bars <= 6; bars += 5) {
    const own_notes notes = answers("bars", (float)bars);
    const double length = (double)notes.items[notes.count - 1].off / 96000 - TUNE_SECONDS / 2.0;
    assert_true(fabs(length - bars) <= 1.25);
  }
}

TEST(lowest_and_highest_bound_every_note)
{
  const own_notes notes = answers_to(TUNE, (setting){"lowest", 79}, (setting){"highest", 88});
  for (size_t i = 0; i < notes.count; ++i) {
    assert_in_range(notes.items[i].pitch, 79, 88);
  }
}

TEST(key_and_scale_replace_what_was_heard)
{
  const own_notes notes = answers_to(TUNE, (setting){"key", 4}, (setting){"scale", 8});
  assert_true(notes_share(&notes, "Eb4 Gb4 Ab4 Bb4 Db4") == 1);
}

TEST(texture_gives_chords_or_one_line)
{
  for (int melody = 0; melody < 2; ++melody) {
    const own_notes notes = answers_to("C4+E4+G4 C4+F4+A4 D4+G4+B4 E4+G4+C5 | C4+F4+A4 C4+E4+G4 "
                                       "B3+D4+G4*2",
                                       (setting){"texture", (float)melody}, (setting){0});
    size_t together = 0;
    for (size_t i = 1; i < notes.count; ++i) {
      together += notes.items[i].on == notes.items[i - 1].on;
    }
    assert_true(melody ? together == 0 : 2 * together >= notes.count);
  }
}

TEST(ritard_slows_into_the_end)
{
  const own_notes steady = answers("ritard", 0);
  const own_notes slowing = answers("ritard", 1);
  assert_int_equal(slowing.items[0].on, steady.items[0].on);
  assert_true(slowing.items[slowing.count - 1].on > steady.items[steady.count - 1].on + 2400);
}

TEST(the_players_clock_answers_in_their_tempo_over_the_hosts)
{
  host* h = host_new((host_options){.block = 1024});
  host_set(h, "clock", 2);
  h->transport.tempo = 100;
  const double end = host_melody(h, 0, TUNE);
  h->transport.tempo = 133;
  host_roll(h, 1);
  host_run_to(h, end + 14);
  const own_notes notes = notes_all(h);
  assert_true(notes.count > 4);
  for (size_t i = 1; i < notes.count; ++i) {
    const double gap = (double)(notes.items[i].on - notes.items[i - 1].on) / h->options.rate;
    assert_true(fabs(remainder(gap, 0.15)) < 0.02);
  }
  host_free(h);
}

TEST(the_pitch_links_take_the_contour_or_the_notes)
{
  static const char rising[] = "C4 D4 E4 F4 | G4 A4 B4 C5";
  const own_notes contour = answers_to(rising, (setting){"pitch_link", 1}, (setting){0});
  size_t rises = 0;
  for (size_t i = 0; i + 1 < contour.count; ++i) {
    rises += step_at(&contour, i) > 0;
  }
  assert_true(10 * rises >= 7 * contour.count);

  static const char sparse[] = "C4 D4 G4 D4 | G4 C5 D4 G4";
  double shares[4];
  for (int link = 0; link < 4; ++link) {
    const own_notes notes = answers_to(sparse, (setting){"pitch_link", (float)link}, (setting){0});
    shares[link] = notes_share(&notes, sparse);
  }
  assert_true(shares[2] == 1 && shares[3] > shares[0]);
}

TEST(the_rhythm_links_keep_the_busy_and_calm_beats_or_the_very_rhythm)
{
  static const char uneven[] = "G4/2 A4/2 B4 C5/2 B4/2 A4 | B4/2 C5/2 D5 C5/2 A4/2 F#4";
  int alternations[3] = {0};
  int same_counts[3] = {0};
  for (int link = 0; link < 3; ++link) {
    const own_notes notes =
        answers_to(uneven, (setting){"rhythm_link", (float)link}, (setting){"density", 1});
    int counts[16] = {0};
    for (size_t i = 0; i < notes.count; ++i) {
      ++counts[CQ_MIN(notes.items[i].on / 24000 - 8, 15)];
    }
    for (int beat = 2; beat < 6; ++beat) {
      alternations[link] +=
          (counts[beat] - counts[beat - 1]) * (counts[beat + 1] - counts[beat]) < 0;
      same_counts[link] += counts[beat] * counts[beat + 1] == 2 * SEEDS * SEEDS;
    }
  }
  assert_true(alternations[1] == 4 && same_counts[2] == 4 && same_counts[0] < 4);
}

TEST(a_gesture_draws_the_line)
{
  for (int rising = 0; rising < 2; ++rising) {
    host* h = host_playing(TUNE);
    host_set_text(h, 1, CQ_GESTURE_URI, rising ? "60 84" : "84 60");
    host_run_to(h, 20);
    const own_notes first = notes_between(h, 8, 10.5);
    const own_notes last = notes_between(h, 14, 20);
    assert_true((notes_mean_pitch(&last) - notes_mean_pitch(&first)) * (rising ? 1 : -1) > 9);
    host_free(h);
  }
}

TEST(held_chords_steer_the_melody_from_the_beat_they_are_struck_on)
{
  static const char* const chords[] = {"C2+E2+G2*4", "Ab2+C2+Eb2*4", "D2+F#2+A2*4"};
  host* h = host_playing(TUNE);
  host_set(h, "mode", 1);
  host_set(h, "split", 55);
  host_set(h, "pitch_link", 2);
  for (size_t i = 0; i < CQ_COUNT(chords); ++i) {
    const double start = 12 + 2 * (double)i;
    host_melody(h, start, chords[i]);
    host_run_to(h, start + 2);
    const own_notes notes = notes_between(h, start, start + 2);
    assert_true(notes_share(&notes, chords[i]) == 1);
  }
  host_run_to(h, 19);
  assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES);
  host_free(h);
}

TEST(trades_fours_on_the_bar_line)
{
  host* h = host_playing(TUNE);
  host_set(h, "mode", 3);
  host_melody(h, 16, TUNE);
  host_run_to(h, 40);
  for (int turn = 0; turn < 4; ++turn) {
    const own_notes notes = notes_between(h, 8 * turn, 8 * turn + 8);
    assert_int_equal(notes.count > 0, turn % 2);
    assert_true(!notes.count || notes.items[0].on == host_frames(h, 8 * turn));
  }
  host_free(h);
}

TEST(the_trigger_has_it_play_over_the_player_until_the_interrupt)
{
  for (int pedals = 0; pedals < 2; ++pedals) {
    host* h = host_playing(TUNE " " TUNE);
    host_set(h, pedals ? "trigger_cc" : "trigger_key", 20);
    host_set(h, pedals ? "interrupt_cc" : "interrupt_key", 21);
    host_set(h, "channel", 2);
    host_midi(h, 7.7, pedals ? 0xB0 : 0x90, 20, 127);
    host_midi(h, 11.1, pedals ? 0xB0 : 0x90, 21, 127);
    host_run_to(h, 16);
    const own_notes notes = notes_all(h);
    assert_true(notes.count >= 3);
    assert_int_equal(notes.items[0].on, host_frames(h, 8));
    assert_true(notes.items[notes.count - 1].off <= host_frames(h, 11.1));
    host_free(h);
  }
}

TEST(blend_weighs_the_style_against_the_memory)
{
  snapshot memory = snapshot_of_melody("C4*2 G4*2 | E4*2 C5*2 | G4*2 C4*2 | E4*2 G4*2");
  snapshot runs = snapshot_of_melody("C4/4 D4/4 E4/4 F4/4 G4/4 A4/4 B4/4 C5/4 B4/4 A4/4 G4/4 F4/4 "
                                     "E4/4 D4/4 C4/4 D4/4 E4/4 F4/4 G4/4 A4/4 G4/4 F4/4 E4/4 D4/4");
  const cq_bytes* style = snapshot_find(&runs, CQ_MEMORY_URI);
  cq_bytes* own = snapshot_find(&memory, CQ_OWN_STYLE_URI);
  own->size = 0;
  cq_put(own, style->data, style->size);
  for (int blend = 0; blend < 2; ++blend) {
    host* h = host_playing("");
    snapshot_restore(h, &memory);
    host_set(h, "mode", 1);
    host_set(h, "style", 1);
    host_set(h, "blend", (float)blend);
    host_run_to(h, 12);
    const own_notes notes = notes_all(h);
    size_t quick = 0;
    for (size_t i = 1; i < notes.count; ++i) {
      quick += notes.items[i].on - notes.items[i - 1].on <= host_frames(h, 0.125);
    }
    assert_true(notes.count > 4 && (blend ? 2 * quick > notes.count : quick == 0));
    host_free(h);
  }
  snapshot_free(&runs);
  snapshot_free(&memory);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(surprise_leaves_what_was_heard),
      cmocka_unit_test(fidelity_keeps_to_the_phrase),
      cmocka_unit_test(density_gives_about_half_to_twice_the_notes),
      cmocka_unit_test(bars_sets_the_length),
      cmocka_unit_test(lowest_and_highest_bound_every_note),
      cmocka_unit_test(key_and_scale_replace_what_was_heard),
      cmocka_unit_test(texture_gives_chords_or_one_line),
      cmocka_unit_test(ritard_slows_into_the_end),
      cmocka_unit_test(the_players_clock_answers_in_their_tempo_over_the_hosts),
      cmocka_unit_test(the_pitch_links_take_the_contour_or_the_notes),
      cmocka_unit_test(the_rhythm_links_keep_the_busy_and_calm_beats_or_the_very_rhythm),
      cmocka_unit_test(a_gesture_draws_the_line),
      cmocka_unit_test(held_chords_steer_the_melody_from_the_beat_they_are_struck_on),
      cmocka_unit_test(trades_fours_on_the_bar_line),
      cmocka_unit_test(the_trigger_has_it_play_over_the_player_until_the_interrupt),
      cmocka_unit_test(blend_weighs_the_style_against_the_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
