// Saving and restoring the journals and the gesture, on any thread but the audio thread, as it
// runs.
//
// A journal that cannot be read is refused and the present one stays. Its bytes are kept for the
// life of the instance and saved under a key of their own, so that an autosave cannot destroy them.

#ifndef CQ_LV2_STATE_H
#define CQ_LV2_STATE_H

#include "lv2/worker.h"

#include <lv2/log/logger.h>
#include <lv2/state/state.h>

// For each slot. One more takes the place of the last.
enum {
  CQ_MOST_REFUSED = 4
};

typedef struct {
  LV2_URID key;
  LV2_URID refused_keys[CQ_MOST_REFUSED];
  cq_bytes refused[CQ_MOST_REFUSED]; // Under the worker's mutex
} cq_stored_slot;

typedef struct {
  cq_worker* worker;
  LV2_Log_Logger logger;
  LV2_URID atom_chunk;
  LV2_URID atom_string;
  LV2_URID gesture_key;
  cq_stored_slot slots[CQ_SLOT_COUNT];
} cq_state;

// For a state that is zeroed. Without a log, messages go to standard error.
void cq_state_init(cq_state* state, cq_worker* worker, LV2_URID_Map* map, LV2_Log_Log* log);
void cq_state_destroy(cq_state* state);

// Includes all that the audio thread has queued.
LV2_State_Status cq_state_save(cq_state* state, LV2_State_Store_Function store,
                               LV2_State_Handle handle, const LV2_Feature* const* features);

// Whatever has no key stays as it is.
LV2_State_Status cq_state_restore(cq_state* state, LV2_State_Retrieve_Function retrieve,
                                  LV2_State_Handle handle, const LV2_Feature* const* features);

#endif
