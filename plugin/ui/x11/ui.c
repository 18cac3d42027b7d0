// What a host calls to show the window: all on its UI thread, with a connection to X of our own.

#include "ui/window.h"
#include "ui/x11/drag.h"

#include "consequent/base.h"

#include <X11/Xlibint.h>
#include <X11/Xutil.h>
#include <X11/cursorfont.h>
#include <cairo-xlib.h>
#include <lv2/core/lv2_util.h>
#include <lv2/options/options.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double least_scale = 0.5;
static const double most_scale = 4;

typedef enum {
  POINTER_ARROW,
  POINTER_PEN,
  POINTER_FILE,
  POINTER_COUNT
} pointer_shape;

typedef struct {
  cq_window* window;
  Display* display;
  Window parent; // Or None
  Window frame;
  double scale;
  int width;
  int height;
  cairo_surface_t* screen;
  // Everything is drawn here, in memory that a local server shares. If the server did the drawing,
  // cairo 1.16 would leak memory with each connection.
  cairo_surface_t* picture;
  bool exposed;
  bool closed;
  bool pressed;
  Cursor cursors[POINTER_COUNT];
  pointer_shape pointer;
  cq_drag drag;
} ui;

// Ignores an X error. Our window, or the one that we drop a file on, may be destroyed at any time,
// and Xlib's default handler would then end the host. Unlike XSetErrorHandler, this affects only
// our own connection.
static Bool pass_over_error(Display* display, XErrorEvent* error, xError* wire)
{
  (void)display;
  (void)error;
  (void)wire;
  return False;
}

static double scale_of(const LV2_Options_Option* option, LV2_URID_Map* map)
{
  for (; option && option->key; ++option) {
    if (option->key == map->map(map->handle, LV2_UI__scaleFactor) &&
        option->type == map->map(map->handle, LV2_ATOM__Float) &&
        *(const float*)option->value > 0) {
      return CQ_CLAMP(*(const float*)option->value, least_scale, most_scale);
    }
  }
  return 1;
}

static void resize(ui* self, int width, int height)
{
  if (width == self->width && height == self->height) {
    return;
  }
  self->width = width;
  self->height = height;
  cairo_xlib_surface_set_size(self->screen, width, height);
  cairo_surface_set_device_scale(self->screen, self->scale, self->scale);
  cairo_surface_destroy(self->picture);
  self->picture =
      cairo_surface_create_similar_image(self->screen, CAIRO_FORMAT_RGB24, width, height);
  cairo_surface_set_device_scale(self->picture, self->scale, self->scale);
  cq_window_resize(self->window, width / self->scale, height / self->scale, self->scale);
}

// At a doubled scale GTK 3 makes the parent twice as large, but suil still sizes our window in
// GTK's own units, and jalv 1.6 tells of no scale. So we fill such a parent, at its scale.
static void fill_scaled_parent(ui* self)
{
  XWindowAttributes parent;
  XWindowAttributes frame;
  if (!self->parent || !XGetWindowAttributes(self->display, self->parent, &parent) ||
      !XGetWindowAttributes(self->display, self->frame, &frame)) {
    return;
  }
  const int times = parent.width / frame.width;
  if (times < 2 || times > most_scale || parent.width != times * frame.width ||
      parent.height != times * frame.height) {
    return;
  }
  if (self->scale < times) {
    self->scale = times;
    self->width = 0;
  }
  XResizeWindow(self->display, self->frame, (unsigned)parent.width, (unsigned)parent.height);
  resize(self, parent.width, parent.height);
}

static void open_frame(ui* self, Window parent)
{
  Display* display = self->display;
  XSizeHints hints = {.flags = PMinSize | PBaseSize,
                      .min_width = (int)ceil(CQ_WINDOW_LEAST_WIDTH * self->scale),
                      .min_height = (int)ceil(CQ_WINDOW_LEAST_HEIGHT * self->scale),
                      .base_width = (int)ceil(CQ_WINDOW_WIDTH * self->scale),
                      .base_height = (int)ceil(CQ_WINDOW_HEIGHT * self->scale)};
  // The host's window may have another visual, so ours must not inherit its colormap or border.
  const int screen = DefaultScreen(display);
  XSetWindowAttributes attributes = {.colormap = DefaultColormap(display, screen),
                                     .bit_gravity = NorthWestGravity,
                                     .event_mask = ExposureMask | StructureNotifyMask |
                                                   PointerMotionMask | ButtonPressMask |
                                                   ButtonReleaseMask | LeaveWindowMask};
  self->frame =
      XCreateWindow(display, parent ? parent : DefaultRootWindow(display), 0, 0,
                    (unsigned)hints.base_width, (unsigned)hints.base_height, 0,
                    DefaultDepth(display, screen), InputOutput, DefaultVisual(display, screen),
                    CWColormap | CWBorderPixel | CWBitGravity | CWEventMask, &attributes);
  self->parent = parent;
  if (parent) {
    XSelectInput(display, parent, StructureNotifyMask);
  }
  XSetWMNormalHints(display, self->frame, &hints);
  XStoreName(display, self->frame, "Consequent");
  self->cursors[POINTER_PEN] = XCreateFontCursor(display, XC_pencil);
  self->cursors[POINTER_FILE] = XCreateFontCursor(display, XC_hand2);
  self->drag.display = display;
  self->drag.source = self->frame;
  self->screen =
      cairo_xlib_surface_create(display, self->frame, DefaultVisual(display, screen), 1, 1);
  resize(self, hints.base_width, hints.base_height);
  XMapWindow(display, self->frame);
  XSync(display, False);
}

static void cleanup(LV2UI_Handle handle)
{
  ui* self = handle;
  if (self->window) {
    cq_window_free(self->window);
  }
  if (self->screen) {
    // So that the server is done with the picture, and cairo frees all of it.
    XSync(self->display, False);
    cairo_surface_destroy(self->picture);
    cairo_device_t* device = cairo_device_reference(cairo_surface_get_device(self->screen));
    cairo_surface_destroy(self->screen);
    cairo_device_finish(device);
    cairo_device_destroy(device);
  }
  if (self->display) {
    XCloseDisplay(self->display);
  }
  free(self);
}

static LV2UI_Handle instantiate(const LV2UI_Descriptor* descriptor, const char* plugin_uri,
                                const char* bundle, LV2UI_Write_Function write,
                                LV2UI_Controller controller, LV2UI_Widget* widget,
                                const LV2_Feature* const* features)
{
  (void)descriptor;
  (void)bundle;
  const cq_window_host host = {write, controller, lv2_features_data(features, LV2_URID__map),
                               lv2_features_data(features, LV2_UI__touch),
                               lv2_features_data(features, LV2_UI__requestValue)};
  ui* self = host.map && write && !strcmp(plugin_uri, CQ_PLUGIN_URI) ? calloc(1, sizeof(ui)) : NULL;
  if (!self) {
    return NULL;
  }
  self->scale = scale_of(lv2_features_data(features, LV2_OPTIONS__options), host.map);
  self->window = cq_window_new(&host);
  self->display = XOpenDisplay(NULL);
  if (!self->window || !self->display) {
    cleanup(self);
    return NULL;
  }
  for (int code = BadRequest; code <= LastExtensionError; ++code) {
    XESetWireToError(self->display, code, pass_over_error);
  }
  open_frame(self, (Window)lv2_features_data(features, LV2_UI__parent));
  const LV2UI_Resize* size = lv2_features_data(features, LV2_UI__resize);
  if (size) {
    size->ui_resize(size->handle, self->width, self->height);
  }
  *widget = (LV2UI_Widget)self->frame; // NOLINT(performance-no-int-to-ptr): as LV2 has it
  return self;
}

static void port_event(LV2UI_Handle handle, uint32_t port, uint32_t size, uint32_t protocol,
                       const void* data)
{
  cq_window_hear(((ui*)handle)->window, port, size, protocol, data);
}

static void take_mouse(ui* self, cq_mouse_event event, int x, int y, Time time)
{
  self->pressed = event == CQ_MOUSE_PRESS || (self->pressed && event != CQ_MOUSE_RELEASE);
  cq_window_mouse(self->window, event, x / self->scale, y / self->scale, (double)time / 1000);
  const char* file = cq_window_dragged_file(self->window);
  if (file && !self->drag.active) {
    cq_drag_begin(&self->drag, file, time);
  }
}

static void take_event(ui* self, const XEvent* event)
{
  const XButtonEvent* button = &event->xbutton;
  if (event->type == Expose) {
    self->exposed = true;
  } else if (event->type == DestroyNotify) {
    self->closed = true;
  } else if (event->type == ConfigureNotify) {
    if (event->xconfigure.window == self->frame) {
      resize(self, event->xconfigure.width, event->xconfigure.height);
    }
    fill_scaled_parent(self);
  } else if (event->type == MotionNotify && self->pressed &&
             !(event->xmotion.state & Button1Mask)) {
    // The button came up while the window was hidden. That ends a drag, but is no click or drop.
    take_mouse(self, CQ_MOUSE_RELEASE, -1, -1, event->xmotion.time);
    cq_drag_cancel(&self->drag);
  } else if (event->type == MotionNotify) {
    take_mouse(self, CQ_MOUSE_MOVE, event->xmotion.x, event->xmotion.y, event->xmotion.time);
  } else if (event->type == LeaveNotify) {
    take_mouse(self, CQ_MOUSE_LEAVE, 0, 0, event->xcrossing.time);
  } else if (event->type == ButtonRelease && button->button == Button1) {
    take_mouse(self, CQ_MOUSE_RELEASE, button->x, button->y, button->time);
  } else if (event->type == ButtonPress && button->button == Button1) {
    take_mouse(self, CQ_MOUSE_PRESS, button->x, button->y, button->time);
  } else if (event->type == ButtonPress &&
             (button->button == Button4 || button->button == Button5)) {
    take_mouse(self, button->button == Button4 ? CQ_MOUSE_WHEEL_UP : CQ_MOUSE_WHEEL_DOWN, button->x,
               button->y, button->time);
  }
  cq_drag_follow(&self->drag, event);
}

static void shape_pointer(ui* self)
{
  const pointer_shape idle = cq_window_offers_pen(self->window) ? POINTER_PEN : POINTER_ARROW;
  const pointer_shape shape = self->drag.active ? POINTER_FILE : idle;
  if (shape != self->pointer) {
    self->pointer = shape;
    XDefineCursor(self->display, self->frame, self->cursors[shape]);
  }
}

static void show(ui* self, bool changed)
{
  cairo_t* screen = cairo_create(self->screen);
  if (changed) {
    cairo_t* picture = cairo_create(self->picture);
    cq_window_draw(self->window, picture);
    cairo_rectangle_list_t* parts = cairo_copy_clip_rectangle_list(picture);
    for (int i = 0; i < parts->num_rectangles; ++i) {
      const cairo_rectangle_t* part = &parts->rectangles[i];
      cairo_rectangle(screen, part->x, part->y, part->width, part->height);
    }
    self->exposed |= parts->status != CAIRO_STATUS_SUCCESS;
    cairo_rectangle_list_destroy(parts);
    cairo_destroy(picture);
  }
  if (!self->exposed) {
    cairo_clip(screen);
  }
  self->exposed = false;
  cairo_set_source_surface(screen, self->picture, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(screen), CAIRO_FILTER_NEAREST);
  cairo_paint(screen);
  cairo_destroy(screen);
  cairo_surface_flush(self->screen);
}

static int idle(LV2UI_Handle handle)
{
  ui* self = handle;
  while (XPending(self->display)) {
    XEvent event;
    XNextEvent(self->display, &event);
    take_event(self, &event);
  }
  if (self->closed) {
    return 1;
  }
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  const bool changed = cq_window_tick(self->window, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
  if (changed || self->exposed) {
    show(self, changed);
  }
  shape_pointer(self);
  XFlush(self->display);
  cq_window_ask_host(self->window);
  return 0;
}

static const void* extension_data(const char* uri)
{
  static const LV2UI_Idle_Interface idling = {idle};
  return strcmp(uri, LV2_UI__idleInterface) ? NULL : &idling;
}

LV2_SYMBOL_EXPORT const LV2UI_Descriptor* lv2ui_descriptor(uint32_t index)
{
  static const LV2UI_Descriptor descriptor = {CQ_WINDOW_URI, instantiate, cleanup, port_event,
                                              extension_data};
  return index ? NULL : &descriptor;
}
