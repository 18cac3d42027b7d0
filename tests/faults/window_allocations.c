// Whichever allocation fails, in the window or in the plugin's views for it, the window catches up
// once memory is back, says so if it could not write a file, and leaks nothing.

#include "files/files.h"
#include "lv2/viewer.h"
#include "tests/faults/support/failing.h"
#include "tests/support/command.h"
#include "tests/support/test.h"
#include "tests/window/support/desk.h"

#include <stdlib.h>
#include <string.h>

#define WATCHING(on, call)                                                                         \
  const bool watched = failing_watch(on);                                                          \
  call;                                                                                            \
  failing_watch(watched)

// If it does not open, the user tries again later.
WRAP(cq_window*, cq_window_new, const cq_window_host* window_host)
{
  WATCHING(true, cq_window* window = real_cq_window_new(window_host));
  assert_true(window || failing_happened());
  return window ? window : real_cq_window_new(window_host);
}

WRAP(void, cq_window_hear, cq_window* window, uint32_t port, uint32_t size, uint32_t protocol,
     const void* data)
{
  WATCHING(true, real_cq_window_hear(window, port, size, protocol, data));
}

WRAP(void, cq_window_mouse, cq_window* window, cq_mouse_event event, double x, double y,
     double seconds)
{
  WATCHING(true, real_cq_window_mouse(window, event, x, y, seconds));
}

WRAP(bool, cq_window_tick, cq_window* window, double seconds)
{
  WATCHING(true, const bool changed = real_cq_window_tick(window, seconds));
  return changed;
}

WRAP(void, cq_window_draw, cq_window* window, cairo_t* cairo)
{
  WATCHING(true, real_cq_window_draw(window, cairo));
}

WRAP(void, cq_viewer_serve, cq_viewer* viewer, cq_partner* partner, cq_link* link, cq_moment now)
{
  WATCHING(true, real_cq_viewer_serve(viewer, partner, link, now));
}

// The host's own allocations, for what the window sends.
WRAP(void, host_send, host* self, double seconds, LV2_URID type, const void* body, uint32_t size)
{
  WATCHING(false, real_host_send(self, seconds, type, body, size));
}

// A phrase has been answered, and the window is closed.
static desk* desk_answered(void)
{
  desk* d = desk_new((host_options){.block = 1024, .descriptor = lv2_descriptor(0)});
  d->blind = true;
  host_map(d->host, LV2_ATOM__eventTransfer);
  host_roll(d->host, 1);
  host_melody(d->host, 0, "G4 A4/2 B4/2 D5 B4");
  desk_wait_until(d, 7);
  return d;
}

// Draws once, and returns a checksum of what the shelf shows.
static uint64_t look(desk* d)
{
  d->blind = false;
  desk_wait(d, 0.04);
  d->blind = true;
  const cq_widget* card = desk_find(d, "1  ·");
  return card ? card->stamp : 0;
}

TEST(the_window_catches_up)
{
  uint64_t usual = 0;
  size_t trial = 0;
  for (bool failed = true; failed; ++trial) {
    desk* d = desk_answered();
    failing_plan((trial + 1) / 2, trial % 2 == 0);
    desk_open(d, 1);
    desk_wait(d, 0.7);
    // A failure that does not last is over by now.
    const uint64_t meanwhile = look(d);
    failed = failing_happened() || !trial;
    failing_plan(0, false);
    desk_wait(d, 0.7);
    const uint64_t after = look(d);
    usual = trial ? usual : after;
    assert_true(after && after == usual);
    assert_true(meanwhile == usual || (!meanwhile && trial % 2 == 0));
    desk_free(d);
    failing_finish();
  }
  print_message("%zu allocations\n", trial / 2 - 1);
  assert_true(trial > 6);
}

// Returns whether it wrote the file.
static bool save(desk* d, cq_bytes* file)
{
  desk_click(d, "Save MIDI");
  const cq_widget* notice = desk_find(d, "Saved as ~/");
  assert_true(!notice || !cq_read_file(notice->label.text + strlen("Saved as ~/"), file));
  return notice;
}

static bool drag(desk* d, cq_bytes* file)
{
  const cq_box card = desk_box(d, "1  ·");
  desk_mouse(d, CQ_MOUSE_PRESS, card, 0.5, 0.5);
  desk_mouse(d, CQ_MOUSE_MOVE, card, 0.7, 0.5);
  const char* path = cq_window_dragged_file(d->window);
  assert_true(!path || !cq_read_file(path, file));
  desk_mouse(d, CQ_MOUSE_RELEASE, card, 0.7, 0.5);
  return path;
}

static void try_writing(bool (*write_file)(desk* d, cq_bytes* file))
{
  failing_plan(0, false);
  desk* d = desk_answered();
  host_roll(d->host, 0);
  desk_open(d, 1);
  desk_wait(d, 0.5);
  cq_bytes usual = {0};
  assert_true(write_file(d, &usual));
  size_t refusals = 0;
  size_t trial = 0;
  do {
    // Which also takes the last notice away.
    desk_click(d, "Live");
    cq_shell("rm -rf Music .local");
    failing_plan(1 + trial / 2, trial % 2);
    cq_bytes file = {0};
    if (write_file(d, &file)) {
      assert_int_equal(file.size, usual.size);
      assert_memory_equal(file.data, usual.data, usual.size);
    } else {
      assert_non_null(desk_find(d, "Could not write the MIDI file: Cannot allocate memory"));
      assert_string_equal(cq_shell("find . -name '*.mid'").out, "");
      ++refusals;
    }
    free(file.data);
    ++trial;
  } while (failing_happened());
  print_message("%zu allocations\n", trial / 2);
  assert_true(refusals > 2);
  free(usual.data);
  desk_free(d);
  failing_finish();
}

TEST(a_phrase_is_written_whole_or_the_window_says_why_not)
{
  char* home = realpath(".", NULL);
  setenv("HOME", home, 1);
  unsetenv("XDG_DATA_HOME");
  free(home);
  try_writing(save);
  try_writing(drag);
}

static void write_nothing(LV2UI_Controller controller, uint32_t port, uint32_t size,
                          uint32_t protocol, const void* data)
{
  (void)controller;
  (void)size;
  (void)protocol;
  (void)data;
  fail_msg("A window that never opened wrote to port %u", port);
}

TEST(the_library_gives_up_cleanly_without_memory_or_a_display)
{
  host* h = host_new((host_options){0});
  host_map(h, LV2_ATOM__eventTransfer);
  const LV2_Feature* const features[] = {&(LV2_Feature){LV2_URID__map, &h->map}, NULL};
  const LV2UI_Descriptor* library = lv2ui_descriptor(0);
  unsetenv("DISPLAY");
  size_t number = 0;
  do {
    failing_plan(++number, true);
    WATCHING(true, LV2UI_Handle handle =
                       library->instantiate(library, CQ_PLUGIN_URI, CQ_BUNDLE, write_nothing, NULL,
                                            &(LV2UI_Widget){NULL}, features));
    assert_null(handle);
    failing_finish();
  } while (failing_happened());
  assert_true(number > 2);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_window_catches_up),
      cmocka_unit_test(a_phrase_is_written_whole_or_the_window_says_why_not),
      cmocka_unit_test(the_library_gives_up_cleanly_without_memory_or_a_display),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
