// A small LV2 host that runs the real plugin offline, with its worker inline.

#ifndef CQ_HOSTING_HOST_H
#define CQ_HOSTING_HOST_H

#include "presets/preset.h"

#include <lilv/lilv.h>

// Three frames to a tick at the fastest tempo, so every tick can be told from its frame.
enum {
  CQ_HOST_RATE = 48000
};

typedef struct cq_host cq_host;

// Told of each MIDI message of two or three bytes that the plugin sends.
typedef void (*cq_midi_sink)(void* handle, int64_t frame, const uint8_t bytes[3]);

// The plugin's bundle, which lies in ../lib/lv2 from the running program. The path ends in a slash,
// and the caller frees it. NULL on failure.
char* cq_bundle_path(void);

// Loads that bundle. On failure it says why and gives NULL.
cq_host* cq_host_new(void);
void cq_host_free(cq_host* host);

const LilvPlugin* cq_host_plugin(const cq_host* host);

// The control input with that symbol, or NULL.
const LilvPort* cq_host_control(const cq_host* host, const char* symbol);

// Whether a port has a property, such as lv2:integer.
bool cq_host_port_has(const cq_host* host, const LilvPort* port, const char* property);

// A control input takes effect with the next run. A symbol that is not one is ignored.
void cq_host_set(cq_host* host, const char* symbol, float value);

// The value of a control port, input or output, which must exist.
float cq_host_get(const cq_host* host, const char* symbol);

// Restores a preset's journals and controls. Returns NULL, or the cause of failure.
const char* cq_host_restore(cq_host* host, const cq_preset* preset);

// Each of these happens at the present frame. The transport rolls from the first position on.
void cq_host_send_position(cq_host* host, double tempo, cq_metre metre, cq_ticks in_bar);
void cq_host_send_midi(cq_host* host, const uint8_t bytes[3]);
void cq_host_send_message(cq_host* host, uint8_t status, const uint8_t* data, uint32_t size);
void cq_host_send_continue(cq_host* host, cq_ticks delay);

void cq_host_send_command(cq_host* host, const char* text);
void cq_host_send_chord(cq_host* host, cq_chosen_chord chord);

// Stops the transport, and goes back to frame 0.
void cq_host_rewind(cq_host* host);

// Names the file of the ensemble's network, which the plugin reads in its next run.
void cq_host_send_network(cq_host* host, const char* path);

// Runs up to a frame, and at least once, in blocks of at most `block` frames. `sink` may be NULL.
void cq_host_run(cq_host* host, int64_t until, uint32_t block, cq_midi_sink sink, void* handle);

#endif
