#include "lv2/state.h"

#include "lv2/names.h"
#include "realtime/words.h"

#include <lv2/core/lv2_util.h>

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

// The host's side of a save or a restore.
typedef struct {
  LV2_State_Store_Function store;
  LV2_State_Retrieve_Function retrieve;
  LV2_State_Handle handle;
  const LV2_Feature* const* features;
} host;

// A saved value. Use it before retrieving the next, because Carla frees it then.
typedef struct {
  const void* data; // NULL if the key is missing
  size_t size;
  LV2_URID type;
} value;

static bool store_value(host to, LV2_URID key, value given)
{
  return to.store(to.handle, key, given.data, given.size, given.type,
                  LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE) == LV2_STATE_SUCCESS;
}

static value retrieve_value(host from, LV2_URID key)
{
  value found = {0};
  uint32_t flags = 0;
  found.data = from.retrieve(from.handle, key, &found.size, &found.type, &flags);
  return found;
}

// Carla leaves a string's final NUL out of its size.
static cq_long_text text_of(value saved)
{
  cq_long_text text = {{0}};
  if (saved.data) {
    memcpy(text.text, saved.data, CQ_MIN(saved.size, sizeof(text) - 1));
  }
  return text;
}

// Has the host turn a path into the form that it saves, or back.
static void map_path(host with, cq_long_text* path, bool saving)
{
  const LV2_State_Map_Path* map = lv2_features_data(with.features, LV2_STATE__mapPath);
  const LV2_State_Free_Path* freeing = lv2_features_data(with.features, LV2_STATE__freePath);
  char* mapped = map && *path->text
                     ? (saving ? map->abstract_path : map->absolute_path)(map->handle, path->text)
                     : NULL;
  if (mapped) {
    snprintf(path->text, sizeof(path->text), "%s", mapped);
  }
  if (mapped && freeing) {
    freeing->free_path(freeing->handle, mapped);
  } else {
    free(mapped);
  }
}

void cq_state_init(cq_state* state, cq_worker* worker, const cq_urids* urids, LV2_URID_Map* map)
{
  state->worker = worker;
  state->urids = urids;
  state->chords_key = map->map(map->handle, CQ_CHOSEN_CHORDS_URI);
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

// All but the journals and the edits.
static bool save_settings(const cq_state* state, host to)
{
  const cq_urids* urids = state->urids;
  char gesture[CQ_GESTURE_TEXT_SIZE];
  const size_t size = cq_gesture_write(&state->worker->gesture, gesture);
  bool whole = store_value(to, urids->cq_gesture, (value){gesture, size, urids->atom.String});

  cq_bytes chords = {0};
  cq_partner_write_chords(state->worker->partner, &chords);
  whole &= !chords.failed &&
           store_value(to, state->chords_key, (value){chords.data, chords.size, urids->atom.Chunk});
  free(chords.data);

  // The shipped network is an empty string, as lilv would take an empty path for the session's
  // folder.
  cq_long_text path = state->worker->loader.network;
  const LV2_URID type = *path.text ? urids->atom.Path : urids->atom.String;
  map_path(to, &path, true);
  whole &= store_value(to, urids->cq_network, (value){path.text, strlen(path.text) + 1, type});

  for (const cq_chunk* chunk = state->chunks; chunk < state->chunks + CQ_CHUNK_COUNT; ++chunk) {
    for (int i = 0; i < CQ_MOST_REFUSED && chunk->refused[i].size; ++i) {
      whole &=
          store_value(to, chunk->refused_keys[i],
                      (value){chunk->refused[i].data, chunk->refused[i].size, urids->atom.Chunk});
    }
  }
  return whole;
}

LV2_State_Status cq_state_save(cq_state* state, LV2_State_Store_Function store,
                               LV2_State_Handle handle, const LV2_Feature* const* features)
{
  const host to = {.store = store, .handle = handle, .features = features};
  cq_worker* worker = state->worker;
  cq_worker_enter(worker);
  bool whole = save_settings(state, to);
  cq_journal* const journals[CQ_SLOT_COUNT] = {
      cq_partner_snapshot(worker->partner, CQ_SLOT_MEMORY),
      cq_partner_snapshot(worker->partner, CQ_SLOT_OWN_STYLE)};
  cq_edits* edits = cq_partner_snapshot_edits(worker->partner);
  cq_worker_leave(worker);

  // Packing takes time, so it is done after leaving, while the worker plays on.
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    cq_bytes packed = {0};
    const bool written = c == CQ_CHUNK_SET_ASIDE
                             ? journals[CQ_SLOT_MEMORY] && journals[CQ_SLOT_OWN_STYLE] && edits &&
                                   !cq_edits_write(edits, journals, &packed)
                             : journals[c] && !cq_journal_write(journals[c], &packed);
    whole &= written && store_value(to, state->chunks[c].key,
                                    (value){packed.data, packed.size, state->urids->atom.Chunk});
    free(packed.data);
  }
  cq_journal_free(journals[CQ_SLOT_MEMORY]);
  cq_journal_free(journals[CQ_SLOT_OWN_STYLE]);
  cq_edits_free(edits);
  if (!whole) {
    lv2_log_error(&worker->loader.logger, "Consequent: could not save all of its state\n");
  }
  return whole ? LV2_STATE_SUCCESS : LV2_STATE_ERR_UNKNOWN;
}

// Adds a copy of refused bytes to those that are kept, once only. False if memory runs out.
static bool keep_refused(cq_chunk* chunk, value refused)
{
  cq_bytes copy = {0};
  cq_put(&copy, refused.data, refused.size);
  if (copy.failed) {
    free(copy.data);
    return false;
  }
  cq_bytes* place = chunk->refused;
  while (place < chunk->refused + CQ_MOST_REFUSED - 1 && place->size &&
         (place->size != copy.size || memcmp(place->data, copy.data, copy.size) != 0)) {
    ++place;
  }
  free(place->data);
  *place = copy;
  return true;
}

// Keeps the bytes that earlier instances refused, and the saved chunk too unless `status` is CQ_OK.
// Returns whether all went well.
static bool settle_chunk(cq_state* state, size_t c, host from, cq_status status)
{
  cq_chunk* chunk = &state->chunks[c];
  bool whole = status == CQ_OK;
  for (int i = 0; i < CQ_MOST_REFUSED; ++i) {
    const value refused = retrieve_value(from, chunk->refused_keys[i]);
    whole &= !refused.data || !refused.size || keep_refused(chunk, refused);
  }
  if (status != CQ_OK) {
    const value saved = retrieve_value(from, chunk->key);
    const bool kept = saved.data && saved.size && keep_refused(chunk, saved);
    lv2_log_error(&state->worker->loader.logger,
                  "Consequent: refused the saved %s: %s. The present one stays%s\n",
                  chunk_names[c].name,
                  status == CQ_FULL ? "there is no room to set the present takes aside"
                                    : cq_status_text(status),
                  kept ? ", and later saves will hold both" : "");
  }
  return whole;
}

static bool restore_settings(cq_state* state, host from)
{
  cq_worker* worker = state->worker;
  const cq_urids* urids = state->urids;
  bool whole = true;
  value saved = retrieve_value(from, urids->cq_gesture);
  const bool saved_by_plugin = saved.data != NULL; // Factory and trained presets have no gesture
  cq_long_text text = text_of(saved);
  if (saved.data && (saved.type != urids->atom.String || saved.size > CQ_LONGEST_TEXT ||
                     !cq_worker_restore_gesture(worker, &text))) {
    lv2_log_error(&worker->loader.logger,
                  "Consequent: refused the saved gesture: not a list of pitches\n");
    whole = false;
  }

  saved = retrieve_value(from, state->chords_key);
  const cq_status status = !saved.data ? CQ_OK
                           : saved.type == urids->atom.Chunk
                               ? cq_partner_read_chords(worker->partner, saved.data, saved.size)
                               : CQ_DAMAGED;
  if (status != CQ_OK) {
    lv2_log_error(&worker->loader.logger, "Consequent: refused the saved chords: %s\n",
                  cq_status_text(status));
    whole = false;
  }

  // Version 0.1.0 left the key out for the shipped network. So with no key, a state that the plugin
  // saved goes back to the shipped network, and any other changes nothing.
  saved = retrieve_value(from, urids->cq_network);
  text = text_of(saved);
  if (*text.text || ((saved.data || saved_by_plugin) && *worker->loader.network.text)) {
    map_path(from, &text, false);
    cq_worker_restore_network(worker, &text);
  }
  return whole;
}

static cq_status read_chunk(const cq_state* state, size_t c, value saved, cq_restored* restored)
{
  if (saved.type != state->urids->atom.Chunk) {
    return CQ_DAMAGED;
  }
  return c == CQ_CHUNK_SET_ASIDE ? cq_edits_read(saved.data, saved.size, &restored->edits)
                                 : cq_memory_read(saved.data, saved.size, &restored->memories[c]);
}

LV2_State_Status cq_state_restore(cq_state* state, LV2_State_Retrieve_Function retrieve,
                                  LV2_State_Handle handle, const LV2_Feature* const* features)
{
  const host from = {.retrieve = retrieve, .handle = handle, .features = features};
  cq_worker* worker = state->worker;
  atomic_store(&worker->link->restoring, true);

  // Learning takes time, so it is done before entering, while the present memory plays on.
  cq_restored restored = {0};
  bool present[CQ_CHUNK_COUNT];
  cq_status statuses[CQ_CHUNK_COUNT];
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    const value saved = retrieve_value(from, state->chunks[c].key);
    present[c] = saved.data != NULL;
    statuses[c] = present[c] ? read_chunk(state, c, saved, &restored) : CQ_OK;
  }
  restored.trained = !present[CQ_SLOT_MEMORY];
  const bool interrupts = cq_restored_has_notes(&restored, CQ_SLOT_MEMORY) ||
                          cq_restored_has_notes(&restored, CQ_SLOT_OWN_STYLE);

  cq_worker_enter(worker);
  bool whole = restore_settings(state, from);
  const cq_status status = cq_partner_restore(worker->partner, restored);
  if (interrupts) {
    atomic_store(&worker->link->restored, true);
  }
  cq_status shown = CQ_OK;
  for (size_t c = 0; c < CQ_CHUNK_COUNT; ++c) {
    if (present[c]) {
      state->chunks[c].restored = statuses[c] = cq_first_fault(statuses[c], status);
    }
    shown = cq_first_fault(shown, state->chunks[c].restored);
    whole &= settle_chunk(state, c, from, statuses[c]);
  }
  cq_worker_report_restore(worker, shown);
  cq_worker_leave(worker);
  atomic_store(&worker->link->preset_loaded, true);
  atomic_store(&worker->link->restoring, false);
  return whole ? LV2_STATE_SUCCESS : LV2_STATE_ERR_UNKNOWN;
}
