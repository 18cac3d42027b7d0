// Every state of the window, at several sizes. With CQ_PICTURES set to a folder, each is saved
// there.

#include "consequent/base.h"
#include "lv2/names.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/command.h"
#include "tests/support/test.h"
#include "tests/window/support/desk.h"
#include "ui/pages/pages.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_solid(const cq_widget* widget)
{
  return widget->label.text[0] || widget->icon || widget->kind >= CQ_WIDGET_BUTTON;
}

// Only what pops up may lie over anything else.
static void assert_tidy(const desk* d, const char* name, cq_box whole)
{
  const cq_widgets* list = cq_window_widgets(d->window);
  assert_true(list->count < CQ_MOST_WIDGETS);
  for (size_t i = 0, layer = 0; i < list->count; ++i) {
    const cq_widget* widget = &list->items[i];
    const cq_box box = widget->box;
    layer = widget->kind == CQ_WIDGET_POPUP ? i : layer;
    if (strstr(widget->label.text, "…") || box.x < 0 || box.y < 0 || box.width <= 0 ||
        box.x + box.width > whole.width || box.y + box.height > whole.height) {
      fail_msg("%s: \"%s\" is cut", name, widget->label.text);
    }
    for (size_t j = layer; j < i; ++j) {
      if (is_solid(widget) && is_solid(&list->items[j]) &&
          cq_boxes_overlap(box, list->items[j].box)) {
        fail_msg("%s: \"%s\" lies on \"%s\"", name, widget->label.text, list->items[j].label.text);
      }
    }
  }
}

static void look_at(desk* d, const char* name)
{
  const char* folder = getenv("CQ_PICTURES");
  const int width = cairo_image_surface_get_width(d->image);
  const int height = cairo_image_surface_get_height(d->image);
  d->blind = false;
  desk_wait(d, 0.04);
  d->blind = true;
  if (folder) {
    assert_int_equal(
        cairo_surface_write_to_png(d->image, cq_stringf("%s/%s-%d.png", folder, name, width).text),
        0);
  }
  assert_tidy(d, name, (cq_box){0, 0, width / d->scale, height / d->scale});
}

static void look_at_both_sizes(desk* d, const char* name)
{
  look_at(d, name);
  desk_resize(d, CQ_WINDOW_LEAST_WIDTH, CQ_WINDOW_LEAST_HEIGHT);
  look_at(d, name);
  desk_resize(d, CQ_WINDOW_WIDTH, CQ_WINDOW_HEIGHT);
}

static desk* desk_empty(double scale)
{
  desk* d = desk_new((host_options){0});
  d->blind = true;
  desk_open(d, scale);
  return d;
}

TEST(an_empty_memory_says_what_to_do)
{
  desk* d = desk_empty(1);
  assert_non_null(desk_find(d, "Not running"));
  assert_tidy(d, "unstarted", (cq_box){0, 0, CQ_WINDOW_WIDTH, CQ_WINDOW_HEIGHT});
  desk_wait(d, 0.2);
  assert_non_null(desk_find(d, "Waiting"));
  assert_non_null(desk_find(d, "Play a few bars"));
  look_at_both_sizes(d, "empty");
  desk_click(d, "Takes");
  look_at_both_sizes(d, "no-takes");
  desk_click(d, "Sketch");
  look_at_both_sizes(d, "no-sketch");
  const cq_box pad = desk_widget(d, CQ_WIDGET_CANVAS, 0).box;
  for (int i = 0; i < 9; ++i) {
    desk_click_on(d,
                  (cq_box){pad.x + 50 + 51 * i, pad.y + 300 - 28 * (i % 4) - 14 * (i > 3), 0, 0});
  }
  desk_mouse(d, CQ_MOUSE_MOVE, pad, 0.7, 0.5);
  look_at_both_sizes(d, "sketch");
  desk_click(d, "Play and continue");
  desk_wait(d, 4);
  look_at(d, "sketch-playing");
  desk_free(d);
}

TEST(it_says_what_it_is_doing)
{
  desk* d = desk_empty(1);
  host_roll(d->host, 1);
  host_melody(d->host, 0,
              "G4 A4/2 B4/2 D5 B4 | C5 B4/2 A4/2 F#4 D4 | A4 B4/2 C5/2 E5 C5 | B4 A4 D4*2");
  desk_wait_until(d, 6.3);
  assert_non_null(desk_find(d, "Listening"));
  assert_non_null(desk_find(d, "G major"));
  assert_non_null(desk_find(d, "120 bpm"));
  assert_non_null(desk_find(d, "Host's clock, 4/4"));
  assert_null(desk_find(d, "Play a few bars"));
  look_at_both_sizes(d, "listening");
  desk_wait_until(d, TUNE_SECONDS + 0.35);
  assert_non_null(desk_find(d, "Answer ready"));
  assert_int_equal(notes_all(d->host).count, 0);
  desk_wait_until(d, 12.6);
  assert_non_null(desk_find(d, "Answering"));
  assert_non_null(desk_find(d, "18"));
  look_at_both_sizes(d, "answering");
  desk_resize(d, 1800, 1100);
  look_at(d, "answering");
  desk_close(d);
  desk_open(d, 2);
  desk_wait(d, 0.3);
  look_at(d, "answering");
  host_set(d->host, "enabled", 0);
  desk_wait(d, 0.2);
  assert_non_null(desk_find(d, "Bypassed"));
  desk_free(d);
}

TEST(two_hands_show_their_chords_and_pedal)
{
  desk* d = desk_empty(1);
  host_roll(d->host, 1);
  desk_play_pop(d, 0, 16);
  desk_wait_until(d, 29);
  look_at(d, "two-hands-listening");
  desk_wait_until(d, 35);
  look_at_both_sizes(d, "two-hands");
  desk_click_on(d, (cq_box){870, 150, 0, 0});
  assert_non_null(desk_find(d, "Chords that fit"));
  look_at(d, "chord-menu");
  desk_click(d, "E♭");
  desk_click(d, "E♭m7");
  look_at(d, "chord-chosen");
  desk_close(d);
  desk_open(d, 2);
  desk_wait(d, 0.3);
  look_at(d, "two-hands");
  desk_free(d);
}

TEST(drums_have_no_key)
{
  desk* d = desk_empty(1);
  host_roll(d->host, 1);
  for (int i = 0; i < 32; ++i) {
    const uint8_t drums[] = {i % 8 == 7 ? 46 : 42, i % 4 == 2 ? 38 : 36};
    for (int k = 0; k < 1 + (i % 2 == 0 || i % 16 == 5); ++k) {
      host_midi(d->host, i * 0.25, 0x99, drums[k], 90);
      host_midi(d->host, i * 0.25 + 0.1, 0x89, drums[k], 0);
    }
  }
  desk_wait_until(d, 12);
  assert_non_null(desk_find(d, "–"));
  look_at(d, "drums");
  desk_free(d);
}

TEST(accompanying_shows_its_notes)
{
  desk* d = desk_empty(1);
  desk_click(d, "Accompany");
  assert_non_null(desk_find(d, "Accompaniment"));
  host_roll(d->host, 1);
  desk_wait_until(d, host_melody(d->host, host_seconds(d->host), TUNE) - 0.3);
  assert_non_null(desk_find(d, "Accompanying"));
  look_at(d, "accompanying");
  const cq_box roll = desk_widget(d, CQ_WIDGET_CANVAS, 0).box;
  const uint32_t* pixels = (const uint32_t*)cairo_image_surface_get_data(d->image);
  size_t ours = 0;
  for (int y = (int)roll.y; y < roll.y + roll.height; ++y) {
    for (int x = (int)roll.x; x < CQ_WINDOW_WIDTH; ++x) {
      ours += (pixels[y * CQ_WINDOW_WIDTH + x] & 0xFFFFFFU) == CQ_INK_OWN;
    }
  }
  assert_true(ours > 20 * notes_all(d->host).count);
  desk_free(d);
}

TEST(an_orchestra_and_a_full_memory_fit)
{
  static const int scale[] = {0, 2, 4, 5, 7, 9, 11};
  static const int chords[] = {0, 3, 4, 0, 5, 1, 4, 0};
  desk* d = desk_empty(1);
  host_roll(d->host, 1);
  for (int part = 0; part < 9; ++part) {
    const int notes = part < 3 ? 8 : (part < 7 ? 16 : 32);
    for (int i = 0; i < notes; ++i) {
      const int step = 16 + 4 * part + chords[i * 8 / notes] + (part < 7 ? 0 : i % 4);
      const uint8_t pitch = (uint8_t)(12 * (step / 7) + scale[step % 7]);
      host_midi(d->host, 8.0 * i / notes, (uint8_t)(0x90 + part), pitch, 80);
      host_midi(d->host, 8.0 * (i + 0.9) / notes, (uint8_t)(0x80 + part), pitch, 0);
    }
  }
  desk_wait_until(d, 12);
  look_at_both_sizes(d, "orchestra");
  desk_wait_until(d, 20);
  for (int i = (int)cq_ports[CQ_PORT_STATUS].maximum; i >= 0; --i) {
    const int status = i ? i : CQ_FULL;
    cq_window_hear(d->window, CQ_PORT_STATUS, sizeof(float), 0, &(float){(float)status});
    cq_window_hear(d->window, CQ_PORT_NOTES_LEARNT, sizeof(float), 0,
                   &(float){CQ_MOST_JOURNAL_NOTES});
    cq_window_resize(d->window, 0, 0, 1);
    cq_window_tick(d->window, 20);
    assert_tidy(d, "fault", (cq_box){0, 0, CQ_WINDOW_LEAST_WIDTH, CQ_WINDOW_LEAST_HEIGHT});
  }
  assert_non_null(desk_find(d, "Memory full"));
  assert_non_null(desk_find(d, "500,000"));
  desk_free(d);
}

TEST(every_port_has_its_place_under_settings)
{
  desk* d = desk_empty(1);
  desk_resize(d, CQ_WINDOW_LEAST_WIDTH, CQ_WINDOW_LEAST_HEIGHT);
  desk_click(d, "Settings");
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    const cq_port_info* info = &cq_ports[port];
    cq_port first = 0;
    while (strcmp(cq_ports[first].group, info->group) != 0) {
      ++first;
    }
    if (info->kind == CQ_KIND_NONE) {
      continue;
    }
    desk_click_on(d, desk_widget(d, CQ_WIDGET_ITEM, (int)first).box);
    if (port == first) {
      look_at(d, info->group);
    }
    const cq_widget* name = NULL;
    for (int turns = 0; !name; ++turns) {
      assert_true(turns < CQ_PORT_COUNT);
      const cq_widgets* list = cq_window_widgets(d->window);
      for (const cq_widget* w = list->items; w < list->items + list->count; ++w) {
        name = w->font == CQ_FONT_STRONG && !strcmp(w->label.text, info->name) ? w : name;
      }
      desk_mouse(d, name ? CQ_MOUSE_MOVE : CQ_MOUSE_WHEEL_DOWN,
                 (cq_box){CQ_WINDOW_LEAST_WIDTH - 10, 300, 0, 0}, 0, 0);
    }
    if (info->kind == CQ_KIND_CHOICE && !info->output) {
      desk_click_on(d, desk_widget(d, CQ_WIDGET_MENU, (int)port).box);
      look_at(d, cq_stringf("menu-%s", info->name).text);
      desk_click(d, "Consequent");
    }
  }
  desk_free(d);
}

TEST(hints_takes_and_the_question_fit)
{
  desk* d = desk_answering();
  for (int take = 1; take < 6; ++take) {
    host_melody(d->host, 16.0 * take, take % 2 ? "D5 C5/2 B4/2 A4 G4 | F#4 A4 D5*2" : TUNE);
    desk_wait_until(d, 16.0 * take + 11);
    desk_click(d, take % 3 ? "Keep" : "Reject");
  }
  desk_click(d, "Recent");
  desk_mouse(d, CQ_MOUSE_MOVE, desk_box(d, "Continue"), 0.5, 0.5);
  desk_wait(d, 1);
  assert_non_null(desk_find(d, "Answer plays once"));
  look_at_both_sizes(d, "hint");
  const cq_box roll = desk_widget(d, CQ_WIDGET_CANVAS, 0).box;
  for (int i = 0; i <= 20; ++i) {
    desk_mouse(d, i ? CQ_MOUSE_MOVE : CQ_MOUSE_PRESS, roll, 0.53 + 0.02 * i,
               0.7 - 0.5 * sin(i / 7.0));
  }
  desk_mouse(d, CQ_MOUSE_RELEASE, roll, 0.93, 0.5);
  desk_wait(d, 1);
  look_at_both_sizes(d, "gesture");
  char home[256];
  setenv("HOME", getcwd(home, sizeof(home)), 1);
  unsetenv("XDG_CONFIG_HOME");
  cq_shell("mkdir Desktop Music Songs");
  desk_click_on(d, desk_port_button(d, 0, CQ_ICON_FOLDER));
  look_at(d, "folders");
  desk_click(d, "Cancel");
  desk_click(d, "Takes");
  look_at_both_sizes(d, "takes");
  desk_click(d, "Forget all");
  look_at(d, "question");
  desk_click(d, "Cancel");
  desk_click(d, "Live");
  host_press(d->host, "make_style");
  snapshot preset = snapshot_of_melody("C4 D4 E4");
  const cq_bytes* journal = snapshot_find(&preset, CQ_MEMORY_URI);
  cq_bytes* style = snapshot_find(&preset, CQ_OWN_STYLE_URI);
  style->size = 0;
  cq_put(style, journal->data, journal->size);
  snapshot_restore(d->host, &preset);
  snapshot_free(&preset);
  desk_click(d, "Takes");
  assert_non_null(desk_find(d, "Set aside: "));
  look_at_both_sizes(d, "set-aside");
  desk_click_on(d, desk_widget(d, CQ_WIDGET_BUTTON, CQ_SET_ASIDE_TAKES).box);
  look_at(d, "set-aside-question");
  desk_click(d, "Forget");
  assert_true(!desk_find(d, "Set aside") && desk_find(d, "Take 1"));
  desk_free(d);
}

// Drawing only what changed gives the picture that drawing everything does.
TEST(nothing_is_left_behind)
{
  desk* d = desk_answering();
  desk_close(d);
  desk_open(d, 1.25); // At which edges fall within pixels
  d->blind = false;
  desk_wait(d, 0.2);
  const char* const clicks[] = {"Learn",    "2  ·",   "Takes", "Forget all", "Cancel",
                                "Settings", "Timing", "Live",  "Recent"};
  for (size_t i = 0; i < CQ_COUNT(clicks); ++i) {
    desk_click(d, clicks[i]);
    cairo_surface_t* piecemeal = cairo_surface_reference(d->image);
    if (!desk_find(d, "Cancel")) {
      desk_resize(d, CQ_WINDOW_WIDTH, CQ_WINDOW_HEIGHT);
      const uint32_t* a = (const uint32_t*)cairo_image_surface_get_data(piecemeal);
      const uint32_t* b = (const uint32_t*)cairo_image_surface_get_data(d->image);
      size_t differing = 0;
      for (size_t k = 0; k < CQ_WINDOW_WIDTH * CQ_WINDOW_HEIGHT * 25 / 16; ++k) {
        differing += abs((int)(a[k] & 0xFFU) - (int)(b[k] & 0xFFU)) > 8;
      }
      assert_int_equal(differing, 0);
    }
    cairo_surface_destroy(piecemeal);
  }
  desk_free(d);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_empty_memory_says_what_to_do),
      cmocka_unit_test(it_says_what_it_is_doing),
      cmocka_unit_test(two_hands_show_their_chords_and_pedal),
      cmocka_unit_test(drums_have_no_key),
      cmocka_unit_test(accompanying_shows_its_notes),
      cmocka_unit_test(an_orchestra_and_a_full_memory_fit),
      cmocka_unit_test(every_port_has_its_place_under_settings),
      cmocka_unit_test(hints_takes_and_the_question_fit),
      cmocka_unit_test(nothing_is_left_behind),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
