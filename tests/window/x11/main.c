// The built window on a real X server, which must be one of its own, such as xvfb-run starts.

#include "midi/midi_file.h"
#include "tests/support/command.h"
#include "tests/support/test.h"
#include "tests/window/support/desk.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <lv2/options/options.h>

#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Of a millisecond each. Only a test that is about to fail waits so long.
enum {
  PATIENCE = 20000
};

// Open throughout, or the server would reset between tests.
static Display* display;

typedef struct {
  desk* desk;
  void* library;
  Window parent;
  Window frame;
} embedding;

static embedding embed(desk* d, float scale)
{
  embedding e = {d, dlopen(CQ_BUNDLE "/consequent_ui.so", RTLD_NOW), None, None};
  assert_non_null(e.library);
  LV2UI_DescriptorFunction describe = NULL;
  *(void**)&describe = dlsym(e.library, "lv2ui_descriptor");
  e.parent = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0,
                                 (unsigned)(CQ_WINDOW_WIDTH * scale),
                                 (unsigned)(CQ_WINDOW_HEIGHT * scale), 0, 0, 0);
  XMapWindow(display, e.parent);
  XSync(display, False);
  LV2_Options_Option options[] = {{LV2_OPTIONS_INSTANCE, 0, host_map(d->host, LV2_UI__scaleFactor),
                                   sizeof(scale), d->host->forge.Float, &scale},
                                  {0}};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): as LV2 has it
  const LV2_Feature parent = {LV2_UI__parent, (void*)e.parent};
  const LV2_Feature* features[] = {&(LV2_Feature){LV2_URID__map, &d->host->map},
                                   &(LV2_Feature){LV2_OPTIONS__options, options}, &parent, NULL};
  e.frame = (Window)desk_open_library(d, describe(0), features);
  return e;
}

static void take_down(embedding* e, bool parent_first)
{
  if (parent_first) {
    XDestroyWindow(display, e->parent);
    XSync(display, False);
    host_set(e->desk->host, "learn", 1 - host_get(e->desk->host, "learn"));
    desk_wait(e->desk, 0.01);
  }
  desk_close(e->desk);
  if (!parent_first) {
    XDestroyWindow(display, e->parent);
  }
  dlclose(e->library);
}

static void idle_a_moment(const embedding* e, int tries)
{
  assert_true(tries < PATIENCE);
  desk_wait(e->desk, 0.002);
  usleep(1000);
}

static unsigned long colour_at(const embedding* e, double x, double y)
{
  XImage* image = XGetImage(display, e->frame, (int)x, (int)y, 1, 1, AllPlanes, ZPixmap);
  const unsigned long colour = XGetPixel(image, 0, 0) & 0xFFFFFFU;
  XDestroyImage(image);
  return colour;
}

static size_t open_files(void)
{
  DIR* folder = opendir("/proc/self/fd");
  size_t count = 0;
  while (folder && readdir(folder)) {
    ++count;
  }
  assert_true(folder && !closedir(folder));
  return count;
}

static long long heap_bytes(void)
{
  const struct mallinfo2 heap = mallinfo2();
  return (long long)heap.uordblks + (long long)heap.hblkhd;
}

TEST(two_windows_open_and_close_a_hundred_times)
{
  desk* desks[2] = {desk_answering(), desk_answering()};
  size_t files = 0;
  long long heap = 0;
  for (int round = 0; round < 100; ++round) {
    embedding windows[2];
    for (int i = 0; i < 2; ++i) {
      desk_close(desks[i]);
      windows[i] = embed(desks[i], 1);
      desk_wait(desks[i], 0.07);
    }
    take_down(&windows[round % 2], round % 3 == 0);
    desk_wait(desks[1 - round % 2], 0.01);
    take_down(&windows[1 - round % 2], round % 5 == 0);
    desk_forget_messages(desks[0]);
    desk_forget_messages(desks[1]);
    if (round == 49) {
      files = open_files();
      heap = heap_bytes();
    }
  }
  assert_int_equal(open_files(), files);
  print_message("The heap grew by %lld bytes in the last 100 openings\n", heap_bytes() - heap);
  assert_true(heap_bytes() - heap < 16384);
  desk_free(desks[0]);
  desk_free(desks[1]);
}

TEST(at_scale_2_it_is_sharp_and_takes_clicks)
{
  desk* d = desk_answering();
  const cq_box lamp = desk_box(d, "Generate");
  desk_close(d);
  embedding e = embed(d, 2);
  XSizeHints hints;
  assert_true(XGetWMNormalHints(display, e.frame, &hints, &(long){0}));
  assert_true(hints.min_width == 2 * CQ_WINDOW_LEAST_WIDTH &&
              hints.base_height == 2 * CQ_WINDOW_HEIGHT);
  const double x = 2 * lamp.x + lamp.width;
  for (int tries = 0; colour_at(&e, x, 2 * lamp.y) != CQ_INK_OWN; ++tries) {
    idle_a_moment(&e, tries);
  }
  assert_int_equal(colour_at(&e, x, 2 * lamp.y - 1), CQ_INK_PANEL);
  assert_int_equal(colour_at(&e, x, 2 * lamp.y + 1), CQ_INK_OWN);
  assert_int_equal(colour_at(&e, x, 2 * lamp.y + 2), colour_at(&e, x, 2 * lamp.y + 3));

  assert_int_equal(
      cq_shell("xdotool mousemove %d %d click 1", (int)x, (int)(2 * lamp.y + 9)).status, 0);
  for (int tries = 0; colour_at(&e, x, 2 * lamp.y) != CQ_INK_LINE; ++tries) {
    idle_a_moment(&e, tries);
  }
  assert_true(host_get(d->host, "generate") == 0);
  take_down(&e, false);
  desk_free(d);
}

TEST(a_drag_ends_if_the_button_comes_up_while_the_window_is_hidden)
{
  desk* d = desk_answering();
  const cq_box slider = desk_widget(d, CQ_WIDGET_SLIDER, CQ_PORT_SURPRISE).box;
  const cq_box lamp = desk_box(d, "Generate");
  const int x = (int)slider.x + 20;
  const int y = (int)slider.y + 5;
  desk_close(d);
  embedding e = embed(d, 1);
  desk_wait(d, 0.1);
  cq_shell("xdotool mousemove %d %d mousedown 1 mousemove %d %d", x, y, x + 40, y);
  for (int tries = 0; host_get(d->host, "surprise") == 0.5F; ++tries) {
    idle_a_moment(&e, tries);
  }
  const float dragged = host_get(d->host, "surprise");
  XUnmapWindow(display, e.parent);
  XSync(display, False);
  cq_shell("xdotool mouseup 1");
  XMapWindow(display, e.parent);
  XSync(display, False);
  cq_shell("xdotool mousemove %d %d mousemove %d %d click 1", x + 90, y, x, (int)lamp.y + 9);
  for (int tries = 0; host_get(d->host, "generate") == 1; ++tries) {
    assert_true(host_get(d->host, "surprise") == dragged);
    idle_a_moment(&e, tries);
  }
  assert_true(host_get(d->host, "surprise") == dragged);
  take_down(&e, false);
  desk_free(d);
}

static XEvent await(const embedding* e, int type, const char* message)
{
  XEvent event;
  for (int tries = 0; !XCheckTypedEvent(display, type, &event); ++tries) {
    idle_a_moment(e, tries);
  }
  assert_true(!message || event.xclient.message_type == XInternAtom(display, message, False));
  return event;
}

static Window new_target(int x)
{
  const Window target =
      XCreateSimpleWindow(display, DefaultRootWindow(display), x, 0, 100, 100, 0, 0, 0);
  XChangeProperty(display, target, XInternAtom(display, "XdndAware", False), XA_ATOM, 32,
                  PropModeReplace, (const unsigned char*)&(Atom){5}, 1);
  XMapWindow(display, target);
  XSync(display, False);
  return target;
}

TEST(a_card_is_dropped_on_another_window)
{
  char* here = realpath(".", NULL);
  setenv("XDG_DATA_HOME", cq_stringf("%s/50%% é", here).text, 1);
  desk* d = desk_answering();
  const cq_widget card = *desk_find(d, "2  ·");
  desk_close(d);
  embedding e = embed(d, 1);
  desk_wait(d, 0.2);
  const Window vanishing = new_target(1200);
  const Window target = new_target(1400);

  const int x = (int)card.box.x + 20;
  const int y = (int)card.box.y + 20;
  cq_shell("xdotool mousemove %d %d mousedown 1 mousemove 1250 50", x, y);
  assert_int_equal(await(&e, ClientMessage, "XdndEnter").xclient.window, vanishing);
  await(&e, ClientMessage, "XdndPosition");
  XDestroyWindow(display, vanishing);
  XSync(display, False);

  // The button comes up before the target has answered.
  cq_shell("xdotool mousemove 1450 50 mouseup 1");
  const Atom list = XInternAtom(display, "text/uri-list", False);
  assert_int_equal(await(&e, ClientMessage, "XdndEnter").xclient.data.l[2], list);
  const XClientMessageEvent position = await(&e, ClientMessage, "XdndPosition").xclient;
  assert_int_equal(position.data.l[2], 1450 * 65536 + 50);
  XEvent status = {.xclient = {.type = ClientMessage,
                               .window = e.frame,
                               .message_type = XInternAtom(display, "XdndStatus", False),
                               .format = 32,
                               .data.l = {(long)target, 1, 0, 0, position.data.l[4]}}};
  XSendEvent(display, (Window)position.data.l[0], False, NoEventMask, &status);
  const Time time = (Time)await(&e, ClientMessage, "XdndDrop").xclient.data.l[2];
  XConvertSelection(display, XInternAtom(display, "XdndSelection", False), list, list, target,
                    time);
  XTextProperty uri;
  assert_true(XGetTextProperty(display, target, &uri,
                               await(&e, SelectionNotify, NULL).xselection.property));
  assert_non_null(strstr((const char*)uri.value, "/50%25%20%C3%A9/consequent/Phrase%20"));

  uri.value[strcspn((const char*)uri.value, "\r")] = '\0';
  char* path = lilv_file_uri_parse((const char*)uri.value, NULL);
  cq_midi_file file;
  assert_null(cq_midi_file_read(path, &file));
  assert_int_equal(file.note_count, card.note_count);
  cq_midi_file_free(&file);
  lilv_free(path);
  XFree(uri.value);
  take_down(&e, false);
  desk_free(d);
  free(here);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(two_windows_open_and_close_a_hundred_times),
      cmocka_unit_test(at_scale_2_it_is_sharp_and_takes_clicks),
      cmocka_unit_test(a_drag_ends_if_the_button_comes_up_while_the_window_is_hidden),
      cmocka_unit_test(a_card_is_dropped_on_another_window),
  };
  display = XOpenDisplay(NULL);
  if (!display) {
    print_error("No X server\n");
    return 1;
  }
  const int failures = cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
  XCloseDisplay(display);
  return failures;
}
