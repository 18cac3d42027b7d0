// Preset bundles: what `train` writes, and what a host's Save Preset does.
// A `const char*` result is NULL, or the cause of failure.

#ifndef CQ_PRESETS_PRESET_H
#define CQ_PRESETS_PRESET_H

#include "consequent/partner.h"

enum {
  CQ_MOST_SETTINGS = 256,
  CQ_SYMBOL_SIZE = 64
};

// The value of a control port.
typedef struct {
  char symbol[CQ_SYMBOL_SIZE];
  float value;
} cq_setting;

// Starts zeroed.
typedef struct {
  cq_bytes journals[CQ_SLOT_COUNT]; // Empty where the preset leaves one out
  cq_setting settings[CQ_MOST_SETTINGS];
  size_t setting_count;
  char* network; // The path of the ensemble's, or NULL
} cq_preset;

// The state key of a slot's journal, and its name for people.
const char* cq_slot_key(cq_slot slot);
const char* cq_slot_name(cq_slot slot);

// Reads a bundle that holds one preset of the plugin. Either way the caller frees it.
const char* cq_preset_read(const char* bundle, cq_preset* preset);
void cq_preset_free(cq_preset* preset);

// Empties the journals, and keeps the rest.
void cq_preset_drop_journals(cq_preset* preset);

// Adds a setting, or changes the one with that symbol. False if there is no room for it.
bool cq_preset_set(cq_preset* preset, const char* symbol, float value);

// Decodes the journals; one that is left out comes back empty. Either way the caller frees them.
const char* cq_preset_journals(const cq_preset* preset, cq_journal* journals[CQ_SLOT_COUNT]);

// Learns a bundle's journals. A slot that the preset leaves out gets NULL, and after a failure
// every slot has NULL. The caller frees the memories.
const char* cq_preset_read_memories(const char* bundle, cq_memory* memories[CQ_SLOT_COUNT]);
void cq_preset_free_memories(cq_memory* memories[CQ_SLOT_COUNT]);

// Those memories, evenly blended.
cq_layers cq_preset_layers(cq_memory* const memories[CQ_SLOT_COUNT]);

// Writes a bundle whole or not at all, and names a new preset after it. In a bundle that holds one
// of the plugin's presets already, it changes only what `preset` has, and with `drop_memory`
// removes the memory. It refuses any other folder that is not empty.
const char* cq_preset_write(const char* bundle, const cq_preset* preset, bool drop_memory);

#endif
