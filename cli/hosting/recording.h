// Plays a MIDI file to the plugin under a rolling transport, and records how it goes on.

#ifndef CQ_HOSTING_RECORDING_H
#define CQ_HOSTING_RECORDING_H

#include "hosting/host.h"
#include "midi/continued_parts.h"

// The value of the `texture` port.
enum {
  CQ_ENSEMBLE_TEXTURE = 2
};

// The host must not have run yet. Returns NULL, or the cause of failure. Either way the caller
// frees the messages.
const char* cq_record_continuation(cq_host* host, const cq_midi_file* file,
                                   cq_continuation* continuation);

#endif
