// The rules of cq_cue, and how our notes share the output with the player's.
// A beat is half a second. Our notes have velocity 01 and end with 40; the player's 50 and 00.

#include "tests/hosts/support/bare.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

#include <lv2/midi/midi.h>

static void set_at(host* h, double seconds, const char* symbol, float value)
{
  host_run_to(h, seconds);
  host_set(h, symbol, value);
}

TEST(plays_a_cue_on_the_clock_through_a_change_of_tempo)
{
  host* h = bare_cued(0, "C4 C4");
  host_run_to(h, 0.75);
  transport_set_tempo(&h->transport, 60);
  bare_finish(h, "0.5 90 3c 01, 1.25 80 3c 40, 1.25 90 3c 01, 2.25 80 3c 40");
}

TEST(a_cue_counts_only_after_the_lead_however_early_it_comes)
{
  host* h = bare_new((host_options){0});
  bare_cue(h, 0.36, 1, 0, "C4 D4");
  bare_finish(h, "1 90 3e 01, 1.5 80 3e 40");
}

TEST(a_late_cue_joins_on_the_grid)
{
  host* h = bare_new((host_options){0});
  host_run_to(h, 0.6);
  bare_cue(h, 0.1, 1, 0, "C4 D4");
  bare_finish(h, "1 90 3e 01, 1.5 80 3e 40");
}

TEST(a_cue_replaces_earlier_ones_from_its_start)
{
  host* h = bare_cued(0, "C4*1.5 D4 E4");
  bare_cue(h, 0.6, 2, 0, "G4");
  bare_finish(h, "0.5 90 3c 01, 1 90 43 01, 1.25 80 3c 40, 1.5 80 43 40");
}

TEST(a_late_cue_is_void_after_what_it_did_not_know)
{
  for (int known = 0; known < 2; ++known) {
    for (int key = 0; key < 2; ++key) {
      host* h = bare_new((host_options){0});
      host_set(h, "thru", 0);
      if (key) {
        host_note(h, 0.1, 0.01, 40);
      } else {
        host_midi(h, 0.1, 0xB5, 120, 0);
      }
      host_run_to(h, 0.4);
      bare_cue(h, known ? 0.101 : 0.1, 1, 0, "C4");
      bare_finish(h, known ? "0.5 90 3c 01, 1 80 3c 40" : "");
    }
  }
}

TEST(yields_before_the_players_note_sounds)
{
  host* h = bare_cued(0, "C4 D4");
  host_note(h, 0.7, 0.1, 64);
  bare_finish(h, "0.5 90 3c 01, 0.7 80 3c 40, 0.7 90 40 50, 0.8 80 40 00");
}

TEST(a_note_that_yields_as_it_begins_is_no_blip)
{
  host* h = bare_cued(0, "C4 D4");
  host_note(h, 0.504, 0.1, 64);
  bare_finish(h, "0.5 90 3c 01, 0.504 90 40 50, 0.55 80 3c 40, 0.604 80 40 00");
}

TEST(waits_a_moment_for_the_last_key_and_no_longer)
{
  host* h = bare_cued(CQ_QUARTER, "C4 D4");
  host_note(h, 0.2, 0.32, 64);
  bare_finish(h,
              "0.2 90 40 50, 0.52 80 40 00, 0.52 90 3c 01, 1 80 3c 40, 1 90 3e 01, 1.5 80 3e 40");
  h = bare_cued(CQ_QUARTER, "C4 D4");
  host_note(h, 0.2, 0.34, 64);
  bare_finish(h, "0.2 90 40 50, 0.54 80 40 00, 1 90 3e 01, 1.5 80 3e 40");
}

TEST(generate_may_come_on_a_hair_after_the_start_and_no_later)
{
  for (int late = 0; late < 2; ++late) {
    host* h = bare_cued(0, "C4 D4");
    host_set(h, "generate", 0);
    set_at(h, late ? 0.503 : 0.501, "generate", 1);
    bare_finish(h, late ? "" : "0.501 90 3c 01, 1 80 3c 40, 1 90 3e 01, 1.5 80 3e 40");
  }
}

TEST(a_loop_ends_the_notes_and_the_cue_goes_on)
{
  host* h = bare_cued(0, "C4*2 D4");
  h->transport.loop_end = 2;
  bare_finish(h, "0.5 90 3c 01, 1 80 3c 40, 1.5 90 3e 01, 2 80 3e 40");
}

TEST(a_note_on_the_loop_point_survives_a_jump_that_rounds_late)
{
  host* h = bare_cued(0, "r C4");
  h->transport.loop_end = 2.0002;
  bare_finish(h, "1 90 3c 01, 1.5 80 3c 40");
}

TEST(a_new_channel_ends_the_notes_and_the_cue_goes_on_there)
{
  host* h = bare_cued(0, "C4 D4");
  set_at(h, 0.7, "channel", 16);
  bare_finish(h, "0.5 90 3c 01, 0.7 80 3c 40, 1 9f 3e 01, 1.5 8f 3e 40");
}

TEST(voices_in_unison_are_one_note)
{
  bare_finish(bare_cued(0, "C4+C4"), "0.5 90 3c 01, 1 80 3c 40");
}

TEST(never_strikes_or_ends_a_key_that_the_player_holds)
{
  host* h = bare_cued(CQ_NEVER, "C4+E4");
  host_note(h, 0.2, 2, 60);
  host_note(h, 0.7, 1, 64);
  bare_finish(h,
              "0.2 90 3c 50, 0.5 90 40 01, 0.7 80 40 40, 0.7 90 40 50, 1.7 80 40 00, 2.2 80 3c 00");
}

TEST(lifts_a_pedal_left_down_for_the_whole_phrase)
{
  host* h = bare_cued(0, "C4 r D4");
  host_midi(h, 0.1, 0xB0, 64, 100);
  bare_finish(h, "0.1 b0 40 64, 0.5 b0 40 00, 0.5 90 3c 01, 1 80 3c 40, 1.5 90 3e 01, 2 80 3e 40, "
                 "2 b0 40 64");
}

TEST(the_player_returns_to_the_pedal_as_they_have_it)
{
  host* h = bare_cued(0, "C4");
  host_midi(h, 0.1, 0xB0, 64, 100);
  host_note(h, 0.7, 0.1, 64);
  bare_finish(h,
              "0.1 b0 40 64, 0.5 b0 40 00, 0.5 90 3c 01, 0.7 80 3c 40, 0.7 b0 40 64, 0.7 90 40 50, "
              "0.8 80 40 00");
  h = bare_cued(0, "C4");
  host_midi(h, 0.1, 0xB0, 64, 100);
  host_midi(h, 0.7, 0xB0, 64, 5);
  bare_finish(h, "0.1 b0 40 64, 0.5 b0 40 00, 0.5 90 3c 01, 0.7 b0 40 05, 1 80 3c 40");
}

TEST(thru_passes_every_message_at_its_frame)
{
  static uint8_t dump[20001] = {0xF0, 0x7D, [20000] = 0xF7};
  host* h = bare_new((host_options){0});
  const LV2_URID midi = host_map(h, LV2_MIDI__MidiEvent);
  host_send(h, 0.0101, midi, dump, sizeof(dump));
  for (unsigned status = 0x80; status <= 0xFF; ++status) {
    const uint8_t bytes[] = {(uint8_t)status, 7, 9};
    const uint32_t size = status > 0xF3 ? 1 : (status & 0xE0U) == 0xC0 ? 2 : 3;
    host_send(h, status / 997.0, midi, bytes, size);
  }
  host_run_to(h, 1);
  assert_int_equal(h->output.count, h->input.count);
  for (size_t i = 0; i < h->output.count; ++i) {
    assert_false(h->output.items[i].own);
  }
  host_free(h);
}

TEST(thru_off_ends_the_players_notes_and_pedal)
{
  host* h = bare_new((host_options){0});
  host_midi(h, 0.1, 0xB0, 64, 100);
  host_note(h, 0.2, 1, 60);
  host_note(h, 0.6, 1, 62);
  set_at(h, 0.5, "thru", 0);
  bare_finish(h, "0.1 b0 40 64, 0.2 90 3c 50, 0.5 80 3c 40, 0.5 b0 40 00");
}

TEST(bypass_passes_the_input_even_with_thru_off)
{
  host* h = bare_cued(0, "C4 D4");
  host_set(h, "thru", 0);
  set_at(h, 0.6, "enabled", 0);
  host_note(h, 0.7, 2, 64);
  set_at(h, 0.9, "enabled", 1);
  bare_finish(h, "0.5 90 3c 01, 0.6 80 3c 40, 0.7 90 40 50, 0.9 80 40 40");
}

TEST(a_stop_ends_only_the_passed_notes_that_the_host_leaves)
{
  host* h = bare_new((host_options){0});
  host_midi(h, 0.1, 0x90, 60, 80);
  host_note(h, 0.2, 0.8, 64);
  host_run_to(h, 0.5);
  host_roll(h, 1);
  host_run_to(h, 1);
  host_roll(h, 0);
  bare_finish(h, "0.1 90 3c 50, 0.2 90 40 50, 1 80 40 00, 1 80 3c 40");
}

TEST(note_offs_that_find_the_buffer_full_go_first_afterwards)
{
  host* h = bare_cued(CQ_NEVER, "C4 D4");
  host_note(h, 0.1, 0.9, 40);
  host_midi(h, 0.1, 0xB1, 64, 100);
  host_midi(h, 1, 0xB1, 64, 0);
  host_note(h, 1.2, 0.1, 41);
  host_run_to(h, 0.9);
  h->output_capacity = sizeof(LV2_Atom_Sequence);
  host_run_to(h, 1.2);
  h->output_capacity = 4096;
  bare_finish(h,
              "0.1 90 28 50, 0.1 b1 40 64, 0.5 90 3c 01, 1.2 80 28 40, 1.2 80 3c 40, 1.2 b1 40 00, "
              "1.2 90 29 50, 1.3 80 29 00");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(plays_a_cue_on_the_clock_through_a_change_of_tempo),
      cmocka_unit_test(a_cue_counts_only_after_the_lead_however_early_it_comes),
      cmocka_unit_test(a_late_cue_joins_on_the_grid),
      cmocka_unit_test(a_cue_replaces_earlier_ones_from_its_start),
      cmocka_unit_test(a_late_cue_is_void_after_what_it_did_not_know),
      cmocka_unit_test(yields_before_the_players_note_sounds),
      cmocka_unit_test(a_note_that_yields_as_it_begins_is_no_blip),
      cmocka_unit_test(waits_a_moment_for_the_last_key_and_no_longer),
      cmocka_unit_test(generate_may_come_on_a_hair_after_the_start_and_no_later),
      cmocka_unit_test(a_loop_ends_the_notes_and_the_cue_goes_on),
      cmocka_unit_test(a_note_on_the_loop_point_survives_a_jump_that_rounds_late),
      cmocka_unit_test(a_new_channel_ends_the_notes_and_the_cue_goes_on_there),
      cmocka_unit_test(voices_in_unison_are_one_note),
      cmocka_unit_test(never_strikes_or_ends_a_key_that_the_player_holds),
      cmocka_unit_test(lifts_a_pedal_left_down_for_the_whole_phrase),
      cmocka_unit_test(the_player_returns_to_the_pedal_as_they_have_it),
      cmocka_unit_test(thru_passes_every_message_at_its_frame),
      cmocka_unit_test(thru_off_ends_the_players_notes_and_pedal),
      cmocka_unit_test(bypass_passes_the_input_even_with_thru_off),
      cmocka_unit_test(a_stop_ends_only_the_passed_notes_that_the_host_leaves),
      cmocka_unit_test(note_offs_that_find_the_buffer_full_go_first_afterwards),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
