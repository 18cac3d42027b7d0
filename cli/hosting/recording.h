// Plays a MIDI file to the plugin under a rolling transport, and records how it goes on.

#ifndef CQ_HOSTING_RECORDING_H
#define CQ_HOSTING_RECORDING_H

#include "hosting/host.h"
#include "midi/continued_parts.h"

// The value of the `texture` port.
enum {
  CQ_ENSEMBLE_TEXTURE = 2
};

// The most that the `bars` port takes.
enum {
  CQ_MOST_RECORDED_BARS = 32
};

// The host must not have run yet. Plays a whole file for the plugin to learn, and rewinds. The bars
// that it then records take the place of the file's own. Returns NULL, or the cause of failure.
const char* cq_play_first_pass(cq_host* host, const cq_midi_file* file);

typedef struct {
  cq_ticks start;
  const cq_progression* chords; // From the first bar line on, again and again. May be NULL
  const char* command;          // To send first. May be NULL
} cq_recording_request;

// Plays the file up to the start, and records as many bars from there as the `bars` control says.
// Returns NULL, or the cause of failure. Either way the caller frees the messages.
const char* cq_record_continuation(cq_host* host, const cq_midi_file* file,
                                   cq_recording_request request, cq_continuation* continuation);

#endif
