#include "ui/line.h"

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

// With a `parameter` it is a patch message. With no `value_type` it has no value.
static void send(cq_line* line, LV2_URID type, LV2_URID parameter, LV2_URID value_type,
                 const void* value, size_t size)
{
  uint64_t buffer[LONGEST_MESSAGE / sizeof(uint64_t)];
  LV2_Atom_Forge* forge = &line->forge;
  LV2_Atom_Forge_Frame frame;
  lv2_atom_forge_set_buffer(forge, (uint8_t*)buffer, sizeof(buffer));
  lv2_atom_forge_object(forge, &frame, 0, type);
  if (parameter) {
    lv2_atom_forge_key(forge, line->urids.patch_property);
    lv2_atom_forge_urid(forge, parameter);
  }
  if (value_type) {
    lv2_atom_forge_key(forge, parameter ? line->urids.patch_value : line->urids.rdf_value);
    lv2_atom_forge_atom(forge, (uint32_t)size, value_type);
    lv2_atom_forge_write(forge, value, (uint32_t)size);
  }
  lv2_atom_forge_pop(forge, &frame);
  line->host.write(line->host.controller, CQ_PORT_MIDI_IN, forge->offset, line->event_transfer,
                   buffer);
}

static void send_wish(cq_line* line, cq_watching watching)
{
  line->wish.watching = watching;
  send(line, line->urids.cq_watch, 0, line->forge.Chunk, &line->wish, sizeof(line->wish));
}

void cq_line_open(cq_line* line, const cq_window_host* host)
{
  line->host = *host;
  // Except in its GTK build, jalv offers this feature with no function in it.
  if (host->request && !host->request->request) {
    line->host.request = NULL;
  }
  lv2_atom_forge_init(&line->forge, host->map);
  line->event_transfer = host->map->map(host->map->handle, LV2_ATOM__eventTransfer);
  line->urids = cq_urids_map(host->map);
  line->wished_seconds = -INFINITY;
  line->view.grid = (cq_grid){.stretch = 1, .tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};
  line->view.song_origin = CQ_NOWHERE;
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    line->values[port] = cq_faces[port].default_value;
    line->release_seconds[port] = INFINITY;
  }
}

static void release_buttons(cq_line* line, double seconds)
{
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    if (line->release_seconds[port] < seconds) {
      line->release_seconds[port] = INFINITY;
      cq_line_set(line, port, 0);
    }
  }
}

void cq_line_close(cq_line* line)
{
  release_buttons(line, INFINITY);
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    cq_line_touch(line, port, false);
  }
  if (line->wish.watching != CQ_WATCH_END) {
    send_wish(line, CQ_WATCH_END);
  }
  free(line->edition.data);
}

static cq_news take_piece(cq_line* line, cq_view_piece piece, const void* bytes, uint32_t size)
{
  cq_view_piece* expected = &line->expected;
  line->now = piece.now;
  memcpy(line->accompanying, piece.accompanying, sizeof(line->accompanying));
  if (size && !piece.offset &&
      (piece.whole || (line->in_step && expected->offset == expected->size &&
                       piece.edition == expected->edition + 1))) {
    *expected = piece;
    line->in_step = piece.size <= LARGEST_EDITION;
    line->edition.size = 0;
    line->edition.failed = false;
  }
  line->in_step &= piece.edition == expected->edition && piece.offset == expected->offset &&
                   size <= expected->size - expected->offset;
  if (!line->in_step || !size) {
    return CQ_NEWS_NONE;
  }
  cq_put(&line->edition, bytes, size);
  expected->offset += size;
  if (expected->offset < expected->size) {
    return CQ_NEWS_NONE;
  }
  line->in_step =
      !line->edition.failed && cq_view_read(&line->view, line->edition.data, line->edition.size);
  line->connected |= line->in_step;
  return CQ_NEWS_VIEW;
}

static void take_network(cq_line* line, const LV2_Atom* value)
{
  const char* path = (const char*)(value + 1);
  const char* end = path + strnlen(path, value->size);
  const char* name = end;
  while (name > path && name[-1] != '/') {
    --name;
  }
  name = name == end ? path : name;
  line->network = cq_say("%.*s", (int)(end - name), name);
}

static cq_news take_message(cq_line* line, const LV2_Atom* atom, uint32_t size)
{
  if (size < sizeof(*atom) || atom->size > size - sizeof(*atom)) {
    return CQ_NEWS_NONE;
  }
  const LV2_Atom* path = cq_read_path(&line->urids, atom, line->urids.cq_network);
  if (path) {
    take_network(line, path);
    return CQ_NEWS_VALUE;
  }
  const LV2_Atom* chunk = cq_read_chunk(&line->urids, atom, line->urids.cq_view);
  cq_view_piece piece;
  if (!chunk || chunk->size < sizeof(piece)) {
    return CQ_NEWS_NONE;
  }
  memcpy(&piece, chunk + 1, sizeof(piece));
  return take_piece(line, piece, (const uint8_t*)(chunk + 1) + sizeof(piece),
                    chunk->size - (uint32_t)sizeof(piece));
}

cq_news cq_line_hear(cq_line* line, uint32_t port, uint32_t size, uint32_t protocol,
                     const void* data)
{
  if (protocol == line->event_transfer) {
    return take_message(line, data, size);
  }
  float value = 0;
  if (protocol || port >= CQ_PORT_COUNT || size != sizeof(value) || line->touched[port]) {
    return CQ_NEWS_NONE;
  }
  memcpy(&value, data, sizeof(value));
  const float before = line->values[port];
  line->values[port] = cq_face_fit(&cq_faces[port], value);
  return line->values[port] != before ? CQ_NEWS_VALUE : CQ_NEWS_NONE;
}

void cq_line_tick(cq_line* line, double seconds, size_t skipped_takes)
{
  release_buttons(line, seconds);
  if (seconds >= line->wished_seconds + (line->in_step ? renewal_seconds : retry_seconds) ||
      skipped_takes != line->wish.skipped_takes) {
    line->wished_seconds = seconds;
    line->wish.skipped_takes = (uint32_t)skipped_takes;
    send_wish(line, line->in_step ? CQ_WATCH_CHANGES : CQ_WATCH_WHOLE);
    if (!line->in_step) {
      send(line, line->urids.patch_get, line->urids.cq_network, 0, NULL, 0);
    }
  }
}

void cq_line_touch(cq_line* line, cq_port port, bool touched)
{
  if (line->host.touch && touched != line->touched[port]) {
    line->host.touch->touch(line->host.touch->handle, port, touched);
  }
  line->touched[port] = touched;
}

void cq_line_set(cq_line* line, cq_port port, float value)
{
  if (value != line->values[port]) {
    const bool touched = line->touched[port];
    line->values[port] = value;
    cq_line_touch(line, port, true);
    line->host.write(line->host.controller, port, sizeof(value), 0, &value);
    cq_line_touch(line, port, touched);
  }
}

void cq_line_press(cq_line* line, cq_port button, double seconds)
{
  cq_line_set(line, button, 1);
  line->release_seconds[button] = seconds + press_seconds;
}

bool cq_line_ask_for_network(const cq_line* line)
{
  const LV2UI_Request_Value* host = line->host.request;
  const LV2UI_Request_Value_Status status =
      host->request(host->handle, line->urids.cq_network, line->urids.atom_path, NULL);
  return status == LV2UI_REQUEST_VALUE_SUCCESS || status == LV2UI_REQUEST_VALUE_BUSY;
}

void cq_line_choose_shipped_network(cq_line* line)
{
  send(line, line->urids.patch_set, line->urids.cq_network, line->urids.atom_path, "", 1);
}

void cq_line_command(cq_line* line, const char* text)
{
  send(line, line->urids.patch_set, line->urids.cq_command, line->forge.String, text,
       strlen(text) + 1);
}

void cq_line_send_gesture(cq_line* line, const cq_gesture* gesture)
{
  char text[CQ_GESTURE_TEXT_SIZE];
  const uint32_t size = cq_gesture_write(gesture, text);
  send(line, line->urids.patch_set, line->urids.cq_gesture, line->forge.String, text, size);
}

void cq_line_send_sketch(cq_line* line, const cq_placed_notes* sketch)
{
  send(line, line->urids.cq_sketch, 0, line->forge.Chunk, sketch->notes,
       sketch->count * sizeof(cq_placed_note));
}
