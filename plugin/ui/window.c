#include "ui/window.h"

#include "ui/pages/live.h"
#include "ui/pages/pages.h"
#include "ui/pages/shelf.h"
#include "ui/panels/panels.h"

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
  cq_gui* gui;
  page_id page;
  double frame_seconds; // When the roll last moved on

  cq_live_page* live;
  cq_shelf shelf;
  cq_sketch_page* sketch;
  int skipped_takes;
  cq_settings_place settings;
};

// Returns the room that is left beside them.
static cq_box lay_out_tabs(cq_gui* gui, cq_box row, cq_window* window)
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
    const cq_widget tab = {CQ_WIDGET_TAB, .label = cq_stringf("%s", tabs[page].name),
                           .font = CQ_FONT_STRONG, .on = page == window->page,
                           .hint = tabs[page].hint};
    if (cq_add_left(gui, &row, 0, tab).clicked) {
      window->page = page;
      cq_connection_capture(&window->plugin, 0, CQ_CAPTURE_NOTHING);
      cq_notify(gui, false, (cq_string){""});
    }
  }
  return cq_inset(row, CQ_GAP, (TABS_HEIGHT - CQ_BUTTON_HEIGHT) / 2.0);
}

static void lay_out_page(cq_gui* gui, cq_box box, cq_box tools, cq_window* window)
{
  cq_connection* plugin = &window->plugin;
  if (window->page == PAGE_LIVE) {
    const cq_box shelf = cq_cut_bottom(&box, CQ_CLAMP(round(box.height * 0.28), 148, 200));
    cq_add_panel(gui, cq_cut_bottom(&box, 1), CQ_INK_RAISED);
    cq_lay_out_shelf(gui, plugin, cq_inset(shelf, CQ_MARGIN, 14), &window->shelf);
    cq_lay_out_live(gui, box, tools, window->live);
  } else if (window->page == PAGE_TAKES) {
    cq_lay_out_takes(gui, plugin, box, tools, &window->skipped_takes);
  } else if (window->page == PAGE_SETTINGS) {
    cq_lay_out_settings(gui, plugin, cq_inset(box, CQ_MARGIN, CQ_MARGIN), &window->settings);
  } else if (cq_lay_out_sketch(gui, plugin, box, tools, window->sketch)) {
    window->page = PAGE_LIVE;
  }
}

static void lay_out(cq_gui* gui, void* owner, const cq_widget* whole)
{
  cq_window* window = owner;
  cq_box box = whole->box;
  const cq_box header = cq_cut_top(&box, HEADER_HEIGHT);
  cq_box sidebar = cq_cut_left(&box, SIDEBAR_WIDTH);
  cq_add_panel(gui, whole->box, CQ_INK_GROUND);
  cq_add_panel(gui, header, CQ_INK_PANEL);
  cq_add_panel(gui, sidebar, CQ_INK_PANEL);
  cq_add_panel(gui, (cq_box){box.x, box.y, box.width, 1}, CQ_INK_RAISED);
  cq_add_panel(gui, (cq_box){box.x - 1, box.y, 1, box.height}, CQ_INK_RAISED);
  cq_lay_out_header(gui, &window->plugin, header, SIDEBAR_WIDTH);
  cq_cut_bottom(&sidebar, 12);
  cq_lay_out_sidebar(gui, &window->plugin, cq_inset(sidebar, CQ_MARGIN, 0));
  const cq_box tools =
      lay_out_tabs(gui, cq_inset(cq_cut_top(&box, TABS_HEIGHT), CQ_GAP, 0), window);
  cq_add_panel(gui, cq_cut_top(&box, 1), CQ_INK_RAISED);
  lay_out_page(gui, box, tools, window);

  const cq_widget notice = cq_gui_notice(gui);
  if (notice.label.text[0]) {
    box = cq_inset(box, CQ_MARGIN, 32);
    cq_add_plate(gui, cq_cut_top(&box, 36), notice.colour ? notice.colour : CQ_INK_OWN, notice);
  }
  const cq_widget* explained = cq_add_popup(gui);
  if (explained) {
    cq_add_hint(gui, explained);
  }
}

cq_window* cq_window_new(const cq_window_host* host)
{
  cq_window* window = calloc(1, sizeof(cq_window));
  if (!window) {
    return NULL;
  }
  cq_connection_open(&window->plugin, host);
  window->frame_seconds = -INFINITY;
  window->settings.group = CQ_PORT_SURPRISE;
  window->gui = cq_gui_new(lay_out, window);
  window->live = cq_live_page_new(&window->plugin);
  window->sketch = cq_sketch_page_new();
  if (!window->gui || !window->live || !window->sketch) {
    cq_window_free(window);
    return NULL;
  }
  return window;
}

void cq_window_free(cq_window* window)
{
  free(window->sketch);
  cq_folder_chooser_clear(&window->shelf.chooser);
  cq_live_page_free(window->live);
  cq_gui_free(window->gui);
  cq_connection_close(&window->plugin);
  free(window);
}

void cq_window_resize(cq_window* window, double width, double height, double scale)
{
  const cq_box box = {0, 0, ceil(fmax(width, CQ_WINDOW_LEAST_WIDTH)),
                      ceil(fmax(height, CQ_WINDOW_LEAST_HEIGHT))};
  cq_gui_resize(window->gui, box, scale);
  cq_live_page_hear(window->live, true);
}

void cq_window_hear(cq_window* window, uint32_t port, uint32_t size, uint32_t protocol,
                    const void* data)
{
  const cq_connection_news news = cq_connection_hear(&window->plugin, port, size, protocol, data);
  if (news != CQ_NEWS_NONE) {
    cq_gui_invalidate(window->gui);
  }
  cq_live_page_hear(window->live, news == CQ_NEWS_VIEW);
}

void cq_window_mouse(cq_window* window, cq_mouse_event event, double x, double y, double seconds)
{
  cq_gui_mouse(window->gui, event, x, y, seconds);
  if (event == CQ_MOUSE_RELEASE) {
    cq_connection_let_go(&window->plugin);
  }
  // The Sketch page shows the note that a click would place.
  if (window->page == PAGE_SKETCH) {
    cq_gui_invalidate(window->gui);
  }
}

const char* cq_window_dragged_file(const cq_window* window)
{
  return window->shelf.dragged.text[0] ? window->shelf.dragged.text : NULL;
}

bool cq_window_offers_pen(const cq_window* window)
{
  const cq_widget* target = cq_gui_target(window->gui);
  return window->page == PAGE_LIVE && target && target->kind == CQ_WIDGET_CANVAS &&
         cq_live_page_offers_pen(window->live, cq_gui_pointer(window->gui));
}

bool cq_window_tick(cq_window* window, double seconds)
{
  cq_connection_tick(&window->plugin, seconds,
                     window->page == PAGE_TAKES ? (size_t)window->skipped_takes : 0);
  if (cq_live_page_tick(window->live)) {
    cq_gui_invalidate(window->gui);
  }
  const bool changed = cq_gui_tick(window->gui, seconds) || cq_gui_is_damaged(window->gui);
  if (window->page == PAGE_LIVE && (changed || seconds >= window->frame_seconds + frame_seconds)) {
    window->frame_seconds = seconds;
    cq_gui_damage(window->gui, cq_live_page_advance(window->live));
  }
  return cq_gui_is_damaged(window->gui);
}

void cq_window_draw(cq_window* window, cairo_t* cairo)
{
  cq_gui_draw(window->gui, cairo);
}

void cq_window_ask_host(cq_window* window)
{
  cq_connection* plugin = &window->plugin;
  if (!plugin->wants_network) {
    return;
  }
  plugin->wants_network = false;
  const LV2UI_Request_Value_Status status = plugin->host.request->request(
      plugin->host.request->handle, plugin->urids.cq_network, plugin->urids.atom.Path, NULL);
  if (status != LV2UI_REQUEST_VALUE_SUCCESS && status != LV2UI_REQUEST_VALUE_BUSY) {
    cq_notify(window->gui, true, cq_stringf("The host would not open its file chooser."));
  }
}

const cq_widgets* cq_window_widgets(const cq_window* window)
{
  return cq_gui_widgets(window->gui);
}
