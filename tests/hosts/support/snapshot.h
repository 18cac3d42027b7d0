// A plugin's state as the test host keeps it.

#ifndef CQ_TESTS_HOSTS_SUPPORT_SNAPSHOT_H
#define CQ_TESTS_HOSTS_SUPPORT_SNAPSHOT_H

#include "consequent/base.h"
#include "tests/hosts/support/host.h"

#include <lv2/state/state.h>

enum {
  MOST_SNAPSHOT_KEYS = 16
};

typedef struct {
  char key[64];
  cq_bytes value;
} snapshot_entry;

// Starts zeroed, and is then a preset that lists only ports.
typedef struct {
  snapshot_entry entries[MOST_SNAPSHOT_KEYS];
  size_t count;
} snapshot;

// Fails unless every value has its proper type, and is plain and portable.
snapshot snapshot_save(host* self);
void snapshot_free(snapshot* saved);

// As in Carla, a key that the plugin leaves out keeps its old value.
void snapshot_save_over(host* self, snapshot* saved);

// As in Carla, each value is freed when the next is retrieved. A HOST_CARLA also leaves the final
// NUL out of the size of a string or a path.
LV2_State_Status snapshot_restore(host* self, snapshot* saved);

// NULL if the key is missing.
cq_bytes* snapshot_find(snapshot* saved, const char* key);

// Adds a key with an empty value.
cq_bytes* snapshot_add(snapshot* saved, const char* key);

bool snapshot_same_bytes(const cq_bytes* a, const cq_bytes* b);

// Whether the plugin would now save the same memory.
bool snapshot_is_current(host* self, snapshot* saved);

// Fails unless the plugin would now save a first take whose notes all have this tempo.
void snapshot_assert_tempo(host* self, float tempo);

// The state of a plugin that has heard only this melody, from the start of the song.
snapshot snapshot_of_melody(const char* text);

#endif
