// The two memories, the musician's edits to them, and the way back from each edit.

#ifndef CQ_PARTNER_MEMORIES_H
#define CQ_PARTNER_MEMORIES_H

#include "consequent/partner.h"

enum {
  CQ_MOST_UNDOS = 8
};

typedef struct {
  cq_journal* lost[CQ_SLOT_COUNT]; // The takes that each slot lost, or NULL
  size_t earlier_takes;            // Of the memory's takes, so many came before those
  size_t later_takes;              // And those from here on come after them
  bool restore;
} cq_undo;

// Starts zeroed, but for `slots`, which it owns.
typedef struct {
  cq_memory* slots[CQ_SLOT_COUNT];
  cq_undo undos[CQ_MOST_UNDOS]; // Oldest first
  size_t undo_count;
} cq_memories;

void cq_memories_free(cq_memories* memories);

// End the open take before any of these. Each does all that it says, or nothing.
cq_status cq_memories_delete_takes(cq_memories* memories, size_t first, size_t end);
cq_status cq_memories_make_style(cq_memories* memories);

// What has been learnt since the edit stays.
cq_status cq_memories_undo(cq_memories* memories);

// Always takes the memory over.
void cq_memories_adopt(cq_memories* memories, cq_slot slot, cq_memory* memory);

#endif
