// The two memories, and the musician's edits to them.

#ifndef CQ_PARTNER_MEMORIES_H
#define CQ_PARTNER_MEMORIES_H

#include "consequent/partner.h"
#include "memory/journal/edits.h"
#include "memory/memory.h"

// Anyone may read it, and only the functions below replace its parts.
typedef struct {
  cq_memory* slots[CQ_SLOT_COUNT]; // The own style is NULL until it first has notes
  cq_edits* edits;
} cq_memories;

// False if memory runs out. Free it even then.
bool cq_memories_init(cq_memories* memories);
void cq_memories_free(cq_memories* memories);

// Carries out Make style, Undo or Forget set aside, or else deletes the memory's takes from `first`
// to before `end`. End the open take first. It does all of that, or nothing.
cq_status cq_memories_edit(cq_memories* memories, cq_command_id command, size_t first, size_t end);

// As cq_partner_restore. The open take need only be ended if the memory is replaced.
cq_status cq_memories_restore(cq_memories* memories, cq_restored restored);

#endif
