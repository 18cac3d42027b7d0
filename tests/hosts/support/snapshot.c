#include "tests/hosts/support/snapshot.h"

#include "consequent/memory.h"
#include "lv2/names.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  host* host;
  snapshot* saved;
  cq_bytes lent;
} visit;

static const LV2_Feature* const no_features[] = {NULL};

cq_bytes* snapshot_find(snapshot* saved, const char* key)
{
  for (size_t i = 0; i < saved->count; ++i) {
    if (!strcmp(saved->entries[i].key, key)) {
      return &saved->entries[i].value;
    }
  }
  return NULL;
}

cq_bytes* snapshot_add(snapshot* saved, const char* key)
{
  assert_true(saved->count < MOST_SNAPSHOT_KEYS && !snapshot_find(saved, key));
  snapshot_entry* entry = &saved->entries[saved->count++];
  snprintf(entry->key, sizeof(entry->key), "%s", key);
  return &entry->value;
}

static LV2_URID type_of(host* self, LV2_URID key, const void* value)
{
  if (key == host_map(self, CQ_NETWORK_URI)) {
    return *(const char*)value ? self->forge.Path : self->forge.String;
  }
  return key == host_map(self, CQ_GESTURE_URI) ? self->forge.String : self->forge.Chunk;
}

static LV2_State_Status store(LV2_State_Handle handle, uint32_t key, const void* value, size_t size,
                              uint32_t type, uint32_t flags)
{
  const visit* v = handle;
  assert_int_equal(type, type_of(v->host, key, value));
  assert_int_equal(flags, LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE);
  assert_true(size > 0);
  const char* uri = v->host->unmap.unmap(v->host, key);
  cq_bytes* stored = snapshot_find(v->saved, uri);
  stored = stored ? stored : snapshot_add(v->saved, uri);
  stored->size = 0;
  cq_put(stored, value, size);
  return LV2_STATE_SUCCESS;
}

static const void* retrieve(LV2_State_Handle handle, uint32_t key, size_t* size, uint32_t* type,
                            uint32_t* flags)
{
  visit* v = handle;
  free(v->lent.data);
  v->lent = (cq_bytes){0};
  const cq_bytes* value = snapshot_find(v->saved, v->host->unmap.unmap(v->host, key));
  if (value) {
    cq_put(&v->lent, value->data, value->size);
    *type = type_of(v->host, key, value->data);
    const bool cut = v->host->options.kind == HOST_CARLA && *type != v->host->forge.Chunk;
    *size = value->size - cut;
    if (cut) {
      v->lent.data[*size] = '?';
    }
    *flags = LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE;
  }
  return v->lent.data;
}

static const LV2_State_Interface* interface(const host* self)
{
  return lilv_instance_get_extension_data(self->instance, LV2_STATE__interface);
}

void snapshot_save_over(host* self, snapshot* saved)
{
  visit v = {.host = self, .saved = saved};
  assert_int_equal(
      interface(self)->save(lilv_instance_get_handle(self->instance), store, &v, 0, no_features),
      LV2_STATE_SUCCESS);
}

snapshot snapshot_save(host* self)
{
  snapshot saved = {.count = 0};
  snapshot_save_over(self, &saved);
  return saved;
}

LV2_State_Status snapshot_restore(host* self, snapshot* saved)
{
  visit v = {.host = self, .saved = saved};
  const LV2_State_Status status = interface(self)->restore(lilv_instance_get_handle(self->instance),
                                                           retrieve, &v, 0, no_features);
  free(v.lent.data);
  if (self->options.kind == HOST_CARLA) {
    host_panic(self);
  }
  return status;
}

void snapshot_free(snapshot* saved)
{
  for (size_t i = 0; i < saved->count; ++i) {
    free(saved->entries[i].value.data);
  }
}

bool snapshot_same_bytes(const cq_bytes* a, const cq_bytes* b)
{
  return a && b && a->size == b->size && !memcmp(a->data, b->data, a->size);
}

bool snapshot_is_current(host* self, snapshot* saved)
{
  snapshot now = snapshot_save(self);
  const bool same =
      snapshot_same_bytes(snapshot_find(&now, CQ_MEMORY_URI), snapshot_find(saved, CQ_MEMORY_URI));
  snapshot_free(&now);
  return same;
}

void snapshot_assert_tempo(host* self, float tempo)
{
  snapshot saved = snapshot_save(self);
  const cq_bytes* bytes = snapshot_find(&saved, CQ_MEMORY_URI);
  cq_journal* journal = NULL;
  assert_int_equal(cq_journal_read(bytes->data, bytes->size, &journal), CQ_OK);
  assert_true(cq_journal_take_count(journal) > 0);
  const cq_take take = cq_journal_take(journal, 0);
  for (size_t i = 0; i < take.count; ++i) {
    assert_true(take.notes[i].tempo == tempo);
  }
  cq_journal_free(journal);
  snapshot_free(&saved);
}

snapshot snapshot_of_melody(const char* text)
{
  host* h = host_new((host_options){.block = 1024});
  host_set(h, "generate", 0);
  host_roll(h, 1);
  host_run_to(h, host_melody(h, 0, text));
  const snapshot saved = snapshot_save(h);
  host_free(h);
  return saved;
}
