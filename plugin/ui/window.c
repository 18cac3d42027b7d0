#include "ui/window.h"

#include "consequent/base.h"
#include "ui/pages/live.h"
#include "ui/pages/settings.h"
#include "ui/pages/shelf.h"
#include "ui/pages/sketch.h"
#include "ui/pages/takes.h"
#include "ui/panels/header.h"
#include "ui/panels/sidebar.h"
#include "ui/toolkit/screen.h"

#include <stdlib.h>

static const double frame_seconds = 0.03; // However often the host calls

enum {
  HEADER_HEIGHT = 68,
  TABS_HEIGHT = 48,
  SIDEBAR_WIDTH = 236,
};

typedef enum {
  PAGE_LIVE,
  PAGE_SKETCH,
  PAGE_TAKES,
  PAGE_SETTINGS,
  PAGE_COUNT,
} page_id;

struct cq_window {
  cq_connection plugin;
  cq_box box;
  page_id page;
  bool changed;         // Since the last layout
  double frame_seconds; // When the roll last moved on

  cq_screen* screen;
  cq_mouse* mouse;
  cq_popups* popups;
  cq_port_widgets* ports;
  cq_live_page* live;
  cq_shelf* shelf;
  cq_sketch_page* sketch;
  cq_takes_page* takes;
  cq_settings_page* settings;
};

static void show_live_page(void* owner)
{
  ((cq_window*)owner)->page = PAGE_LIVE;
}

cq_window* cq_window_new(const cq_window_host* host, double scale)
{
  cq_window* window = calloc(1, sizeof(cq_window));
  if (!window) {
    return NULL;
  }
  cq_connection* plugin = &window->plugin;
  cq_connection_open(plugin, host);
  window->frame_seconds = -INFINITY;
  window->screen = cq_screen_new(scale);
  window->mouse = cq_mouse_new();
  window->popups = cq_popups_new();
  window->ports = cq_port_widgets_new(plugin, window->popups);
  window->live = cq_live_page_new(plugin, window->popups);
  window->shelf = cq_shelf_new(plugin, window->popups, window->ports);
  window->sketch = cq_sketch_page_new(plugin, show_live_page, window);
  window->takes = cq_takes_page_new(plugin, window->popups);
  window->settings = cq_settings_page_new(plugin, window->ports);
  if (!window->screen || !window->mouse || !window->popups || !window->ports || !window->live ||
      !window->shelf || !window->sketch || !window->takes || !window->settings) {
    cq_window_free(window);
    return NULL;
  }
  cq_window_resize(window, CQ_WINDOW_WIDTH, CQ_WINDOW_HEIGHT);
  return window;
}

void cq_window_free(cq_window* window)
{
  cq_settings_page_free(window->settings);
  cq_takes_page_free(window->takes);
  cq_sketch_page_free(window->sketch);
  cq_shelf_free(window->shelf);
  cq_live_page_free(window->live);
  cq_port_widgets_free(window->ports);
  cq_popups_free(window->popups);
  cq_mouse_free(window->mouse);
  cq_screen_free(window->screen);
  cq_connection_close(&window->plugin);
  free(window);
}

void cq_window_set_scale(cq_window* window, double scale)
{
  cq_screen_set_scale(window->screen, scale);
}

void cq_window_resize(cq_window* window, double width, double height)
{
  window->box = (cq_box){0, 0, ceil(CQ_MAX(width, CQ_WINDOW_LEAST_WIDTH)),
                         ceil(CQ_MAX(height, CQ_WINDOW_LEAST_HEIGHT))};
  window->changed = true;
  cq_popups_close(window->popups);
  cq_screen_damage(window->screen, window->box);
  cq_live_page_hear(window->live, true);
}

void cq_window_hear(cq_window* window, uint32_t port, uint32_t size, uint32_t protocol,
                    const void* data)
{
  const bool connected = window->plugin.connected;
  const cq_connection_news news = cq_connection_hear(&window->plugin, port, size, protocol, data);
  window->changed |= news != CQ_NEWS_NONE;
  cq_live_page_hear(window->live, news == CQ_NEWS_VIEW);
  if (window->plugin.connected && !connected) {
    cq_sketch_page_restore(window->sketch);
  }
}

static void show_page(const cq_widget* tab)
{
  cq_window* window = tab->owner;
  window->page = (page_id)tab->argument;
  cq_connection_capture(&window->plugin, 0, CQ_CAPTURE_NOTHING);
  cq_popups_notify(window->popups, false, (cq_string){""});
}

// Returns the room that is left beside them.
static cq_box lay_out_tabs(cq_window* window, cq_widgets* list, cq_box row)
{
  static const struct {
    const char* name;
    const char* hint;
  } tabs[PAGE_COUNT] = {
      {"Live", "What it hears, and what it offers."},
      {"Sketch", "Place notes with the mouse, for it to go on from."},
      {"Takes", "What it has learnt, to look through and to forget."},
      {"Settings", "Every control, by group."},
  };
  for (page_id page = 0; page < PAGE_COUNT; ++page) {
    const cq_widget tab = {.kind = CQ_WIDGET_TAB,
                           .label = cq_stringf("%s", tabs[page].name),
                           .font = CQ_FONT_STRONG,
                           .on = page == window->page,
                           .hint = tabs[page].hint};
    cq_add_left(list, &row, 0, cq_on_click(tab, show_page, window, (int)page));
  }
  return cq_inset(row, CQ_GAP, (TABS_HEIGHT - CQ_BUTTON_HEIGHT) / 2.0);
}

static void lay_out_page(cq_window* window, cq_widgets* list, cq_box box, cq_box tools)
{
  if (window->page == PAGE_LIVE) {
    const cq_box shelf = cq_cut_bottom(&box, CQ_CLAMP(round(box.height * 0.28), 148, 200));
    cq_add_panel(list, cq_cut_bottom(&box, 1), CQ_INK_RAISED);
    cq_shelf_lay_out(window->shelf, list, cq_inset(shelf, CQ_MARGIN, 14));
    cq_live_page_lay_out(window->live, list, box, tools);
  } else if (window->page == PAGE_SKETCH) {
    cq_sketch_page_lay_out(window->sketch, list, box, tools);
  } else if (window->page == PAGE_TAKES) {
    cq_takes_page_lay_out(window->takes, list, box, tools);
  } else {
    cq_settings_page_lay_out(window->settings, list, cq_inset(box, CQ_MARGIN, CQ_MARGIN));
  }
}

static void lay_out(cq_window* window, cq_widgets* list)
{
  cq_box box = window->box;
  const cq_box header = cq_cut_top(&box, HEADER_HEIGHT);
  cq_box sidebar = cq_cut_left(&box, SIDEBAR_WIDTH);
  cq_add_panel(list, window->box, CQ_INK_GROUND);
  cq_add_panel(list, header, CQ_INK_PANEL);
  cq_add_panel(list, sidebar, CQ_INK_PANEL);
  cq_add_panel(list, (cq_box){box.x, box.y, box.width, 1}, CQ_INK_RAISED);
  cq_add_panel(list, (cq_box){box.x - 1, box.y, 1, box.height}, CQ_INK_RAISED);
  cq_lay_out_header(list, &window->plugin, header, SIDEBAR_WIDTH);
  cq_cut_bottom(&sidebar, 12);
  cq_lay_out_sidebar(list, window->ports, &window->plugin, cq_inset(sidebar, CQ_MARGIN, 0));
  const cq_box tools =
      lay_out_tabs(window, list, cq_inset(cq_cut_top(&box, TABS_HEIGHT), CQ_GAP, 0));
  cq_add_panel(list, cq_cut_top(&box, 1), CQ_INK_RAISED);
  lay_out_page(window, list, box, tools);
  cq_popups_lay_out(window->popups, list, box);
  cq_mouse_lay_out(window->mouse, list);
}

static void refresh(cq_window* window)
{
  if (!window->changed) {
    return;
  }
  const cq_pointer pointer = cq_mouse_pointer(window->mouse);
  const bool busy = cq_mouse_is_down(window->mouse) || cq_popups_is_open(window->popups);
  cq_widgets* list = cq_screen_begin_layout(window->screen, window->box);
  list->hover_x = busy ? -1 : pointer.x;
  list->hover_y = pointer.y;
  lay_out(window, list);
  cq_screen_end_layout(window->screen);
  window->changed = false;
}

void cq_window_mouse(cq_window* window, cq_mouse_event event, double x, double y, double seconds)
{
  // An earlier event may have changed what is under the pointer.
  if (event != CQ_MOUSE_MOVE) {
    refresh(window);
  }
  window->changed |= cq_mouse_hear(window->mouse, cq_window_widgets(window), event, x, y, seconds);
  // The sketchpad shows the note that a click would place.
  window->changed |= window->page == PAGE_SKETCH;
}

const char* cq_window_dragged_file(const cq_window* window)
{
  return cq_shelf_dragged_file(window->shelf);
}

bool cq_window_offers_pen(const cq_window* window)
{
  const cq_widget* target = cq_mouse_target(window->mouse, cq_window_widgets(window));
  return target && cq_live_page_offers_pen(window->live, target, cq_mouse_pointer(window->mouse).x);
}

bool cq_window_tick(cq_window* window, double seconds)
{
  cq_connection_tick(&window->plugin, seconds,
                     window->page == PAGE_TAKES ? cq_takes_page_skipped(window->takes) : 0);
  window->changed |= cq_live_page_tick(window->live);
  window->changed |= cq_mouse_tick(window->mouse, seconds);
  window->changed |= cq_popups_tick(window->popups, seconds);
  const bool changed = window->changed;
  refresh(window);
  if (window->page == PAGE_LIVE && (changed || cq_screen_is_damaged(window->screen) ||
                                    seconds >= window->frame_seconds + frame_seconds)) {
    window->frame_seconds = seconds;
    cq_screen_damage(window->screen, cq_live_page_advance(window->live));
  }
  return cq_screen_is_damaged(window->screen);
}

void cq_window_draw(cq_window* window, cairo_t* cairo)
{
  cq_screen_draw(window->screen, cairo);
}

void cq_window_ask_host(cq_window* window)
{
  if (cq_settings_page_take_request(window->settings) &&
      !cq_connection_ask_for_network(&window->plugin)) {
    cq_popups_notify(window->popups, true, cq_stringf("The host would not open its file chooser."));
    window->changed = true;
  }
}

const cq_widgets* cq_window_widgets(const cq_window* window)
{
  return cq_screen_widgets(window->screen);
}
