#include "partner/memories.h"

void cq_memories_free(cq_memories* memories)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory_free(memories->slots[slot]);
  }
  cq_edits_free(memories->edits);
}

const cq_edits* cq_memories_edits(const cq_memories* memories)
{
  static const cq_edits none;
  return memories->edits ? memories->edits : &none;
}

static const cq_takes* takes_of(const cq_memory* memory)
{
  return memory ? cq_journal_takes(cq_memory_journal(memory)) : NULL;
}

static cq_edits* begin_edit(const cq_memories* memories)
{
  const cq_takes* const journals[CQ_SLOT_COUNT] = {takes_of(memories->slots[CQ_SLOT_MEMORY]),
                                                   takes_of(memories->slots[CQ_SLOT_OWN_STYLE])};
  return cq_edits_begin(cq_memories_edits(memories), journals);
}

// Takes over `edits`, and frees the ones that they replace.
static void keep_edits(cq_memories* memories, cq_edits* edits)
{
  cq_edits_free(memories->edits);
  memories->edits = edits;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_takes_free(&edits->now.slots[slot]);
  }
  cq_memory_reserve(memories->slots[CQ_SLOT_MEMORY], edits->aside[CQ_SLOT_MEMORY].note_count);
}

// Gives each memory that was edited its new journal.
static cq_status end_edit(cq_memories* memories, cq_edits* edits)
{
  cq_journal* journals[CQ_SLOT_COUNT] = {0};
  cq_status status = edits ? cq_edits_finish(edits) : CQ_NO_MEMORY;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && status == CQ_OK; ++slot) {
    if (!cq_takes_equal(&edits->now.slots[slot], takes_of(memories->slots[slot]))) {
      journals[slot] = cq_journal_of_takes(&edits->now.slots[slot]);
      status = journals[slot] ? CQ_OK : CQ_NO_MEMORY;
    }
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (status != CQ_OK) {
      cq_journal_free(journals[slot]);
    } else if (journals[slot]) {
      cq_memory_replace_journal(memories->slots[slot], journals[slot]);
    }
  }
  if (status == CQ_OK) {
    keep_edits(memories, edits);
  } else {
    cq_edits_free(edits);
  }
  return status;
}

static cq_status make_edit(cq_memories* memories, void (*edit)(cq_edits*))
{
  cq_edits* edits = begin_edit(memories);
  if (edits) {
    edit(edits);
  }
  return end_edit(memories, edits);
}

cq_status cq_memories_delete_takes(cq_memories* memories, size_t first, size_t end)
{
  if (first >= end || end > takes_of(memories->slots[CQ_SLOT_MEMORY])->span_count) {
    return CQ_OK;
  }
  cq_edits* edits = begin_edit(memories);
  if (edits) {
    cq_edits_delete(edits, first, end);
  }
  return end_edit(memories, edits);
}

cq_status cq_memories_make_style(cq_memories* memories)
{
  const bool empty = !takes_of(memories->slots[CQ_SLOT_MEMORY])->span_count;
  return empty ? CQ_OK : make_edit(memories, cq_edits_make_style);
}

cq_status cq_memories_undo(cq_memories* memories)
{
  return make_edit(memories, cq_edits_undo);
}

cq_status cq_memories_forget_set_aside(cq_memories* memories)
{
  return make_edit(memories, cq_edits_clear);
}

bool cq_restored_has_notes(const cq_restored* restored, cq_slot slot)
{
  return restored->memories[slot] && takes_of(restored->memories[slot])->note_count;
}

cq_status cq_memories_restore(cq_memories* memories, cq_restored* restored)
{
  const cq_takes* const journals[CQ_SLOT_COUNT] = {takes_of(restored->memories[CQ_SLOT_MEMORY]),
                                                   takes_of(restored->memories[CQ_SLOT_OWN_STYLE])};
  cq_edits* edits = begin_edit(memories);
  if (!edits) {
    return CQ_NO_MEMORY;
  }
  cq_edits_load(edits, journals, restored->edits, restored->trained);
  const cq_status status = cq_edits_finish(edits);
  if (status != CQ_OK) {
    cq_edits_free(edits);
    return status;
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (cq_restored_has_notes(restored, slot)) {
      cq_memory_free(memories->slots[slot]);
      memories->slots[slot] = restored->memories[slot];
      restored->memories[slot] = NULL;
    }
  }
  keep_edits(memories, edits);
  return CQ_OK;
}
