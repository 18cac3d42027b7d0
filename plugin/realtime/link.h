// All that the audio thread shares with the other threads, none of it behind a lock.

#ifndef CQ_REALTIME_LINK_H
#define CQ_REALTIME_LINK_H

#include "consequent/event.h"
#include "realtime/ring.h"

// Starts zeroed.
typedef struct {
  cq_ring events; // To the worker: each a cq_event
  cq_ring cues;   // From the worker: each the first cq_cue_size bytes of a cq_cue

  atomic_uint calls;    // Jobs that have been scheduled, and have not yet begun
  atomic_int unended;   // Jobs that the host has accepted, and that have not ended, lost ones too
  atomic_bool busy;     // The last job left work for another
  atomic_bool restored; // A memory was replaced, and the audio thread has not yet fallen silent

  // A state is being restored, or has been since the last block. Both also go for a preset that
  // holds only ports.
  atomic_bool restoring;
  atomic_bool preset_loaded;

  cq_text_box chosen_network;   // A path, to the worker
  cq_text_box restored_network; // A path, from a restore
  cq_text_box restored_gesture; // Likewise, in the form of words.h

  // A cq_view_piece and then all the bytes of its edition. The worker leaves them alone until the
  // audio thread has sent them and set this to NULL.
  const uint8_t* _Atomic edition;

  // What a window asks of the worker.
  atomic_bool view_wanted;
  atomic_bool whole_view_wanted;
  atomic_uint skipped_takes;

  // The worker's latest report.
  _Atomic double due_seconds;
  atomic_uint notes_learnt;
  atomic_uint changes;
  atomic_int status;
} cq_link;

// Takes one from `calls`. A job that was given up for lost may still begin, so it stops at 0.
static inline void cq_link_uncount_call(cq_link* link)
{
  unsigned calls = atomic_load(&link->calls);
  while (calls && !atomic_compare_exchange_strong(&link->calls, &calls, calls - 1)) {
  }
}

static inline size_t cq_cue_size(size_t count)
{
  return offsetof(cq_cue, notes) + count * sizeof(cq_cue_note);
}

#endif
