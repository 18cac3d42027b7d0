// What our notes need of the controllers that the player left, and how those are given back.
// Our note sounds from 0.5 to 1 second.

#include "consequent/base.h"
#include "tests/hosts/support/bare.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

#include <lv2/midi/midi.h>

static void move(host* h, double seconds, cq_controller id, int value)
{
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE];
  const size_t size =
      cq_expression_write((cq_expression){(uint8_t)id, 0, 0, (uint16_t)value}, bytes);
  host_send(h, seconds, host_map(h, LV2_MIDI__MidiEvent), bytes, (uint32_t)size);
}

// Where the instrument has a controller as the output's message of this index arrives.
static int value_before(const host* h, size_t index, cq_controller id)
{
  int value = cq_controller_default(id);
  for (size_t i = 0; i < index; ++i) {
    const cq_midi midi = cq_midi_read(h->output.items[i].bytes, h->output.items[i].size);
    value = midi.kind == CQ_MIDI_EXPRESSION && midi.expression.controller == id
                ? midi.expression.value
                : value;
  }
  return value;
}

// Checks the controller at each note from some time on, ours or the player's, and at the end.
static void assert_values(host* h, double from, cq_controller id, int ours, int players)
{
  size_t own = 0;
  for (size_t i = 0; i < h->output.count; ++i) {
    const host_message* message = &h->output.items[i];
    if (cq_midi_read(message->bytes, message->size).kind == CQ_MIDI_KEY_DOWN &&
        message->frame >= host_frames(h, from)) {
      assert_int_equal(value_before(h, i, id), message->own ? ours : players);
      own += message->own;
    }
  }
  assert_true(own > 0);
  assert_int_equal(value_before(h, h->output.count, id), players);
  host_free(h);
}

// Four notes of the player's, the last from 0.3 to 0.38 seconds, and then ours.
static host* after_four_notes(void)
{
  host* h = bare_cued(CQ_QUARTER, "C4");
  for (int i = 0; i < 4; ++i) {
    host_note(h, i / 10.0, 0.08, 64);
  }
  return h;
}

TEST(replaces_what_was_left_behind_and_keeps_what_was_set)
{
  static const double through_notes = 0.19;
  static const double in_last_note = 0.35;
  static const double in_rest = 0.45;
  static const struct {
    cq_controller id;
    int first;
    double seconds;
    int second;
    int ours;
  } cases[] = {
      {CQ_BREATH, 90, in_rest, 0, 90},
      {CQ_BREATH, 0, in_rest, 0, 0},
      {CQ_EXPRESSION, 90, in_rest, 0, 90},
      {CQ_EXPRESSION, 90, in_last_note, 40, 90},
      {CQ_EXPRESSION, 90, in_rest, 40, 40},
      {CQ_EXPRESSION, 90, through_notes, 40, 40},
      {CQ_EXPRESSION, 0, in_rest, 0, 127},
      {CQ_BEND, CQ_BEND_CENTRE, in_last_note, 16383, CQ_BEND_CENTRE},
      {CQ_BEND, CQ_BEND_CENTRE, in_rest, 8000, CQ_BEND_CENTRE},
      {CQ_BEND, 0, in_rest, 0, CQ_BEND_CENTRE},
      {CQ_BEND, 7000, in_rest, 7000, 7000},
      {CQ_MODULATION, 0, in_last_note, 127, 0},
      {CQ_MODULATION, 80, in_last_note, 0, 80},
      {CQ_MODULATION, 0, through_notes, 127, 127},
      {CQ_MODULATION, 0, in_rest, 127, 127},
      {CQ_PRESSURE, 0, in_last_note, 100, 0},
      {CQ_PRESSURE, 70, in_rest, 0, 70},
      {CQ_VOLUME, 100, in_last_note, 0, 0},
      {CQ_SOFT_PEDAL, 0, in_last_note, 127, 127},
      {CQ_SOSTENUTO, 0, in_last_note, 127, 127},
  };
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    host* h = after_four_notes();
    move(h, 0, cases[i].id, cases[i].first);
    move(h, cases[i].seconds, cases[i].id, cases[i].second);
    host_run_to(h, 2);
    assert_values(h, 0.5, cases[i].id, cases[i].ours, cases[i].second);
  }
}

TEST(volume_that_is_blown_counts_as_breath)
{
  host* h = after_four_notes();
  for (int i = 0; i < 4; ++i) {
    move(h, i / 10.0 + 0.02, CQ_VOLUME, 100);
    move(h, i / 10.0 + 0.08, CQ_VOLUME, 0);
  }
  host_run_to(h, 2);
  assert_values(h, 0.5, CQ_VOLUME, 75, 0);
}

TEST(the_players_value_comes_back_however_the_phrase_ends)
{
  for (int way = 0; way < 6; ++way) {
    host* h = after_four_notes();
    move(h, 0.45, CQ_EXPRESSION, 0);
    host_run_to(h, 0.7);
    if (way == 0) {
      host_note(h, 0.7, 0.1, 67);
    } else if (way == 1) {
      host_roll(h, 0);
    } else if (way == 2) {
      host_set(h, "enabled", 0);
    } else if (way == 3) {
      host_midi(h, 0.7, 0xB0, 123, 0);
    } else if (way == 4) {
      host_reactivate(h);
    } else {
      h->output_capacity = sizeof(LV2_Atom_Sequence);
      host_run_to(h, 1.2);
      h->output_capacity = 4096;
    }
    host_run_block(h, 256);
    assert_values(h, 0.5, CQ_EXPRESSION, 127, 0);
  }
}

TEST(the_player_can_fade_our_phrase_out_but_flickering_breath_cannot)
{
  host* h = bare_cued(0, "C4 D4");
  move(h, 0.7, CQ_EXPRESSION, 0);
  bare_finish(h, "0.5 90 3c 01, 0.7 b0 0b 00, 1 80 3c 40, 1 90 3e 01, 1.5 80 3e 40");

  h = bare_cued(0, "C4");
  move(h, 0.1, CQ_BREATH, 0);
  move(h, 0.7, CQ_BREATH, 1);
  bare_finish(h, "0.1 b0 02 00, 0.5 b0 02 50, 0.5 90 3c 01, 0.7 b0 02 01, 0.7 b0 02 50, "
                 "1 80 3c 40, 1 b0 02 01");
}

TEST(leaves_the_controllers_alone_under_a_key_that_the_player_holds)
{
  host* h = bare_cued(CQ_NEVER, "C4");
  host_note(h, 0.1, 1.9, 40);
  move(h, 0.2, CQ_BEND, 0);
  bare_finish(h, "0.1 90 28 50, 0.2 e0 00 00, 0.5 90 3c 01, 1 80 3c 40, 2 80 28 00");
}

TEST(clears_the_pressure_of_a_key_before_striking_it)
{
  host* h = bare_cued(0, "C4");
  host_midi(h, 0.1, 0xA0, 60, 9);
  bare_finish(h, "0.1 a0 3c 09, 0.5 a0 3c 00, 0.5 90 3c 01, 1 80 3c 40");
}

TEST(thru_off_releases_all_that_a_hand_or_foot_held)
{
  host* h = bare_new((host_options){0});
  move(h, 0.1, CQ_BEND, 0);
  move(h, 0.1, CQ_SOSTENUTO, 127);
  move(h, 0.1, CQ_MODULATION, 5);
  host_run_to(h, 0.5);
  host_set(h, "thru", 0);
  bare_finish(h, "0.1 e0 00 00, 0.1 b0 42 7f, 0.1 b0 01 05, 0.5 e0 00 40, 0.5 b0 42 00");
}

TEST(our_own_pedal_and_bend_hold_for_the_phrase_and_are_then_released)
{
  host* h = bare_cued(0, "C4 D4");
  move(h, 0.1, CQ_SUSTAIN, 100);
  host_run_to(h, 0.7);
  bare_express(h, (cq_expression){.controller = CQ_SUSTAIN, .value = 127});
  bare_express(h, (cq_expression){.controller = CQ_BEND, .value = 0});
  bare_finish(h, "0.1 b0 40 64, 0.5 b0 40 00, 0.5 90 3c 01, 0.7 b0 40 7f, 0.7 e0 00 00, "
                 "1 80 3c 40, 1 90 3e 01, 1.5 80 3e 40, 1.5 b0 40 00, 1.5 b0 40 64, 1.5 e0 00 40");
}

TEST(a_real_answer_to_a_wind_player_is_heard)
{
  host* h = host_new((host_options){0});
  host_roll(h, 1);
  const uint8_t pitches[] = {67, 69, 71, 74, 72, 69, 66, 67};
  for (size_t i = 0; i < CQ_COUNT(pitches); ++i) {
    move(h, (double)i / 2, CQ_EXPRESSION, 85);
    host_note(h, (double)i / 2, 0.45, pitches[i]);
    move(h, (double)i / 2 + 0.45, CQ_EXPRESSION, 0);
  }
  host_run_to(h, 30);
  assert_values(h, 4, CQ_EXPRESSION, 85, 0);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(replaces_what_was_left_behind_and_keeps_what_was_set),
      cmocka_unit_test(volume_that_is_blown_counts_as_breath),
      cmocka_unit_test(the_players_value_comes_back_however_the_phrase_ends),
      cmocka_unit_test(the_player_can_fade_our_phrase_out_but_flickering_breath_cannot),
      cmocka_unit_test(leaves_the_controllers_alone_under_a_key_that_the_player_holds),
      cmocka_unit_test(clears_the_pressure_of_a_key_before_striking_it),
      cmocka_unit_test(thru_off_releases_all_that_a_hand_or_foot_held),
      cmocka_unit_test(our_own_pedal_and_bend_hold_for_the_phrase_and_are_then_released),
      cmocka_unit_test(a_real_answer_to_a_wind_player_is_heard),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
