#include "lv2/state.h"

#include "lv2/names.h"
#include "realtime/words.h"

#include <lv2/atom/atom.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char* uri;
  const char* name;
} slot_names[CQ_SLOT_COUNT] = {
    [CQ_SLOT_MEMORY] = {CQ_MEMORY_URI, "memory"},
    [CQ_SLOT_OWN_STYLE] = {CQ_OWN_STYLE_URI, "own style"},
};

void cq_state_init(cq_state* state, cq_worker* worker, LV2_URID_Map* map, LV2_Log_Log* log)
{
  state->worker = worker;
  state->atom_chunk = map->map(map->handle, LV2_ATOM__Chunk);
  state->atom_string = map->map(map->handle, LV2_ATOM__String);
  state->gesture_key = map->map(map->handle, CQ_GESTURE_URI);
  lv2_log_logger_init(&state->logger, map, log);
  cq_network_init(&worker->network, map, log);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    state->slots[slot].key = map->map(map->handle, slot_names[slot].uri);
    for (int i = 0; i < CQ_MOST_REFUSED; ++i) {
      char uri[128];
      snprintf(uri, sizeof(uri), "%s" CQ_REFUSED_SUFFIX "%d", slot_names[slot].uri, i + 1);
      state->slots[slot].refused_keys[i] = map->map(map->handle, uri);
    }
  }
}

void cq_state_destroy(cq_state* state)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    for (int i = 0; i < CQ_MOST_REFUSED; ++i) {
      free(state->slots[slot].refused[i].data);
    }
  }
}

LV2_State_Status cq_state_save(cq_state* state, LV2_State_Store_Function store,
                               LV2_State_Handle handle, const LV2_Feature* const* features)
{
  const uint32_t flags = LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE;
  char gesture[CQ_GESTURE_TEXT_SIZE];
  cq_worker_enter(state->worker);
  const size_t size = cq_gesture_write(&state->worker->gesture, gesture);
  bool failed = store(handle, state->gesture_key, gesture, size, state->atom_string, flags);
  failed |= !cq_network_save(&state->worker->network, store, handle, features);
  cq_journal* journals[CQ_SLOT_COUNT];
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    const cq_stored_slot* stored = &state->slots[slot];
    journals[slot] = cq_partner_snapshot(state->worker->partner, slot);
    for (int i = 0; i < CQ_MOST_REFUSED && stored->refused[i].size; ++i) {
      if (store(handle, stored->refused_keys[i], stored->refused[i].data, stored->refused[i].size,
                state->atom_chunk, flags)) {
        failed = true;
      }
    }
  }
  cq_worker_leave(state->worker);

  // Packing takes time, so it is done after leaving, while the worker plays on.
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_bytes packed = {0};
    if (!journals[slot] || cq_journal_write(journals[slot], &packed) ||
        store(handle, state->slots[slot].key, packed.data, packed.size, state->atom_chunk, flags)) {
      failed = true;
    }
    free(packed.data);
    cq_journal_free(journals[slot]);
  }
  if (failed) {
    lv2_log_error(&state->logger, "Consequent: could not save all of its state\n");
  }
  return failed ? LV2_STATE_ERR_UNKNOWN : LV2_STATE_SUCCESS;
}

// Keeps a copy of a refused journal, unless it has one. Returns whether it has one now.
static bool carry(cq_state* state, cq_slot slot, const void* data, size_t size)
{
  cq_bytes copy = {0};
  cq_put(&copy, data, size);
  if (copy.failed) {
    free(copy.data);
    return false;
  }
  cq_worker_enter(state->worker);
  cq_bytes* place = state->slots[slot].refused;
  const cq_bytes* last = place + CQ_MOST_REFUSED - 1;
  while (place < last && place->size &&
         (place->size != size || memcmp(place->data, data, size) != 0)) {
    ++place;
  }
  free(place->data);
  *place = copy;
  cq_worker_leave(state->worker);
  return true;
}

// Each value is used up before the next is retrieved, as Carla frees it then.
static bool restore_slot(cq_state* state, cq_slot slot, LV2_State_Retrieve_Function retrieve,
                         LV2_State_Handle handle)
{
  const cq_stored_slot* stored = &state->slots[slot];
  size_t size = 0;
  uint32_t type = 0;
  uint32_t flags = 0;
  bool carried = true;
  for (int i = 0; i < CQ_MOST_REFUSED; ++i) {
    const void* refused = retrieve(handle, stored->refused_keys[i], &size, &type, &flags);
    if (refused && size && !carry(state, slot, refused, size)) {
      carried = false;
    }
  }
  const void* data = retrieve(handle, stored->key, &size, &type, &flags);
  if (!data) {
    return carried;
  }

  // Learning takes time, so it is done before entering, while the present memory plays on.
  cq_memory* memory = NULL;
  const cq_status status =
      type == state->atom_chunk ? cq_memory_read(data, size, &memory) : CQ_DAMAGED;
  cq_worker* worker = state->worker;
  cq_worker_enter(worker);
  worker->restored[slot] = status;
  if (!status) {
    cq_partner_adopt(worker->partner, slot, memory);
    atomic_store(&worker->link->restored, true);
  }
  cq_worker_leave(worker);

  if (status) {
    const bool kept = size && carry(state, slot, data, size);
    lv2_log_error(&state->logger, "Consequent: refused the saved %s: %s. The present one stays%s\n",
                  slot_names[slot].name, cq_status_text(status),
                  kept ? ", and later saves will hold both" : "");
  }
  return carried && !status;
}

static bool restore_gesture(cq_state* state, LV2_State_Retrieve_Function retrieve,
                            LV2_State_Handle handle)
{
  size_t size = 0;
  uint32_t type = 0;
  uint32_t flags = 0;
  const char* text = retrieve(handle, state->gesture_key, &size, &type, &flags);
  cq_gesture gesture;
  if (!text) {
    return true;
  }
  if (type != state->atom_string || !cq_gesture_read(text, size, &gesture)) {
    lv2_log_error(&state->logger, "Consequent: refused the saved gesture: not a list of pitches\n");
    return false;
  }
  cq_worker* worker = state->worker;
  cq_worker_enter(worker);
  worker->gesture = gesture;
  for (size_t i = 0; i < CQ_GESTURE_POINTS; ++i) {
    atomic_store(&worker->link->gesture[i], gesture.pitches[i]);
  }
  atomic_store(&worker->link->gesture_restored, true);
  cq_worker_leave(worker);
  return true;
}

// Every state that the plugin saves has a gesture, and no other preset has.
static void restore_network(cq_state* state, LV2_State_Retrieve_Function retrieve,
                            LV2_State_Handle handle, const LV2_Feature* const* features)
{
  size_t size = 0;
  uint32_t type = 0;
  uint32_t flags = 0;
  const bool whole = retrieve(handle, state->gesture_key, &size, &type, &flags);
  cq_worker* worker = state->worker;
  cq_worker_enter(worker);
  cq_network_restore(&worker->network, worker->partner, worker->link, whole, retrieve, handle,
                     features);
  cq_worker_leave(worker);
}

LV2_State_Status cq_state_restore(cq_state* state, LV2_State_Retrieve_Function retrieve,
                                  LV2_State_Handle handle, const LV2_Feature* const* features)
{
  cq_link* link = state->worker->link;
  atomic_store(&link->restoring, true);
  bool whole = restore_gesture(state, retrieve, handle);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    whole = restore_slot(state, slot, retrieve, handle) && whole;
  }
  restore_network(state, retrieve, handle, features);
  atomic_store(&link->preset_loaded, true);
  atomic_store(&link->restoring, false);
  return whole ? LV2_STATE_SUCCESS : LV2_STATE_ERR_UNKNOWN;
}
