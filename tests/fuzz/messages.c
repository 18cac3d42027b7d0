// The input is a script for a host: MIDI, positions, patch messages, the window's messages,
// controls, and bytes of the sequence overwritten. If its first byte is odd the engine answers,
// which is far slower.

#include "consequent/base.h"
#include "lv2/audio/block.h"
#include "lv2/view_messages.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/support/whole_event.h"

#include <lv2/atom/forge.h>

#include <stdlib.h>
#include <string.h>

enum {
  MOST_URIS = 128,
  SEQUENCE_SIZE = 4096,
  RATE = 22050,
  MOST_ANSWERED_SECONDS = 12,
};

typedef struct {
  cq_reader script;
  const char* uris[MOST_URIS];
  LV2_Atom_Forge forge;
  uint64_t sequence[SEQUENCE_SIZE / 8];
  LV2_Atom_Forge_Frame frame;
  float controls[CQ_PORT_COUNT];
  cq_audio audio;
  cq_partner* partner; // May be NULL
  cq_moment heard;
} session;

static LV2_URID map_uri(LV2_URID_Map_Handle handle, const char* uri)
{
  const char** uris = handle;
  LV2_URID id = 1;
  while (uris[id] && strcmp(uris[id], uri) != 0) {
    REQUIRE(++id < MOST_URIS);
  }
  uris[id] = uri;
  return id;
}

static void send_cue(void* handle, const cq_cue* cue)
{
  fuzz_check_cue(NULL, cue);
  cq_ring_write(handle, cue, cq_cue_size(cue->count));
}

static void check_event(const cq_event* event)
{
  if (event->type == CQ_EVENT_CONTROL) {
    const cq_port_info* port = cq_control_info(event->control.id);
    REQUIRE(event->control.value >= port->minimum && event->control.value <= port->maximum);
  } else if (event->type == CQ_EVENT_KEY_DOWN) {
    REQUIRE(event->key.channel < CQ_CHANNELS && event->key.pitch < CQ_PITCHES);
    REQUIRE(event->key.velocity >= 1 && event->key.velocity <= 127);
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    REQUIRE(event->transport.song == CQ_NOWHERE || llabs(event->transport.song) < INT64_MAX / 4);
    fuzz_check_note(&(cq_note){.length = 1,
                               .velocity = 1,
                               .tempo = event->transport.tempo,
                               .metre = event->transport.metre});
  }
}

static LV2_Worker_Status work(LV2_Worker_Schedule_Handle handle, uint32_t size, const void* data)
{
  (void)size;
  (void)data;
  session* s = handle;
  cq_link* link = &s->audio.process.link;
  atomic_store(&link->calls, 0);
  for (cq_event event; cq_ring_read(&link->events, &event, sizeof(event)); s->heard = event.at) {
    REQUIRE(event.at.seconds >= s->heard.seconds && event.at.ticks >= s->heard.ticks);
    check_event(&event);
    if (s->partner && event.at.seconds < MOST_ANSWERED_SECONDS) {
      partner_hear(s->partner, &event);
    }
  }
  return LV2_WORKER_SUCCESS;
}

// A small float, a number of any type with any bits, or text.
static void put_value(session* s)
{
  const cq_urids* urids = &s->audio.urids;
  const LV2_URID types[] = {urids->atom.Float, urids->atom.Int, urids->atom.Double,
                            urids->atom.Long};
  const unsigned kind = fuzz_byte(&s->script) % 8;
  char body[UINT8_MAX + 1] = {0};
  if (kind < CQ_COUNT(types)) {
    const uint32_t size = kind < 2 ? 4 : 8;
    fuzz_take(&s->script, body, size);
    lv2_atom_forge_atom(&s->forge, size, types[kind]);
    lv2_atom_forge_write(&s->forge, body, size);
  } else if (kind == CQ_COUNT(types)) {
    const uint8_t size = fuzz_byte(&s->script);
    fuzz_take(&s->script, body, size);
    lv2_atom_forge_string(&s->forge, body, size);
  } else {
    lv2_atom_forge_float(&s->forge, fuzz_byte(&s->script));
  }
}

static void put_position(session* s)
{
  const cq_urids* urids = &s->audio.urids;
  const LV2_URID keys[] = {urids->time_speed,         urids->time_beats_per_minute,
                           urids->time_beats_per_bar, urids->time_beat_unit,
                           urids->time_bar,           urids->time_bar_beat,
                           urids->time_frame,         urids->time_scale};
  const unsigned present = fuzz_byte(&s->script);
  LV2_Atom_Forge_Frame object;
  lv2_atom_forge_object(&s->forge, &object, 0, urids->time_position);
  for (unsigned i = 0; i < CQ_COUNT(keys); ++i) {
    if (present >> i & 1U) {
      lv2_atom_forge_key(&s->forge, keys[i]);
      put_value(s);
    }
  }
  lv2_atom_forge_pop(&s->forge, &object);
}

// The property is any URI that the plugin has mapped, so new parameters are covered too.
static void put_patch(session* s)
{
  const cq_urids* urids = &s->audio.urids;
  const uint8_t property = fuzz_byte(&s->script);
  LV2_Atom_Forge_Frame object;
  lv2_atom_forge_object(&s->forge, &object, 0,
                        property < MOST_URIS ? urids->patch_set : urids->patch_get);
  lv2_atom_forge_key(&s->forge, urids->patch_property);
  lv2_atom_forge_urid(&s->forge, property % MOST_URIS);
  lv2_atom_forge_key(&s->forge, urids->patch_value);
  put_value(s);
  lv2_atom_forge_pop(&s->forge, &object);
}

// What the window sends. Half of the chords make sense, so that they are played.
static void put_window_message(session* s, unsigned choice)
{
  const char* const types[] = {CQ_WATCH_URI, CQ_SKETCH_URI, CQ_CHORD_URI, CQ_CHORD_URI};
  const uint32_t sizes[] = {sizeof(cq_watch_wish), choice, sizeof(cq_chosen_chord),
                            sizeof(cq_chosen_chord)};
  const unsigned kind = choice % CQ_COUNT(types);
  uint8_t body[UINT8_MAX] = {0};
  if (kind < 3) {
    fuzz_take(&s->script, body, sizes[kind]);
  } else {
    cq_chosen_chord chosen = {.start = (cq_ticks)(choice / 8) * CQ_QUARTER, .in_song = choice & 4U};
    chosen.length = (1 + fuzz_byte(&s->script)) * CQ_QUARTER / 4;
    const unsigned name = fuzz_byte(&s->script);
    chosen.chord = cq_chord_of((int)(name % 12), name / 12 % CQ_QUALITIES);
    memcpy(body, &chosen, sizeof(chosen));
  }
  LV2_Atom_Forge_Frame object;
  lv2_atom_forge_object(&s->forge, &object, 0, map_uri((void*)s->uris, types[kind]));
  lv2_atom_forge_key(&s->forge, map_uri((void*)s->uris, CQ_RDF_VALUE_URI));
  lv2_atom_forge_atom(&s->forge, sizes[kind], s->forge.Chunk);
  lv2_atom_forge_write(&s->forge, body, sizes[kind]);
  lv2_atom_forge_pop(&s->forge, &object);
}

static void put_midi(session* s, uint32_t size)
{
  uint8_t bytes[12]; // Room for the SysEx of a set-up
  fuzz_take(&s->script, bytes, size);
  lv2_atom_forge_atom(&s->forge, size, s->audio.urids.midi_event);
  lv2_atom_forge_write(&s->forge, bytes, size);
}

static void begin_sequence(session* s)
{
  lv2_atom_forge_set_buffer(&s->forge, (uint8_t*)s->sequence, SEQUENCE_SIZE);
  lv2_atom_forge_sequence_head(&s->forge, &s->frame, 0);
}

// Both buffers have no room to spare, so that a sanitizer sees a step past the end.
static void run(session* s, uint32_t length, uint32_t capacity)
{
  LV2_Atom* input = malloc(s->forge.offset);
  LV2_Atom_Sequence* output = malloc(capacity);
  REQUIRE(input && output);
  s->audio.ports[CQ_PORT_MIDI_IN] = memcpy(input, s->sequence, s->forge.offset);
  s->audio.ports[CQ_PORT_MIDI_OUT] = output;
  output->atom = (LV2_Atom){capacity, s->forge.Chunk};
  cq_audio_run(&s->audio, length);
  int64_t time = 0;
  for (const LV2_Atom_Event* event = NULL; (event = cq_next_event(output, event));) {
    REQUIRE(event->time.frames >= time && event->time.frames < CQ_MAX(length, 1));
    time = event->time.frames;
  }
  free(output);
  free(input);
  begin_sequence(s);
}

static void act(session* s)
{
  const unsigned action = fuzz_byte(&s->script) % 8;
  const unsigned amount = fuzz_byte(&s->script);
  if (action < 4) {
    lv2_atom_forge_frame_time(&s->forge, 64 * (int64_t)amount);
  }
  if (action < 2) {
    put_midi(s, action ? amount % 13 : 3);
  } else if (action == 2) {
    put_position(s);
  } else if (action == 3 && amount % 4 == 3) {
    put_window_message(s, fuzz_byte(&s->script));
  } else if (action == 3) {
    put_patch(s);
  } else if (action == 4) {
    s->controls[amount % CQ_PORT_COUNT] = (float)(int8_t)fuzz_byte(&s->script);
  } else if (action == 5) {
    fuzz_take(&s->script, &s->controls[amount % CQ_PORT_COUNT], sizeof(float));
  } else if (action == 6 && s->forge.offset > sizeof(LV2_Atom) + amount) {
    ((uint8_t*)s->sequence)[s->forge.offset - 1 - amount] = fuzz_byte(&s->script);
  }
  if (action == 7 || s->forge.offset > SEQUENCE_SIZE / 4) {
    run(s, 64 * amount, amount % 4 == 3 ? sizeof(LV2_Atom_Sequence) + amount : SEQUENCE_SIZE);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
  static session s;
  memset(&s, 0, sizeof(s));
  s.script = (cq_reader){.data = data, .left = size};
  LV2_URID_Map map = {(void*)s.uris, map_uri};
  const LV2_Worker_Schedule schedule = {&s, work};
  if (!cq_audio_init(&s.audio, RATE, &map, &schedule)) {
    abort();
  }
  lv2_atom_forge_init(&s.forge, &map);
  for (size_t i = 0; i < CQ_PORT_COUNT; ++i) {
    s.audio.ports[i] = &s.controls[i];
  }
  for (cq_control id = 0; id < CQ_CONTROL_COUNT; ++id) {
    s.controls[cq_control_ports[id]] = cq_control_info(id)->default_value;
  }
  s.partner =
      fuzz_byte(&s.script) % 2 ? cq_partner_new(send_cue, &s.audio.process.link.cues) : NULL;
  begin_sequence(&s);
  while (s.script.left) {
    act(&s);
  }
  run(&s, RATE / 2, SEQUENCE_SIZE);
  cq_partner_free(s.partner);
  cq_process_destroy(&s.audio.process);
  return 0;
}
