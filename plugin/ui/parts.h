// The window's parts, for the files that work them.

#ifndef CQ_UI_PARTS_H
#define CQ_UI_PARTS_H

#include "ui/clip.h"
#include "ui/live_roll.h"
#include "ui/sketchpad.h"
#include "ui/window.h"

typedef enum {
  CQ_PAGE_LIVE,
  CQ_PAGE_SKETCH,
  CQ_PAGE_TAKES,
  CQ_PAGE_SETTINGS,
  CQ_PAGE_COUNT,
} cq_page;

enum {
  CQ_SIDEBAR_WIDTH = 236
};

#define CQ_NEEDS_GENERATE "Switch Generate on first."
#define CQ_NEEDS_PHRASE "There is no phrase yet."

typedef struct {
  double x;
  double y;
  double still_seconds; // Since when it has been over one widget, with nothing pressed
  bool down;
  bool dragged; // Further than a click shakes
  cq_widget held;
  double press_x;
  double press_y;
  double press_seconds;
} cq_mouse;

struct cq_window {
  cq_line line;
  double scale;
  cq_box box;
  double seconds;
  double frame_seconds; // When the roll last moved on
  cq_mouse mouse;

  cq_page page;
  cq_port group;      // Its first port
  int first_row;      // Of the takes or the settings
  int last_top_row;   // The most that that can be
  int shelf;          // As CQ_DO_SHOW_SHELF
  uint64_t picked;    // The id of a recent answer
  cq_widget popup;    // What opened the menu or the question. With no deed, neither is open
  bool wants_network; // The host is yet to be asked for one
  bool explains;      // A hint is due
  cq_words notice;
  bool notice_is_fault;
  double notice_seconds; // Until when

  cq_live_roll live;
  cq_sketchpad pad;
  double gesture_seconds; // When we last sent one, which the plugin's view may yet lack
  bool gesture_unsent;
  cq_clip dragged; // With an empty path unless one is

  bool changed;
  cq_widgets lists[2];
  cq_widgets* widgets; // One of the two
  cairo_surface_t* ruler;
  cairo_region_t* damage; // In the surface's own pixels
};

static inline bool cq_window_is_on(const cq_window* window, cq_port port)
{
  return window->line.values[port] > 0;
}

// In layout.c: fills the empty list of widgets.
void cq_lay_out(cq_window* window);

// In header.c.
void cq_lay_out_header(cq_window* window, cq_box box);

// In popups.c. It comes last, and also lights what is under the pointer.
void cq_lay_out_popups(cq_window* window, cq_box page);

// In controls.c.
void cq_lay_out_sidebar(cq_window* window, cq_box box);
void cq_lay_out_settings(cq_window* window, cq_box box);

// Adds a scrollbar if not all rows fit, and keeps `first_row` within them.
void cq_lay_out_scrollbar(cq_window* window, cq_box box, int rows, int fitting);

// Each in its page_NAME.c. `tools` is the room beside the tabs.
void cq_lay_out_live(cq_window* window, cq_box box, cq_box tools);
void cq_lay_out_sketch(cq_window* window, cq_box box, cq_box tools);
void cq_lay_out_takes(cq_window* window, cq_box box, cq_box tools);

// In shelf.c.
void cq_lay_out_shelf(cq_window* window, cq_box box);

// The phrase on a card of the shelf, from 1, or for 0 the one that the shelf's buttons mean. May be
// NULL.
const cq_shown_phrase* cq_shelf_phrase(const cq_window* window, int card);

// In window.c.
void cq_window_refresh(cq_window* window);
void cq_window_damage(cq_window* window, cq_box box);
void cq_window_notify(cq_window* window, bool fault, cq_words notice);

#endif
