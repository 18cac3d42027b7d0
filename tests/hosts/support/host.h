// A host for tests: runs the built plugin through lilv, with the quirks of real hosts.
//
// Any block fails the test if run() allocates or locks, or writes events out of order or out of
// bounds. Times are in seconds since the host began, and nothing depends on a real clock.

#ifndef CQ_TESTS_HOSTS_SUPPORT_HOST_H
#define CQ_TESTS_HOSTS_SUPPORT_HOST_H

#include "tests/hosts/support/transport.h"

#include <lilv/lilv.h>
#include <lv2/log/log.h>
#include <lv2/worker/worker.h>

#include <stdatomic.h>

// A field left at zero takes a usual value.
typedef struct {
  host_kind kind;
  uint32_t block;
  double rate;
  bool exporting;      // The worker runs within schedule_work, and otherwise every 25 ms
  bool positions_last; // A position follows the notes of its frame
  const LV2_Descriptor* descriptor; // To run in place of the plugin's
} host_options;

typedef enum {
  WORKER_SOUND,
  WORKER_STALLED,  // Calls pile up, until the test itself calls host_work
  WORKER_REFUSING, // Calls fail
  WORKER_LOSING,   // Calls succeed, and vanish
} worker_state;

typedef struct {
  int64_t frame;
  LV2_URID type;
  uint32_t size;
  uint8_t* bytes;
  bool own; // Of the output: no input at that frame was the same
} host_message;

typedef struct {
  host_message* items;
  size_t count;
  size_t capacity;
} host_messages;

enum {
  HOST_BUFFER_SIZE = 1 << 17,
  HOST_MOST_PORTS = 128,
  HOST_MOST_URIS = 128,
};

typedef struct {
  // A test may change these between blocks.
  host_options options;
  transport transport;
  worker_state worker;
  uint32_t output_capacity;

  // And read these.
  int64_t frame;
  host_messages input;
  host_messages output;  // MIDI
  host_messages notices; // Each state:StateChanged
  host_messages replies; // Every other object
  atomic_uint calls;     // That wait for the worker
  char log[1024];
  const LilvPlugin* plugin;
  LilvInstance* instance;
  LilvWorld* world;
  LV2_URID_Map map;
  LV2_URID_Unmap unmap;

  LilvInstance stand_in;
  char* uris[HOST_MOST_URIS];
  uint32_t uri_hashes[HOST_MOST_URIS];
  LV2_Worker_Schedule schedule;
  LV2_Log_Log logger;
  LV2_Atom_Forge forge;
  float ports[HOST_MOST_PORTS];
  size_t next_input;
  int64_t next_poll;
  bool locating;
  uint64_t input_buffer[HOST_BUFFER_SIZE / 8];
  uint64_t output_buffer[HOST_BUFFER_SIZE / 8];
} host;

// Activated, with every control at its default, and stopped at the start of a song in 4/4 at 120.
host* host_new(host_options options);
void host_free(host* self);

// A new one that rolls, and plays a melody from the start.
host* host_playing(const char* text);

LV2_URID host_map(host* self, const char* uri);
int64_t host_frames(const host* self, double seconds);
double host_seconds(const host* self);

// A control changes at the next block.
void host_set(host* self, const char* symbol, float value);
float host_get(host* self, const char* symbol);

// Holds a trigger down for one frame, and lets it up for another.
void host_press(host* self, const char* symbol);

// Each takes effect at the next block. For the rest, see `transport`.
void host_roll(host* self, double speed);
void host_locate(host* self, double song);
void host_reactivate(host* self);

// All Notes Off and All Sound Off on every channel. Carla sends them after a reactivation or a
// restore too.
void host_panic(host* self);

// Input, at any time from now on. Messages at one frame keep their order.
void host_send(host* self, double seconds, LV2_URID type, const void* body, uint32_t size);
void host_midi(host* self, double seconds, uint8_t status, uint8_t first, uint8_t second);
void host_note(host* self, double seconds, double length, uint8_t pitch);
void host_ask_to_continue(host* self, double seconds, cq_ticks delay);
void host_set_text(host* self, double seconds, const char* property, const char* text);
void host_set_path(host* self, double seconds, const char* property, const char* path);

// Plays melody_read's text at the present tempo, a little detached. Returns when it ends.
double host_melody(host* self, double seconds, const char* text);

// The last block is cut short, so what a test does next happens at the same frame at any size.
void host_run_to(host* self, double seconds);
void host_run_block(host* self, uint32_t length);

// Drops all that was sent and received, and any input still to come.
void host_forget_messages(host* self);

// Runs the worker once for each call that waits. For any thread.
void host_work(host* self);

#endif
