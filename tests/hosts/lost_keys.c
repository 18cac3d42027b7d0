// Keys whose note-offs are doubled, lost or never sent, keys that are really held, and panics.

#include "realtime/lost_keys.h"
#include "consequent/base.h"
#include "consequent/event.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

static host* rolling(host_options options, cq_mode mode)
{
  host* h = host_new(options);
  host_set(h, "mode", (float)mode);
  host_roll(h, 1);
  return h;
}

static own_notes answer_to_a_short_note(bool doubled)
{
  host* h = host_playing(TUNE);
  if (doubled) {
    host_midi(h, 1.25, 0x90, 61, 80);
  }
  host_note(h, 1.25, 0.06, 61);
  host_run_to(h, 20);
  assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES + 1);
  const own_notes notes = notes_all(h);
  host_free(h);
  return notes;
}

TEST(two_note_ons_with_one_note_off_are_one_note)
{
  const own_notes clean = answer_to_a_short_note(false);
  const own_notes doubled = answer_to_a_short_note(true);
  notes_assert_equal(&clean, &doubled);
}

TEST(a_lost_note_off_holds_up_no_later_phrase)
{
  static const double struck_seconds[] = {0, 3.25, TUNE_SECONDS};
  for (cq_mode mode = CQ_MODE_ANSWER; mode <= CQ_MODE_CONTINUE; ++mode) {
    for (size_t i = 0; i < CQ_COUNT(struck_seconds); ++i) {
      host* h = rolling((host_options){.block = 1024}, mode);
      host_midi(h, struck_seconds[i], 0x90, 50, 80);
      host_melody(h, 0, TUNE);
      host_run_to(h, host_melody(h, 12, TUNE) + 2.01);
      assert_true(notes_between(h, 20, 22.01).count > 0);
      host_free(h);
    }
  }
}

TEST(a_note_off_lost_in_mid_phrase_holds_up_no_phrase_after_a_short_rest)
{
  host* h = rolling((host_options){.block = 1024}, CQ_MODE_ANSWER);
  host_midi(h, 3.25, 0x90, 50, 80);
  const double end = host_melody(h, host_melody(h, 0, TUNE) + 2, TUNE);
  host_run_to(h, end + 2.01);
  assert_true(notes_between(h, end, end + 2.01).count > 0);
  host_free(h);
}

TEST(a_long_note_or_chord_that_overlaps_the_next_is_not_lost)
{
  static const struct {
    unsigned keys;
    double seconds;
  } cases[] = {{1, 4}, {1, 8}, {3, 4}, {3, 16}};
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    cq_lost_keys keys = {0};
    cq_lost_key lost;
    for (unsigned chord = 0; chord < 6; ++chord) {
      const double now = chord * cases[i].seconds;
      for (unsigned key = 0; key < cases[i].keys; ++key) {
        assert_false(cq_lost_keys_next(&keys, now, true, &lost));
        cq_lost_keys_press(&keys, (cq_key_id)(48 + 7 * key + chord), now, false);
      }
      for (unsigned key = 0; chord && key < cases[i].keys; ++key) {
        assert_false(cq_lost_keys_next(&keys, now + 0.03, false, &lost));
        cq_lost_keys_release(&keys, (cq_key_id)(47 + 7 * key + chord), now + 0.03, false);
      }
    }
  }
}

static snapshot memory_after_a_stray_key(bool lost)
{
  host* h = rolling((host_options){.block = 1024}, CQ_MODE_ANSWER);
  host_set(h, "generate", 0);
  host_midi(h, 1.25, 0x90, 50, 80);
  host_melody(h, 0, "G4 A4 B4");
  host_note(h, 1.5, 0.5, 72);
  if (!lost) {
    host_midi(h, 2, 0x80, 50, 0);
  }
  host_run_to(h, host_melody(h, 30, TUNE) + 10);
  const snapshot saved = snapshot_save(h);
  host_free(h);
  return saved;
}

TEST(a_note_that_lost_its_note_off_is_learnt_as_ending_with_its_phrase_and_its_take)
{
  snapshot clean = memory_after_a_stray_key(false);
  snapshot lost = memory_after_a_stray_key(true);
  assert_true(snapshot_same_bytes(snapshot_find(&clean, CQ_MEMORY_URI),
                                  snapshot_find(&lost, CQ_MEMORY_URI)));
  snapshot_free(&clean);
  snapshot_free(&lost);
}

TEST(a_key_that_nothing_follows_is_given_up_after_two_minutes)
{
  host* h = rolling((host_options){.block = 2048, .exporting = true}, CQ_MODE_CONTINUE);
  host_midi(h, host_melody(h, 0, TUNE), 0x90, 50, 80);
  host_run_to(h, 132);
  assert_int_equal(notes_between(h, 0, 128).count, 0);
  assert_true(notes_between(h, 128, 132).count > 0);
  host_free(h);
}

TEST(a_drone_and_a_long_chord_are_respected)
{
  for (int drone = 0; drone < 2; ++drone) {
    host* h = rolling((host_options){.block = 1024}, CQ_MODE_ANSWER);
    host_note(h, 0, 40, 43);
    host_note(h, 0, 40, 50);
    if (drone) {
      host_melody(h, host_melody(h, 5, TUNE) + 2, TUNE);
    }
    host_run_to(h, 46);
    assert_int_equal(notes_between(h, 0, 40).count, 0);
    assert_true(notes_between(h, 40, 46).count > 0);
    host_free(h);
  }
}

static own_notes answer_to_pads(uint8_t channel, uint32_t block)
{
  static const uint8_t groove[] = {36, 42, 38, 42};
  host* h = rolling((host_options){.block = block}, CQ_MODE_ANSWER);
  for (size_t i = 0; i < 32; ++i) {
    host_midi(h, 0.25 * (double)i, 0x90 + channel, groove[i % CQ_COUNT(groove)], 90);
  }
  host_run_to(h, 20);
  assert_int_equal(notes_between(h, 0, 8).count, 0);
  assert_true(notes_between(h, 8, 10).count > 0);
  const own_notes notes = notes_all(h);
  host_free(h);
  return notes;
}

TEST(pads_that_send_no_note_offs_are_answered_on_their_own_keys)
{
  for (uint8_t channel = 0; channel <= (uint8_t)CQ_DRUM_CHANNEL; channel += CQ_DRUM_CHANNEL) {
    const own_notes notes = answer_to_pads(channel, 64);
    const own_notes in_long_blocks = answer_to_pads(channel, 1000);
    notes_assert_equal(&notes, &in_long_blocks);
    assert_true(notes_share(&notes, "C2 D2 F#2") > 0.5);
  }
}

static host* continuing(host_kind kind)
{
  host* h = rolling((host_options){.kind = kind, .block = 1024}, CQ_MODE_CONTINUE);
  host_melody(h, 0, TUNE);
  host_run_to(h, 12.1);
  return h;
}

TEST(a_panic_stops_continue_mode_until_a_note_or_a_roll)
{
  for (int rolls = 0; rolls < 2; ++rolls) {
    host* h = continuing(HOST_ARDOUR);
    host_panic(h);
    host_run_to(h, 14);
    transport_set_tempo(&h->transport, 130);
    h->transport.loop_end = 32;
    host_run_to(h, 20);
    assert_int_equal(notes_between(h, 12.1, 20).count, 0);
    assert_int_equal(notes_sounding(h), 0);
    if (rolls) {
      host_roll(h, 0);
      host_run_to(h, 21);
      host_roll(h, 1);
    } else {
      host_note(h, 21, 0.4, 67);
    }
    host_run_to(h, 25);
    assert_true(notes_between(h, 21, 25).count > 0);
    host_free(h);
  }
}

TEST(a_keyboard_that_sends_all_notes_off_after_each_release_is_answered)
{
  for (cq_mode mode = CQ_MODE_ANSWER; mode <= CQ_MODE_CONTINUE; ++mode) {
    host* h = rolling((host_options){.block = 1024}, mode);
    for (uint8_t i = 0; i < 8; ++i) {
      host_note(h, 0.5 * i, 0.45, (uint8_t)(60 + 2 * (i % 3)));
      host_midi(h, 0.5 * i + 0.451, 0xB0, 123, 0);
    }
    host_run_to(h, 6);
    assert_true(notes_between(h, 4, 6).count > 0);
    host_free(h);
  }
}

TEST(carlas_burst_after_a_reactivation_or_a_preset_does_not_stop_it)
{
  snapshot preset = snapshot_of_melody(TUNE);
  for (int loads = 0; loads < 2; ++loads) {
    host* h = continuing(HOST_CARLA);
    if (loads) {
      assert_int_equal(snapshot_restore(h, &preset), LV2_STATE_SUCCESS);
    } else {
      host_reactivate(h);
    }
    host_run_to(h, 18);
    assert_true(notes_between(h, 14, 18).count > 0);
    host_free(h);
  }
  snapshot_free(&preset);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_note_ons_with_one_note_off_are_one_note),
      cmocka_unit_test(a_lost_note_off_holds_up_no_later_phrase),
      cmocka_unit_test(a_note_off_lost_in_mid_phrase_holds_up_no_phrase_after_a_short_rest),
      cmocka_unit_test(a_long_note_or_chord_that_overlaps_the_next_is_not_lost),
      cmocka_unit_test(
          a_note_that_lost_its_note_off_is_learnt_as_ending_with_its_phrase_and_its_take),
      cmocka_unit_test(a_key_that_nothing_follows_is_given_up_after_two_minutes),
      cmocka_unit_test(a_drone_and_a_long_chord_are_respected),
      cmocka_unit_test(pads_that_send_no_note_offs_are_answered_on_their_own_keys),
      cmocka_unit_test(a_panic_stops_continue_mode_until_a_note_or_a_roll),
      cmocka_unit_test(a_keyboard_that_sends_all_notes_off_after_each_release_is_answered),
      cmocka_unit_test(carlas_burst_after_a_reactivation_or_a_preset_does_not_stop_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
