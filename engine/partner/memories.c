#include "partner/memories.h"

#include <stdlib.h>

bool cq_memories_init(cq_memories* memories)
{
  *memories = (cq_memories){{cq_memory_new(cq_journal_new())}, calloc(1, sizeof(cq_edits))};
  return memories->slots[CQ_SLOT_MEMORY] && memories->edits;
}

void cq_memories_free(cq_memories* memories)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory_free(memories->slots[slot]);
  }
  cq_edits_free(memories->edits);
}

static const cq_takes* takes_of(const cq_memory* memory)
{
  static const cq_takes none;
  return memory ? cq_journal_takes(cq_memory_journal(memory)) : &none;
}

bool cq_restored_has_notes(const cq_restored* restored, cq_slot slot)
{
  return takes_of(restored->memories[slot])->note_count > 0;
}

static cq_edits* begin_edit(const cq_memories* memories)
{
  cq_edits* edits = cq_edits_copy(memories->edits);
  for (cq_slot slot = 0; edits && slot < CQ_SLOT_COUNT; ++slot) {
    edits->now.slots[slot] = cq_takes_copy(takes_of(memories->slots[slot]));
  }
  return edits;
}

// Puts an edit into effect, and keeps or frees `edits`. A restored memory that has notes is swapped
// with the one in its slot. Any other slot gets a new journal, if its takes were edited.
static cq_status end_edit(cq_memories* memories, cq_edits* edits, cq_restored* restored)
{
  cq_journal* journals[CQ_SLOT_COUNT] = {0};
  cq_status status = edits ? cq_edits_finish(edits) : CQ_NO_MEMORY;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && status == CQ_OK; ++slot) {
    if (!cq_restored_has_notes(restored, slot) &&
        !cq_takes_equal(&edits->now.slots[slot], takes_of(memories->slots[slot]))) {
      cq_memory** memory = &memories->slots[slot];
      *memory = *memory ? *memory : cq_memory_new(cq_journal_new());
      journals[slot] = *memory ? cq_journal_of_takes(&edits->now.slots[slot]) : NULL;
      status = journals[slot] ? CQ_OK : CQ_NO_MEMORY;
    }
    cq_takes_free(&edits->now.slots[slot]);
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory* present = memories->slots[slot];
    if (status != CQ_OK) {
      cq_journal_free(journals[slot]);
    } else if (journals[slot]) {
      cq_memory_replace_journal(present, journals[slot]);
    } else if (cq_restored_has_notes(restored, slot)) {
      memories->slots[slot] = restored->memories[slot];
      restored->memories[slot] = present;
    }
  }
  if (status != CQ_OK) {
    cq_edits_free(edits);
    return status;
  }
  cq_edits_free(memories->edits);
  memories->edits = edits;
  cq_memory_reserve(memories->slots[CQ_SLOT_MEMORY], edits->aside[CQ_SLOT_MEMORY].note_count);
  return CQ_OK;
}

cq_status cq_memories_edit(cq_memories* memories, cq_command_id command, size_t first, size_t end)
{
  const size_t takes = takes_of(memories->slots[CQ_SLOT_MEMORY])->span_count;
  cq_edits* edits = begin_edit(memories);
  if (!edits) {
    return CQ_NO_MEMORY;
  }
  if (command == CQ_COMMAND_UNDO) {
    cq_edits_undo(edits);
  } else if (command == CQ_COMMAND_FORGET_SET_ASIDE) {
    cq_edits_clear(edits);
  } else if (command == CQ_COMMAND_MAKE_STYLE && takes) {
    cq_edits_make_style(edits);
  } else if (first < end && end <= takes) {
    cq_edits_delete(edits, first, end);
  }
  return end_edit(memories, edits, &(cq_restored){0});
}

cq_status cq_memories_restore(cq_memories* memories, cq_restored restored)
{
  const cq_memory* memory = restored.memories[CQ_SLOT_MEMORY];
  const cq_takes* const journals[CQ_SLOT_COUNT] = {memory ? takes_of(memory) : NULL,
                                                   takes_of(restored.memories[CQ_SLOT_OWN_STYLE])};
  cq_edits* edits = begin_edit(memories);
  if (edits) {
    cq_edits_load(edits, journals, restored.edits, restored.trained);
  }
  const cq_status status = end_edit(memories, edits, &restored);
  cq_memories_free(&(cq_memories){
      {restored.memories[CQ_SLOT_MEMORY], restored.memories[CQ_SLOT_OWN_STYLE]}, restored.edits});
  return status;
}
