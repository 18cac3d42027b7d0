#include "partner/memories.h"

#include <string.h>

static const cq_journal* journal_of(const cq_memories* memories, cq_slot slot)
{
  return cq_memory_journal(memories->slots[slot]);
}

static size_t take_count(const cq_memories* memories)
{
  return cq_journal_take_count(journal_of(memories, CQ_SLOT_MEMORY));
}

static void free_undo(cq_undo* undo)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_journal_free(undo->lost[slot]);
  }
}

void cq_memories_free(cq_memories* memories)
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_memory_free(memories->slots[slot]);
  }
  for (size_t i = 0; i < memories->undo_count; ++i) {
    free_undo(&memories->undos[i]);
  }
}

static cq_undo* push_undo(cq_memories* memories)
{
  if (memories->undo_count == CQ_MOST_UNDOS) {
    free_undo(&memories->undos[0]);
    memmove(memories->undos, memories->undos + 1, --memories->undo_count * sizeof(cq_undo));
  }
  cq_undo* undo = &memories->undos[memories->undo_count++];
  *undo = (cq_undo){0};
  return undo;
}

cq_status cq_memories_delete_takes(cq_memories* memories, size_t first, size_t end)
{
  if (first >= end || end > take_count(memories)) {
    return CQ_OK;
  }
  cq_journal* lost = cq_journal_new();
  const cq_status status =
      lost ? cq_memory_exchange(memories->slots[CQ_SLOT_MEMORY], first, end, lost) : CQ_NO_MEMORY;
  if (status == CQ_OK) {
    *push_undo(memories) = (cq_undo){{[CQ_SLOT_MEMORY] = lost}, first, first, false};
  } else {
    cq_journal_free(lost);
  }
  return status;
}

cq_status cq_memories_make_style(cq_memories* memories)
{
  if (!take_count(memories)) {
    return CQ_OK;
  }
  cq_journal* style = cq_journal_snapshot(journal_of(memories, CQ_SLOT_MEMORY), NULL, 0);
  if (!style) {
    return CQ_NO_MEMORY;
  }
  push_undo(memories)->lost[CQ_SLOT_OWN_STYLE] =
      cq_memory_replace_journal(memories->slots[CQ_SLOT_OWN_STYLE], style);
  return CQ_OK;
}

cq_status cq_memories_undo(cq_memories* memories)
{
  if (!memories->undo_count) {
    return CQ_OK;
  }
  cq_undo* undo = &memories->undos[memories->undo_count - 1];
  if (undo->lost[CQ_SLOT_MEMORY]) {
    const cq_status status =
        cq_memory_exchange(memories->slots[CQ_SLOT_MEMORY], undo->earlier_takes, undo->later_takes,
                           undo->lost[CQ_SLOT_MEMORY]);
    if (status != CQ_OK) {
      return status;
    }
  }
  cq_journal** style = &undo->lost[CQ_SLOT_OWN_STYLE];
  if (*style) {
    *style = cq_memory_replace_journal(memories->slots[CQ_SLOT_OWN_STYLE], *style);
  }
  free_undo(undo);
  --memories->undo_count;
  return CQ_OK;
}

void cq_memories_adopt(cq_memories* memories, cq_slot slot, cq_memory* memory)
{
  // Presets tried one after another are one edit, so that one undo brings the player's own back.
  cq_undo* undo = memories->undo_count ? &memories->undos[memories->undo_count - 1] : NULL;
  if (undo && (!undo->restore || undo->later_takes != take_count(memories))) {
    undo = NULL;
  }
  const cq_journal* old = journal_of(memories, slot);
  // Even an empty memory must come back, if earlier edits are to be undone in it.
  const bool matters =
      cq_journal_note_count(old) || (slot == CQ_SLOT_MEMORY && memories->undo_count);
  if (!(undo && undo->lost[slot]) && matters &&
      !cq_journal_equals(old, cq_memory_journal(memory))) {
    undo = undo ? undo : push_undo(memories);
    undo->restore = true;
    undo->lost[slot] = cq_memory_replace_journal(memories->slots[slot], NULL);
  }
  cq_memory_free(memories->slots[slot]);
  memories->slots[slot] = memory;
  if (undo) {
    undo->later_takes = take_count(memories);
  }
}
