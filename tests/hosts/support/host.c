#include "tests/hosts/support/host.h"

#include "consequent/base.h"
#include "lv2/names.h"
#include "tests/hosts/support/guard.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <lv2/atom/util.h>
#include <lv2/midi/midi.h>
#include <lv2/patch/patch.h>
#include <lv2/state/state.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double poll_seconds = 0.025;
static const uint8_t untouched = 0xA5;

// Positions map their keys in every block, so a URI is told by its length and end before its text.
static LV2_URID map_uri(LV2_URID_Map_Handle handle, const char* uri)
{
  host* self = handle;
  const size_t length = strlen(uri);
  const uint32_t hash = (uint32_t)length << 8U | (uint8_t)uri[length - 1];
  LV2_URID id = 1;
  while (self->uris[id] && (self->uri_hashes[id] != hash || strcmp(self->uris[id], uri) != 0)) {
    assert_true(++id < HOST_MOST_URIS);
  }
  if (!self->uris[id]) {
    self->uris[id] = strdup(uri);
    self->uri_hashes[id] = hash;
  }
  return id;
}

static const char* unmap_uri(LV2_URID_Unmap_Handle handle, LV2_URID id)
{
  return ((host*)handle)->uris[id];
}

LV2_URID host_map(host* self, const char* uri)
{
  return map_uri(self, uri);
}

__attribute__((format(printf, 3, 0))) static int log_list(LV2_Log_Handle handle, LV2_URID type,
                                                          const char* format, va_list arguments)
{
  host* self = handle;
  (void)type;
  return vsnprintf(self->log, sizeof(self->log), format, arguments);
}

void host_work(host* self)
{
  const LV2_Worker_Interface* worker =
      lilv_instance_get_extension_data(self->instance, LV2_WORKER__interface);
  const uint32_t message = 0;
  for (unsigned calls = atomic_exchange(&self->calls, 0); calls; --calls) {
    worker->work(lilv_instance_get_handle(self->instance), NULL, NULL, sizeof(message), &message);
  }
}

static LV2_Worker_Status schedule_work(LV2_Worker_Schedule_Handle handle, uint32_t size,
                                       const void* data)
{
  host* self = handle;
  (void)data;
  assert_int_equal(size, sizeof(uint32_t));
  if (self->worker == WORKER_REFUSING) {
    return LV2_WORKER_ERR_NO_SPACE;
  }
  atomic_fetch_add(&self->calls, self->worker != WORKER_LOSING);
  if (self->options.exporting && self->worker == WORKER_SOUND) {
    const bool guarded = guard_set(false);
    host_work(self);
    guard_set(guarded);
  }
  return LV2_WORKER_SUCCESS;
}

static uint32_t port_index(host* self, const char* symbol)
{
  LilvNode* node = lilv_new_string(self->world, symbol);
  const LilvPort* port = lilv_plugin_get_port_by_symbol(self->plugin, node);
  lilv_node_free(node);
  assert_non_null(port);
  return lilv_port_get_index(self->plugin, port);
}

static void instantiate(host* self)
{
  self->map = (LV2_URID_Map){self, map_uri};
  self->unmap = (LV2_URID_Unmap){self, unmap_uri};
  self->schedule = (LV2_Worker_Schedule){self, schedule_work};
  self->logger = (LV2_Log_Log){self, NULL, log_list};
  const LV2_Feature* features[] = {&(LV2_Feature){LV2_URID__map, &self->map},
                                   &(LV2_Feature){LV2_WORKER__schedule, &self->schedule},
                                   &(LV2_Feature){LV2_LOG__log, &self->logger}, NULL};
  const LV2_Descriptor* descriptor = self->options.descriptor;
  if (descriptor) {
    self->stand_in = (LilvInstance){
        descriptor, descriptor->instantiate(descriptor, self->options.rate, "", features), NULL};
    self->instance = &self->stand_in;
  } else {
    self->instance = lilv_plugin_instantiate(self->plugin, self->options.rate, features);
  }
  assert_non_null(self->instance);
}

host* host_new(host_options options)
{
  host* self = calloc(1, sizeof(host));
  assert_non_null(self);
  options.block = options.block ? options.block : 256;
  options.rate = options.rate > 0 ? options.rate : 48000;
  self->options = options;
  self->output_capacity = HOST_BUFFER_SIZE / 2;
  self->transport = (transport){
      .rate = options.rate, .tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}, .changed = true};

  self->world = lilv_world_new();
  LilvNode* bundle = lilv_new_file_uri(self->world, NULL, CQ_BUNDLE "/");
  LilvNode* uri = lilv_new_uri(self->world, CQ_PLUGIN_URI);
  lilv_world_load_bundle(self->world, bundle);
  self->plugin = lilv_plugins_get_by_uri(lilv_world_get_all_plugins(self->world), uri);
  lilv_node_free(uri);
  lilv_node_free(bundle);
  assert_non_null(self->plugin);
  instantiate(self);
  lv2_atom_forge_init(&self->forge, &self->map);

  assert_true(lilv_plugin_get_num_ports(self->plugin) <= HOST_MOST_PORTS);
  lilv_plugin_get_port_ranges_float(self->plugin, NULL, NULL, self->ports);
  for (uint32_t i = 0; i < lilv_plugin_get_num_ports(self->plugin); ++i) {
    lilv_instance_connect_port(self->instance, i, &self->ports[i]);
  }
  lilv_instance_connect_port(self->instance, port_index(self, "midi_in"), self->input_buffer);
  lilv_instance_connect_port(self->instance, port_index(self, "midi_out"), self->output_buffer);
  lilv_instance_activate(self->instance);
  return self;
}

host* host_playing(const char* text)
{
  host* self = host_new((host_options){.block = 1024});
  host_roll(self, 1);
  host_melody(self, 0, text);
  return self;
}

static void free_messages(host_messages* messages)
{
  for (size_t i = 0; i < messages->count; ++i) {
    free(messages->items[i].bytes);
  }
  free(messages->items);
  *messages = (host_messages){0};
}

void host_forget_messages(host* self)
{
  free_messages(&self->input);
  free_messages(&self->output);
  free_messages(&self->notices);
  free_messages(&self->replies);
  self->next_input = 0;
}

void host_free(host* self)
{
  host_work(self);
  lilv_instance_deactivate(self->instance);
  if (self->options.descriptor) {
    self->options.descriptor->cleanup(self->stand_in.lv2_handle);
  } else {
    lilv_instance_free(self->instance);
  }
  lilv_world_free(self->world);
  host_forget_messages(self);
  for (size_t i = 0; i < HOST_MOST_URIS; ++i) {
    free(self->uris[i]);
  }
  free(self);
}

int64_t host_frames(const host* self, double seconds)
{
  return llround(seconds * self->options.rate);
}

double host_seconds(const host* self)
{
  return (double)self->frame / self->options.rate;
}

void host_set(host* self, const char* symbol, float value)
{
  self->ports[port_index(self, symbol)] = value;
}

float host_get(host* self, const char* symbol)
{
  return self->ports[port_index(self, symbol)];
}

void host_press(host* self, const char* symbol)
{
  for (int value = 1; value >= 0; --value) {
    host_set(self, symbol, (float)value);
    host_run_block(self, 1);
  }
}

void host_roll(host* self, double speed)
{
  self->transport.speed = speed;
  self->transport.changed = true;
}

void host_locate(host* self, double song)
{
  transport_locate(&self->transport, song);
  self->locating = self->options.kind == HOST_ARDOUR;
}

void host_reactivate(host* self)
{
  guard_set(true);
  lilv_instance_deactivate(self->instance);
  lilv_instance_activate(self->instance);
  guard_set(false);
  if (self->options.kind == HOST_CARLA) {
    host_panic(self);
  }
}

void host_panic(host* self)
{
  for (int channel = 0; channel < CQ_CHANNELS; ++channel) {
    const uint8_t status = (uint8_t)(LV2_MIDI_MSG_CONTROLLER + channel);
    host_midi(self, host_seconds(self), status, LV2_MIDI_CTL_ALL_NOTES_OFF, 0);
    host_midi(self, host_seconds(self), status, LV2_MIDI_CTL_ALL_SOUNDS_OFF, 0);
  }
}

static void insert(host_messages* messages, host_message message, const void* body)
{
  message.bytes = calloc(1, CQ_MAX(message.size, 3));
  messages->items =
      cq_grow(messages->items, &messages->capacity, messages->count + 1, sizeof(message));
  if (!message.bytes || !messages->items) {
    abort();
  }
  memcpy(message.bytes, body, message.size);
  size_t place = messages->count++;
  for (; place && messages->items[place - 1].frame > message.frame; --place) {
    messages->items[place] = messages->items[place - 1];
  }
  messages->items[place] = message;
}

void host_send(host* self, double seconds, LV2_URID type, const void* body, uint32_t size)
{
  const int64_t frame = host_frames(self, seconds);
  assert_true(frame >= self->frame);
  insert(&self->input, (host_message){.frame = frame, .type = type, .size = size}, body);
}

void host_midi(host* self, double seconds, uint8_t status, uint8_t first, uint8_t second)
{
  const uint8_t bytes[] = {status, first, second};
  host_send(self, seconds, host_map(self, LV2_MIDI__MidiEvent), bytes, sizeof(bytes));
}

void host_note(host* self, double seconds, double length, uint8_t pitch)
{
  host_midi(self, seconds, LV2_MIDI_MSG_NOTE_ON, pitch, 80);
  host_midi(self, seconds + length, LV2_MIDI_MSG_NOTE_OFF, pitch, 0);
}

static void send_setting(host* self, double seconds, const char* property, LV2_URID type,
                         const void* value, uint32_t size)
{
  LV2_Atom atoms[64];
  LV2_Atom_Forge_Frame frame;
  lv2_atom_forge_set_buffer(&self->forge, (uint8_t*)atoms, sizeof(atoms));
  lv2_atom_forge_object(&self->forge, &frame, 0, host_map(self, LV2_PATCH__Set));
  lv2_atom_forge_key(&self->forge, host_map(self, LV2_PATCH__property));
  lv2_atom_forge_urid(&self->forge, host_map(self, property));
  lv2_atom_forge_key(&self->forge, host_map(self, LV2_PATCH__value));
  lv2_atom_forge_atom(&self->forge, size, type);
  assert_true(lv2_atom_forge_write(&self->forge, value, size));
  lv2_atom_forge_pop(&self->forge, &frame);
  host_send(self, seconds, atoms[0].type, atoms + 1, atoms[0].size);
}

void host_ask_to_continue(host* self, double seconds, cq_ticks delay)
{
  send_setting(self, seconds, CQ_CONTINUE_URI, self->forge.Long, &delay, sizeof(delay));
}

void host_set_text(host* self, double seconds, const char* property, const char* text)
{
  send_setting(self, seconds, property, self->forge.String, text, (uint32_t)strlen(text) + 1);
}

void host_set_path(host* self, double seconds, const char* property, const char* path)
{
  send_setting(self, seconds, property, self->forge.Path, path, (uint32_t)strlen(path) + 1);
}

double host_melody(host* self, double seconds, const char* text)
{
  cq_note notes[256];
  const size_t count = melody_read(text, self->transport.metre, notes, CQ_COUNT(notes));
  const double tick = cq_seconds_per_tick(self->transport.tempo);
  double end = seconds;
  for (size_t i = 0; i < count; ++i) {
    const double onset = seconds + (double)notes[i].onset * tick;
    host_note(self, onset, notes[i].length * tick * 0.95, notes[i].pitch);
    end = onset + notes[i].length * tick;
  }
  return end;
}

// Adds the input up to the next `length` frames, which start at some time in the block.
static void write_input(host* self, uint32_t time, uint32_t length)
{
  const int64_t start = self->frame + time;
  bool told = false;
  for (; self->next_input < self->input.count; ++self->next_input) {
    const host_message* message = &self->input.items[self->next_input];
    if (message->frame >= start + length) {
      break;
    }
    if (!told && (message->frame > start || !self->options.positions_last)) {
      transport_tell(&self->transport, self->options.kind, &self->map, &self->forge, time);
      told = true;
    }
    lv2_atom_forge_frame_time(&self->forge, message->frame - self->frame);
    lv2_atom_forge_atom(&self->forge, message->size, message->type);
    assert_true(lv2_atom_forge_write(&self->forge, message->bytes, message->size));
  }
  if (!told && length) {
    transport_tell(&self->transport, self->options.kind, &self->map, &self->forge, time);
  }
}

// Passed messages keep their order, so each is sought from `input` on, which then moves past it.
static bool is_passed(const host* self, size_t* input, int64_t frame, const LV2_Atom* atom)
{
  for (size_t i = *input; i < self->next_input && self->input.items[i].frame <= frame; ++i) {
    const host_message* message = &self->input.items[i];
    if (message->frame == frame && message->size == atom->size &&
        !memcmp(message->bytes, atom + 1, atom->size)) {
      *input = i + 1;
      return true;
    }
  }
  return false;
}

static void read_output(host* self, uint32_t length, size_t input)
{
  const LV2_Atom_Sequence* sequence = (const LV2_Atom_Sequence*)self->output_buffer;
  assert_int_equal(sequence->atom.type, self->forge.Sequence);
  assert_true(sizeof(LV2_Atom) + sequence->atom.size <= self->output_capacity);
  assert_int_equal(((const uint8_t*)sequence)[self->output_capacity], untouched);
  int64_t time = 0;
  for (LV2_Atom_Event* event = lv2_atom_sequence_begin(&sequence->body);
       !lv2_atom_sequence_is_end(&sequence->body, sequence->atom.size, event);
       event = lv2_atom_sequence_next(event)) {
    assert_in_range(event->time.frames, time, CQ_MAX(length, 1) - 1);
    time = event->time.frames;
    const LV2_Atom* atom = &event->body;
    host_message message = {.frame = self->frame + time, .type = atom->type, .size = atom->size};
    if (atom->type == self->forge.Object) {
      const LV2_URID type = ((const LV2_Atom_Object*)atom)->body.otype;
      insert(type == host_map(self, LV2_STATE__StateChanged) ? &self->notices : &self->replies,
             message, atom + 1);
    } else {
      assert_int_equal(atom->type, host_map(self, LV2_MIDI__MidiEvent));
      message.own = !is_passed(self, &input, message.frame, atom);
      insert(&self->output, message, atom + 1);
    }
  }
}

static void run_once(host* self, uint32_t length)
{
  const size_t first_input = self->next_input;
  const double speed = self->transport.speed;
  if (self->locating) {
    host_roll(self, 0);
  }
  LV2_Atom_Forge_Frame frame;
  lv2_atom_forge_set_buffer(&self->forge, (uint8_t*)self->input_buffer, HOST_BUFFER_SIZE);
  lv2_atom_forge_sequence_head(&self->forge, &frame, 0);
  for (uint32_t time = 0, part = 0; time < length; time += part) {
    part = transport_until_loop(&self->transport, length - time);
    write_input(self, time, part);
    transport_advance(&self->transport, part);
  }
  if (self->options.kind == HOST_JALV && !self->frame && length) {
    LV2_Atom_Forge_Frame get;
    lv2_atom_forge_frame_time(&self->forge, length);
    lv2_atom_forge_object(&self->forge, &get, 0, host_map(self, LV2_PATCH__Get));
    lv2_atom_forge_pop(&self->forge, &get);
  }
  lv2_atom_forge_pop(&self->forge, &frame);
  if (self->locating) {
    host_roll(self, speed);
    self->locating = length == 0;
  }

  const LV2_Atom room = {self->output_capacity, self->forge.Chunk};
  memcpy(self->output_buffer, &room, sizeof(room));
  ((uint8_t*)self->output_buffer)[self->output_capacity] = untouched;
  guard_set(true);
  lilv_instance_run(self->instance, length);
  guard_set(false);
  assert_int_equal(guard_take_offences(), 0);
  read_output(self, length, first_input);

  self->frame += length;
  if (self->frame >= self->next_poll && self->worker == WORKER_SOUND) {
    self->next_poll = self->frame + host_frames(self, poll_seconds);
    host_work(self);
  }
}

void host_run_block(host* self, uint32_t length)
{
  do {
    const uint32_t part =
        self->options.kind == HOST_ARDOUR ? transport_until_loop(&self->transport, length) : length;
    run_once(self, part);
    length -= part;
  } while (length);
}

void host_run_to(host* self, double seconds)
{
  const int64_t end = host_frames(self, seconds);
  while (self->frame < end) {
    host_run_block(self, (uint32_t)CQ_MIN(end - self->frame, self->options.block));
  }
}
