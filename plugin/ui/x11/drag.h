// Offers a file to other programs, as a source of XDND version 5.

#ifndef CQ_UI_X11_DRAG_H
#define CQ_UI_X11_DRAG_H

#include <X11/Xlib.h>

#include <limits.h>
#include <stdbool.h>

// Starts zeroed, but for the first two fields.
typedef struct {
  Display* display;
  Window source;

  bool active;   // The button is down
  bool dropping; // It is up, and the target has yet to say whether it accepts
  Window target;
  Window proxy; // Takes the target's messages
  bool asked;   // A position awaits its status
  bool moved;   // Since then
  bool accepted;
  int x; // On the root window
  int y;
  Time time;
  char uri_list[3 * PATH_MAX + 16];
} cq_drag;

// The path is absolute.
void cq_drag_begin(cq_drag* drag, const char* path, Time time);

// Ends it with no drop.
void cq_drag_cancel(cq_drag* drag);

// Takes every event of the source window. The file stays on offer after the drop.
void cq_drag_follow(cq_drag* drag, const XEvent* event);

#endif
