// The whole plugin answers with the player's pedal, bends, keyswitches and kind of instrument, and
// leaves nothing down or bent however the answer ends.

#include "consequent/base.h"
#include "consequent/event.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/support/test.h"

#include <lv2/midi/midi.h>

#include <stdlib.h>

enum {
  PEDAL = 64,
  BARS = 8,
  ENDS = 2 * BARS, // Seconds
  BENT_PITCH = 74,
};

static host* new_host(void)
{
  host* h = host_new((host_options){.block = 1024});
  host_set(h, "thru", 0);
  host_set(h, "bars", 4);
  host_roll(h, 1);
  return h;
}

static void key(host* h, double seconds, double length, int channel, int pitch)
{
  host_midi(h, seconds, (uint8_t)(CQ_SMF_NOTE_ON + channel), (uint8_t)pitch, 80);
  host_midi(h, seconds + length, (uint8_t)(CQ_SMF_NOTE_OFF + channel), (uint8_t)pitch, 0);
}

// C G Am F twice, broken in eighths under a tune, with the pedal changed at each chord.
static void play_piano(host* h, bool pedalled)
{
  static const int chords[4][3] = {{48, 55, 64}, {43, 50, 59}, {45, 52, 60}, {41, 48, 57}};
  for (int bar = 0; bar < BARS; ++bar) {
    const int* chord = chords[bar % 4];
    for (int i = 0; i < 8; ++i) {
      key(h, 2 * bar + i / 4.0, 0.22, 0, chord[i % 2 ? 1 : i % 4]);
    }
    key(h, 2 * bar, 0.9, 0, chord[2] + 12);
    key(h, 2 * bar + 1, 0.9, 0, chord[0] + 24);
    if (pedalled) {
      host_midi(h, 2 * bar + 0.01, CQ_SMF_CONTROLLER, PEDAL, 0);
      host_midi(h, 2 * bar + 0.12, CQ_SMF_CONTROLLER, PEDAL, 127);
    }
  }
  host_midi(h, ENDS - 0.01, CQ_SMF_CONTROLLER, PEDAL, 0);
}

// A riff in A minor whose long note is bent up a whole tone.
static void play_lead(host* h)
{
  static const int riff[] = {69, 72, 69, 67};
  for (int bar = 0; bar < BARS; ++bar) {
    for (int i = 0; i < 4; ++i) {
      key(h, 2 * bar + i / 4.0, 0.22, 0, riff[i]);
    }
    key(h, 2 * bar + 1, 0.9, 0, BENT_PITCH);
    for (int step = 1; step <= 9; ++step) {
      host_midi(h, 2 * bar + 1.1 + step / 50.0, CQ_SMF_BEND, 0, (uint8_t)(64 + 7 * step));
    }
    host_midi(h, 2 * bar + 1.95, CQ_SMF_BEND, 0, 64);
  }
}

// The value that the instrument has after a frame, and how often it has left its default by then.
typedef struct {
  uint16_t value;
  size_t departures;
} controller_state;

static controller_state state_at(const host* h, cq_controller id, int64_t frame)
{
  const uint16_t rest = cq_controller_default(id);
  controller_state state = {rest, 0};
  for (size_t i = 0; i < h->output.count && h->output.items[i].frame <= frame; ++i) {
    cq_expression move;
    if (cq_expression_read(h->output.items[i].bytes, h->output.items[i].size, &move) &&
        move.controller == id) {
      state.departures += state.value == rest && move.value != rest;
      state.value = move.value;
    }
  }
  return state;
}

TEST(it_pedals_once_to_a_chord_if_the_player_does)
{
  for (int pedalled = 0; pedalled < 2; ++pedalled) {
    host* h = new_host();
    play_piano(h, pedalled);
    host_run_to(h, ENDS + 14);
    assert_true(notes_all(h).count > 16);
    const controller_state pedal = state_at(h, CQ_SUSTAIN, h->frame);
    assert_in_range(pedal.departures, pedalled ? 4 : 0, pedalled ? 8 : 0);
    assert_int_equal(pedal.value, 0);
    host_free(h);
  }
}

TEST(it_bends_its_long_notes_and_starts_each_in_tune)
{
  host* h = new_host();
  play_lead(h);
  host_run_to(h, ENDS + 14);
  const own_notes notes = notes_all(h);
  size_t bent = 0;
  for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
    assert_int_equal(state_at(h, CQ_BEND, note->on).value, CQ_BEND_CENTRE);
    const bool is_bent = state_at(h, CQ_BEND, note->off - 1).value > CQ_BEND_CENTRE * 5 / 4;
    assert_true(!is_bent || note->off - note->on > host_frames(h, 0.3));
    bent += is_bent;
  }
  assert_true(bent > 0);
  assert_int_equal(state_at(h, CQ_BEND, h->frame).value, CQ_BEND_CENTRE);
  host_free(h);
}

static void cut_off(host* h, unsigned way)
{
  switch (way) {
  case 0:
    host_roll(h, 0);
    break;
  case 1:
    host_locate(h, 0);
    break;
  case 2:
    host_set(h, "enabled", 0);
    break;
  case 3:
    host_set(h, "generate", 0);
    break;
  case 4:
    host_reactivate(h);
    break;
  case 5:
    host_panic(h);
    break;
  case 6:
    host_set_text(h, host_seconds(h), CQ_COMMAND_URI, "interrupt");
    break;
  default:
    key(h, host_seconds(h), 1, 0, 60);
  }
}

TEST(however_an_answer_is_cut_off_its_pedal_and_wheel_are_released)
{
  for (unsigned way = 0; way < 16; ++way) {
    host* h = new_host();
    const cq_controller id = way % 2 ? CQ_BEND : CQ_SUSTAIN;
    (id == CQ_BEND ? play_lead(h) : play_piano(h, true));
    host_run_to(h, ENDS);
    while (state_at(h, id, h->frame).value == cq_controller_default(id)) {
      assert_true(host_seconds(h) < ENDS + 12);
      host_run_to(h, host_seconds(h) + 0.05);
    }
    cut_off(h, way / 2);
    host_run_to(h, host_seconds(h) + 0.1);
    assert_int_equal(state_at(h, id, h->frame).value, cq_controller_default(id));
    host_free(h);
  }
}

static const int tune[] = {60, 62, 64, 65, 67, 64, 62, 67, 69, 67, 65, 64, 62, 64, 62, 60};

TEST(it_answers_mpe_in_mpe_with_channel_10_no_drum)
{
  host* h = new_host();
  host_set(h, "input", CQ_INPUT_MPE);
  for (int i = 0; i < 32; ++i) {
    const int channel = 6 + i * 2 % 5;
    key(h, i / 2.0, 0.45, channel, tune[i % 16]);
    host_send(h, i / 2.0 + 0.2, host_map(h, LV2_MIDI__MidiEvent),
              (uint8_t[]){(uint8_t)(CQ_SMF_PRESSURE + channel), 90}, 2);
    host_send(h, i / 2.0 + 0.46, host_map(h, LV2_MIDI__MidiEvent),
              (uint8_t[]){(uint8_t)(CQ_SMF_PRESSURE + channel), 0}, 2);
  }
  host_run_to(h, ENDS + 14);
  const own_notes notes = notes_all(h);
  assert_int_equal(notes_channels(&notes), 0x1F << 6);
  for (size_t i = 1; i < notes.count; ++i) {
    assert_int_not_equal(notes.items[i].channel, notes.items[i - 1].channel);
  }
  assert_true(state_at(h, CQ_PRESSURE, h->frame).departures > 0);
  host_free(h);
}

TEST(it_uses_the_players_keyswitches_and_leaves_the_last_one_on)
{
  host* h = new_host();
  host_set(h, "thru", 1);
  for (int i = 0; i < 32; ++i) {
    const bool staccato = i / 4 % 2;
    if (i % 4 == 0) {
      key(h, i / 2.0, 0.1, 0, staccato ? 25 : 24);
    }
    key(h, i / 2.0, staccato ? 0.15 : 0.48, 0, tune[i % 16]);
  }
  host_run_to(h, ENDS + 14);
  assert_int_equal(host_get(h, "notes_learnt"), 32);
  const own_notes notes = notes_all(h);
  int last_switch = 0;
  for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
    assert_true(note->pitch == 24 || note->pitch == 25 || (note->pitch > 48 && last_switch));
    last_switch = note->pitch < 48 ? note->pitch : last_switch;
  }
  assert_int_equal(last_switch, 25);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
}

TEST(drums_are_answered_on_their_own_keys_however_it_learns_of_them)
{
  static const uint8_t xg_drums[] = {0xF0, 0x43, 0x10, 0x4C, 0x08, 0x02, 0x07, 0x01, 0xF7};
  for (int sign = 0; sign < 3; ++sign) {
    host* h = new_host();
    // The first two are congas and a cowbell, which the playing would not give away.
    const int* kit = sign < 2 ? (const int[]){56, 63, 64} : (const int[]){42, 36, 38};
    host_set(h, "input", sign == 0 ? CQ_INPUT_DRUMS : CQ_INPUT_AUTO);
    if (sign == 1) {
      host_send(h, 0, host_map(h, LV2_MIDI__MidiEvent), xg_drums, sizeof(xg_drums));
    }
    for (int i = 0; i < 4 * ENDS; ++i) {
      key(h, i / 4.0, 0.1, 2, kit[0]);
      if (i % 2 == 0) {
        key(h, i / 4.0, 0.1, 2, kit[1 + i / 2 % 2]);
      }
    }
    host_run_to(h, ENDS + 14);
    const own_notes notes = notes_all(h);
    assert_int_equal(notes_channels(&notes), 1 << 2);
    for (const own_note* note = notes.items; note < notes.items + notes.count; ++note) {
      assert_true(note->pitch == kit[0] || note->pitch == kit[1] || note->pitch == kit[2]);
    }
    host_free(h);
  }
}

TEST(a_beat_on_any_channel_is_not_harmonised_once_it_is_known)
{
  host* h = new_host();
  host_set(h, "mode", CQ_MODE_ACCOMPANY);
  for (int i = 0; i < 32; ++i) {
    key(h, i / 4.0, 0.1, 0, 51);
    if (i % 2 == 0) {
      key(h, i / 4.0, 0.1, 0, i % 4 ? 38 : 36);
    }
    key(h, 10 + i / 4.0, 0.2, 1, tune[i % 16]);
  }
  host_run_to(h, 18);
  assert_int_equal(notes_between(h, 2, 10).count, 0);
  assert_true(notes_between(h, 10, 18).count > 0);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_pedals_once_to_a_chord_if_the_player_does),
      cmocka_unit_test(it_bends_its_long_notes_and_starts_each_in_tune),
      cmocka_unit_test(however_an_answer_is_cut_off_its_pedal_and_wheel_are_released),
      cmocka_unit_test(it_answers_mpe_in_mpe_with_channel_10_no_drum),
      cmocka_unit_test(it_uses_the_players_keyswitches_and_leaves_the_last_one_on),
      cmocka_unit_test(drums_are_answered_on_their_own_keys_however_it_learns_of_them),
      cmocka_unit_test(a_beat_on_any_channel_is_not_harmonised_once_it_is_known),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
