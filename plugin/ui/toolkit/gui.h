// An immediate-mode interface. One function lays the whole window out, by adding its widgets from
// back to front, and adding a widget tells what the mouse has just done to it.
//
// That function runs once for each thing that the mouse does, so that it can act on it, and again
// after any change. Only where the widgets then differ from those before is anything drawn.

#ifndef CQ_UI_TOOLKIT_GUI_H
#define CQ_UI_TOOLKIT_GUI_H

#include "ui/toolkit/widget.h"

typedef struct cq_gui cq_gui;

// For a popup, `opener` is the widget that opened it. For the window it has only the window's box.
typedef void cq_layout(cq_gui* gui, void* owner, const cq_widget* opener);

typedef enum {
  CQ_MOUSE_MOVE,
  CQ_MOUSE_LEAVE,
  CQ_MOUSE_PRESS,
  CQ_MOUSE_RELEASE,
  CQ_MOUSE_WHEEL_UP,
  CQ_MOUSE_WHEEL_DOWN,
} cq_mouse_event;

enum {
  CQ_MOST_WIDGETS = 384
};

typedef struct {
  size_t count;
  cq_widget items[CQ_MOST_WIDGETS];
} cq_widgets;

// For the window

// NULL if memory runs out.
cq_gui* cq_gui_new(cq_layout* layout, void* owner);
void cq_gui_free(cq_gui* gui);

// Closes any popup, and has everything drawn again.
void cq_gui_resize(cq_gui* gui, cq_box box, double scale);

// `seconds` only tells a double click, and may be on a clock of its own.
void cq_gui_mouse(cq_gui* gui, cq_mouse_event event, double x, double y, double seconds);

// Asks for a new layout, because something that it shows has changed.
void cq_gui_invalidate(cq_gui* gui);

// Makes a new layout if one is needed, and returns whether it did.
bool cq_gui_tick(cq_gui* gui, double seconds);

// Marks a part of a canvas for drawing.
void cq_gui_damage(cq_gui* gui, cq_box box);
bool cq_gui_is_damaged(const cq_gui* gui);

// Draws what has changed, and clips `cairo` to that.
void cq_gui_draw(cq_gui* gui, cairo_t* cairo);

const cq_widgets* cq_gui_widgets(const cq_gui* gui);

// The widget that the mouse holds, or else the one under it. May be NULL.
const cq_widget* cq_gui_target(const cq_gui* gui);

// For a layout

typedef struct {
  double x; // -1 outside the window
  double y;
  double press_x;
  double press_y;
  bool down;
  bool dragged; // It has moved further from the press than a click shakes
} cq_pointer;

// What the mouse has just done to a widget.
typedef struct {
  bool pressed;
  bool held; // It has been pressed, or moved while the button stays down
  bool clicked;
  bool double_clicked;
  int wheel;           // 1 for up, and -1 for down
  double first_amount; // The `amount` that the widget had when it was pressed
} cq_use;

cq_pointer cq_gui_pointer(const cq_gui* gui);
cq_box cq_gui_box(const cq_gui* gui);

// The size of the surface's own pixels.
double cq_gui_pixel(const cq_gui* gui);

// The width at which a widget's label fits.
double cq_widget_width(const cq_gui* gui, cq_widget widget);

// A label that does not fit in the box ends in an ellipsis.
cq_use cq_add(cq_gui* gui, cq_box box, cq_widget widget);

// A popup's layout runs after the window's, until it is closed.
void cq_open_popup(cq_gui* gui, cq_layout* layout, void* owner, cq_widget opener);
void cq_close_popup(cq_gui* gui);
bool cq_has_popup(const cq_gui* gui);

// Keeps a line of text for a few seconds, for the window to show. An empty one takes the last away.
void cq_notify(cq_gui* gui, bool fault, cq_string text);
cq_widget cq_gui_notice(const cq_gui* gui);

// Ends the window's layout. Returns the widget whose hint is due, if the pointer has rested on one.
const cq_widget* cq_add_popup(cq_gui* gui);

#endif
