#include "hosting/host.h"

#include "files/inputs.h"
#include "lv2/audio/messages.h"
#include "terminal/console.h"

#include <lv2/atom/util.h>
#include <lv2/state/state.h>
#include <lv2/worker/worker.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  MOST_URIS = 256, // A fixed number, since mapping a URI must not fail
  URI_SIZE = 128,
  BUFFER_SIZE = 1 << 17, // The largest minimum size that the plugin states
  FULL_INPUT = 4096,     // Input beyond this size is run at once, so none is dropped
};

typedef union {
  LV2_Atom_Sequence sequence;
  uint64_t space[BUFFER_SIZE / sizeof(uint64_t)];
} event_buffer;

struct cq_host {
  const LV2_Descriptor* plugin;
  LV2_Handle instance;
  const LV2_Worker_Interface* worker;
  char uris[MOST_URIS][URI_SIZE]; // Each one's URID is its index plus one
  size_t uri_count;
  LV2_URID_Map map;
  LV2_Worker_Schedule schedule;
  cq_urids urids;
  LV2_Atom_Forge forge;
  LV2_Atom_Forge_Frame input_frame;
  cq_preset* restoring;
  int64_t frame;
  float ports[CQ_PORT_COUNT];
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
  const cq_host* host = handle;
  return host->worker->work_response(host->instance, size, data);
}

static LV2_Worker_Status work(LV2_Worker_Schedule_Handle handle, uint32_t size, const void* data)
{
  cq_host* host = handle;
  return host->worker->work(host->instance, respond, host, size, data);
}

static void clear_input(cq_host* host)
{
  lv2_atom_forge_set_buffer(&host->forge, (uint8_t*)&host->input, sizeof(host->input));
  lv2_atom_forge_sequence_head(&host->forge, &host->input_frame, 0);
}

// The library is never closed, since the plugin cannot be unloaded.
static bool instantiate(cq_host* host, const char* bundle)
{
  void* library = dlopen(cq_file_namef("%sconsequent.so", bundle).text, RTLD_NOW);
  LV2_Descriptor_Function describe = NULL;
  *(void**)&describe = library ? dlsym(library, "lv2_descriptor") : NULL;
  host->map = (LV2_URID_Map){host, map_uri};
  host->schedule = (LV2_Worker_Schedule){host, work};
  const LV2_Feature* const features[] = {&(LV2_Feature){LV2_URID__map, &host->map},
                                         &(LV2_Feature){LV2_WORKER__schedule, &host->schedule},
                                         NULL};
  host->plugin = describe ? describe(0) : NULL;
  host->instance =
      host->plugin ? host->plugin->instantiate(host->plugin, CQ_HOST_RATE, bundle, features) : NULL;
  if (!host->instance) {
    return false;
  }
  host->worker = host->plugin->extension_data(LV2_WORKER__interface);
  for (cq_port port = 0; port < CQ_PORT_COUNT; ++port) {
    host->ports[port] = cq_ports[port].default_value;
    host->plugin->connect_port(host->instance, port, &host->ports[port]);
  }
  host->plugin->connect_port(host->instance, CQ_PORT_MIDI_IN, &host->input);
  host->plugin->connect_port(host->instance, CQ_PORT_MIDI_OUT, &host->output);
  host->urids = cq_urids_map(&host->map);
  lv2_atom_forge_init(&host->forge, &host->map);
  clear_input(host);
  host->plugin->activate(host->instance);
  return true;
}

cq_host* cq_host_new(void)
{
  const cq_file_name bundle = cq_plugin_bundle();
  cq_protect_bundle(bundle.text);
  cq_host* host = calloc(1, sizeof(*host));
  if (host && instantiate(host, bundle.text)) {
    return host;
  }
  const char* cause =
      access(bundle.text, F_OK) ? "the plugin is not installed there" : "the plugin does not load";
  cq_fail(bundle.text, host ? cause : cq_status_text(CQ_NO_MEMORY));
  free(host);
  return NULL;
}

void cq_host_free(cq_host* host)
{
  if (host) {
    if (host->plugin->deactivate) {
      host->plugin->deactivate(host->instance);
    }
    host->plugin->cleanup(host->instance);
    free(host);
  }
}

float* cq_host_ports(cq_host* host)
{
  return host->ports;
}

static const void* retrieve(LV2_State_Handle handle, uint32_t key, size_t* size, uint32_t* type,
                            uint32_t* flags)
{
  cq_host* host = handle;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (key == map_uri(host, cq_slot_keys[slot])) {
      *size = host->restoring->stored[slot].size;
      *type = host->forge.Chunk;
      *flags = LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE;
      return host->restoring->stored[slot].data;
    }
  }
  return NULL;
}

const char* cq_host_restore(cq_host* host, cq_preset* preset)
{
  const LV2_State_Interface* state = host->plugin->extension_data(LV2_STATE__interface);
  host->restoring = preset;
  const LV2_State_Status status =
      state->restore(host->instance, retrieve, host, 0, (const LV2_Feature*[]){NULL});
  return status ? "the plugin refused this preset" : NULL;
}

static LV2_Atom_Forge* begin_event(cq_host* host)
{
  if (host->input.sequence.atom.size > FULL_INPUT) {
    cq_host_run(host, host->frame, 0, NULL, NULL);
  }
  lv2_atom_forge_frame_time(&host->forge, 0);
  return &host->forge;
}

static void put_number(cq_host* host, LV2_URID key, double value)
{
  lv2_atom_forge_key(&host->forge, key);
  lv2_atom_forge_double(&host->forge, value);
}

// The position has no bar number, since a MIDI file has none.
void cq_host_send_position(cq_host* host, double tempo, cq_metre metre, cq_ticks in_bar)
{
  const cq_urids* urids = &host->urids;
  const double units_per_quarter = metre.unit / 4.0;
  LV2_Atom_Forge_Frame object;
  lv2_atom_forge_object(begin_event(host), &object, 0, urids->time_position);
  put_number(host, urids->time_frame, (double)host->frame);
  put_number(host, urids->time_speed, 1);
  put_number(host, urids->time_bar_beat, (double)in_bar * units_per_quarter / CQ_QUARTER);
  put_number(host, urids->time_beats_per_bar, metre.count);
  put_number(host, urids->time_beat_unit, metre.unit);
  put_number(host, urids->time_beats_per_minute, tempo * units_per_quarter);
  lv2_atom_forge_pop(&host->forge, &object);
}

void cq_host_rewind(cq_host* host)
{
  LV2_Atom_Forge_Frame object;
  lv2_atom_forge_object(begin_event(host), &object, 0, host->urids.time_position);
  put_number(host, host->urids.time_frame, 0);
  put_number(host, host->urids.time_speed, 0);
  lv2_atom_forge_pop(&host->forge, &object);
  cq_host_run(host, host->frame + CQ_HOST_RATE, CQ_HOST_RATE, NULL, NULL);
  host->frame = 0;
}

void cq_host_send_midi(cq_host* host, const uint8_t bytes[3])
{
  const uint32_t size = 1 + cq_smf_data_size(bytes[0]);
  lv2_atom_forge_atom(begin_event(host), size, host->urids.midi_event);
  lv2_atom_forge_write(&host->forge, bytes, size);
}

static void set_parameter(cq_host* host, LV2_URID parameter, LV2_URID type, const void* value,
                          size_t size)
{
  cq_forge_message(begin_event(host), &host->urids, host->urids.patch_set, parameter, type, value,
                   size);
}

void cq_host_send_network(cq_host* host, const char* path)
{
  const cq_file_name name = cq_file_namef("%s", path);
  set_parameter(host, host->urids.cq_network, host->forge.Path, name.text, strlen(name.text) + 1);
}

void cq_host_send_continue(cq_host* host, cq_ticks delay)
{
  set_parameter(host, host->urids.cq_continue, host->forge.Long, &delay, sizeof(delay));
}

void cq_host_send_command(cq_host* host, const char* text)
{
  set_parameter(host, host->urids.cq_command, host->forge.String, text, strlen(text) + 1);
}

void cq_host_send_chord(cq_host* host, cq_chosen_chord chord)
{
  cq_forge_message(begin_event(host), &host->urids, host->urids.cq_chord, 0, host->forge.Chunk,
                   &chord, sizeof(chord));
}

void cq_host_run(cq_host* host, int64_t until, uint32_t block, cq_midi_sink sink, void* handle)
{
  do {
    const uint32_t length = (uint32_t)CQ_CLAMP(until - host->frame, 0, (int64_t)block);
    host->output.sequence.atom =
        (LV2_Atom){sizeof(host->output) - sizeof(LV2_Atom), host->forge.Chunk};
    host->plugin->run(host->instance, length);
    LV2_ATOM_SEQUENCE_FOREACH(&host->output.sequence, event)
    {
      if (sink && event->body.type == host->urids.midi_event && event->body.size >= 2 &&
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
