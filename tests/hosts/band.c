// Keys, Bass and Band, through the real plugin. A beat is half a second, and a bar two seconds.

#include "consequent/band.h"
#include "lv2/names.h"
#include "lv2/view_messages.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

enum {
  KEYS = 1, // Channels, from 0
  BASS = 2,
  DRUMS = 9,
  CRASH = 49,
};

// Changes that no rule would foresee, under a tune.
static const uint8_t roots[] = {48, 44, 51, 46, 42, 49, 45, 50};

static host* band_with(host_options options, cq_lineup lineup)
{
  host* h = host_new(options);
  host_set(h, "mode", CQ_MODE_ACCOMPANY);
  host_set(h, "accompaniment", (float)lineup);
  host_roll(h, 1);
  return h;
}

static host* band(void)
{
  return band_with((host_options){.block = 1024}, CQ_LINEUP_BAND);
}

// Plays a major chord for a bar, on a channel from 0.
static void give_chord(host* h, uint8_t channel, double seconds, uint8_t root, uint8_t velocity)
{
  static const uint8_t above[] = {0, 7, 16};
  for (size_t i = 0; i < CQ_COUNT(above); ++i) {
    host_midi(h, seconds, 0x90 | channel, root + above[i], velocity);
    host_midi(h, seconds + 1.8, 0x80 | channel, root + above[i], 0);
  }
}

static own_notes part_of(const host* h, uint8_t channel, double from, double until)
{
  own_notes notes = notes_between(h, from, until);
  size_t kept = 0;
  for (size_t i = 0; i < notes.count; ++i) {
    notes.items[kept] = notes.items[i];
    kept += notes.items[i].channel == channel;
  }
  notes.count = kept;
  return notes;
}

static unsigned classes_at(const host* h, uint8_t channel, double seconds)
{
  const own_notes notes = part_of(h, channel, seconds - 2, seconds);
  unsigned classes = 0;
  for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
    classes |= note->off < 0 || note->off > host_frames(h, seconds) ? 1U << note->pitch % 12U : 0;
  }
  return classes;
}

static void assert_has_chord(const host* h, uint8_t keys, uint8_t bass, double seconds,
                             uint8_t root)
{
  assert_int_equal(classes_at(h, bass, seconds), 1U << root % 12U);
  assert_int_not_equal(classes_at(h, keys, seconds), 0);
  assert_int_equal(
      classes_at(h, keys, seconds) & ~cq_chord_classes(cq_chord_of(root, CQ_CHORD_MAJ)), 0);
}

TEST(it_has_the_left_hands_chord_on_its_beat_and_a_late_one_at_once)
{
  static const double lags[] = {0, -0.04, 0.015, 0.07};
  for (size_t i = 0; i < CQ_COUNT(lags); ++i) {
    host* h = band();
    for (size_t bar = 0; bar < CQ_COUNT(roots); ++bar) {
      give_chord(h, 0, 2.0 + 2.0 * (double)bar + lags[i], roots[bar], 80);
    }
    host_run_to(h, 18);
    for (size_t bar = 2; bar < CQ_COUNT(roots); ++bar) {
      const double line = 2.0 + 2.0 * (double)bar;
      assert_has_chord(h, KEYS, BASS, line + (lags[i] > 0.03 ? 0.1 : fmax(lags[i], 0) + 0.001),
                       roots[bar]);
      // A player who is only a little late is waited for, so that no wrong note sounds.
      assert_true(lags[i] > 0.03 || part_of(h, BASS, line - 0.1, line + 0.2).count == 1);
    }
    host_free(h);
  }
}

TEST(it_waits_for_the_whole_of_a_chord_whose_keys_are_not_together)
{
  host* h = band();
  for (size_t bar = 0; bar < CQ_COUNT(roots); ++bar) {
    static const uint8_t keys[] = {4, 7, 0};
    for (size_t i = 0; i < CQ_COUNT(keys); ++i) {
      host_midi(h, 1.995 + 2.0 * (double)bar + 0.01 * (double)i, 0x90, roots[bar] + keys[i], 80);
      host_midi(h, 3.8 + 2.0 * (double)bar, 0x80, roots[bar] + keys[i], 0);
    }
  }
  host_run_to(h, 18);
  for (size_t bar = 2; bar < CQ_COUNT(roots); ++bar) {
    const double line = 2.0 + 2.0 * (double)bar;
    assert_int_equal(part_of(h, BASS, line - 0.1, line + 0.2).count, 1);
    assert_int_equal(classes_at(h, BASS, line + 0.02), 1U << roots[bar] % 12U);
  }
  host_free(h);
}

TEST(chords_that_steer_lead_it_with_or_without_a_transport)
{
  for (int rolls = 0; rolls < 2; ++rolls) {
    host* h = band();
    host_roll(h, rolls);
    host_set(h, "steer_channel", 2);
    const double first = rolls ? 2 : 1.3;
    for (size_t bar = 0; bar < CQ_COUNT(roots); ++bar) {
      give_chord(h, 1, first + 2.0 * (double)bar - (bar % 2 ? 0.1 : 0), roots[bar], 80);
    }
    host_run_to(h, 18);
    for (size_t bar = 1; bar < CQ_COUNT(roots); ++bar) {
      assert_has_chord(h, KEYS + 1, BASS + 1, first + 2.0 * (double)bar + 0.002, roots[bar]);
    }
    host_free(h);
  }
}

TEST(each_lineup_has_its_own_channels_and_marks_every_downbeat_of_a_tune_that_does_not)
{
  static const unsigned channels[] = {1U << KEYS, 1U << KEYS,
                                      1U << KEYS | 1U << BASS | 1U << DRUMS};
  for (cq_lineup lineup = CQ_LINEUP_KEYS; lineup <= CQ_LINEUP_BAND; ++lineup) {
    host* h = band_with((host_options){.block = 1024}, lineup);
    host_run_to(
        h, host_melody(h, 0,
                       "r/2 E5 G5 E5*1.5 | r/2 D5 B4*2.5 | r*4 | r/2 C5 E5 C5*1.5 | r/2 A4*3.5"));
    const own_notes notes = notes_all(h);
    assert_int_equal(notes_channels(&notes), channels[lineup - CQ_LINEUP_KEYS]);
    for (int bar = 1; bar < 5; ++bar) {
      assert_true(notes_between(h, 2 * bar - 0.001, 2 * bar + 0.001).count > 0);
    }
    for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
      assert_true(note->channel == DRUMS || note->pitch < 69);
    }
    host_free(h);
  }
}

TEST(with_no_transport_it_starts_within_a_bar_and_takes_the_players_tempo)
{
  host* h = band();
  host_roll(h, 0);
  const double beat = 0.6;
  for (int i = 0; i < 32; ++i) {
    host_note(h, 1 + beat * i, 0.5, (uint8_t)(i % 4 ? 72 + 2 * (i % 3) : 48));
  }
  host_run_to(h, 1 + 32 * beat);
  assert_true(notes_between(h, 1, 1 + 4 * beat).count > 0);
  for (int i = 16; i < 32; ++i) {
    assert_true(part_of(h, DRUMS, 1 + beat * i - 0.04, 1 + beat * i + 0.04).count > 0);
  }
  host_free(h);
}

TEST(it_ends_on_the_tonic_after_the_player_and_starts_again_with_them)
{
  host* h = band();
  host_melody(h, host_melody(h, 0, TUNE), TUNE);
  host_run_to(h, 40);
  assert_int_equal(notes_sounding(h), 0);
  const own_notes bass = part_of(h, BASS, 0, 40);
  const own_note last = bass.items[bass.count - 1];
  assert_int_equal(last.pitch % 12, 7);
  assert_in_range(last.on, host_frames(h, 18), host_frames(h, 26));
  assert_int_equal(last.on % host_frames(h, 2), 0);
  assert_true(last.off - last.on > host_frames(h, 1.5));
  assert_int_equal(notes_between(h, (double)last.on / h->options.rate + 0.1, 40).count, 0);
  host_run_to(h, host_melody(h, 40, "G4 A4 B4 C5"));
  assert_true(part_of(h, BASS, 40, 42).count > 0);
  host_free(h);
}

TEST(a_lost_note_off_does_not_keep_it_playing)
{
  host* h = band();
  host_set(h, "thru", 0);
  host_midi(h, 0, 0x90, 55, 80);
  host_melody(h, 0, TUNE);
  host_run_to(h, 30);
  assert_true(notes_between(h, 12, 14).count > 0);
  assert_int_equal(notes_between(h, 24, 30).count, 0);
  host_free(h);
}

TEST(a_chord_that_is_held_keeps_it_playing_but_one_key_of_it_does_not)
{
  for (int way = 0; way < 4; ++way) {
    const uint8_t channel = (uint8_t)(way % 2);
    const bool is_held = way >= 2;
    host* h = band();
    host_set(h, "steer_channel", 2);
    give_chord(h, channel, 0, 48, 80);
    static const uint8_t keys[] = {48, 55, 64};
    for (size_t i = 0; i < CQ_COUNT(keys); ++i) {
      host_midi(h, 2, 0x90 | channel, keys[i], 80);
      if (i && !is_held) {
        host_midi(h, 3.8, 0x80 | channel, keys[i], 0);
      }
    }
    host_run_to(h, 44);
    assert_true(part_of(h, DRUMS, 8, 10).count > 0);
    assert_int_equal(part_of(h, DRUMS, 20, 30).count > 0, is_held);
    assert_int_equal(part_of(h, DRUMS, 40, 44).count, 0);
    host_free(h);
  }
}

TEST(a_stop_an_interrupt_or_a_switch_ends_it_at_once)
{
  for (int way = 0; way < 4; ++way) {
    host* h = band();
    host_run_to(h, host_melody(h, 0, TUNE) + 0.1);
    assert_true(notes_sounding(h) > 0);
    if (way == 0) {
      host_roll(h, 0);
    } else if (way == 1) {
      host_set_text(h, host_seconds(h), CQ_COMMAND_URI, "interrupt");
    } else {
      host_set(h, way == 2 ? "generate" : "mode", 0);
    }
    const double stopped = host_seconds(h);
    host_run_to(h, stopped + 0.06);
    assert_int_equal(notes_sounding(h), 0);
    host_run_to(h, stopped + 4);
    assert_int_equal(part_of(h, BASS, stopped, stopped + 4).count, 0);
    host_free(h);
  }
}

// Eighths up and down a scale for six bars, with the off-beat at a share of the beat.
static own_notes under_eighths(double off_beat, uint8_t velocity, float density)
{
  static const uint8_t pitches[] = {72, 74, 76, 77, 79, 77, 76, 74};
  host* h = band();
  host_set(h, "density", density);
  for (int i = 0; i < 48; ++i) {
    const double seconds = 0.25 * (i - i % 2) + (i % 2 ? 0.5 * off_beat : 0);
    host_midi(h, seconds, 0x90, pitches[i % 8], velocity);
    host_midi(h, seconds + 0.15, 0x80, pitches[i % 8], 0);
  }
  host_run_to(h, 12);
  const own_notes notes = notes_between(h, 6, 12);
  size_t off_beats = 0;
  for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
    const double place = fmod((double)note->on / h->options.rate, 0.5) / 0.5;
    assert_true(place < 0.05 || place > 0.95 || fabs(place - off_beat) < 0.05);
    off_beats += fabs(place - off_beat) < 0.05;
  }
  assert_true(off_beats > 0 || density < 0.5F);
  host_free(h);
  return notes;
}

static double mean_velocity(const own_notes* notes)
{
  double sum = 0;
  for (size_t i = 0; i < notes->count; ++i) {
    sum += notes->items[i].velocity;
  }
  return sum / (double)notes->count;
}

TEST(it_follows_the_players_swing_and_loudness_and_density_thins_or_fills_it)
{
  const own_notes soft = under_eighths(0.5, 40, 0.5F);
  const own_notes loud = under_eighths(2.0 / 3, 110, 0.5F);
  assert_true(mean_velocity(&soft) < 45 && mean_velocity(&loud) > 85);
  assert_true(under_eighths(0.5, 80, 0).count < soft.count * 4 / 5);
  assert_true(under_eighths(0.5, 80, 1).count > soft.count * 5 / 4);
}

TEST(at_the_least_density_a_styles_bass_strikes_twice_in_a_bar_at_most)
{
  for (int style = 13; style <= 16; ++style) {
    host* h = band();
    host_set(h, "style", (float)style);
    host_set(h, "density", 0);
    for (int bar = 0; bar < 6; ++bar) {
      give_chord(h, 0, 2.0 * bar, 48, 80);
    }
    host_run_to(h, 12);
    assert_in_range(part_of(h, BASS, 3.9, 11.9).count, 4, 8);
    host_free(h);
  }
}

TEST(in_a_second_chorus_it_knows_the_form_and_marks_its_end)
{
  static const uint8_t blues[] = {41, 46, 41, 41, 46, 46, 41, 41, 48, 46, 41, 48};
  host* h = band();
  host_set(h, "style", 14);
  for (size_t bar = 0; bar < 29; ++bar) {
    give_chord(h, 0, 2.0 * (double)bar, blues[bar % 12], 80);
  }
  // The player leaves a bar out, and the band makes its change alone.
  give_chord(h, 0, 60, blues[6], 80);
  for (size_t bar = 31; bar < 37; ++bar) {
    if (bar != 32) {
      give_chord(h, 0, 2.0 * (double)bar, blues[bar % 12], 80);
    }
  }
  host_run_to(h, 74);
  assert_int_equal(classes_at(h, BASS, 64.01), 1U << blues[8] % 12U);
  for (int bar = 25; bar <= 36; ++bar) {
    const own_notes drums = part_of(h, DRUMS, 2 * bar - 0.03, 2 * bar + 0.03);
    bool crashes = false;
    for (size_t i = 0; i < drums.count; ++i) {
      crashes |= drums.items[i].pitch == CRASH;
    }
    assert_int_equal(crashes, bar == 36);
  }
  host_free(h);
}

TEST(after_two_laps_it_keeps_the_changes_and_their_basses_under_a_long_solo)
{
  static const unsigned basses[] = {0, 11, 9, 5};
  host* h = band();
  for (int lap = 0; lap < 2; ++lap) {
    host_melody(h, 8 * lap, "C3+E3+G3*4 B2+D3+G3*4 A2+C3+E3*4 F2+A2+C3*4");
    host_melody(h, 8 * lap, "E5*2 G5 E5 | D5*2 B4 D5 | C5*2 E5 C5 | A4*2 C5 A4");
  }
  for (int lap = 2; lap < 6; ++lap) {
    host_melody(h, 8 * lap, "G5 E5 C5 E5 | G5 D5 G5*2 | E5 C5/2 D5/2 E5 G5 | C5 E5 C5*2");
  }
  host_run_to(h, 48);
  for (int bar = 8; bar < 24; ++bar) {
    assert_int_equal(classes_at(h, BASS, 2 * bar + 0.01), 1U << basses[bar % 4]);
  }
  host_free(h);
}

TEST(a_boogie_in_open_fifths_gets_no_minor_chords)
{
  static const uint8_t blues[] = {48, 48, 48, 48, 41, 41, 48, 48, 43, 41, 48, 48};
  host* h = band();
  for (size_t eighth = 0; eighth < 8 * CQ_COUNT(blues); ++eighth) {
    host_note(h, 0.25 * (double)eighth, 0.22, blues[eighth / 8]);
    host_note(h, 0.25 * (double)eighth, 0.22,
              (uint8_t)(blues[eighth / 8] + (eighth % 4 < 2 ? 7 : 9)));
  }
  host_run_to(h, 24);
  for (size_t bar = 1; bar < CQ_COUNT(blues); ++bar) {
    assert_has_chord(h, KEYS, BASS, 2.0 * (double)bar + 0.01, blues[bar]);
  }
  host_free(h);
}

TEST(a_styles_bass_keeps_walking_after_the_left_hand_has_been_learnt)
{
  for (int seed = 0; seed < 3; ++seed) {
    host* h = band();
    host_set(h, "style", 14);
    host_set(h, "seed", (float)seed);
    for (size_t bar = 0; bar < 24; ++bar) {
      give_chord(h, 0, 2.0 * (double)bar, roots[bar % 4], 80);
      host_midi(h, 2.0 * (double)bar + 1, 0x90, roots[bar % 4] + 31, 90);
      host_midi(h, 2.0 * (double)bar + 1.8, 0x80, roots[bar % 4] + 31, 0);
    }
    host_run_to(h, 48);
    assert_true(4 * part_of(h, BASS, 39.9, 47.9).count >= 3 * part_of(h, BASS, 7.9, 15.9).count);
    host_free(h);
  }
}

TEST(under_a_line_the_blues_style_plays_the_twelve_bars)
{
  host* h = band();
  host_set(h, "style", 15);
  double end = 0;
  for (int i = 0; i < 6; ++i) {
    end = host_melody(
        h, end,
        "F4/2 Ab4/2 Bb4/2 C5/2 Eb5 C5 | Bb4 Ab4/2 F4*2.5 | F4/2 Ab4/2 F4 Eb4 F4 | F4*2 C4 Eb4");
  }
  host_run_to(h, end);
  // The key is right from the first chorus, though the line has the notes of A flat major.
  assert_int_equal(classes_at(h, BASS, 4.01), 1U << 5U);
  assert_int_equal(classes_at(h, BASS, 8.01), 1U << 10U);
  static const int bars[][2] = {{0, 5}, {2, 5}, {4, 10}, {6, 5}, {10, 5}};
  for (size_t i = 0; i < CQ_COUNT(bars); ++i) {
    assert_int_equal(classes_at(h, BASS, 24.01 + 2 * bars[i][0]), 1U << (unsigned)bars[i][1]);
  }
  host_free(h);
}

TEST(the_jazz_style_forces_no_blues_on_a_tune)
{
  host* h = band();
  host_set(h, "style", 14);
  double end = 0;
  for (int i = 0; i < 6; ++i) {
    end = host_melody(h, end, "C5 E5 G5 E5 | B4 D5 G4 B4");
  }
  host_run_to(h, end);
  // A blues has no dominant in its sixth bar or its eighth.
  assert_int_equal(classes_at(h, BASS, 10.01) & classes_at(h, BASS, 14.01), 1U << 7U);
  host_free(h);
}

TEST(it_plays_a_chord_that_was_chosen_for_a_place_in_the_song)
{
  host* h = band();
  const cq_chosen_chord chosen = {.start = 8 * (cq_ticks)CQ_QUARTER,
                                  .length = 4 * CQ_QUARTER,
                                  .chord = cq_chord_of(3, CQ_CHORD_MAJ),
                                  .in_song = true};
  const struct {
    LV2_Atom_Object_Body object;
    LV2_Atom_Property_Body value;
    cq_chosen_chord chosen;
  } message = {{0, host_map(h, CQ_CHORD_URI)},
               {host_map(h, LILV_NS_RDF "value"), 0, {sizeof(chosen), h->forge.Chunk}},
               chosen};
  host_send(h, 0, h->forge.Object, &message, sizeof(message));
  host_run_to(h, host_melody(h, 0, TUNE));
  assert_has_chord(h, KEYS, BASS, 4.001, 3);
  assert_int_not_equal(classes_at(h, BASS, 6.001), 1U << 3U);
  host_free(h);
}

TEST(range_and_scale_bound_its_notes_whatever_the_player_gives)
{
  host* h = band_with((host_options){.block = 1024}, CQ_LINEUP_KEYS);
  host_set(h, "lowest", 45);
  host_set(h, "highest", 62);
  host_set(h, "key", 8);
  for (size_t bar = 0; bar < CQ_COUNT(roots); ++bar) {
    give_chord(h, 0, 2.0 * (double)bar, roots[bar], 80);
  }
  host_run_to(h, 16);
  const own_notes notes = notes_all(h);
  assert_float_equal(notes_share(&notes, TUNE), 1, 0);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_in_range(notes.items[i].pitch, 45, 62);
  }
  host_free(h);
}

// Plays loosely, and now and then throws a switch.
static own_notes at_random(host_options options, uint64_t seed)
{
  static const char* const controls[] = {"accompaniment", "channel", "mode", "clock", "generate"};
  static const float values[][3] = {{1, 3, 4}, {0, 0, 5}, {2, 2, 0}, {0, 0, 2}, {1, 1, 0}};
  cq_random random = {seed};
  host* h = band_with(options, CQ_LINEUP_BAND);
  host_set(h, "thru", 0);
  for (int beat = 0; beat < 48; ++beat) {
    host_run_to(h, 0.5 * beat + 0.25);
    for (size_t keys = cq_random_below(&random, 4); keys--;) {
      host_note(h, 0.5 * beat + 0.45 + 0.1 * cq_random_unit(&random), 0.3,
                (uint8_t)(40 + cq_random_below(&random, 40)));
    }
    const size_t control = cq_random_below(&random, 6 * CQ_COUNT(controls));
    if (control < CQ_COUNT(controls)) {
      host_set(h, controls[control], PICK(&random, values[control]));
    }
  }
  host_run_to(h, 60);
  assert_int_equal(notes_sounding(h), 0);
  const own_notes notes = notes_all(h);
  for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
    assert_true(note->off - note->on >= host_frames(h, 0.05));
  }
  host_free(h);
  return notes;
}

TEST(whatever_is_played_its_notes_end_and_are_the_same_in_any_host)
{
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const own_notes usual = at_random((host_options){.block = 256}, 1000 * seed);
    const own_notes exported =
        at_random((host_options){.block = 1999, .exporting = true}, 1000 * seed);
    notes_assert_equal(&usual, &exported);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_has_the_left_hands_chord_on_its_beat_and_a_late_one_at_once),
      cmocka_unit_test(it_waits_for_the_whole_of_a_chord_whose_keys_are_not_together),
      cmocka_unit_test(chords_that_steer_lead_it_with_or_without_a_transport),
      cmocka_unit_test(
          each_lineup_has_its_own_channels_and_marks_every_downbeat_of_a_tune_that_does_not),
      cmocka_unit_test(with_no_transport_it_starts_within_a_bar_and_takes_the_players_tempo),
      cmocka_unit_test(it_ends_on_the_tonic_after_the_player_and_starts_again_with_them),
      cmocka_unit_test(a_lost_note_off_does_not_keep_it_playing),
      cmocka_unit_test(a_chord_that_is_held_keeps_it_playing_but_one_key_of_it_does_not),
      cmocka_unit_test(a_stop_an_interrupt_or_a_switch_ends_it_at_once),
      cmocka_unit_test(it_follows_the_players_swing_and_loudness_and_density_thins_or_fills_it),
      cmocka_unit_test(at_the_least_density_a_styles_bass_strikes_twice_in_a_bar_at_most),
      cmocka_unit_test(in_a_second_chorus_it_knows_the_form_and_marks_its_end),
      cmocka_unit_test(after_two_laps_it_keeps_the_changes_and_their_basses_under_a_long_solo),
      cmocka_unit_test(a_boogie_in_open_fifths_gets_no_minor_chords),
      cmocka_unit_test(a_styles_bass_keeps_walking_after_the_left_hand_has_been_learnt),
      cmocka_unit_test(under_a_line_the_blues_style_plays_the_twelve_bars),
      cmocka_unit_test(the_jazz_style_forces_no_blues_on_a_tune),
      cmocka_unit_test(it_plays_a_chord_that_was_chosen_for_a_place_in_the_song),
      cmocka_unit_test(range_and_scale_bound_its_notes_whatever_the_player_gives),
      cmocka_unit_test(whatever_is_played_its_notes_end_and_are_the_same_in_any_host),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
