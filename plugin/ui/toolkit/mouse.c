#include "ui/toolkit/mouse.h"

#include "ui/toolkit/popups.h"

#include <math.h>
#include <stdlib.h>

static const double double_click_seconds = 0.4;
static const double hint_seconds = 0.6;

// A click moves the pointer by less than this many pixels.
static const double shake = 3;

struct cq_mouse {
  cq_pointer pointer;
  bool down;
  cq_widget held; // A copy, since the list is made afresh meanwhile
  double press_seconds;
  double seconds;
  double still_seconds; // Since when it has been over one widget, with nothing pressed
  bool hint_is_due;
};

cq_mouse* cq_mouse_new(void)
{
  cq_mouse* self = calloc(1, sizeof(*self));
  if (self) {
    self->pointer.x = self->pointer.y = -1;
    self->press_seconds = -INFINITY;
  }
  return self;
}

void cq_mouse_free(cq_mouse* self)
{
  free(self);
}

static bool has_left_press(cq_pointer pointer)
{
  return hypot(pointer.x - pointer.press_x, pointer.y - pointer.press_y) > shake;
}

static void drag(cq_mouse* self)
{
  self->pointer.dragged |= has_left_press(self->pointer);
  if (self->held.handlers.drag) {
    self->held.handlers.drag(&self->held, self->pointer);
  }
}

static void press(cq_mouse* self, const cq_widget* under, double seconds)
{
  const cq_pointer before = self->pointer;
  if (self->held.handlers.double_click && !before.dragged && !has_left_press(before) &&
      fabs(seconds - self->press_seconds) < double_click_seconds) {
    self->held.handlers.double_click(&self->held);
    under = NULL;
  }
  self->pointer = (cq_pointer){before.x, before.y, before.x, before.y, false};
  self->down = true;
  self->press_seconds = seconds;
  const bool takes_hold = under && !under->disabled &&
                          (!under->handlers.press || under->handlers.press(under, self->pointer));
  self->held = takes_hold ? *under : (cq_widget){0};
  drag(self);
}

static void release(cq_mouse* self, const cq_widget* under)
{
  const cq_widget* held = &self->held;
  self->down = false;
  const bool ends_drag = held->handlers.release && held->handlers.release(held);
  if (!ends_drag && held->handlers.click && under && !under->disabled &&
      cq_widgets_act_alike(under, held)) {
    under->handlers.click(under);
  }
}

bool cq_mouse_hear(cq_mouse* self, const cq_widgets* list, cq_mouse_event event, double x, double y,
                   double seconds)
{
  if (event == CQ_MOUSE_LEAVE && self->down) {
    return false;
  }
  const cq_widget* before = cq_widget_at(list, self->pointer.x, self->pointer.y);
  self->pointer.x = event == CQ_MOUSE_LEAVE ? -1 : x;
  self->pointer.y = y;
  const cq_widget* under = cq_widget_at(list, self->pointer.x, y);
  if (event == CQ_MOUSE_MOVE && self->down) {
    drag(self);
  } else if (event == CQ_MOUSE_PRESS && !self->down) {
    press(self, under, seconds);
  } else if (event == CQ_MOUSE_RELEASE && self->down) {
    release(self, under);
  } else if ((event == CQ_MOUSE_WHEEL_UP || event == CQ_MOUSE_WHEEL_DOWN) && !self->down) {
    const cq_widget* turned = cq_wheel_widget_at(list, x, y);
    if (turned) {
      turned->handlers.wheel(turned, event == CQ_MOUSE_WHEEL_UP ? 1 : -1);
    }
  }
  // What has just been used needs no explaining.
  if (event != CQ_MOUSE_MOVE || under != before) {
    self->still_seconds = event == CQ_MOUSE_MOVE ? self->seconds : INFINITY;
  }
  return event != CQ_MOUSE_MOVE || under != before || self->down;
}

bool cq_mouse_tick(cq_mouse* self, double seconds)
{
  const bool was_due = self->hint_is_due;
  self->seconds = seconds;
  self->hint_is_due = seconds >= self->still_seconds + hint_seconds && !self->down;
  return self->hint_is_due != was_due;
}

cq_pointer cq_mouse_pointer(const cq_mouse* self)
{
  return self->pointer;
}

bool cq_mouse_is_down(const cq_mouse* self)
{
  return self->down;
}

const cq_widget* cq_mouse_target(const cq_mouse* self, const cq_widgets* list)
{
  return self->down ? &self->held : cq_widget_at(list, self->pointer.x, self->pointer.y);
}

void cq_mouse_lay_out(const cq_mouse* self, cq_widgets* list)
{
  const cq_widget* target = cq_mouse_target(self, list);
  if (!target) {
    return;
  }
  const bool lights =
      target->owner && target->kind > CQ_WIDGET_SHADE && target->kind != CQ_WIDGET_CANVAS;
  for (cq_widget* widget = list->items; lights && widget < list->items + list->count; ++widget) {
    widget->hot = !widget->disabled && cq_widgets_act_alike(widget, target);
  }
  if (target->hint && self->hint_is_due) {
    cq_add_hint(list, target);
  }
}
