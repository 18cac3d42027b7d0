// Accompany mode, and harmonised answers, through the real plugin.

#include "consequent/base.h"
#include "music/sonority.h"
#include "realtime/keys.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#define RUNS "G4/4 A4/4 B4/4 C5/4 D5/4 C5/4 B4/4 A4/4 B4/4 C5/4 D5/4 E5/4 F#5/4 E5/4 D5/4 C5/4 "

static host* accompanying(host_options options, bool three_parts)
{
  host* h = host_new(options);
  host_set(h, "mode", 2);
  host_set(h, "accompaniment", three_parts);
  host_roll(h, 1);
  return h;
}

static own_notes finish(host* h, const char* text)
{
  host_run_to(h, host_melody(h, host_seconds(h), text) + 1);
  const own_notes notes = notes_all(h);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
  return notes;
}

static own_notes accompanied_with(const char* symbol, float value, bool three_parts)
{
  host* h = accompanying((host_options){0}, three_parts);
  host_set(h, symbol, value);
  return finish(h, TUNE);
}

// The highest key that the player strikes at a frame, or 0.
static int struck_at(const host* h, int64_t frame)
{
  int pitch = 0;
  for (size_t i = 0; i < h->input.count; ++i) {
    const host_message* message = &h->input.items[i];
    const cq_midi midi = cq_midi_read(message->bytes, message->size);
    if (message->frame == frame && midi.kind == CQ_MIDI_KEY_DOWN) {
      pitch = CQ_MAX(pitch, midi.pitch);
    }
  }
  return pitch;
}

// Each of our notes comes with one of the player's, and each of theirs on a beat has a chord under
// it.
static void assert_met(host* h, const char* text, size_t voices)
{
  const double end = host_melody(h, 0, text);
  host_run_to(h, end + 1);
  const own_notes notes = notes_all(h);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_true(struck_at(h, notes.items[i].on));
  }
  size_t clashes = 0;
  for (int beat = 0; beat < 2 * end; ++beat) {
    const int64_t frame = host_frames(h, beat / 2.0);
    const int tune = struck_at(h, frame);
    size_t met = 0;
    for (size_t i = 0; tune && i < notes.count; ++i) {
      const own_note* note = &notes.items[i];
      met += note->on <= frame && note->off > frame && note->pitch <= tune;
      clashes += note->on == frame && beat % 2 == 0 && cq_is_clash(tune - note->pitch);
    }
    assert_int_equal(met, tune ? voices : 0);
  }
  // A weak beat may pass over the chord. Among three parts, a dominant seventh may come under the
  // leading note.
  assert_true(clashes <= (voices > 1));
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
}

TEST(each_beat_meets_a_consonance_in_its_own_frame_from_the_first_on)
{
  assert_met(accompanying((host_options){0}, false), TUNE, 1);
  assert_met(accompanying((host_options){0}, true), TUNE, 3);
}

TEST(fast_notes_never_wait_even_for_a_stalled_worker)
{
  for (int turn = 0; turn < 4; ++turn) {
    host* h = accompanying((host_options){0}, turn % 2);
    h->worker = turn < 2 ? WORKER_SOUND : WORKER_STALLED;
    assert_met(h, RUNS RUNS "G4*2", turn % 2 ? 3 : 1);
  }
}

TEST(quick_notes_pass_over_the_harmony_of_their_beat)
{
  const own_notes notes = finish(accompanying((host_options){.rate = 48000}, false), RUNS RUNS);
  assert_in_range(notes.count, 4, 8);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_int_equal(notes.items[i].on % 24000, 0);
  }
}

TEST(a_chord_that_steers_is_obeyed_whatever_the_tune)
{
  for (int parts = 0; parts < 2; ++parts) {
    host* h = accompanying((host_options){0}, parts);
    host_set(h, "split", 60);
    host_melody(h, 0, "C3+E3+G3*8");
    const own_notes notes = finish(h, "r/2 E5/2 E5 B4 G#5 | D5 F5 A5 B5");
    assert_float_equal(notes_share(&notes, "C4 E4 G4"), 1, 0);
  }
}

TEST(it_keeps_to_the_key_that_it_hears)
{
  for (int parts = 0; parts < 2; ++parts) {
    const own_notes notes = finish(accompanying((host_options){0}, parts), TUNE " " TUNE);
    assert_true(notes_share(&notes, TUNE) > 0.95);
  }
}

TEST(the_notes_are_the_same_at_any_block_size_and_in_export)
{
  static const host_options others[] = {
      {.block = 1024}, {.block = 61, .kind = HOST_CARLA}, {.block = 512, .exporting = true}};
  for (int parts = 0; parts < 2; ++parts) {
    const own_notes usual = finish(accompanying((host_options){0}, parts), TUNE " " RUNS);
    for (size_t i = 0; i < CQ_COUNT(others); ++i) {
      const own_notes notes = finish(accompanying(others[i], parts), TUNE " " RUNS);
      notes_assert_equal(&usual, &notes);
    }
  }
}

TEST(another_seed_gives_other_notes)
{
  const own_notes usual = accompanied_with("seed", 0, false);
  int others = 0;
  for (int seed = 1; seed < 4; ++seed) {
    const own_notes notes = accompanied_with("seed", (float)seed, false);
    others += notes_mean_pitch(&notes) != notes_mean_pitch(&usual);
  }
  assert_true(others >= 2);
}

// How many times we strike under a chord whose keys go down in this order, some time apart.
static size_t strikes_under(const uint8_t* pitches, size_t count, double apart)
{
  host* h = accompanying((host_options){0}, false);
  uint8_t top = 0;
  for (size_t i = 0; i < count; ++i) {
    host_note(h, 1 + (double)i * apart, 1, pitches[i]);
    top = CQ_MAX(top, pitches[i]);
  }
  host_run_to(h, 3);
  const own_notes notes = notes_all(h);
  const own_note* last = &notes.items[notes.count - 1];
  assert_true(last->off < host_frames(h, 1.1) || !cq_is_clash(top - last->pitch));
  host_free(h);
  return notes.count;
}

TEST(a_chord_revoices_it_at_most_once)
{
  assert_int_equal(strikes_under((const uint8_t[]){60, 64, 67, 71}, 4, 0), 1);
  assert_int_equal(strikes_under((const uint8_t[]){71, 67, 64, 60}, 4, 0.01), 1);
  cq_random random = {0};
  for (int turn = 0; turn < 12; ++turn) {
    uint8_t rising[5] = {55};
    for (size_t i = 1; i < CQ_COUNT(rising); ++i) {
      rising[i] = (uint8_t)(rising[i - 1] + 1 + cq_random_below(&random, 5));
    }
    assert_in_range(strikes_under(rising, CQ_COUNT(rising), 0.01), 1, 2);
  }
}

TEST(chords_are_accompanied_from_their_top_voice_and_in_their_own_harmony)
{
  assert_met(accompanying((host_options){0}, false), "C3+G3+E5 F3+A3+F5 G3+B3+D5 C3+G3+C5", 1);
  const own_notes notes =
      finish(accompanying((host_options){0}, true), "Ab2+Eb3+C5 Ab2+C3+Eb5 C3+Eb3+Ab5");
  assert_float_equal(notes_share(&notes, "Ab4 C4 Eb4"), 1, 0);
}

TEST(a_chord_that_the_left_hand_holds_is_kept_under_any_note_of_the_tune)
{
  host* h = accompanying((host_options){0}, true);
  host_melody(h, 0, "C3+E3+G3*4 G2+B2+D3*4");
  host_melody(h, 0, "E5 E5 F5 G5 G5 F5 E5 D5");
  host_run_to(h, 5);
  const own_notes first = notes_between(h, 0, 1.9);
  const own_notes second = notes_between(h, 1.9, 4);
  assert_float_equal(notes_share(&first, "C4 E4 G4"), 1, 0);
  assert_float_equal(notes_share(&second, "G4 B4 D4 F4"), 1, 0);
  host_free(h);
}

TEST(a_first_note_whose_fifth_is_outside_the_scale_has_a_chord_all_the_same)
{
  host* h = accompanying((host_options){0}, true);
  host_set(h, "key", 1);
  const own_notes notes = finish(h, "B4");
  assert_int_equal(notes.count, 3);
  assert_true(notes_share(&notes, "B4") < 0.5);
}

TEST(a_voice_that_moves_under_a_held_tune_is_left_alone_but_legato_is_not)
{
  host* h = accompanying((host_options){0}, false);
  host_note(h, 0, 2, 76);
  for (uint8_t i = 1; i < 4; ++i) {
    host_note(h, 0.5 * i, 0.45, (uint8_t)(48 + 2 * i));
    host_note(h, 3 + 0.5 * i, 0.6, (uint8_t)(79 - 5 * i));
  }
  host_run_to(h, 6);
  assert_int_equal(notes_between(h, 0, 3).count, 1);
  assert_int_equal(notes_between(h, 3, 6).count, 3);
  host_free(h);
}

TEST(it_follows_a_tune_in_thirds_down_an_octave)
{
  const own_notes notes =
      finish(accompanying((host_options){0}, false), "C5+E5 D5+F5 C4+E4 D4+F4 E4+G4");
  assert_true(notes.count >= 4);
}

TEST(a_key_that_the_player_takes_over_is_not_cut_off)
{
  host* h = accompanying((host_options){0}, false);
  host_note(h, 0, 1, 76);
  host_run_to(h, 0.1);
  host_note(h, 0.5, 2, notes_all(h).items[0].pitch);
  host_note(h, 1, 0.5, 77);
  host_run_to(h, 2);
  host_set(h, "generate", 0);
  host_run_to(h, 2.4);
  assert_int_equal(notes_sounding(h), 1);
  host_free(h);
}

TEST(drums_are_not_accompanied_and_nothing_is_with_generate_off)
{
  assert_int_equal(accompanied_with("generate", 0, true).count, 0);
  host* h = accompanying((host_options){0}, true);
  host_midi(h, 0, 0x99, 60, 80);
  host_midi(h, 0.5, 0x89, 60, 0);
  assert_int_equal(finish(h, "r r").count, 0);
}

TEST(voices_take_their_channels_and_pass_over_the_drums)
{
  own_notes notes = accompanied_with("channel", 5, true);
  assert_int_equal(notes_channels(&notes), 0x10);
  notes = accompanied_with("separate_channels", 1, true);
  assert_int_equal(notes_channels(&notes), 0x0E);
  host* h = accompanying((host_options){0}, true);
  host_set(h, "separate_channels", 1);
  host_set(h, "channel", 9);
  notes = finish(h, TUNE);
  assert_int_equal(notes_channels(&notes), 0xD00);
}

TEST(range_and_scale_hold_from_the_first_note)
{
  for (int parts = 0; parts < 2; ++parts) {
    host* h = accompanying((host_options){0}, parts);
    host_set(h, "lowest", 60);
    host_set(h, "highest", 84);
    host_set(h, "key", 8);
    host_set(h, "scale", 7);
    const own_notes notes = finish(h, TUNE);
    assert_true(notes.count >= 15);
    assert_float_equal(notes_share(&notes, "G4 A4 B4 D4 E4"), 1, 0);
    for (size_t i = 0; i < notes.count; ++i) {
      assert_in_range(notes.items[i].pitch, 60, 84);
    }
  }
}

TEST(it_takes_up_the_chords_that_the_player_has_been_going_round)
{
  static const char* const tune = "G4*2 E4*2 | C5*2 C5*2 | A4*2 F4*2 | D4*2 D4*2";
  static const char* const left_hands[] = {"C3+E3+G3*4 Ab2+C3+Eb3*4 D3+F3+A3*4 Bb2+D3+F3*4",
                                           "E2+G2+B2*4 A2+C3+E3*4 F2+A2+C3*4 G2+B2+D3*4"};
  static const char* const chords[][4] = {{"C4 E4 G4", "Ab4 C4 Eb4", "D4 F4 A4", "Bb4 D4 F4"},
                                          {"E4 G4 B4", "A4 C4 E4", "F4 A4 C4", "G4 B4 D4"}};
  for (size_t loop = 0; loop < CQ_COUNT(left_hands); ++loop) {
    host* h = accompanying((host_options){.block = 1024}, true);
    host_set(h, "thru", 0);
    for (int lap = 0; lap < 4; ++lap) {
      host_melody(h, 8 * lap, tune);
      host_melody(h, 8 * lap, lap < 3 ? left_hands[loop] : "r");
    }
    host_run_to(h, 32);
    for (int bar = 0; bar < 4; ++bar) {
      const own_notes notes = notes_between(h, 24 + 2 * bar, 24.5 + 2 * bar);
      assert_float_equal(notes_share(&notes, chords[loop][bar]), 1, 0);
    }
    host_free(h);
  }
}

// The player's key stays down, and is not passed through.
static host* holding(void)
{
  host* h = accompanying((host_options){0}, true);
  host_set(h, "thru", 0);
  host_midi(h, 0, 0x90, 72, 80);
  host_run_to(h, 1);
  assert_int_equal(notes_sounding(h), 3);
  return h;
}

static void assert_silenced(host* h)
{
  host_run_block(h, 4);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
}

TEST(its_notes_end_with_a_key_whose_channel_has_turned_to_drums_meanwhile)
{
  host* h = holding();
  host_set(h, "input", 2);
  host_midi(h, 1.5, 0x80, 72, 0);
  host_run_to(h, 2);
  assert_silenced(h);
}

TEST(each_interruption_ends_its_notes)
{
  static const struct {
    const char* symbol;
    float value;
  } changes[] = {{"enabled", 0}, {"generate", 0},      {"mode", 0},
                 {"channel", 3}, {"accompaniment", 0}, {"separate_channels", 1}};
  host* h = NULL;
  for (size_t i = 0; i < CQ_COUNT(changes); ++i) {
    host_set(h = holding(), changes[i].symbol, changes[i].value);
    assert_silenced(h);
  }
  for (uint8_t controller = 120; controller <= 123; controller += 3) {
    host_midi(h = holding(), 1, 0xB0, controller, 0);
    assert_silenced(h);
  }
  host_roll(h = holding(), 0);
  assert_silenced(h);
  host_locate(h = holding(), 64);
  assert_silenced(h);
  host_reactivate(h = holding());
  assert_silenced(h);
  h = holding();
  h->transport.loop_end = transport_song(&h->transport) + 2 / h->options.rate;
  assert_silenced(h);

  snapshot other = snapshot_of_melody(TUNE);
  assert_int_equal(snapshot_restore(h = holding(), &other), LV2_STATE_SUCCESS);
  assert_silenced(h);
  snapshot_free(&other);

  host_midi(h = holding(), 1, 0x80, 72, 0);
  h->output_capacity = sizeof(LV2_Atom_Sequence);
  host_run_to(h, 2);
  h->output_capacity = 256;
  assert_silenced(h);
}

TEST(its_notes_last_while_the_same_key_is_held_on_another_channel)
{
  host* h = holding();
  host_midi(h, 1.2, 0x91, 72, 80);
  host_midi(h, 1.5, 0x81, 72, 0);
  host_run_to(h, 2);
  assert_int_equal(notes_sounding(h), 3);
  host_midi(h, 2.1, 0x80, 72, 0);
  host_run_to(h, 2.2);
  assert_silenced(h);
}

TEST(a_new_range_holds_from_the_next_note_though_that_only_passes)
{
  host* h = holding();
  host_set(h, "lowest", 62);
  host_note(h, 1.2, 0.1, 74);
  host_midi(h, 1.3, 0x80, 72, 0);
  host_run_to(h, 2);
  const own_notes notes = notes_between(h, 1.1, 2);
  assert_int_equal(notes.count, 3);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_true(notes.items[i].pitch >= 62);
  }
  assert_silenced(h);
}

static own_notes answer(bool harmonise, bool three_parts)
{
  host* h = host_playing(TUNE);
  host_set(h, "harmonise", harmonise);
  host_set(h, "accompaniment", three_parts);
  host_set(h, "separate_channels", 1);
  host_run_to(h, 3 * TUNE_SECONDS);
  const own_notes notes = notes_all(h);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
  return notes;
}

TEST(a_harmonised_answer_is_the_same_tune_with_voices_under_it)
{
  const own_notes plain = answer(false, true);
  assert_int_equal(notes_channels(&plain), 1);
  for (int parts = 0; parts < 2; ++parts) {
    const own_notes notes = answer(true, parts);
    assert_int_equal(notes_channels(&notes), parts ? 0xF : 0x3);
    own_notes tune = {.count = 0};
    for (size_t i = 0; i < notes.count; ++i) {
      tune.items[tune.count] = notes.items[i];
      tune.count += !notes.items[i].channel;
    }
    notes_assert_equal(&plain, &tune);
    assert_true(notes.count - tune.count >= (parts ? 3 : 1) * tune.count / 2);
    assert_true(notes_mean_pitch(&notes) < notes_mean_pitch(&tune) - 2);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_beat_meets_a_consonance_in_its_own_frame_from_the_first_on),
      cmocka_unit_test(fast_notes_never_wait_even_for_a_stalled_worker),
      cmocka_unit_test(quick_notes_pass_over_the_harmony_of_their_beat),
      cmocka_unit_test(a_chord_that_steers_is_obeyed_whatever_the_tune),
      cmocka_unit_test(it_keeps_to_the_key_that_it_hears),
      cmocka_unit_test(the_notes_are_the_same_at_any_block_size_and_in_export),
      cmocka_unit_test(another_seed_gives_other_notes),
      cmocka_unit_test(a_chord_revoices_it_at_most_once),
      cmocka_unit_test(chords_are_accompanied_from_their_top_voice_and_in_their_own_harmony),
      cmocka_unit_test(a_chord_that_the_left_hand_holds_is_kept_under_any_note_of_the_tune),
      cmocka_unit_test(a_first_note_whose_fifth_is_outside_the_scale_has_a_chord_all_the_same),
      cmocka_unit_test(a_voice_that_moves_under_a_held_tune_is_left_alone_but_legato_is_not),
      cmocka_unit_test(it_follows_a_tune_in_thirds_down_an_octave),
      cmocka_unit_test(a_key_that_the_player_takes_over_is_not_cut_off),
      cmocka_unit_test(drums_are_not_accompanied_and_nothing_is_with_generate_off),
      cmocka_unit_test(voices_take_their_channels_and_pass_over_the_drums),
      cmocka_unit_test(range_and_scale_hold_from_the_first_note),
      cmocka_unit_test(it_takes_up_the_chords_that_the_player_has_been_going_round),
      cmocka_unit_test(its_notes_end_with_a_key_whose_channel_has_turned_to_drums_meanwhile),
      cmocka_unit_test(each_interruption_ends_its_notes),
      cmocka_unit_test(its_notes_last_while_the_same_key_is_held_on_another_channel),
      cmocka_unit_test(a_new_range_holds_from_the_next_note_though_that_only_passes),
      cmocka_unit_test(a_harmonised_answer_is_the_same_tune_with_voices_under_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
