// Buttons, messages, steering keys, switches and keyswitches, on the audio side alone.
// A beat is half a second. Our notes have velocity 01 and end with 40; the player's 50 and 00.

#include "consequent/base.h"
#include "lv2/names.h"
#include "realtime/words.h"
#include "tests/hosts/support/bare.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

#include <lv2/midi/midi.h>

#include <stdio.h>
#include <string.h>

static void assert_commands(host* h, size_t count, const cq_command_id* expected)
{
  const bare_events* heard = bare_heard(h, CQ_EVENT_COMMAND);
  assert_int_equal(heard->count, count);
  for (size_t i = 0; i < count; ++i) {
    assert_int_equal(heard->items[i]->command.id, expected[i]);
  }
}

// Each as its seconds and its pitch classes in hexadecimal.
static void assert_chords(host* h, const char* expected)
{
  const bare_events* heard = bare_heard(h, CQ_EVENT_CHORD);
  char text[256] = "";
  for (size_t i = 0; i < heard->count; ++i) {
    const size_t used = strlen(text);
    const unsigned classes = heard->items[i]->chord.classes;
    if (!i || classes != heard->items[i - 1]->chord.classes) {
      snprintf(text + used, sizeof(text) - used, "%s%g %x", i ? ", " : "",
               heard->items[i]->at.seconds, classes);
    }
  }
  assert_string_equal(text, expected);
}

TEST(a_button_acts_once_for_each_press_and_not_if_it_starts_down)
{
  host* h = bare_new((host_options){0});
  host_set(h, "reject", 1);
  host_run_to(h, 0.1);
  host_set(h, "keep", 1);
  host_run_to(h, 0.2);
  host_press(h, "next");
  host_press(h, "next");
  assert_commands(h, 3, (cq_command_id[]){CQ_COMMAND_KEEP, CQ_COMMAND_NEXT, CQ_COMMAND_NEXT});
  host_free(h);
}

TEST(a_command_must_be_spelt_exactly)
{
  static const char* const nonsense[] = {"",
                                         "forge",
                                         "forgets",
                                         "forget 1",
                                         "forget all",
                                         "delete-take",
                                         "delete-take 0",
                                         "delete-take -1",
                                         "delete-take 2x",
                                         "delete-take 99999999999",
                                         "keep 17",
                                         "keep -",
                                         "keep 1 2",
                                         "undo-take 2"};
  host* h = bare_new((host_options){0});
  for (size_t i = 0; i < CQ_COUNT(nonsense); ++i) {
    host_set_text(h, 0, CQ_COMMAND_URI, nonsense[i]);
  }
  host_set_text(h, 0, CQ_GESTURE_URI, "forget");
  host_set_text(h, 0, CQ_COMMAND_URI, " delete-take  12 ");
  host_set_text(h, 0, CQ_COMMAND_URI, "undo");
  host_set_text(h, 0, CQ_COMMAND_URI, "keep -1");
  host_run_to(h, 0.1);
  assert_commands(h, 3,
                  (cq_command_id[]){CQ_COMMAND_DELETE_TAKE, CQ_COMMAND_UNDO, CQ_COMMAND_KEEP});
  assert_int_equal(bare_heard(h, CQ_EVENT_COMMAND)->items[0]->command.value, 12);
  assert_int_equal(bare_heard(h, CQ_EVENT_COMMAND)->items[2]->command.value, CQ_PRESENT_ANSWER);
  assert_int_equal(bare_heard(h, CQ_EVENT_GESTURE)->count, 0);
  host_free(h);
}

static bool read_gesture(const char* text, cq_gesture* gesture)
{
  return cq_gesture_read(text, strlen(text) + 1, gesture);
}

TEST(a_gesture_joins_its_points_and_reads_back_as_written)
{
  cq_gesture gesture;
  assert_true(read_gesture("96 127", &gesture));
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    assert_int_equal(gesture.pitches[i], 96 + i);
  }
  assert_false(read_gesture("60 for", &gesture) || read_gesture("60 for 256", &gesture) ||
               read_gesture("60 for 8 62", &gesture));
  assert_true(read_gesture("5 0 100 for 24", &gesture) && gesture.quarters == 24);
  assert_true(gesture.pitches[7] == 5 && gesture.pitches[8] == 0 && gesture.pitches[31] == 100);

  char text[CQ_GESTURE_TEXT_SIZE + 2];
  cq_gesture again;
  const uint32_t size = cq_gesture_write(&gesture, text);
  assert_true(cq_gesture_read(text, size, &again));
  assert_memory_equal(&again, &gesture, sizeof(gesture));
  assert_false(cq_gesture_read(text, size - 1, &again));
  memcpy(text + size - 1, " 1", sizeof(" 1"));
  assert_false(read_gesture(text, &again));
  assert_false(read_gesture("60 128", &again) || read_gesture("-1", &again) ||
               read_gesture("60,5", &again));
}

TEST(steering_keys_pass_and_their_chord_lasts_until_the_next)
{
  host* h = bare_new((host_options){0});
  host_set(h, "split", 60);
  host_roll(h, 1);
  host_note(h, 0.1, 0.1, 48);
  host_note(h, 0.1, 0.2, 52);
  host_note(h, 0.12, 0.3, 55);
  host_note(h, 0.5, 0.1, 60);
  host_note(h, 1, 0.55, 50); // Overlaps the next chord
  host_note(h, 1, 0.9, 53);  // Is part of it
  host_note(h, 1.5, 0.4, 57);
  host_run_to(h, 2);
  host_roll(h, 0);
  host_run_to(h, 3);
  assert_chords(h, "0.1 11, 0.12 91, 1 24, 1.5 224, 1.55 220, 2 0");
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_DOWN)->count, 1);
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_UP)->count, 1);
  assert_int_equal(h->output.count, h->input.count);
  host_free(h);
}

TEST(a_key_keeps_its_job_when_steering_is_switched)
{
  host* h = bare_new((host_options){0});
  host_note(h, 0.1, 1, 60);
  host_note(h, 0.7, 2, 62);
  host_run_to(h, 0.5);
  host_set(h, "steer_channel", 1);
  host_run_to(h, 2);
  host_set(h, "steer_channel", 0);
  host_run_to(h, 3);
  assert_chords(h, "0.7 4, 2 0");
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_UP)->count, 1);
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_UP)->items[0]->key.pitch, 60);
  host_free(h);
}

TEST(a_note_composed_before_a_chord_gives_way_to_it)
{
  for (int grid = 0; grid < 2; ++grid) {
    host* h = bare_cued(0, "F4 A4");
    host_set(h, "thru", 0);
    host_set(h, "split", 60);
    host_set(h, "pitch_link", grid ? 2 : 0);
    host_melody(h, 0.5, "C3+E3+G3");
    bare_cue(h, 0.6, 3, 0, "F4");
    bare_finish(
        h, grid ? "0.5 90 40 01, 1 80 40 40, 1 90 43 01, 1.5 80 43 40, 1.5 90 41 01, 2 80 41 40"
                : "0.5 90 40 01, 1 80 40 40, 1 90 45 01, 1.5 80 45 40, 1.5 90 41 01, 2 80 41 40");
  }
}

TEST(switch_keys_are_neither_passed_nor_heard)
{
  host* h = bare_cued(CQ_NEVER, "C4 D4");
  host_set(h, "trigger_key", 21);
  host_set(h, "interrupt_key", 0);
  host_note(h, 0.1, 0.1, 21);
  host_note(h, 0.7, 1, 0);
  host_run_to(h, 1);
  host_set(h, "interrupt_key", -1);
  assert_commands(h, 2, (cq_command_id[]){CQ_COMMAND_TRIGGER, CQ_COMMAND_INTERRUPT});
  assert_int_equal(bare_heard(h, CQ_EVENT_KEY_DOWN)->count, 0);
  bare_finish(h, "0.5 90 3c 01, 0.7 80 3c 40");
}

TEST(one_pedal_for_both_starts_in_silence_and_stops_a_phrase)
{
  host* h = bare_cued(0, "C4 r D4");
  host_set(h, "trigger_cc", 67);
  host_set(h, "interrupt_cc", 67);
  static const uint8_t values[] = {30, 70, 127, 0, 0, 0, 127, 0, 127};
  for (size_t i = 0; i < CQ_COUNT(values); ++i) {
    host_midi(h, 0.2 * (double)i, 0xB0, 67, values[i]);
  }
  host_run_to(h, 2);
  assert_commands(h, 3,
                  (cq_command_id[]){CQ_COMMAND_TRIGGER, CQ_COMMAND_INTERRUPT, CQ_COMMAND_TRIGGER});
  assert_int_equal(notes_all(h).count, 1);
  host_free(h);
}

TEST(a_program_is_sent_before_playing_on_change_and_after_the_players_own)
{
  host* h = bare_cued(0, "C4 C4 C4");
  host_set(h, "program", 1);
  host_send(h, 1.2, host_map(h, LV2_MIDI__MidiEvent), (uint8_t[]){0xC0, 5}, 2);
  host_run_to(h, 0.7);
  host_set(h, "program", 128);
  bare_finish(h, "0.5 c0 00, 0.5 90 3c 01, 0.7 c0 7f, 1 80 3c 40, 1 90 3c 01, 1.2 c0 05, "
                 "1.5 80 3c 40, 1.5 c0 7f, 1.5 90 3c 01, 2 80 3c 40");
}

TEST(a_keyswitch_goes_before_each_change_of_articulation)
{
  host* h = bare_cued(0, "C4/4 D4/4 E4/2 C#1/4 F4/4");
  host_set(h, "short_key", 24);
  host_set(h, "long_key", 25);
  bare_finish(h, "0.5 90 18 64, 0.5 90 3c 01, 0.625 80 18 40, 0.625 80 3c 40, 0.625 90 3e 01, "
                 "0.75 80 3e 40, 0.75 90 19 64, 0.75 90 40 01, 1 80 19 40, 1 80 40 40, "
                 "1.125 90 18 64, 1.125 90 41 01, 1.25 80 18 40, 1.25 80 41 40");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_button_acts_once_for_each_press_and_not_if_it_starts_down),
      cmocka_unit_test(a_command_must_be_spelt_exactly),
      cmocka_unit_test(a_gesture_joins_its_points_and_reads_back_as_written),
      cmocka_unit_test(steering_keys_pass_and_their_chord_lasts_until_the_next),
      cmocka_unit_test(a_key_keeps_its_job_when_steering_is_switched),
      cmocka_unit_test(a_note_composed_before_a_chord_gives_way_to_it),
      cmocka_unit_test(switch_keys_are_neither_passed_nor_heard),
      cmocka_unit_test(one_pedal_for_both_starts_in_silence_and_stops_a_phrase),
      cmocka_unit_test(a_program_is_sent_before_playing_on_change_and_after_the_players_own),
      cmocka_unit_test(a_keyswitch_goes_before_each_change_of_articulation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
