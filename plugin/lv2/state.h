// Saving and restoring the journals, the gesture, the chosen chords and the network's path. It is
// for any thread but the audio thread, which may be running.
//
// A journal that cannot be read is refused and the present one stays. Its bytes are kept for the
// life of the instance and saved under a key of their own, so that an autosave cannot destroy them.

#ifndef CQ_LV2_STATE_H
#define CQ_LV2_STATE_H

#include "lv2/audio/messages.h"
#include "lv2/worker.h"

#include <lv2/state/state.h>

enum {
  // The state's chunks are the journal of each cq_slot, and then this one.
  CQ_CHUNK_SET_ASIDE = CQ_SLOT_COUNT,
  CQ_CHUNK_COUNT,
  CQ_MOST_REFUSED = 4, // For each chunk. One more takes the place of the last
};

typedef struct {
  LV2_URID key;
  LV2_URID refused_keys[CQ_MOST_REFUSED];
  // These two are under the worker's mutex.
  cq_bytes refused[CQ_MOST_REFUSED];
  cq_status restored; // How its last restore went
} cq_chunk;

typedef struct {
  cq_worker* worker;
  const cq_urids* urids;
  LV2_URID chords_key;
  cq_chunk chunks[CQ_CHUNK_COUNT];
} cq_state;

// For a state that is zeroed.
void cq_state_init(cq_state* state, cq_worker* worker, const cq_urids* urids, LV2_URID_Map* map);
void cq_state_destroy(cq_state* state);

// Includes all that the audio thread has queued. Every key is stored every time, because Carla
// keeps the old value of a key that is left out.
LV2_State_Status cq_state_save(cq_state* state, LV2_State_Store_Function store,
                               LV2_State_Handle handle, const LV2_Feature* const* features);

// Whatever has no key, or an empty journal, stays as it is.
LV2_State_Status cq_state_restore(cq_state* state, LV2_State_Retrieve_Function retrieve,
                                  LV2_State_Handle handle, const LV2_Feature* const* features);

#endif
