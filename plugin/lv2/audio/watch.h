// Passes the worker's views on to a window, for as long as one asks for them.
//
// Its messages come last in a block, at a bounded rate, and only while the buffer is mostly empty.

#ifndef CQ_LV2_AUDIO_WATCH_H
#define CQ_LV2_AUDIO_WATCH_H

#include "lv2/audio/messages.h"
#include "lv2/view_messages.h"
#include "realtime/process.h"

// Starts zeroed.
typedef struct {
  double until_seconds;
  double sent_seconds;
  double asked_seconds; // When the worker was last asked for a new view
  cq_watch_wish wish;
  uint32_t capture_id; // As in a piece
  uint32_t captured;
  cq_view_piece piece; // The next to send
} cq_watch;

// Takes the chunk of a window's wish, or NULL.
void cq_watch_hear(cq_watch* watch, cq_process* process, const LV2_Atom* chunk);

// Takes a MIDI message that a window may be waiting for. Returns whether it must go no further.
bool cq_watch_capture(cq_watch* watch, const uint8_t* bytes, size_t size, double seconds);

// At the end of a block, before cq_process_end.
void cq_watch_serve(cq_watch* watch, cq_process* process, cq_atom_writer* writer,
                    const cq_urids* urids);

#endif
