#include "hosting/host.h"

#include "consequent/base.h"
#include "files/files.h"
#include "files/inputs.h"
#include "lv2/view_messages.h"
#include "terminal/console.h"

#include <lv2/atom/forge.h>
#include <lv2/midi/midi.h>
#include <lv2/patch/patch.h>
#include <lv2/state/state.h>
#include <lv2/time/time.h>
#include <lv2/worker/worker.h>

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  MOST_PORTS = 512,
  MOST_URIS = 256, // Room for them is set aside, as a caller of the map cannot handle a failure
  URI_SIZE = 128,
  BUFFER_SIZE = 1 << 17, // The largest minimum size that the plugin states
  FULL_INPUT = 4096,     // Few enough events for one run that the plugin hears them all
};

typedef union {
  LV2_Atom_Sequence sequence;
  uint64_t space[BUFFER_SIZE / sizeof(uint64_t)];
} event_buffer;

struct cq_host {
  LilvWorld* world;
  const LilvPlugin* plugin;
  LilvInstance* instance;
  char uris[MOST_URIS][URI_SIZE]; // Each one's URID is its index plus one
  size_t uri_count;
  LV2_URID_Map map;
  LV2_Worker_Schedule schedule;
  LV2_URID midi_event;
  LV2_Atom_Forge forge;
  LV2_Atom_Forge_Frame input_frame;
  const cq_preset* restoring;
  int64_t frame;
  float controls[MOST_PORTS];
  event_buffer input;
  event_buffer output;
};

static LV2_URID map_uri(LV2_URID_Map_Handle handle, const char* uri)
{
  cq_host* host = handle;
  for (size_t i = 0; i < host->uri_count; ++i) {
    if (!strcmp(host->uris[i], uri)) {
      return (LV2_URID)i + 1;
    }
  }
  const size_t size = strlen(uri) + 1;
  if (host->uri_count == MOST_URIS || size > URI_SIZE) {
    return 0;
  }
  memcpy(host->uris[host->uri_count], uri, size);
  return (LV2_URID)++host->uri_count;
}

static LV2_Worker_Status respond(LV2_Worker_Respond_Handle handle, uint32_t size, const void* data)
{
  const LilvInstance* instance = handle;
  const LV2_Worker_Interface* worker =
      lilv_instance_get_extension_data(instance, LV2_WORKER__interface);
  return worker->work_response(lilv_instance_get_handle(instance), size, data);
}

static LV2_Worker_Status work(LV2_Worker_Schedule_Handle handle, uint32_t size, const void* data)
{
  LilvInstance* instance = ((cq_host*)handle)->instance;
  const LV2_Worker_Interface* worker =
      lilv_instance_get_extension_data(instance, LV2_WORKER__interface);
  return worker->work(lilv_instance_get_handle(instance), respond, instance, size, data);
}

static const LilvPort* find_port(const cq_host* host, const char* symbol)
{
  LilvNode* name = lilv_new_string(host->world, symbol);
  const LilvPort* port = lilv_plugin_get_port_by_symbol(host->plugin, name);
  lilv_node_free(name);
  return port;
}

static uint32_t index_of(const cq_host* host, const char* symbol)
{
  return lilv_port_get_index(host->plugin, find_port(host, symbol));
}

static void clear_input(cq_host* host)
{
  lv2_atom_forge_set_buffer(&host->forge, (uint8_t*)&host->input, sizeof(host->input));
  lv2_atom_forge_sequence_head(&host->forge, &host->input_frame, 0);
}

char* cq_bundle_path(void)
{
  char* prefix = realpath("/proc/self/exe", NULL);
  for (int level = 0; prefix && level < 2 && *prefix; ++level) {
    prefix[cq_base_name(prefix) - prefix - 1] = '\0';
  }
  char* bundle = prefix ? cq_format("%s/lib/lv2/consequent.lv2/", prefix) : NULL;
  free(prefix);
  return bundle;
}

static void find_plugin(cq_host* host, const char* bundle)
{
  LilvNode* bundle_uri = lilv_new_file_uri(host->world, NULL, bundle);
  LilvNode* plugin_uri = lilv_new_uri(host->world, CQ_PLUGIN_URI);
  lilv_world_load_bundle(host->world, bundle_uri);
  host->plugin = lilv_plugins_get_by_uri(lilv_world_get_all_plugins(host->world), plugin_uri);
  lilv_node_free(plugin_uri);
  lilv_node_free(bundle_uri);
}

static bool instantiate(cq_host* host)
{
  host->map = (LV2_URID_Map){host, map_uri};
  host->schedule = (LV2_Worker_Schedule){host, work};
  const LV2_Feature map = {LV2_URID__map, &host->map};
  const LV2_Feature schedule = {LV2_WORKER__schedule, &host->schedule};
  const uint32_t port_count = lilv_plugin_get_num_ports(host->plugin);
  if (port_count <= MOST_PORTS) {
    host->instance = lilv_plugin_instantiate(host->plugin, CQ_HOST_RATE,
                                             (const LV2_Feature*[]){&map, &schedule, NULL});
  }
  if (!host->instance) {
    return false;
  }
  lilv_plugin_get_port_ranges_float(host->plugin, NULL, NULL, host->controls);
  for (uint32_t i = 0; i < port_count; ++i) {
    lilv_instance_connect_port(host->instance, i, &host->controls[i]);
  }
  lilv_instance_connect_port(host->instance, index_of(host, "midi_in"), &host->input);
  lilv_instance_connect_port(host->instance, index_of(host, "midi_out"), &host->output);
  host->midi_event = map_uri(host, LV2_MIDI__MidiEvent);
  lv2_atom_forge_init(&host->forge, &host->map);
  clear_input(host);
  lilv_instance_activate(host->instance);
  return true;
}

cq_host* cq_host_new(void)
{
  char* bundle = cq_bundle_path();
  cq_host* host = bundle ? calloc(1, sizeof(*host)) : NULL;
  if (!host) {
    cq_fail("the plugin", strerror(errno));
    free(bundle);
    return NULL;
  }
  host->world = access(bundle, F_OK) ? NULL : lilv_world_new();
  if (host->world) {
    cq_protect_bundle(bundle);
    find_plugin(host, bundle);
  }
  if (!host->plugin || !instantiate(host)) {
    cq_fail(bundle, host->world ? "the plugin does not load" : "the plugin is not installed there");
    cq_host_free(host);
    host = NULL;
  }
  free(bundle);
  return host;
}

void cq_host_free(cq_host* host)
{
  if (!host) {
    return;
  }
  if (host->instance) {
    lilv_instance_deactivate(host->instance);
    lilv_instance_free(host->instance);
  }
  lilv_world_free(host->world);
  free(host);
}

const LilvPlugin* cq_host_plugin(const cq_host* host)
{
  return host->plugin;
}

static bool ask_port(const cq_host* host, const LilvPort* port, const char* uri,
                     bool (*question)(const LilvPlugin*, const LilvPort*, const LilvNode*))
{
  LilvNode* node = lilv_new_uri(host->world, uri);
  const bool answer = question(host->plugin, port, node);
  lilv_node_free(node);
  return answer;
}

bool cq_host_port_has(const cq_host* host, const LilvPort* port, const char* property)
{
  return ask_port(host, port, property, lilv_port_has_property);
}

const LilvPort* cq_host_control(const cq_host* host, const char* symbol)
{
  const LilvPort* port = find_port(host, symbol);
  return port && ask_port(host, port, LV2_CORE__ControlPort, lilv_port_is_a) &&
                 ask_port(host, port, LV2_CORE__InputPort, lilv_port_is_a)
             ? port
             : NULL;
}

void cq_host_set(cq_host* host, const char* symbol, float value)
{
  if (cq_host_control(host, symbol)) {
    host->controls[index_of(host, symbol)] = value;
  }
}

float cq_host_get(const cq_host* host, const char* symbol)
{
  return host->controls[index_of(host, symbol)];
}

static const void* retrieve(LV2_State_Handle handle, uint32_t key, size_t* size, uint32_t* type,
                            uint32_t* flags)
{
  cq_host* host = handle;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (key == map_uri(host, cq_slot_key(slot))) {
      *size = host->restoring->journals[slot].size;
      *type = host->forge.Chunk;
      *flags = LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE;
      return host->restoring->journals[slot].data;
    }
  }
  return NULL;
}

const char* cq_host_restore(cq_host* host, const cq_preset* preset)
{
  for (size_t i = 0; i < preset->setting_count; ++i) {
    cq_host_set(host, preset->settings[i].symbol, preset->settings[i].value);
  }
  const LV2_State_Interface* state =
      lilv_instance_get_extension_data(host->instance, LV2_STATE__interface);
  if (preset->network) {
    cq_host_send_network(host, preset->network);
  }
  host->restoring = preset;
  const LV2_State_Status status = state->restore(lilv_instance_get_handle(host->instance), retrieve,
                                                 host, 0, (const LV2_Feature*[]){NULL});
  return status ? "the plugin refused this preset" : NULL;
}

static void begin_event(cq_host* host)
{
  if (host->input.sequence.atom.size > FULL_INPUT) {
    cq_host_run(host, host->frame, 0, NULL, NULL);
  }
  lv2_atom_forge_frame_time(&host->forge, 0);
}

static void put_number(cq_host* host, const char* key, double value)
{
  lv2_atom_forge_key(&host->forge, map_uri(host, key));
  lv2_atom_forge_double(&host->forge, value);
}

// A MIDI file does not number its bars, and so neither does this.
void cq_host_send_position(cq_host* host, double tempo, cq_metre metre, cq_ticks in_bar)
{
  const double units_per_quarter = metre.unit / 4.0;
  LV2_Atom_Forge_Frame object;
  begin_event(host);
  lv2_atom_forge_object(&host->forge, &object, 0, map_uri(host, LV2_TIME__Position));
  put_number(host, LV2_TIME__frame, (double)host->frame);
  put_number(host, LV2_TIME__speed, 1);
  put_number(host, LV2_TIME__barBeat, (double)in_bar * units_per_quarter / CQ_QUARTER);
  put_number(host, LV2_TIME__beatsPerBar, metre.count);
  put_number(host, LV2_TIME__beatUnit, metre.unit);
  put_number(host, LV2_TIME__beatsPerMinute, tempo * units_per_quarter);
  lv2_atom_forge_pop(&host->forge, &object);
}

// A long SysEx is a dump of sounds, which means nothing to the plugin.
void cq_host_send_message(cq_host* host, uint8_t status, const uint8_t* data, uint32_t size)
{
  if (size < FULL_INPUT) {
    begin_event(host);
    lv2_atom_forge_atom(&host->forge, 1 + size, host->midi_event);
    lv2_atom_forge_raw(&host->forge, &status, 1);
    lv2_atom_forge_raw(&host->forge, data, size);
    lv2_atom_forge_pad(&host->forge, 1 + size);
  }
}

void cq_host_send_midi(cq_host* host, const uint8_t bytes[3])
{
  cq_host_send_message(host, bytes[0], bytes + 1, 2);
}

static void begin_setting(cq_host* host, LV2_Atom_Forge_Frame* object, const char* property)
{
  begin_event(host);
  lv2_atom_forge_object(&host->forge, object, 0, map_uri(host, LV2_PATCH__Set));
  lv2_atom_forge_key(&host->forge, map_uri(host, LV2_PATCH__property));
  lv2_atom_forge_urid(&host->forge, map_uri(host, property));
}

void cq_host_send_network(cq_host* host, const char* path)
{
  LV2_Atom_Forge_Frame object;
  begin_setting(host, &object, CQ_NETWORK_URI);
  lv2_atom_forge_key(&host->forge, map_uri(host, LV2_PATCH__value));
  lv2_atom_forge_path(&host->forge, path, (uint32_t)strnlen(path, PATH_MAX));
  lv2_atom_forge_pop(&host->forge, &object);
}

void cq_host_send_continue(cq_host* host, cq_ticks delay)
{
  LV2_Atom_Forge_Frame object;
  begin_setting(host, &object, CQ_CONTINUE_URI);
  put_number(host, LV2_PATCH__value, (double)delay);
  lv2_atom_forge_pop(&host->forge, &object);
}

void cq_host_send_command(cq_host* host, const char* text)
{
  LV2_Atom_Forge_Frame object;
  begin_setting(host, &object, CQ_COMMAND_URI);
  lv2_atom_forge_key(&host->forge, map_uri(host, LV2_PATCH__value));
  lv2_atom_forge_string(&host->forge, text, (uint32_t)strlen(text));
  lv2_atom_forge_pop(&host->forge, &object);
}

void cq_host_send_chord(cq_host* host, cq_chosen_chord chord)
{
  LV2_Atom_Forge_Frame object;
  begin_event(host);
  lv2_atom_forge_object(&host->forge, &object, 0, map_uri(host, CQ_CHORD_URI));
  lv2_atom_forge_key(&host->forge, map_uri(host, CQ_RDF_VALUE_URI));
  lv2_atom_forge_atom(&host->forge, sizeof(chord), host->forge.Chunk);
  lv2_atom_forge_write(&host->forge, &chord, sizeof(chord));
  lv2_atom_forge_pop(&host->forge, &object);
}

void cq_host_rewind(cq_host* host)
{
  LV2_Atom_Forge_Frame object;
  begin_event(host);
  lv2_atom_forge_object(&host->forge, &object, 0, map_uri(host, LV2_TIME__Position));
  put_number(host, LV2_TIME__frame, 0);
  put_number(host, LV2_TIME__speed, 0);
  lv2_atom_forge_pop(&host->forge, &object);
  cq_host_run(host, host->frame + CQ_HOST_RATE, CQ_HOST_RATE, NULL, NULL);
  host->frame = 0;
}

void cq_host_run(cq_host* host, int64_t until, uint32_t block, cq_midi_sink sink, void* handle)
{
  do {
    const uint32_t length = (uint32_t)CQ_CLAMP(until - host->frame, 0, (int64_t)block);
    host->output.sequence.atom =
        (LV2_Atom){sizeof(host->output) - sizeof(LV2_Atom), host->forge.Chunk};
    lilv_instance_run(host->instance, length);
    LV2_ATOM_SEQUENCE_FOREACH(&host->output.sequence, event)
    {
      if (sink && event->body.type == host->midi_event && event->body.size >= 2 &&
          event->body.size <= 3) {
        uint8_t bytes[3] = {0};
        memcpy(bytes, event + 1, event->body.size);
        sink(handle, host->frame + event->time.frames, bytes);
      }
    }
    host->frame += length;
    clear_input(host);
  } while (host->frame < until);
}
