// Preset bundles: what `train` writes, and what a host's Save Preset does.

#ifndef CQ_CLI_PRESET_H
#define CQ_CLI_PRESET_H

#include "engine/partner.h"

// Learns a bundle's journals. A slot that the preset leaves out gets NULL. Returns NULL, or the
// cause of failure, and then every slot has NULL. The caller frees the memories.
const char* cq_preset_read_memories(const char* bundle, cq_memory* memories[CQ_SLOT_COUNT]);

#endif
