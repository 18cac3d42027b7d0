// A small LV2 host that runs the real plugin offline, with its worker inline.

#ifndef CQ_HOSTING_HOST_H
#define CQ_HOSTING_HOST_H

#include "consequent/midi.h"
#include "presets/preset.h"

// At this rate a tick lasts three frames even at the fastest tempo, so a frame tells its exact
// tick.
enum {
  CQ_HOST_RATE = 48000
};

typedef struct cq_host cq_host;

// Told of each MIDI message of two or three bytes that the plugin sends.
typedef void (*cq_midi_sink)(void* handle, int64_t frame, const uint8_t bytes[3]);

// Loads the plugin from cq_plugin_bundle(). On failure it says why and gives NULL.
cq_host* cq_host_new(void);
void cq_host_free(cq_host* host);

// The values of the control ports, in and out, by cq_port. A change takes effect with the next run.
float* cq_host_ports(cq_host* host);

// Restores a preset's journals. Returns NULL, or the cause of failure.
const char* cq_host_restore(cq_host* host, cq_preset* preset);

// Each of these happens at the present frame. The transport rolls from the first position on.
void cq_host_send_position(cq_host* host, double tempo, cq_metre metre, cq_ticks in_bar);
void cq_host_send_midi(cq_host* host, const uint8_t bytes[3]);
void cq_host_send_continue(cq_host* host, cq_ticks delay);
void cq_host_send_command(cq_host* host, const char* text);
void cq_host_send_chord(cq_host* host, cq_chosen_chord chord);
void cq_host_send_network(cq_host* host, const char* path);

// Stops the transport, and goes back to frame 0.
void cq_host_rewind(cq_host* host);

// Runs up to a frame, and at least once, in blocks of at most `block` frames. `sink` may be NULL.
void cq_host_run(cq_host* host, int64_t until, uint32_t block, cq_midi_sink sink, void* handle);

#endif
