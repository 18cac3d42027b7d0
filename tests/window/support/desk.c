#include "tests/window/support/desk.h"

#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

static const double idle_seconds = 1.0 / 30;

static void note_down(desk* self, const char* mark)
{
  strncat(self->touches, mark, sizeof(self->touches) - strlen(self->touches) - 1);
}

static void touch(LV2UI_Feature_Handle handle, uint32_t port, bool grabbed)
{
  (void)port;
  note_down(handle, grabbed ? "+" : "-");
}

static LV2UI_Request_Value_Status request(LV2UI_Feature_Handle handle, LV2_URID key, LV2_URID type,
                                          const LV2_Feature* const* features)
{
  (void)features;
  const desk* self = handle;
  host* h = self->host;
  assert_int_equal(type, h->forge.Path);
  if (!self->chosen_file) {
    return LV2UI_REQUEST_VALUE_ERR_UNSUPPORTED;
  }
  host_set_path(h, host_seconds(h), h->unmap.unmap(h, key), self->chosen_file);
  return LV2UI_REQUEST_VALUE_SUCCESS;
}

static void write_port(LV2UI_Controller controller, uint32_t port, uint32_t size, uint32_t protocol,
                       const void* data)
{
  desk* self = controller;
  const LV2_Atom* atom = data;
  if (protocol) {
    assert_int_equal(port, CQ_PORT_MIDI_IN);
    assert_true(size >= sizeof(*atom) + atom->size);
    host_send(self->host, host_seconds(self->host), atom->type, atom + 1, atom->size);
  } else {
    assert_false(cq_ports[port].output);
    self->host->ports[port] = *(const float*)data;
    note_down(self, "v");
  }
}

desk* desk_new(host_options options)
{
  desk* self = calloc(1, sizeof(desk));
  assert_non_null(self);
  self->host = host_new(options);
  self->touch = (LV2UI_Touch){self, touch};
  self->request = (LV2UI_Request_Value){self, request};
  return self;
}

void desk_free(desk* self)
{
  desk_close(self);
  host_free(self->host);
  free(self);
}

void desk_open(desk* self, double scale)
{
  self->window = cq_window_new(
      &(cq_window_host){write_port, self, &self->host->map, &self->touch, &self->request});
  assert_non_null(self->window);
  self->scale = scale;
  self->next_reply = self->host->replies.count;
  desk_resize(self, CQ_WINDOW_WIDTH, CQ_WINDOW_HEIGHT);
}

LV2UI_Widget desk_open_library(desk* self, const LV2UI_Descriptor* library,
                               const LV2_Feature* const* features)
{
  LV2UI_Widget widget = NULL;
  self->library = library;
  self->handle =
      library->instantiate(library, CQ_PLUGIN_URI, CQ_BUNDLE, write_port, self, &widget, features);
  assert_non_null(self->handle);
  self->next_reply = self->host->replies.count;
  return widget;
}

void desk_forget_messages(desk* self)
{
  host* h = self->host;
  host_run_block(h, 1);
  assert_int_equal(h->next_input, h->input.count);
  host_forget_messages(h);
}

void desk_close(desk* self)
{
  if (self->library) {
    self->library->cleanup(self->handle);
    self->library = NULL;
  }
  if (self->window) {
    cq_window_free(self->window);
  }
  cairo_surface_destroy(self->image);
  self->window = NULL;
  self->image = NULL;
}

static void tell(desk* self, cq_port port, uint32_t size, uint32_t protocol, const void* data)
{
  if (self->library) {
    self->library->port_event(self->handle, port, size, protocol, data);
  } else {
    cq_window_hear(self->window, port, size, protocol, data);
  }
}

static void pass_reply(desk* self, const host_message* reply)
{
  struct {
    LV2_Atom atom;
    uint8_t body[2 * CQ_MOST_PIECE_BYTES];
  } message = {.atom = {reply->size, reply->type}};
  assert_true(reply->size <= sizeof(message.body));
  memcpy(message.body, reply->bytes, reply->size);
  if (self->loses && reply->size > sizeof(cq_chunk_message) + sizeof(cq_view_piece)) {
    --self->loses;
  } else {
    tell(self, CQ_PORT_MIDI_OUT, (uint32_t)sizeof(LV2_Atom) + reply->size,
         host_map(self->host, LV2_ATOM__eventTransfer), &message);
  }
}

static void idle(desk* self)
{
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    if (cq_ports[port].kind != CQ_KIND_NONE) {
      tell(self, port, sizeof(float), 0, &self->host->ports[port]);
    }
  }
  while (self->next_reply < self->host->replies.count) {
    pass_reply(self, &self->host->replies.items[self->next_reply++]);
  }
  if (self->library) {
    ((const LV2UI_Idle_Interface*)self->library->extension_data(LV2_UI__idleInterface))
        ->idle(self->handle);
  } else if (cq_window_tick(self->window, host_seconds(self->host)) && !self->blind) {
    cairo_t* cairo = cairo_create(self->image);
    cq_window_draw(self->window, cairo);
    assert_int_equal(cairo_status(cairo), CAIRO_STATUS_SUCCESS);
    cairo_destroy(cairo);
    ++self->drawings;
  }
  if (self->window) {
    cq_window_ask_host(self->window);
  }
}

void desk_resize(desk* self, int width, int height)
{
  cairo_surface_destroy(self->image);
  self->image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(width * self->scale),
                                           (int)(height * self->scale));
  cairo_surface_set_device_scale(self->image, self->scale, self->scale);
  cq_window_resize(self->window, width, height, self->scale);
  idle(self);
}

void desk_wait_until(desk* self, double seconds)
{
  while (self->host->frame < host_frames(self->host, seconds)) {
    host_run_to(self->host, fmin(host_seconds(self->host) + idle_seconds, seconds));
    if (self->window || self->library) {
      idle(self);
    }
  }
}

void desk_wait(desk* self, double seconds)
{
  desk_wait_until(self, host_seconds(self->host) + seconds);
}

desk* desk_answering(void)
{
  desk* self = desk_new((host_options){0});
  self->blind = true;
  desk_open(self, 1);
  host_roll(self->host, 1);
  host_melody(self->host, 0, TUNE);
  desk_wait_until(self, TUNE_SECONDS + 0.4);
  return self;
}

void desk_play_pop(desk* self, double seconds, int bars)
{
  static const uint8_t chords[4][4] = {
      {48, 55, 60, 64}, {43, 50, 55, 59}, {45, 52, 57, 60}, {41, 48, 53, 57}};
  static const uint8_t figure[] = {0, 1, 2, 1, 3, 1, 2, 1};
  static const char* const tune[] = {
      "E5 G5/2 E5/2 D5 C5", "D5 B4/2 D5/2 G5*2", "C5 E5/2 C5/2 B4 A4", "A4 C5/2 D5/2 C5*2",
      "E5 G5/2 E5/2 D5 C5", "D5 B4/2 D5/2 G5*2", "A5 G5/2 E5/2 D5 C5", "A4 G4/2 A4/2 C5*2"};
  for (int bar = 0; bar < bars; ++bar) {
    const double start = seconds + 2.0 * bar;
    host_melody(self->host, start, tune[bar % 8]);
    for (int i = 0; i < 8; ++i) {
      host_note(self->host, start + 0.25 * i, 0.22, chords[bar % 4][figure[i]]);
    }
    host_midi(self->host, start + 0.08, 0xB0, 64, 127);
    host_midi(self->host, start + 1.98, 0xB0, 64, 0);
  }
}

cq_box desk_port_button(const desk* self, cq_port port, cq_icon icon)
{
  const cq_widgets* list = cq_window_widgets(self->window);
  for (const cq_widget* widget = list->items; widget < list->items + list->count; ++widget) {
    if (widget->kind == CQ_WIDGET_BUTTON && widget->id == (int)port && widget->icon == icon) {
      return widget->box;
    }
  }
  fail_msg("port %d has no such button", port);
  abort();
}

const cq_widget* desk_find(const desk* self, const char* label)
{
  const cq_widgets* list = cq_window_widgets(self->window);
  for (size_t i = list->count; i--;) {
    if (!strncmp(list->items[i].label.text, label, strlen(label))) {
      return &list->items[i];
    }
  }
  return NULL;
}

cq_box desk_box(const desk* self, const char* label)
{
  const cq_widget* widget = desk_find(self, label);
  if (!widget) {
    fail_msg("nothing says \"%s\"", label);
    abort();
  }
  return widget->box;
}

cq_widget desk_widget(const desk* self, cq_widget_kind kind, int id)
{
  const cq_widgets* list = cq_window_widgets(self->window);
  for (size_t i = list->count; i--;) {
    if (list->items[i].kind == kind && list->items[i].id == id) {
      return list->items[i];
    }
  }
  fail_msg("no widget of kind %d stands for %d", kind, id);
  abort();
}

void desk_mouse(desk* self, cq_mouse_event event, cq_box box, double across, double down)
{
  cq_window_mouse(self->window, event, box.x + across * box.width, box.y + down * box.height,
                  host_seconds(self->host));
  desk_wait(self, idle_seconds);
}

void desk_click_on(desk* self, cq_box box)
{
  desk_mouse(self, CQ_MOUSE_PRESS, box, 0.5, 0.5);
  desk_mouse(self, CQ_MOUSE_RELEASE, box, 0.5, 0.5);
  desk_wait(self, 0.4);
}

void desk_click(desk* self, const char* label)
{
  desk_click_on(self, desk_box(self, label));
}
