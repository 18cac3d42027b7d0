#include "ui/connection.h"

#include "realtime/words.h"

#include <stdlib.h>
#include <string.h>

static const double renewal_seconds = CQ_WATCH_SECONDS / 4;
static const double retry_seconds = 0.3;

// Longer than any host's block, so that the plugin sees a button down.
static const double press_seconds = 0.2;

enum {
  LONGEST_MESSAGE = 512,
  LARGEST_EDITION = 1 << 20
};

_Static_assert(sizeof(cq_chunk_message) + sizeof(cq_placed_notes) + 16 <= LONGEST_MESSAGE,
               "a sketch fits in a message");

static void send(cq_connection* plugin, LV2_URID type, LV2_URID parameter, LV2_URID value_type,
                 const void* value, size_t size)
{
  uint64_t buffer[LONGEST_MESSAGE / sizeof(uint64_t)];
  LV2_Atom_Forge* forge = &plugin->forge;
  lv2_atom_forge_set_buffer(forge, (uint8_t*)buffer, sizeof(buffer));
  cq_forge_message(forge, &plugin->urids, type, parameter, value_type, value, size);
  plugin->host.write(plugin->host.controller, CQ_PORT_MIDI_IN, forge->offset,
                     plugin->event_transfer, buffer);
}

static void send_wish(cq_connection* plugin, cq_watching watching)
{
  plugin->wish.watching = watching;
  send(plugin, plugin->urids.cq_watch, 0, plugin->forge.Chunk, &plugin->wish, sizeof(plugin->wish));
}

void cq_connection_open(cq_connection* plugin, const cq_window_host* host)
{
  plugin->host = *host;
  // Except in its GTK build, jalv offers this feature with no function in it.
  if (host->request && !host->request->request) {
    plugin->host.request = NULL;
  }
  lv2_atom_forge_init(&plugin->forge, host->map);
  plugin->event_transfer = host->map->map(host->map->handle, LV2_ATOM__eventTransfer);
  plugin->urids = cq_urids_map(host->map);
  plugin->held = CQ_PORT_COUNT;
  plugin->wished_seconds = -INFINITY;
  plugin->view.grid = (cq_grid){.stretch = 1, .tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  plugin->view.song_origin = CQ_NOWHERE;
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    plugin->values[port] = cq_ports[port].default_value;
    plugin->release_seconds[port] = INFINITY;
  }
}

static void release_buttons(cq_connection* plugin, double seconds)
{
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    if (plugin->release_seconds[port] < seconds) {
      plugin->release_seconds[port] = INFINITY;
      cq_connection_set(plugin, port, 0);
    }
  }
}

void cq_connection_close(cq_connection* plugin)
{
  release_buttons(plugin, INFINITY);
  cq_connection_let_go(plugin);
  if (plugin->wish.watching != CQ_WATCH_END) {
    send_wish(plugin, CQ_WATCH_END);
  }
  free(plugin->edition.data);
}

// The changes to a view come as an edition, which is cut into pieces. This gathers them, and reads
// the edition once it is whole. After a piece is lost or out of order, it ignores all until an
// edition with the whole view begins.
static cq_connection_news take_piece(cq_connection* plugin, cq_view_piece piece, const void* bytes,
                                     uint32_t size)
{
  cq_view_piece* expected = &plugin->expected;
  plugin->now = piece.now;
  plugin->accompanying = piece.accompanying;
  if (size && !piece.offset &&
      (piece.whole || (plugin->in_step && expected->offset == expected->size &&
                       piece.edition == expected->edition + 1))) {
    *expected = piece;
    plugin->in_step = piece.size <= LARGEST_EDITION;
    plugin->edition.size = 0;
    plugin->edition.failed = false;
  }
  plugin->in_step &= piece.edition == expected->edition && piece.offset == expected->offset &&
                     size <= expected->size - expected->offset;
  if (!plugin->in_step || !size) {
    return CQ_NEWS_NONE;
  }
  cq_put(&plugin->edition, bytes, size);
  expected->offset += size;
  if (expected->offset < expected->size) {
    return CQ_NEWS_NONE;
  }
  plugin->in_step = !plugin->edition.failed &&
                    cq_view_read(&plugin->view, plugin->edition.data, plugin->edition.size);
  plugin->connected |= plugin->in_step;
  return CQ_NEWS_VIEW;
}

static cq_connection_news take_message(cq_connection* plugin, const LV2_Atom* atom, uint32_t size)
{
  if (size < sizeof(*atom) || atom->size > size - sizeof(*atom)) {
    return CQ_NEWS_NONE;
  }
  const LV2_Atom* path = cq_read_path(&plugin->urids, atom, plugin->urids.cq_network);
  if (path) {
    const char* text = (const char*)(path + 1);
    const char* end = text + strnlen(text, path->size);
    const char* slash = memrchr(text, '/', (size_t)(end - text));
    text = slash && slash + 1 < end ? slash + 1 : text;
    plugin->network = cq_stringf("%.*s", (int)(end - text), text);
    return CQ_NEWS_VALUE;
  }
  const LV2_Atom* chunk = cq_read_chunk(&plugin->urids, atom, plugin->urids.cq_view);
  cq_view_piece piece;
  if (!chunk || chunk->size < sizeof(piece)) {
    return CQ_NEWS_NONE;
  }
  memcpy(&piece, chunk + 1, sizeof(piece));
  const cq_connection_news news =
      take_piece(plugin, piece, (const uint8_t*)(chunk + 1) + sizeof(piece),
                 chunk->size - (uint32_t)sizeof(piece));
  if (plugin->wish.capture && piece.capture_id == plugin->wish.capture_id) {
    cq_connection_set(plugin, plugin->capturing,
                      cq_port_fit(&cq_ports[plugin->capturing], (float)piece.captured));
    cq_connection_capture(plugin, plugin->capturing, CQ_CAPTURE_NOTHING);
    return CQ_MAX(news, CQ_NEWS_VALUE);
  }
  return news;
}

cq_connection_news cq_connection_hear(cq_connection* plugin, uint32_t port, uint32_t size,
                                      uint32_t protocol, const void* data)
{
  if (protocol == plugin->event_transfer) {
    return take_message(plugin, data, size);
  }
  float value = 0;
  if (protocol || port >= CQ_PORT_COUNT || size != sizeof(value) || port == plugin->held) {
    return CQ_NEWS_NONE;
  }
  memcpy(&value, data, sizeof(value));
  const float before = plugin->values[port];
  plugin->values[port] = cq_port_fit(&cq_ports[port], value);
  return plugin->values[port] != before ? CQ_NEWS_VALUE : CQ_NEWS_NONE;
}

void cq_connection_tick(cq_connection* plugin, double seconds, size_t skipped_takes)
{
  plugin->seconds = seconds;
  release_buttons(plugin, seconds);
  if (seconds >= plugin->wished_seconds + (plugin->in_step ? renewal_seconds : retry_seconds) ||
      skipped_takes != plugin->wish.skipped_takes) {
    plugin->wished_seconds = seconds;
    plugin->wish.skipped_takes = (uint32_t)skipped_takes;
    send_wish(plugin, plugin->in_step ? CQ_WATCH_CHANGES : CQ_WATCH_WHOLE);
    if (!plugin->in_step) {
      send(plugin, plugin->urids.patch_get, plugin->urids.cq_network, 0, NULL, 0);
    }
  }
}

// Tells a host that records automation when the user takes hold of a port, and lets go of it.
static void touch(const cq_connection* plugin, cq_port port, bool touched)
{
  if (plugin->host.touch && port != plugin->held) {
    plugin->host.touch->touch(plugin->host.touch->handle, port, touched);
  }
}

void cq_connection_set(cq_connection* plugin, cq_port port, float value)
{
  if (value != plugin->values[port]) {
    plugin->values[port] = value;
    touch(plugin, port, true);
    plugin->host.write(plugin->host.controller, port, sizeof(value), 0, &value);
    touch(plugin, port, false);
  }
}

void cq_connection_hold(cq_connection* plugin, cq_port port, float value)
{
  touch(plugin, port, true);
  plugin->held = port;
  cq_connection_set(plugin, port, value);
}

void cq_connection_let_go(cq_connection* plugin)
{
  const cq_port port = plugin->held;
  plugin->held = CQ_PORT_COUNT;
  touch(plugin, port, false);
}

void cq_connection_press(cq_connection* plugin, cq_port button)
{
  cq_connection_set(plugin, button, 1);
  plugin->release_seconds[button] = plugin->seconds + press_seconds;
}

void cq_connection_capture(cq_connection* plugin, cq_port port, cq_capture capture)
{
  if (capture || plugin->wish.capture) {
    plugin->capturing = port;
    plugin->wish.capture = capture;
    ++plugin->wish.capture_id;
    plugin->wished_seconds = -INFINITY;
  }
}

void cq_connection_choose_shipped_network(cq_connection* plugin)
{
  send(plugin, plugin->urids.patch_set, plugin->urids.cq_network, plugin->urids.atom.Path, "", 1);
}

void cq_connection_command(cq_connection* plugin, const char* name, int number)
{
  const cq_string words = number ? cq_stringf("%s %d", name, number) : cq_stringf("%s", name);
  send(plugin, plugin->urids.patch_set, plugin->urids.cq_command, plugin->forge.String, words.text,
       strlen(words.text) + 1);
}

void cq_connection_send_gesture(cq_connection* plugin, const cq_gesture* gesture)
{
  char text[CQ_GESTURE_TEXT_SIZE];
  const uint32_t size = cq_gesture_write(gesture, text);
  send(plugin, plugin->urids.patch_set, plugin->urids.cq_gesture, plugin->forge.String, text, size);
}

void cq_connection_send_chord(cq_connection* plugin, cq_chosen_chord chord)
{
  send(plugin, plugin->urids.cq_chord, 0, plugin->forge.Chunk, &chord, sizeof(chord));
}

void cq_connection_send_sketch(cq_connection* plugin, const cq_placed_notes* sketch)
{
  send(plugin, plugin->urids.cq_sketch, 0, plugin->forge.Chunk, sketch->notes,
       sketch->count * sizeof(cq_placed_note));
}
