// The real plugin in the test host, with its window drawn on an image and a mouse to work it.
// Time is the host's, and the window idles 30 times in each of its seconds.

#ifndef CQ_TESTS_WINDOW_SUPPORT_DESK_H
#define CQ_TESTS_WINDOW_SUPPORT_DESK_H

#include "tests/hosts/support/notes.h"
#include "ui/window.h"

typedef struct {
  host* host;
  cq_window* window;               // NULL while it is closed
  const LV2UI_Descriptor* library; // In its place, for a window on X
  LV2UI_Handle handle;
  cairo_surface_t* image;
  double scale;
  bool blind;              // Nothing is drawn, which is quicker
  size_t loses;            // So many of the plugin's next messages with bytes of a view
  size_t drawings;         // How often the window asked to be drawn
  char touches[64];        // For each touch "+" or "-", and for each value written "v"
  const char* chosen_file; // What the host's file chooser gives. With none it refuses to open
  size_t next_reply;
  LV2UI_Touch touch;
  LV2UI_Request_Value request;
} desk;

// With the window closed. desk_free frees the host too.
desk* desk_new(host_options options);
void desk_free(desk* self);

void desk_open(desk* self, double scale);
LV2UI_Widget desk_open_library(desk* self, const LV2UI_Descriptor* library,
                               const LV2_Feature* const* features);
void desk_close(desk* self);
void desk_resize(desk* self, int width, int height);

// Frees what the host has kept of the messages to and from a window that is now closed.
void desk_forget_messages(desk* self);

void desk_wait(desk* self, double seconds);
void desk_wait_until(desk* self, double seconds);

// A window that is open on a rolling song, at the start of the answer to TUNE.
desk* desk_answering(void);

// Plays bars of a pop pianist from a time on: C, G, Am and F, pedalled, with broken chords under a
// tune.
void desk_play_pop(desk* self, double seconds, int bars);

// The frontmost widget whose label starts so, or NULL. Good until the next wait.
const cq_widget* desk_find(const desk* self, const char* label);

// Each of these two fails the test if there is none.
cq_box desk_box(const desk* self, const char* label);
cq_widget desk_widget(const desk* self, cq_widget_kind kind, int id);

// The button of a port with this icon, or with CQ_ICON_NONE the one that has a label.
cq_box desk_port_button(const desk* self, cq_port port, cq_icon icon);

// At a place across and down a box, each from 0 to 1. The window then idles once.
void desk_mouse(desk* self, cq_mouse_event event, cq_box box, double across, double down);

// In the middle, and then waits for the plugin's word.
void desk_click_on(desk* self, cq_box box);
void desk_click(desk* self, const char* label);

#endif
