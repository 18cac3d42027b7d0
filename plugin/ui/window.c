#include "ui/parts.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

static const double frame_seconds = 0.03; // However often the host calls
static const double hint_seconds = 0.6;
static const double notice_seconds = 6;

// While a line is drawn the phrase is fitted to it this often.
static const double gesture_step_seconds = 0.15;

// By then a view shows the gesture that we sent.
static const double round_trip_seconds = 1;

cq_window* cq_window_new(const cq_window_host* host, double scale)
{
  cq_window* window = calloc(1, sizeof(cq_window));
  if (!window) {
    return NULL;
  }
  cq_line_open(&window->line, host);
  cq_sketchpad_init(&window->pad);
  window->scale = scale;
  window->mouse.x = window->mouse.y = -1;
  window->mouse.press_seconds = window->gesture_seconds = window->frame_seconds = -INFINITY;
  window->group = CQ_PORT_SURPRISE;
  window->widgets = &window->lists[0];
  window->damage = cairo_region_create();
  window->ruler = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  cairo_surface_set_device_scale(window->ruler, scale, scale);
  window->live.roll.pixel = 1 / scale;
  window->live.song_origin = CQ_NOWHERE;
  cq_window_resize(window, CQ_WINDOW_WIDTH, CQ_WINDOW_HEIGHT);
  return window;
}

void cq_window_free(cq_window* window)
{
  cq_line_close(&window->line);
  cq_live_roll_free(&window->live);
  cairo_region_destroy(window->damage);
  cairo_surface_destroy(window->ruler);
  free(window);
}

static cairo_rectangle_int_t pixels_of(const cq_window* window, cq_box box)
{
  const double rounding = 1e-6;
  box = cq_inset(box, rounding, rounding);
  const int x = (int)floor(box.x * window->scale);
  const int y = (int)floor(box.y * window->scale);
  return (cairo_rectangle_int_t){x, y, (int)ceil((box.x + box.width) * window->scale) - x,
                                 (int)ceil((box.y + box.height) * window->scale) - y};
}

// A glyph may reach a little out of its box.
static cq_box reach_of(const cq_widget* widget)
{
  return widget->kind == CQ_WIDGET_TEXT ? cq_inset(widget->box, -2, -2) : widget->box;
}

void cq_window_damage(cq_window* window, cq_box box)
{
  if (box.width > 0) {
    const cairo_rectangle_int_t pixels = pixels_of(window, box);
    cairo_region_union_rectangle(window->damage, &pixels);
  }
}

void cq_window_resize(cq_window* window, double width, double height)
{
  window->box = (cq_box){0, 0, ceil(CQ_MAX(width, CQ_WINDOW_LEAST_WIDTH)),
                         ceil(CQ_MAX(height, CQ_WINDOW_LEAST_HEIGHT))};
  window->popup = (cq_widget){0};
  window->changed = true;
  cq_window_damage(window, window->box);
  cq_live_roll_review(&window->live, &window->line);
}

void cq_window_notify(cq_window* window, bool fault, cq_words notice)
{
  window->changed = true;
  window->notice = notice;
  window->notice_is_fault = fault;
  window->notice_seconds = window->seconds + notice_seconds;
}

static void follow_gesture(cq_window* window)
{
  cq_live_roll* live = &window->live;
  if (window->gesture_unsent && window->seconds >= window->gesture_seconds + gesture_step_seconds) {
    window->gesture_unsent = false;
    window->gesture_seconds = window->seconds;
    cq_line_send_gesture(&window->line, &live->gesture);
  } else if (!live->drawing && window->seconds >= window->gesture_seconds + round_trip_seconds &&
             memcmp(&live->gesture, &window->line.view.gesture, sizeof(cq_gesture)) != 0) {
    live->gesture = window->line.view.gesture;
    cq_live_roll_review(live, &window->line);
    window->changed = true;
  }
}

void cq_window_hear(cq_window* window, uint32_t port, uint32_t size, uint32_t protocol,
                    const void* data)
{
  const bool connected = window->line.connected;
  const cq_news news = cq_line_hear(&window->line, port, size, protocol, data);
  window->changed |= news != CQ_NEWS_NONE;
  if (news == CQ_NEWS_VIEW) {
    cq_live_roll_review(&window->live, &window->line);
  }
  cq_live_roll_follow_accompaniment(&window->live, &window->line);
  if (window->line.connected && !connected && !window->pad.sketch.count) {
    window->pad.sketch = window->line.view.sketch;
  }
}

// Damages each widget of one list that has no like in the other. Most keep their order.
static void damage_strays(cq_window* window, const cq_widgets* list, const cq_widgets* other)
{
  for (size_t i = 0, next = 0; i < list->count; ++i) {
    size_t j = next;
    while (j < other->count && !cq_widgets_look_alike(&list->items[i], &other->items[j])) {
      ++j;
    }
    if (j < other->count) {
      next = j + 1;
    } else {
      cq_window_damage(window, reach_of(&list->items[i]));
    }
  }
}

void cq_window_refresh(cq_window* window)
{
  if (!window->changed) {
    return;
  }
  const cq_widgets* before = window->widgets;
  cq_widgets* list = &window->lists[before == &window->lists[0]];
  window->changed = false;
  window->widgets = list;
  list->count = 0;
  list->ruler = cairo_create(window->ruler);
  cq_lay_out(window);
  cairo_destroy(list->ruler);
  damage_strays(window, list, before);
  damage_strays(window, before, list);
}

bool cq_window_tick(cq_window* window, double seconds)
{
  window->seconds = seconds;
  cq_line_tick(&window->line, seconds,
               window->page == CQ_PAGE_TAKES ? (size_t)window->first_row : 0);
  follow_gesture(window);
  const bool explains =
      seconds >= window->mouse.still_seconds + hint_seconds && !window->mouse.down;
  const bool expired = window->notice.text[0] && seconds >= window->notice_seconds;
  window->changed |= explains != window->explains || expired;
  window->explains = explains;
  if (expired) {
    window->notice.text[0] = '\0';
  }
  const bool changed = window->changed;
  cq_window_refresh(window);
  if (window->page == CQ_PAGE_LIVE && (changed || !cairo_region_is_empty(window->damage) ||
                                       seconds >= window->frame_seconds + frame_seconds)) {
    window->frame_seconds = seconds;
    cq_window_damage(window, cq_live_roll_advance(&window->live, &window->line, seconds));
  }
  return !cairo_region_is_empty(window->damage);
}

// Most frames change only the roll, which hides all that lies behind it.
static const cq_widget* first_to_draw(const cq_window* window)
{
  const cq_widgets* list = window->widgets;
  cairo_rectangle_int_t all;
  cairo_region_get_extents(window->damage, &all);
  for (const cq_widget* widget = list->items; widget < list->items + list->count; ++widget) {
    const cairo_rectangle_int_t roll = pixels_of(window, widget->box);
    if (widget->kind == CQ_WIDGET_ROLL && all.x >= roll.x && all.y >= roll.y &&
        all.x + all.width <= roll.x + roll.width && all.y + all.height <= roll.y + roll.height) {
      return widget;
    }
  }
  return list->items;
}

void cq_window_draw(cq_window* window, cairo_t* cairo)
{
  for (int i = 0; i < cairo_region_num_rectangles(window->damage); ++i) {
    cairo_rectangle_int_t part;
    cairo_region_get_rectangle(window->damage, i, &part);
    cairo_rectangle(cairo, part.x / window->scale, part.y / window->scale,
                    part.width / window->scale, part.height / window->scale);
  }
  cairo_clip(cairo);
  const cq_widgets* list = window->widgets;
  for (const cq_widget* widget = first_to_draw(window); widget < list->items + list->count;
       ++widget) {
    const cairo_rectangle_int_t pixels = pixels_of(window, reach_of(widget));
    if (cairo_region_contains_rectangle(window->damage, &pixels) == CAIRO_REGION_OVERLAP_OUT) {
      continue;
    }
    if (widget->kind == CQ_WIDGET_ROLL) {
      cq_live_roll_draw(&window->live, &window->line, cairo);
    } else if (widget->kind == CQ_WIDGET_SKETCHPAD) {
      cq_sketchpad_draw(&window->pad, cairo);
    } else {
      cq_widget_draw(cairo, widget);
    }
  }
  cairo_region_intersect_rectangle(window->damage, &(cairo_rectangle_int_t){0});
}

void cq_window_ask_host(cq_window* window)
{
  const bool wanted = window->wants_network;
  window->wants_network = false;
  if (wanted && !cq_line_ask_for_network(&window->line)) {
    cq_window_notify(window, true, cq_say("The host would not open its file chooser."));
  }
}

const cq_widgets* cq_window_widgets(const cq_window* window)
{
  return window->widgets;
}
