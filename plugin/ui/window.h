// The window's contents: layout, drawing and the mouse, on any cairo surface.
//
// Coordinates are in pixels at scale 1, and the surface has the window's scale as its device scale.
// The clock is the caller's. All calls come from the host's UI thread.

#ifndef CQ_UI_WINDOW_H
#define CQ_UI_WINDOW_H

#include "ui/connection.h"
#include "ui/toolkit/gui.h"

enum {
  CQ_WINDOW_WIDTH = 1080,
  CQ_WINDOW_HEIGHT = 688,
  CQ_WINDOW_LEAST_WIDTH = 900,
  CQ_WINDOW_LEAST_HEIGHT = 600,
};

typedef struct cq_window cq_window;

// Resize it next. NULL if memory runs out.
cq_window* cq_window_new(const cq_window_host* host);
void cq_window_free(cq_window* window);

// Less than the least size shows only a part of it.
void cq_window_resize(cq_window* window, double width, double height, double scale);

// As the host's port_event.
void cq_window_hear(cq_window* window, uint32_t port, uint32_t size, uint32_t protocol,
                    const void* data);

// The events' times only tell a double click, and may be on a clock of their own.
void cq_window_mouse(cq_window* window, cq_mouse_event event, double x, double y, double seconds);

// The path of the MIDI file that is being dragged, or NULL.
const char* cq_window_dragged_file(const cq_window* window);

// Whether a press would draw a gesture line.
bool cq_window_offers_pen(const cq_window* window);

// Call it some 30 times a second. Returns whether anything needs drawing.
bool cq_window_tick(cq_window* window, double seconds);

// Draws what has changed, over what it drew before, and clips `cairo` to that.
void cq_window_draw(cq_window* window, cairo_t* cairo);

// Has the host open its file chooser, if the user has asked for that. Touch nothing of the window's
// afterwards: a host may wait there for the user, and free the window meanwhile.
void cq_window_ask_host(cq_window* window);

// What is on the screen, as of the last tick.
const cq_widgets* cq_window_widgets(const cq_window* window);

#endif
