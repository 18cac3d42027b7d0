// Turns the mouse's events into calls of the widgets' handlers.

#ifndef CQ_UI_TOOLKIT_MOUSE_H
#define CQ_UI_TOOLKIT_MOUSE_H

#include "ui/toolkit/widget.h"

typedef enum {
  CQ_MOUSE_MOVE,
  CQ_MOUSE_LEAVE,
  CQ_MOUSE_PRESS,
  CQ_MOUSE_RELEASE,
  CQ_MOUSE_WHEEL_UP,
  CQ_MOUSE_WHEEL_DOWN,
} cq_mouse_event;

typedef struct cq_mouse cq_mouse;

// NULL if memory runs out.
cq_mouse* cq_mouse_new(void);
void cq_mouse_free(cq_mouse* self);

// `seconds` only tells a double click, and may be on a clock of its own. Returns whether the
// widgets may now look different.
bool cq_mouse_hear(cq_mouse* self, const cq_widgets* list, cq_mouse_event event, double x, double y,
                   double seconds);

// Returns whether a hint has become due, or is no longer.
bool cq_mouse_tick(cq_mouse* self, double seconds);

// Where it is. `x` is -1 outside the window.
cq_pointer cq_mouse_pointer(const cq_mouse* self);
bool cq_mouse_is_down(const cq_mouse* self);

// The widget that it holds, or else the one under it. May be NULL.
const cq_widget* cq_mouse_target(const cq_mouse* self, const cq_widgets* list);

// Ends a layout: lights that widget, and adds its hint if the pointer has rested on it.
void cq_mouse_lay_out(const cq_mouse* self, cq_widgets* list);

#endif
