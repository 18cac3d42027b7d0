// Sounds one note for a moment, as when it is placed in the window's sketch.

#ifndef CQ_REALTIME_PREVIEW_H
#define CQ_REALTIME_PREVIEW_H

#include "consequent/cues.h"
#include "realtime/clock.h"
#include "realtime/output.h"

// Starts zeroed.
typedef struct {
  bool sounds;
  cq_key_id key;
  cq_frames until;
} cq_preview;

// Ends the last such note first. It plays on the channel that the sketch would, unless bypassed.
void cq_preview_start(cq_preview* self, cq_output* output, const float controls[CQ_CONTROL_COUNT],
                      uint8_t pitch, const cq_clock* clock);

// Ends the note once it is time to. Returns the frame at which it will be.
cq_frames cq_preview_play(cq_preview* self, cq_output* output);

#endif
