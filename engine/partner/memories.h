// The two memories, and the musician's edits to them.

#ifndef CQ_PARTNER_MEMORIES_H
#define CQ_PARTNER_MEMORIES_H

#include "consequent/partner.h"
#include "memory/journal/edits.h"
#include "memory/memory.h"

// Starts zeroed, but for `slots`, which it owns.
typedef struct {
  cq_memory* slots[CQ_SLOT_COUNT];
  cq_edits* edits; // NULL before the first
} cq_memories;

void cq_memories_free(cq_memories* memories);

// End the open take before any of these. Each does all that it says, or nothing.
cq_status cq_memories_delete_takes(cq_memories* memories, size_t first, size_t end);
cq_status cq_memories_make_style(cq_memories* memories);
cq_status cq_memories_undo(cq_memories* memories);
cq_status cq_memories_forget_set_aside(cq_memories* memories);

// Takes the memories that it uses out of `restored`. The open take need only be ended if the
// memory is replaced.
cq_status cq_memories_restore(cq_memories* memories, cq_restored* restored);

const cq_edits* cq_memories_edits(const cq_memories* memories);

#endif
