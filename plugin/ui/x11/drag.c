#include "ui/x11/drag.h"

#include <X11/Xatom.h>

#include <stdio.h>
#include <string.h>

enum {
  VERSION = 5,
  OLDEST_VERSION = 3, // It differs in nothing that we send
};

// Xlib caches atoms, so they need not be kept here.
static Atom atom(const cq_drag* drag, const char* name)
{
  return XInternAtom(drag->display, name, False);
}

static void tell(const cq_drag* drag, const char* type, long first, long second, long third,
                 long fourth)
{
  XEvent event = {.xclient = {.type = ClientMessage,
                              .window = drag->target,
                              .message_type = atom(drag, type),
                              .format = 32,
                              .data.l = {(long)drag->source, first, second, third, fourth}}};
  XSendEvent(drag->display, drag->proxy, False, NoEventMask, &event);
}

// A window's property of one number, or 0.
static unsigned long number(const cq_drag* drag, Window window, const char* name, Atom wanted)
{
  Atom type = None;
  int format = 0;
  unsigned long count = 0;
  unsigned long left = 0;
  unsigned char* data = NULL;
  unsigned long value = 0;
  if (XGetWindowProperty(drag->display, window, atom(drag, name), 0, 1, False, wanted, &type,
                         &format, &count, &left, &data) == Success &&
      count && format == 32) {
    memcpy(&value, data, sizeof(value));
  }
  XFree(data);
  return value;
}

// Leaves the present target, if the pointer is over another.
static void find_target(cq_drag* drag)
{
  const Window root = DefaultRootWindow(drag->display);
  Window window = root;
  Window proxy = None;
  unsigned long version = 0;
  for (int x = 0, y = 0; window && version < OLDEST_VERSION;) {
    if (!XTranslateCoordinates(drag->display, root, window, drag->x, drag->y, &x, &y, &window)) {
      window = None;
    } else if (window) {
      proxy = number(drag, window, "XdndProxy", XA_WINDOW);
      proxy = proxy ? proxy : window;
      version = number(drag, proxy, "XdndAware", XA_ATOM);
    }
  }
  if (window == drag->target) {
    return;
  }
  if (drag->target) {
    tell(drag, "XdndLeave", 0, 0, 0, 0);
  }
  drag->target = window;
  drag->proxy = proxy;
  drag->asked = drag->accepted = false;
  if (window) {
    tell(drag, "XdndEnter", (long)((version < VERSION ? version : VERSION) << 24U),
         (long)atom(drag, "text/uri-list"), 0, 0);
  }
}

// XDND allows one unanswered position at a time, and the drop only after the last answer.
static void go_on(cq_drag* drag)
{
  if (drag->target && !drag->asked && drag->moved) {
    tell(drag, "XdndPosition", 0, (long)((unsigned)drag->x << 16U | ((unsigned)drag->y & 0xFFFFU)),
         (long)drag->time, (long)atom(drag, "XdndActionCopy"));
    drag->asked = true;
    drag->moved = false;
  } else if (drag->target && !drag->asked && drag->dropping) {
    tell(drag, drag->accepted ? "XdndDrop" : "XdndLeave", 0, drag->accepted ? (long)drag->time : 0,
         0, 0);
    drag->target = None;
  }
}

void cq_drag_cancel(cq_drag* drag)
{
  if (drag->target) {
    tell(drag, "XdndLeave", 0, 0, 0, 0);
  }
  *drag = (cq_drag){.display = drag->display, .source = drag->source};
}

void cq_drag_begin(cq_drag* drag, const char* path, Time time)
{
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  cq_drag_cancel(drag);
  drag->active = true;
  char* end = stpcpy(drag->uri_list, "file://");
  for (const char* c = path; *c; ++c) {
    end += sprintf(end, strchr(plain, *c) ? "%c" : "%%%02X", (unsigned char)*c);
  }
  memcpy(end, "\r\n", sizeof("\r\n"));
  XSetSelectionOwner(drag->display, atom(drag, "XdndSelection"), drag->source, time);
}

static void hand_over(const cq_drag* drag, const XSelectionRequestEvent* request)
{
  const Atom list = atom(drag, "text/uri-list");
  XEvent reply = {
      .xselection = {.type = SelectionNotify,
                     .requestor = request->requestor,
                     .selection = request->selection,
                     .target = request->target,
                     .property = request->property ? request->property : request->target,
                     .time = request->time}};
  if (request->target == list) {
    XChangeProperty(drag->display, request->requestor, reply.xselection.property, list, 8,
                    PropModeReplace, (const unsigned char*)drag->uri_list,
                    (int)strlen(drag->uri_list));
  } else if (request->target == atom(drag, "TARGETS")) {
    XChangeProperty(drag->display, request->requestor, reply.xselection.property, XA_ATOM, 32,
                    PropModeReplace, (const unsigned char*)&list, 1);
  } else {
    reply.xselection.property = None;
  }
  XSendEvent(drag->display, request->requestor, False, NoEventMask, &reply);
}

void cq_drag_follow(cq_drag* drag, const XEvent* event)
{
  if (event->type == SelectionRequest) {
    hand_over(drag, &event->xselectionrequest);
  } else if (event->type == MotionNotify && drag->active) {
    drag->x = event->xmotion.x_root;
    drag->y = event->xmotion.y_root;
    drag->time = event->xmotion.time;
    drag->moved = true;
    find_target(drag);
  } else if (event->type == ButtonRelease && event->xbutton.button == Button1 && drag->active) {
    drag->time = event->xbutton.time;
    drag->active = false;
    drag->dropping = true;
  } else if (event->type == ClientMessage &&
             event->xclient.message_type == atom(drag, "XdndStatus") &&
             (Window)event->xclient.data.l[0] == drag->target) {
    drag->asked = false;
    drag->accepted = (unsigned long)event->xclient.data.l[1] & 1U;
  }
  go_on(drag);
}
