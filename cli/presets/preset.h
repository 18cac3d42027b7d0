// Preset bundles: what `train` writes, and what a host's Save Preset does.
// A `const char*` result is NULL, or the cause of failure.

#ifndef CQ_PRESETS_PRESET_H
#define CQ_PRESETS_PRESET_H

#include "consequent/partner.h"
#include "files/files.h"
#include "hosting/controls.h"

typedef struct {
  cq_bytes stored[CQ_SLOT_COUNT];      // Each journal's bytes, or none if the preset leaves it out
  cq_journal* journals[CQ_SLOT_COUNT]; // The same decoded. One that is left out is empty
  cq_settings settings;
  cq_file_name network; // The ensemble's, or empty
} cq_preset;

// The state key of each slot's journal, and its name for people. The names end with NULL.
extern const char* const cq_slot_keys[CQ_SLOT_COUNT];
extern const char* const cq_slot_names[CQ_SLOT_COUNT + 1];

// Reads a bundle that holds one preset of the plugin, or for NULL makes an empty preset. Either way
// the caller frees it.
const char* cq_preset_read(const char* bundle, cq_preset* preset);
void cq_preset_free(cq_preset* preset);

// Writes a preset's settings, network and own style, whole or not at all. A new preset is named
// after its bundle. If the bundle holds one of the plugin's presets already, everything else in it
// is kept, though `drop_memory` removes its memory. Any other folder must be empty.
const char* cq_preset_write(const char* bundle, const cq_preset* preset, bool drop_memory);

#endif
