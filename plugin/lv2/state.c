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
} chunk_names[CQ_CHUNK_COUNT] = {
    [CQ_SLOT_MEMORY] = {CQ_MEMORY_URI, "memory"},
    [CQ_SLOT_OWN_STYLE] = {CQ_OWN_STYLE_URI, "own style"},
    [CQ_CHUNK_SET_ASIDE] = {CQ_SET_ASIDE_URI, "set-aside takes"},
};

static const uint32_t portable = LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE;

// The host's side of a restore.
typedef struct {
  LV2_State_Retrieve_Function retrieve;
  LV2_State_Handle handle;
} source;

// Each is used up before the next is retrieved, as Carla frees it then.
typedef struct {
  const void* data; // NULL if the key is missing
  size_t size;
  LV2_URID type;
} value;

static value retrieve_value(source from, LV2_URID key)
{
  value found = {0};
  uint32_t flags = 0;
  found.data = from.retrieve(from.handle, key, &found.size, &found.type, &flags);
  return found;
}

void cq_state_init(cq_state* state, cq_worker* worker, LV2_URID_Map* map, LV2_Log_Log* log)
{
  state->worker = worker;
  state->atom_chunk = map->map(map->handle, LV2_ATOM__Chunk);
  state->atom_string = map->map(map->handle, LV2_ATOM__String);
  state->gesture_key = map->map(map->handle, CQ_GESTURE_URI);
  state->chords_key = map->map(map->handle, CQ_CHOSEN_CHORDS_URI);
  lv2_log_logger_init(&state->logger, map, log);
  cq_network_init(&worker->network, map, log);
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    state->chunks[c].key = map->map(map->handle, chunk_names[c].uri);
    for (int i = 0; i < CQ_MOST_REFUSED; ++i) {
      char uri[128];
      snprintf(uri, sizeof(uri), "%s" CQ_REFUSED_SUFFIX "%d", chunk_names[c].uri, i + 1);
      state->chunks[c].refused_keys[i] = map->map(map->handle, uri);
    }
  }
}

void cq_state_destroy(cq_state* state)
{
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    for (int i = 0; i < CQ_MOST_REFUSED; ++i) {
      free(state->chunks[c].refused[i].data);
    }
  }
}

LV2_State_Status cq_state_save(cq_state* state, LV2_State_Store_Function store,
                               LV2_State_Handle handle, const LV2_Feature* const* features)
{
  cq_worker* worker = state->worker;
  char gesture[CQ_GESTURE_TEXT_SIZE];
  cq_worker_enter(worker);
  const size_t size = cq_gesture_write(&worker->gesture, gesture);
  bool failed = store(handle, state->gesture_key, gesture, size, state->atom_string, portable);
  cq_bytes chords = {0};
  cq_partner_write_chords(worker->partner, &chords);
  failed |= chords.failed ||
            store(handle, state->chords_key, chords.data, chords.size, state->atom_chunk, portable);
  free(chords.data);
  failed |= !cq_network_save(&worker->network, store, handle, features);
  for (const cq_chunk* chunk = state->chunks; chunk < state->chunks + CQ_CHUNK_COUNT; ++chunk) {
    for (int i = 0; i < CQ_MOST_REFUSED && chunk->refused[i].size; ++i) {
      failed |= store(handle, chunk->refused_keys[i], chunk->refused[i].data,
                      chunk->refused[i].size, state->atom_chunk, portable) != LV2_STATE_SUCCESS;
    }
  }
  cq_journal* const journals[CQ_SLOT_COUNT] = {
      cq_partner_snapshot(worker->partner, CQ_SLOT_MEMORY),
      cq_partner_snapshot(worker->partner, CQ_SLOT_OWN_STYLE)};
  cq_edits* edits = cq_partner_snapshot_edits(worker->partner, journals);
  cq_worker_leave(worker);

  // Packing takes time, so it is done after leaving, while the worker plays on.
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    cq_bytes packed = {0};
    const bool written = c == CQ_CHUNK_SET_ASIDE
                             ? journals[CQ_SLOT_MEMORY] && journals[CQ_SLOT_OWN_STYLE] && edits &&
                                   !cq_edits_write(edits, &packed)
                             : journals[c] && !cq_journal_write(journals[c], &packed);
    failed |= !written || store(handle, state->chunks[c].key, packed.data, packed.size,
                                state->atom_chunk, portable);
    free(packed.data);
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_journal_free(journals[slot]);
  }
  cq_edits_free(edits);
  if (failed) {
    lv2_log_error(&state->logger, "Consequent: could not save all of its state\n");
  }
  return failed ? LV2_STATE_ERR_UNKNOWN : LV2_STATE_SUCCESS;
}

// Keeps a copy of a refused chunk, unless it has one. Returns whether it has one now.
static bool keep_refused(cq_state* state, cq_chunk* chunk, value refused)
{
  cq_bytes copy = {0};
  cq_put(&copy, refused.data, refused.size);
  if (copy.failed) {
    free(copy.data);
    return false;
  }
  cq_worker_enter(state->worker);
  cq_bytes* place = chunk->refused;
  const cq_bytes* last = place + CQ_MOST_REFUSED - 1;
  while (place < last && place->size &&
         (place->size != copy.size || memcmp(place->data, copy.data, copy.size) != 0)) {
    ++place;
  }
  free(place->data);
  *place = copy;
  cq_worker_leave(state->worker);
  return true;
}

// Those that an earlier instance refused, and saved.
static bool restore_refused(cq_state* state, source from)
{
  bool kept = true;
  for (cq_chunk* chunk = state->chunks; chunk < state->chunks + CQ_CHUNK_COUNT; ++chunk) {
    for (int i = 0; i < CQ_MOST_REFUSED; ++i) {
      const value refused = retrieve_value(from, chunk->refused_keys[i]);
      kept &= !refused.data || !refused.size || keep_refused(state, chunk, refused);
    }
  }
  return kept;
}

static cq_status read_chunk(const cq_state* state, size_t c, value saved, cq_restored* restored)
{
  if (saved.type != state->atom_chunk) {
    return CQ_DAMAGED;
  }
  return c == CQ_CHUNK_SET_ASIDE ? cq_edits_read(saved.data, saved.size, &restored->edits)
                                 : cq_memory_read(saved.data, saved.size, &restored->memories[c]);
}

static void refuse(cq_state* state, size_t c, source from, cq_status status)
{
  const value saved = retrieve_value(from, state->chunks[c].key);
  const bool kept = saved.data && saved.size && keep_refused(state, &state->chunks[c], saved);
  lv2_log_error(&state->logger, "Consequent: refused the saved %s: %s. The present one stays%s\n",
                chunk_names[c].name,
                status == CQ_FULL ? "there is no room to set the present takes aside"
                                  : cq_status_text(status),
                kept ? ", and later saves will hold both" : "");
}

static bool restore_chunks(cq_state* state, source from)
{
  // Learning takes time, so it is done before entering, while the present memory plays on.
  cq_restored restored = {0};
  bool present[CQ_CHUNK_COUNT];
  cq_status statuses[CQ_CHUNK_COUNT];
  bool any = false;
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    const value saved = retrieve_value(from, state->chunks[c].key);
    present[c] = saved.data != NULL;
    statuses[c] = present[c] ? read_chunk(state, c, saved, &restored) : CQ_OK;
    any |= present[c];
  }
  if (!any) {
    return true;
  }
  restored.trained = !present[CQ_SLOT_MEMORY];
  const bool interrupts = cq_restored_has_notes(&restored, CQ_SLOT_MEMORY) ||
                          cq_restored_has_notes(&restored, CQ_SLOT_OWN_STYLE);

  cq_worker* worker = state->worker;
  cq_worker_enter(worker);
  const cq_status status = cq_partner_restore(worker->partner, restored);
  if (interrupts) {
    atomic_store(&worker->link->restored, true);
  }
  worker->restored = CQ_OK;
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    if (present[c]) {
      state->chunks[c].restored = statuses[c] = cq_first_fault(statuses[c], status);
    }
    worker->restored = cq_first_fault(worker->restored, state->chunks[c].restored);
  }
  cq_worker_leave(worker);

  bool whole = true;
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    if (statuses[c] != CQ_OK) {
      refuse(state, c, from, statuses[c]);
      whole = false;
    }
  }
  return whole;
}

static bool read_gesture(const cq_state* state, value saved, cq_gesture* gesture)
{
  // Carla leaves a string's final NUL out of its size.
  char text[CQ_LONGEST_TEXT + 1] = {0};
  if (saved.type != state->atom_string || saved.size > CQ_LONGEST_TEXT) {
    return false;
  }
  memcpy(text, saved.data, saved.size);
  return cq_gesture_read(text, strlen(text) + 1, gesture);
}

static bool restore_gesture(cq_state* state, value saved)
{
  cq_gesture gesture;
  if (!read_gesture(state, saved, &gesture)) {
    lv2_log_error(&state->logger, "Consequent: refused the saved gesture: not a list of pitches\n");
    return false;
  }
  cq_worker* worker = state->worker;
  cq_worker_enter(worker);
  worker->gesture = gesture;
  for (size_t i = 0; i < sizeof(gesture); ++i) {
    atomic_store(&worker->link->gesture[i], ((const uint8_t*)&gesture)[i]);
  }
  atomic_store(&worker->link->gesture_restored, true);
  cq_worker_leave(worker);
  return true;
}

static bool restore_chords(cq_state* state, value saved)
{
  if (!saved.data) {
    return true;
  }
  cq_worker_enter(state->worker);
  const cq_status status =
      saved.type == state->atom_chunk
          ? cq_partner_read_chords(state->worker->partner, saved.data, saved.size)
          : CQ_DAMAGED;
  cq_worker_leave(state->worker);
  if (status != CQ_OK) {
    lv2_log_error(&state->logger, "Consequent: refused the saved chords: %s\n",
                  cq_status_text(status));
  }
  return status == CQ_OK;
}

LV2_State_Status cq_state_restore(cq_state* state, LV2_State_Retrieve_Function retrieve,
                                  LV2_State_Handle handle, const LV2_Feature* const* features)
{
  const source from = {retrieve, handle};
  cq_worker* worker = state->worker;
  atomic_store(&worker->link->restoring, true);
  // Every state that the plugin saves has a gesture, and no other preset has.
  const value gesture = retrieve_value(from, state->gesture_key);
  const bool saved_by_plugin = gesture.data != NULL;
  bool whole = !saved_by_plugin || restore_gesture(state, gesture);
  whole &= restore_chords(state, retrieve_value(from, state->chords_key));
  whole &= restore_refused(state, from);
  whole &= restore_chunks(state, from);
  cq_worker_enter(worker);
  cq_network_restore(&worker->network, worker->partner, worker->link, saved_by_plugin, retrieve,
                     handle, features);
  cq_worker_leave(worker);
  atomic_store(&worker->link->preset_loaded, true);
  atomic_store(&worker->link->restoring, false);
  return whole ? LV2_STATE_SUCCESS : LV2_STATE_ERR_UNKNOWN;
}
