// What each thing in the window does to the real plugin.

#include "lv2/names.h"
#include "midi/midi_file.h"
#include "tests/support/command.h"
#include "tests/support/test.h"
#include "tests/window/support/desk.h"
#include "ui/spelling.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static desk* desk_idle(void)
{
  desk* d = desk_new((host_options){0});
  d->blind = true;
  desk_open(d, 1);
  desk_wait(d, 0.2);
  return d;
}

static void double_click(desk* d, cq_box box)
{
  for (int i = 0; i < 4; ++i) {
    desk_mouse(d, i % 2 ? CQ_MOUSE_RELEASE : CQ_MOUSE_PRESS, box, 0.5, 0.5);
  }
}

// Fails unless the notes that sounded from then on are those of a card.
static void assert_played(const desk* d, double from, const cq_widget* card)
{
  const own_notes notes = notes_between(d->host, from, host_seconds(d->host));
  assert_int_equal(notes.count, card->note_count);
  for (size_t i = 0; i < notes.count; ++i) {
    assert_int_equal(notes.items[i].pitch, card->notes[i].note.pitch);
  }
}

TEST(switches_and_choices_set_their_ports)
{
  desk* d = desk_idle();
  desk_click(d, "Learn");
  assert_true(host_get(d->host, "learn") == 0);
  assert_string_equal(d->touches, "+v-");
  desk_click(d, "Trade");
  assert_true(host_get(d->host, "mode") == CQ_MODE_TRADE);
  desk_click_on(d, desk_widget(d, CQ_WIDGET_MENU, CQ_PORT_STYLE).box);
  desk_click(d, "Own");
  assert_true(host_get(d->host, "style") == CQ_STYLE_OWN);

  // A press that is taken away again is no click.
  desk_mouse(d, CQ_MOUSE_PRESS, desk_box(d, "Generate"), 0.5, 0.5);
  desk_mouse(d, CQ_MOUSE_RELEASE, desk_box(d, "Generate"), 1.5, 0.5);
  assert_true(host_get(d->host, "generate") == 1);
  desk_free(d);
}

TEST(a_drag_is_one_touch_and_automation_waits_for_it)
{
  desk* d = desk_idle();
  const cq_box slider = desk_widget(d, CQ_WIDGET_SLIDER, CQ_PORT_SURPRISE).box;
  desk_mouse(d, CQ_MOUSE_PRESS, slider, 0.1, 0.5);
  assert_true(host_get(d->host, "surprise") == 0.5F);
  desk_mouse(d, CQ_MOUSE_MOVE, slider, 0.2, 3);
  desk_mouse(d, CQ_MOUSE_MOVE, slider, 0.4, 3);
  assert_float_equal(host_get(d->host, "surprise"), 0.8, 1e-6);
  host_set(d->host, "surprise", 0.25F);
  desk_wait(d, 0.1);
  assert_non_null(desk_find(d, "80%"));
  desk_mouse(d, CQ_MOUSE_RELEASE, slider, 0.4, 3);
  assert_string_equal(d->touches, "+vv-");
  assert_non_null(desk_find(d, "25%"));

  desk_mouse(d, CQ_MOUSE_PRESS, slider, 0.5, 0.5);
  desk_close(d);
  assert_string_equal(d->touches, "+vv-+-");
  desk_free(d);
}

TEST(the_wheel_steps_and_a_double_click_resets)
{
  desk* d = desk_idle();
  const cq_box bars = desk_widget(d, CQ_WIDGET_SLIDER, CQ_PORT_BARS).box;
  const cq_box style = desk_widget(d, CQ_WIDGET_MENU, CQ_PORT_STYLE).box;
  desk_mouse(d, CQ_MOUSE_WHEEL_DOWN, bars, 0.5, 0.5);
  assert_non_null(desk_find(d, "As long as yours"));
  desk_mouse(d, CQ_MOUSE_WHEEL_UP, bars, 0.5, 0.5);
  desk_mouse(d, CQ_MOUSE_WHEEL_UP, bars, 0.5, 0.5);
  assert_non_null(desk_find(d, "2 bars"));
  desk_mouse(d, CQ_MOUSE_WHEEL_DOWN, style, 0.5, 0.5);
  assert_true(host_get(d->host, "style") == CQ_STYLE_OWN);
  desk_click_on(d, bars);
  desk_click_on(d, bars);
  assert_true(host_get(d->host, "bars") == 2);
  double_click(d, bars);
  double_click(d, style);
  assert_true(host_get(d->host, "bars") == 0 && host_get(d->host, "style") == 0);
  assert_null(desk_find(d, "Own"));
  desk_free(d);
}

TEST(a_number_goes_by_steps)
{
  desk* d = desk_idle();
  desk_click(d, "Settings");
  desk_mouse(d, CQ_MOUSE_WHEEL_DOWN, (cq_box){800, 180, 0, 0}, 0, 0);
  const cq_box more = desk_port_button(d, CQ_PORT_SEED, CQ_ICON_PLUS);
  double_click(d, more);
  double_click(d, more);
  desk_click_on(d, desk_port_button(d, CQ_PORT_SEED, CQ_ICON_MINUS));
  assert_true(host_get(d->host, "seed") == 3);
  desk_mouse(d, CQ_MOUSE_PRESS, more, -2, 0.5);
  desk_mouse(d, CQ_MOUSE_MOVE, more, -12, 0.5);
  assert_true(host_get(d->host, "seed") == 0);
  desk_mouse(d, CQ_MOUSE_MOVE, more, 3, 0.5);
  assert_in_range(host_get(d->host, "seed"), 100, 1000);
  desk_free(d);
}

static void set_by_playing(desk* d, cq_port port, uint8_t status, uint8_t first)
{
  desk_click_on(d, desk_port_button(d, port, CQ_ICON_NONE));
  host_midi(d->host, host_seconds(d->host), status, first, 100);
  host_midi(d->host, host_seconds(d->host) + 0.1, status, first, 0);
  desk_wait(d, 0.3);
}

TEST(a_key_a_pedal_or_a_channel_is_set_by_playing_it)
{
  desk* d = desk_idle();
  desk_click(d, "Settings");
  desk_click(d, "Steering");
  set_by_playing(d, CQ_PORT_STEER_CHANNEL, 0x94, 40);
  set_by_playing(d, CQ_PORT_SPLIT, 0x90, 54);
  assert_non_null(desk_find(d, "F♯3"));
  desk_click(d, "Keyswitches");
  set_by_playing(d, CQ_PORT_INTERRUPT_CC, 0xB0, 67);
  set_by_playing(d, CQ_PORT_SHORT_KEY, 0x90, 100);
  assert_true(host_get(d->host, "steer_channel") == 5 && host_get(d->host, "interrupt_cc") == 67 &&
              host_get(d->host, "short_key") == 100);
  desk_wait(d, 5);
  assert_true(host_get(d->host, "notes_learnt") == 0 && !notes_all(d->host).count);

  // Once it no longer waits, playing is music again.
  desk_click_on(d, desk_port_button(d, CQ_PORT_LONG_KEY, CQ_ICON_NONE));
  desk_click(d, "Live");
  desk_wait_until(d, host_melody(d->host, host_seconds(d->host), "C5 D5 E5") + 3);
  assert_true(host_get(d->host, "notes_learnt") == 3 && host_get(d->host, "long_key") == -1);
  desk_free(d);
}

TEST(controls_are_grey_or_absent_while_they_have_no_effect)
{
  desk* d = desk_idle();
  assert_true(desk_find(d, "Blend")->idle && desk_find(d, "Changes") &&
              !desk_find(d, "Accompaniment"));
  host_set(d->host, "style", CQ_STYLE_OWN);
  desk_click(d, "Accompany");
  assert_true(!desk_find(d, "Blend")->idle && !desk_find(d, "Changes") &&
              desk_find(d, "Accompaniment"));
  assert_true(desk_find(d, "Scale")->idle);
  host_set(d->host, "key", 3);
  desk_wait(d, 0.1);
  assert_false(desk_find(d, "Scale")->idle);
  desk_free(d);
}

TEST(notes_are_spelt_for_their_key)
{
  static const struct {
    int key;
    int pitch;
    const char* name;
  } cases[] = {{0, 66, "F♯4"},      {0, 70, "B♭4"},      {4, 63, "D♯4"},      {3, 68, "A♭4"},
               {8, 61, "D♭4"},      {6, 65, "E♯4"},      {12 + 9, 68, "G♯4"}, {12 + 5, 61, "D♭4"},
               {12 + 1, 60, "B♯3"}, {12 + 3, 59, "C♭4"}, {0, 0, "C-1"}};
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    assert_string_equal(cq_pitch_string(cases[i].pitch, cq_key_numbered(cases[i].key)).text,
                        cases[i].name);
  }
}

TEST(every_value_of_every_port_has_a_name_and_a_place)
{
  for (const cq_port_info* info = cq_ports; info < cq_ports + CQ_PORT_COUNT; ++info) {
    assert_true(*info->name && *info->comment);
    if (info->kind < CQ_KIND_COUNT || info->output) {
      continue;
    }
    assert_true(cq_port_value(info, -1) == info->minimum &&
                cq_port_value(info, 2) == info->maximum);
    assert_true(cq_port_fit(info, NAN) == info->default_value);
    assert_true(cq_port_step(info, info->minimum, 1) > info->minimum);
    for (int i = 0; i <= 50; ++i) {
      const float value = cq_port_value(info, i / 50.0);
      assert_true(cq_port_value(info, cq_port_travel(info, value)) == value);
      assert_null(strstr(cq_port_string(info, value).text, "e+"));
    }
  }
}

TEST(a_button_under_settings_is_pressed_and_let_up)
{
  desk* d = desk_answering();
  desk_wait_until(d, 20);
  desk_click(d, "Settings");
  desk_click(d, "Alternatives");
  desk_click_on(d, desk_widget(d, CQ_WIDGET_BUTTON, CQ_PORT_AGAIN).box);
  assert_true(host_get(d->host, "again") == 0);
  desk_wait_until(d, 32);
  assert_int_equal(notes_between(d->host, 20, 32).count, notes_between(d->host, 0, 20).count);
  desk_free(d);
}

TEST(the_cards_are_what_sounds)
{
  desk* d = desk_answering();
  assert_int_equal(notes_all(d->host).count, 0);
  desk_wait_until(d, 18);
  assert_played(d, 0, desk_find(d, "1  ·"));
  const uint64_t first = desk_find(d, "1  ·")->stamp;
  desk_click(d, "3  ·");
  desk_wait_until(d, 30);
  assert_true(desk_find(d, "3  ·")->on && desk_find(d, "3  ·")->stamp != first);
  assert_played(d, 18, desk_find(d, "3  ·"));

  desk_click(d, "Recent");
  assert_true(desk_find(d, "1 back")->stamp == first);
  desk_click(d, "1 back");
  desk_wait_until(d, 42);
  assert_played(d, 30, desk_find(d, "1 back"));
  const size_t count = desk_find(d, "1 back")->note_count;
  desk_click(d, "Keep");
  assert_int_equal(host_get(d->host, "notes_learnt"), TUNE_NOTES + count);
  assert_true(desk_find(d, "Keep")->disabled);
  desk_click(d, "Reject");
  desk_click(d, "Takes");
  assert_true(desk_find(d, "Kept") && desk_find(d, "Rejected") &&
              desk_find(d, "Played at bar 1 · 4 bars · 18 notes"));
  desk_free(d);
}

TEST(forgetting_asks_first_and_can_be_undone)
{
  desk* d = desk_idle();
  const int takes = 2 * CQ_MOST_SHOWN_TAKES;
  for (int take = 0; take < takes; ++take) {
    host_set(d->host, "generate", 0);
    host_set(d->host, "learn", 1);
    desk_wait_until(
        d, host_melody(d->host, host_seconds(d->host) + 0.1, take ? "C4/2" : "C4/2 D4/2 E4/2"));
    host_set(d->host, "learn", 0);
    desk_wait(d, 0.6);
  }
  desk_click(d, "Takes");
  assert_true(desk_find(d, "Undo")->disabled);
  desk_click(d, "Forget all");
  desk_click(d, "Cancel");
  desk_click(d, "Forget all");
  desk_click(d, "Learn");
  assert_true(host_get(d->host, "notes_learnt") == takes + 2 && host_get(d->host, "learn") == 0);

  const cq_box bar = desk_widget(d, CQ_WIDGET_SCROLLBAR, 0).box;
  desk_mouse(d, CQ_MOUSE_PRESS, bar, 0.5, 0.99);
  desk_mouse(d, CQ_MOUSE_RELEASE, bar, 0.5, 0.99);
  desk_wait(d, 0.3);
  desk_click_on(d, desk_widget(d, CQ_WIDGET_BUTTON, 1).box);
  assert_non_null(desk_find(d, "Forget take 1?"));
  desk_click(d, "Forget");
  assert_int_equal(host_get(d->host, "notes_learnt"), takes - 1);
  desk_click(d, "Forget all");
  desk_click(d, "Forget");
  assert_int_equal(host_get(d->host, "notes_learnt"), 0);
  desk_click(d, "Undo");
  desk_click(d, "Undo");
  assert_int_equal(host_get(d->host, "notes_learnt"), takes + 2);
  desk_free(d);
}

// Draws a slope over the right half, and returns by how much the next phrase rises.
static double rise_after_drawing(desk* d, double from, double to)
{
  const cq_box roll = desk_widget(d, CQ_WIDGET_CANVAS, 0).box;
  const double start = host_seconds(d->host);
  desk_mouse(d, CQ_MOUSE_PRESS, roll, 0.52, from);
  desk_mouse(d, CQ_MOUSE_MOVE, roll, 0.95, to);
  desk_mouse(d, CQ_MOUSE_RELEASE, roll, 0.95, to);
  desk_wait(d, 0.4);
  assert_non_null(desk_find(d, "Stop"));
  desk_wait(d, 16);
  const own_notes notes = notes_between(d->host, start, start + 16);
  assert_true(notes.count >= 8);
  double rise = 0;
  for (size_t i = 0; i < 3; ++i) {
    rise += (notes.items[notes.count - 1 - i].pitch - notes.items[i].pitch) / 3.0;
  }
  return rise;
}

TEST(a_line_over_empty_bars_or_over_a_phrase_is_followed_at_once)
{
  desk* d = desk_answering();
  desk_wait_until(d, 26);
  assert_true(rise_after_drawing(d, 0.85, 0.15) > 10);
  host_roll(d->host, 0);
  desk_wait(d, 1);
  assert_true(rise_after_drawing(d, 0.15, 0.85) < -10);

  desk_close(d);
  desk_open(d, 1);
  desk_wait(d, 0.2);
  desk_click(d, "Clear line");
  desk_wait(d, 2);
  assert_null(desk_find(d, "Clear line"));
  desk_free(d);
}

TEST(a_sketch_is_played_and_continued_with_the_transport_stopped)
{
  desk* d = desk_idle();
  desk_click(d, "Sketch");
  assert_true(desk_find(d, "Play and continue")->disabled);
  const cq_box pad = desk_widget(d, CQ_WIDGET_CANVAS, 0).box;
  const double beat = (pad.width - 32) / 16;
  for (int i = 0; i < 9; ++i) {
    // The last click takes the last note away again.
    const int place = i < 8 ? i : 7;
    desk_click_on(
        d, (cq_box){pad.x + 32 + (place + 0.5) * beat, pad.y + 300 - 29 * (place % 4), 0, 0});
  }
  desk_mouse(d, CQ_MOUSE_PRESS, (cq_box){pad.x + 32, pad.y + 300, beat, 0}, 7.5, 0);
  desk_mouse(d, CQ_MOUSE_MOVE, (cq_box){pad.x + 32, pad.y + 300, beat, 0}, 9.5, 0);
  desk_mouse(d, CQ_MOUSE_RELEASE, (cq_box){pad.x + 32, pad.y + 300, beat, 0}, 9.5, 0);
  // The key beside the first note is not that note.
  desk_click_on(d, (cq_box){pad.x + 10, pad.y + 300, 0, 0});
  // Each note sounded as it was placed, and so did that key.
  const own_notes placed = notes_all(d->host);
  assert_int_equal(placed.count, 10);
  assert_int_equal(placed.items[9].pitch, placed.items[0].pitch);
  assert_int_equal(notes_sounding(d->host), 0);
  const double start = host_seconds(d->host);

  desk_close(d);
  desk_open(d, 1);
  desk_wait(d, 0.2);
  desk_click(d, "Sketch");
  desk_click(d, "Play and continue");
  assert_non_null(desk_find(d, "1  ·"));
  desk_wait(d, 20);
  const own_notes notes = notes_between(d->host, start, start + 30);
  assert_int_equal(notes.items[0].pitch, placed.items[0].pitch);
  for (size_t i = 0; i < 8; ++i) {
    const int steps = i < 7 ? (int)i % 4 : 0;
    assert_in_range(notes.items[i].pitch - notes.items[0].pitch, 2 * steps,
                    2 * steps + (steps > 0));
    assert_int_equal(notes.items[i].on - notes.items[0].on, host_frames(d->host, 0.5 * (double)i));
  }
  assert_in_range(notes.items[7].off - notes.items[7].on, host_frames(d->host, 1.4),
                  host_frames(d->host, 1.5));
  assert_played(d, (double)notes.items[7].off / d->host->options.rate, desk_find(d, "1  ·"));
  assert_int_equal(notes_sounding(d->host), 0);
  assert_int_equal(host_get(d->host, "notes_learnt"), 0);
  desk_free(d);
}

static void assert_file_sounds_as_played(const desk* d, const char* path)
{
  cq_midi_file file;
  assert_null(cq_midi_file_read(path, &file));
  const own_notes notes = notes_all(d->host);
  assert_int_equal(file.note_count, notes.count);
  for (size_t i = 0; i < notes.count; ++i) {
    size_t j = 0;
    while (fabs(TUNE_SECONDS + cq_midi_file_seconds(&file, file.notes[j].onset) -
                (double)notes.items[i].on / d->host->options.rate) > 0.002 ||
           file.notes[j].pitch != notes.items[i].pitch) {
      assert_true(++j < file.note_count);
    }
    assert_int_equal(file.notes[j].velocity, notes.items[i].velocity);
  }
  cq_midi_file_free(&file);
}

TEST(a_phrase_is_saved_and_dragged_with_its_harmony)
{
  char home[256];
  assert_non_null(getcwd(home, sizeof(home)));
  setenv("HOME", home, 1);
  unsetenv("XDG_DATA_HOME");
  unsetenv("XDG_CONFIG_HOME");
  desk* d = desk_new((host_options){0});
  d->blind = true;
  host_set(d->host, "harmonise", 1);
  host_roll(d->host, 1);
  host_melody(d->host, 0, TUNE);
  desk_wait_until(d, 18);
  desk_open(d, 1);
  desk_wait(d, 0.2);
  desk_click(d, "Save MIDI");
  desk_click(d, "Save MIDI");
  assert_file_sounds_as_played(d, desk_find(d, "Saved as ~/")->label.text + strlen("Saved as ~/"));
  assert_string_equal(cq_shell("ls Music/Consequent | wc -l").out, "2\n");

  const cq_box card = desk_box(d, "1  ·");
  desk_mouse(d, CQ_MOUSE_PRESS, card, 0.5, 0.5);
  assert_null(cq_window_dragged_file(d->window));
  desk_mouse(d, CQ_MOUSE_MOVE, card, 0.7, 0.5);
  assert_file_sounds_as_played(d, cq_window_dragged_file(d->window));
  assert_non_null(strstr(cq_window_dragged_file(d->window), "/.local/share/consequent/"));
  desk_mouse(d, CQ_MOUSE_RELEASE, card, 0.5, 0.5);
  desk_wait(d, 4);
  assert_int_equal(notes_between(d->host, 18, 30).count, 0);

  // The folder is chosen once, for every later window too.
  cq_shell("mkdir -p Songs/New Songs/.hidden Songs/$(printf '\\351t\\351') && touch Songs/File");
  desk_click_on(d, desk_port_button(d, 0, CQ_ICON_FOLDER));
  assert_non_null(desk_find(d, "~/Music/Consequent"));
  desk_click(d, "Home");
  desk_click(d, "Songs");
  assert_true(desk_find(d, "?t?") && !desk_find(d, "File") && !desk_find(d, ".hidden"));
  desk_click(d, "New");
  desk_click(d, "Here");
  desk_close(d);
  desk_open(d, 1);
  desk_wait(d, 0.2);
  desk_click(d, "Save MIDI");
  assert_string_equal(cq_shell("ls Songs/New | wc -l").out, "1\n");

  cq_shell("rm -r Songs && touch Songs");
  desk_click(d, "Save MIDI");
  assert_non_null(desk_find(d, "Could not write the MIDI file: Not a directory"));

  // A name that is too long to show is cut between two characters, or nothing more would be drawn.
  cq_shell("mkdir xy$(printf '\\346\\255\\214%%.0s' $(seq 50))");
  desk_click_on(d, desk_port_button(d, 0, CQ_ICON_FOLDER));
  desk_click(d, "Home");
  desk_click(d, "xy歌");
  desk_click(d, "Here");
  const char* notice = desk_find(d, "Save MIDI now writes to ~/xy歌")->label.text;
  assert_string_equal(notice, cq_drawable_string(notice).text);
  desk_free(d);
}

TEST(a_network_is_chosen_through_the_host_and_named)
{
  desk* d = desk_idle();
  desk_click(d, "Settings");
  desk_click(d, "Ensemble");
  assert_true(desk_find(d, "Shipped") && desk_find(d, "Clear")->disabled);
  desk_click(d, "Choose");
  assert_non_null(desk_find(d, "The host would not"));
  d->chosen_file = CQ_SOURCE_DIR "/engine/ensemble/shipped.net";
  desk_click(d, "Choose");
  assert_true(desk_find(d, "shipped.net") && host_get(d->host, "status") == CQ_OK);

  // A name in Latin-1, which cairo does not take.
  d->chosen_file = "/nowhere/\xE9tude.net";
  desk_click(d, "Choose");
  desk_close(d);
  desk_open(d, 1);
  d->blind = false;
  desk_click(d, "Settings");
  assert_null(desk_find(d, "?tude.net"));
  desk_click(d, "Ensemble");
  assert_true(desk_find(d, "Network unusable") && desk_find(d, "?tude.net"));
  desk_click(d, "Clear");
  assert_true(desk_find(d, "Shipped") && host_get(d->host, "status") == CQ_OK);
  desk_free(d);
}

TEST(choose_is_disabled_where_the_host_offers_a_request_with_no_function)
{
  desk* d = desk_idle();
  desk_close(d);
  d->request.request = NULL; // As in jalv.qt5
  desk_open(d, 1);
  desk_click(d, "Settings");
  desk_click(d, "Ensemble");
  assert_true(desk_find(d, "Choose")->disabled);
  desk_click(d, "Choose");
  desk_free(d);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(switches_and_choices_set_their_ports),
      cmocka_unit_test(a_drag_is_one_touch_and_automation_waits_for_it),
      cmocka_unit_test(the_wheel_steps_and_a_double_click_resets),
      cmocka_unit_test(a_number_goes_by_steps),
      cmocka_unit_test(a_key_a_pedal_or_a_channel_is_set_by_playing_it),
      cmocka_unit_test(controls_are_grey_or_absent_while_they_have_no_effect),
      cmocka_unit_test(notes_are_spelt_for_their_key),
      cmocka_unit_test(every_value_of_every_port_has_a_name_and_a_place),
      cmocka_unit_test(a_button_under_settings_is_pressed_and_let_up),
      cmocka_unit_test(the_cards_are_what_sounds),
      cmocka_unit_test(forgetting_asks_first_and_can_be_undone),
      cmocka_unit_test(a_line_over_empty_bars_or_over_a_phrase_is_followed_at_once),
      cmocka_unit_test(a_sketch_is_played_and_continued_with_the_transport_stopped),
      cmocka_unit_test(a_phrase_is_saved_and_dragged_with_its_harmony),
      cmocka_unit_test(a_network_is_chosen_through_the_host_and_named),
      cmocka_unit_test(choose_is_disabled_where_the_host_offers_a_request_with_no_function),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
