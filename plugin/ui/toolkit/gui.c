#include "ui/toolkit/gui.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

static const double double_click_seconds = 0.4;
static const double hint_seconds = 0.6;
static const double notice_seconds = 6;

// A click moves the pointer by less than this many pixels.
static const double shake = 3;

struct cq_gui {
  cq_layout* layout;
  void* owner;
  cq_layout* popup; // NULL unless one is open
  void* popup_owner;
  cq_widget opener;
  cq_widget notice;
  double notice_end_seconds;
  cq_box box;
  double scale;
  cairo_t* ruler; // Measures text during a layout

  bool changed; // Since the last layout
  cq_widgets shown;
  cq_widgets before;
  cairo_region_t* damage; // In the surface's own pixels

  cq_pointer pointer;
  cq_widget held; // The one that was last pressed. It is a copy, since the list is made afresh
  double press_seconds;
  double seconds;
  double hint_seconds; // When the hint of the widget under the pointer is due

  // While this is set, the layout runs only to tell that widget of `use`, and adds nothing.
  const cq_widget* used;
  cq_use use;
};

cq_gui* cq_gui_new(cq_layout* layout, void* owner)
{
  cq_gui* gui = calloc(1, sizeof(*gui));
  if (gui) {
    gui->layout = layout;
    gui->owner = owner;
    gui->damage = cairo_region_create();
    gui->pointer.x = -1;
  }
  return gui;
}

void cq_gui_free(cq_gui* gui)
{
  if (gui) {
    cairo_region_destroy(gui->damage);
    free(gui);
  }
}

void cq_gui_resize(cq_gui* gui, cq_box box, double scale)
{
  gui->box = box;
  gui->scale = scale;
  gui->changed = true;
  cq_close_popup(gui);
  cq_gui_damage(gui, box);
}

// Drawing

static cairo_rectangle_int_t pixels_of(const cq_gui* gui, cq_box box)
{
  const double rounding = 1e-6;
  box = cq_inset(box, rounding, rounding);
  const int x = (int)floor(box.x * gui->scale);
  const int y = (int)floor(box.y * gui->scale);
  return (cairo_rectangle_int_t){x, y, (int)ceil((box.x + box.width) * gui->scale) - x,
                                 (int)ceil((box.y + box.height) * gui->scale) - y};
}

// A glyph may reach a little out of its box.
static cq_box reach_of(const cq_widget* widget)
{
  return widget->kind == CQ_WIDGET_TEXT ? cq_inset(widget->box, -2, -2) : widget->box;
}

void cq_gui_damage(cq_gui* gui, cq_box box)
{
  if (box.width > 0) {
    const cairo_rectangle_int_t pixels = pixels_of(gui, box);
    cairo_region_union_rectangle(gui->damage, &pixels);
  }
}

bool cq_gui_is_damaged(const cq_gui* gui)
{
  return !cairo_region_is_empty(gui->damage);
}

static bool is_same(const cq_widget* a, const cq_widget* b)
{
  return a->kind == b->kind && a->id == b->id && a->box.x == b->box.x && a->box.y == b->box.y &&
         a->box.width == b->box.width && a->box.height == b->box.height;
}

static bool looks_same(const cq_widget* a, const cq_widget* b)
{
  return is_same(a, b) && a->font == b->font && a->align == b->align && a->icon == b->icon &&
         a->colour == b->colour && a->amount == b->amount && a->share == b->share &&
         a->on == b->on && a->disabled == b->disabled && a->idle == b->idle && a->hot == b->hot &&
         a->stamp == b->stamp && !strcmp(a->label.text, b->label.text);
}

// Damages each widget of one list that the other lacks. Most keep their order.
static void damage_differences(cq_gui* gui, const cq_widgets* list, const cq_widgets* other)
{
  for (size_t i = 0, next = 0; i < list->count; ++i) {
    size_t j = next;
    while (j < other->count && !looks_same(&list->items[i], &other->items[j])) {
      ++j;
    }
    if (j < other->count) {
      next = j + 1;
    } else {
      cq_gui_damage(gui, reach_of(&list->items[i]));
    }
  }
}

// The first widget that needs drawing. Most frames change only the roll, and then all that lies
// behind its canvas can be skipped.
static size_t first_to_draw(const cq_gui* gui)
{
  cairo_rectangle_int_t all;
  cairo_region_get_extents(gui->damage, &all);
  for (size_t i = 0; i < gui->shown.count; ++i) {
    const cairo_rectangle_int_t own = pixels_of(gui, gui->shown.items[i].box);
    if (gui->shown.items[i].kind == CQ_WIDGET_CANVAS && all.x >= own.x && all.y >= own.y &&
        all.x + all.width <= own.x + own.width && all.y + all.height <= own.y + own.height) {
      return i;
    }
  }
  return 0;
}

void cq_gui_draw(cq_gui* gui, cairo_t* cairo)
{
  for (int i = 0; i < cairo_region_num_rectangles(gui->damage); ++i) {
    cairo_rectangle_int_t part;
    cairo_region_get_rectangle(gui->damage, i, &part);
    cairo_rectangle(cairo, part.x / gui->scale, part.y / gui->scale, part.width / gui->scale,
                    part.height / gui->scale);
  }
  cairo_clip(cairo);
  for (size_t i = first_to_draw(gui); i < gui->shown.count; ++i) {
    const cairo_rectangle_int_t pixels = pixels_of(gui, reach_of(&gui->shown.items[i]));
    if (cairo_region_contains_rectangle(gui->damage, &pixels) != CAIRO_REGION_OVERLAP_OUT) {
      cq_widget_draw(cairo, &gui->shown.items[i]);
    }
  }
  cairo_region_intersect_rectangle(gui->damage, &(cairo_rectangle_int_t){0});
}

// Layout

const cq_widgets* cq_gui_widgets(const cq_gui* gui)
{
  return &gui->shown;
}

cq_pointer cq_gui_pointer(const cq_gui* gui)
{
  return gui->pointer;
}

cq_box cq_gui_box(const cq_gui* gui)
{
  return gui->box;
}

double cq_gui_pixel(const cq_gui* gui)
{
  return 1 / gui->scale;
}

double cq_widget_width(const cq_gui* gui, cq_widget widget)
{
  return widget.box.width - cq_widget_label_box(&widget).width +
         cq_text_width(gui->ruler, widget.font, widget.label.text);
}

cq_use cq_add(cq_gui* gui, cq_box box, cq_widget widget)
{
  widget.box = box;
  if (gui->used) {
    return is_same(&widget, gui->used) ? gui->use : (cq_use){0};
  }
  for (cq_string kept = widget.label; *kept.text && cq_widget_width(gui, widget) > box.width;) {
    kept = cq_string_shortened(kept);
    widget.label = cq_stringf("%s…", kept.text);
  }
  if (gui->shown.count < CQ_MOST_WIDGETS) {
    gui->shown.items[gui->shown.count++] = widget;
  }
  return (cq_use){0};
}

void cq_open_popup(cq_gui* gui, cq_layout* layout, void* owner, cq_widget opener)
{
  gui->popup = layout;
  gui->popup_owner = owner;
  gui->opener = opener;
}

void cq_close_popup(cq_gui* gui)
{
  gui->popup = NULL;
}

bool cq_has_popup(const cq_gui* gui)
{
  return gui->popup;
}

void cq_notify(cq_gui* gui, bool fault, cq_string text)
{
  gui->notice = (cq_widget){.label = text,
                            .icon = fault ? CQ_ICON_WARNING : CQ_ICON_TICK,
                            .colour = fault ? CQ_INK_ALERT : 0};
  gui->notice_end_seconds = gui->seconds + notice_seconds;
  gui->changed = true;
}

cq_widget cq_gui_notice(const cq_gui* gui)
{
  return gui->seconds < gui->notice_end_seconds ? gui->notice : (cq_widget){0};
}

const cq_widget* cq_add_popup(cq_gui* gui)
{
  if (gui->popup) {
    gui->popup(gui, gui->popup_owner, &gui->opener);
  }
  const cq_widget* target = cq_gui_target(gui);
  return target && target->hint && gui->seconds >= gui->hint_seconds ? target : NULL;
}

static void run_layout(cq_gui* gui)
{
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  cairo_surface_set_device_scale(surface, gui->scale, gui->scale);
  gui->ruler = cairo_create(surface);
  gui->layout(gui, gui->owner, &(cq_widget){.box = gui->box});
  cairo_destroy(gui->ruler);
  cairo_surface_destroy(surface);
}

static bool refresh(cq_gui* gui)
{
  if (!gui->changed) {
    return false;
  }
  gui->changed = false;
  gui->before = gui->shown;
  gui->shown.count = 0;
  run_layout(gui);
  const cq_widget* target = cq_gui_target(gui);
  for (size_t i = 0; target && i < gui->shown.count; ++i) {
    cq_widget* widget = &gui->shown.items[i];
    widget->hot = is_same(widget, target) && !widget->disabled && widget->kind > CQ_WIDGET_SHADE &&
                  widget->kind != CQ_WIDGET_CANVAS;
  }
  damage_differences(gui, &gui->shown, &gui->before);
  damage_differences(gui, &gui->before, &gui->shown);
  return true;
}

void cq_gui_invalidate(cq_gui* gui)
{
  gui->changed = true;
}

bool cq_gui_tick(cq_gui* gui, double seconds)
{
  gui->changed |= gui->seconds < gui->hint_seconds && seconds >= gui->hint_seconds;
  gui->changed |= gui->seconds < gui->notice_end_seconds && seconds >= gui->notice_end_seconds;
  gui->seconds = seconds;
  return refresh(gui);
}

// The mouse

// The frontmost widget under the pointer that the button or the wheel can use, or NULL.
static const cq_widget* find(const cq_gui* gui, bool for_wheel)
{
  for (size_t i = gui->shown.count; i--;) {
    const cq_widget* widget = &gui->shown.items[i];
    const bool takes_button =
        widget->hint || (widget->kind > CQ_WIDGET_SHADE && widget->kind <= CQ_WIDGET_CANVAS);
    if ((widget->takes_wheel || widget->kind == CQ_WIDGET_SHADE || (takes_button && !for_wheel)) &&
        cq_box_holds(widget->box, gui->pointer.x, gui->pointer.y)) {
      return widget;
    }
  }
  return NULL;
}

const cq_widget* cq_gui_target(const cq_gui* gui)
{
  return gui->pointer.down ? &gui->held : find(gui, false);
}

static void deliver(cq_gui* gui, const cq_widget* widget, cq_use use)
{
  gui->used = widget;
  gui->use = use;
  gui->use.first_amount = widget ? widget->amount : 0;
  if (widget) {
    run_layout(gui);
  }
  gui->used = NULL;
}

static bool has_left_press(cq_pointer pointer)
{
  return hypot(pointer.x - pointer.press_x, pointer.y - pointer.press_y) > shake;
}

static void press(cq_gui* gui, const cq_widget* under, double seconds)
{
  const cq_pointer before = gui->pointer;
  if (gui->held.takes_double_click && !before.dragged && !has_left_press(before) &&
      fabs(seconds - gui->press_seconds) < double_click_seconds) {
    deliver(gui, &gui->held, (cq_use){.double_clicked = true});
    under = NULL;
  }
  gui->pointer = (cq_pointer){before.x, before.y, before.x, before.y, .down = true};
  gui->press_seconds = seconds;
  gui->held = under && !under->disabled ? *under : (cq_widget){0};
  deliver(gui, &gui->held, (cq_use){.pressed = true, .held = true});
}

void cq_gui_mouse(cq_gui* gui, cq_mouse_event event, double x, double y, double seconds)
{
  cq_pointer* pointer = &gui->pointer;
  if (event == CQ_MOUSE_LEAVE && pointer->down) {
    return;
  }
  // An earlier event may have changed what is under the pointer.
  if (event != CQ_MOUSE_MOVE) {
    refresh(gui);
  }
  const cq_widget* before = find(gui, false);
  pointer->x = event == CQ_MOUSE_LEAVE ? -1 : x;
  pointer->y = y;
  const cq_widget* under = find(gui, false);
  if (event == CQ_MOUSE_MOVE && pointer->down) {
    pointer->dragged |= has_left_press(*pointer);
    deliver(gui, &gui->held, (cq_use){.held = true});
  } else if (event == CQ_MOUSE_PRESS && !pointer->down) {
    press(gui, under, seconds);
  } else if (event == CQ_MOUSE_RELEASE && pointer->down) {
    pointer->down = false;
    deliver(gui, &gui->held,
            (cq_use){.clicked = under && !under->disabled && is_same(under, &gui->held)});
  } else if (event >= CQ_MOUSE_WHEEL_UP && !pointer->down) {
    deliver(gui, find(gui, true), (cq_use){.wheel = event == CQ_MOUSE_WHEEL_UP ? 1 : -1});
  }
  if (event != CQ_MOUSE_MOVE || under != before || pointer->down) {
    // A hint is due only after hovering, and not after a click or a turn of the wheel.
    const bool hovers = event == CQ_MOUSE_MOVE && !pointer->down;
    gui->hint_seconds = hovers ? gui->seconds + hint_seconds : INFINITY;
    gui->changed = true;
  }
}
