#include "engine/partner/memories.h"

#include <stdlib.h>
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
    free(undo->journals[slot].data);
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

// Takes `edited` over, whatever `status` its making had.
static cq_status replace(cq_memories* memories, cq_slot slot, cq_journal* edited, cq_status status)
{
  cq_bytes before = {0};
  if (status == CQ_OK) {
    status = cq_journal_write(journal_of(memories, slot), NULL, 0, &before);
  }
  if (status != CQ_OK) {
    free(before.data);
    cq_journal_free(edited);
    return status;
  }
  cq_memory_replace_journal(memories->slots[slot], edited);
  cq_undo* undo = push_undo(memories);
  undo->journals[slot] = before;
  undo->later_takes = take_count(memories);
  return CQ_OK;
}

cq_status cq_memories_delete_takes(cq_memories* memories, size_t first, size_t end)
{
  const cq_journal* journal = journal_of(memories, CQ_SLOT_MEMORY);
  if (first >= end || end > take_count(memories)) {
    return CQ_OK;
  }
  cq_journal* edited = cq_journal_new();
  cq_status status = edited ? cq_journal_add_takes(edited, journal, 0, first) : CQ_NO_MEMORY;
  if (status == CQ_OK) {
    status = cq_journal_add_takes(edited, journal, end, take_count(memories));
  }
  return replace(memories, CQ_SLOT_MEMORY, edited, status);
}

cq_status cq_memories_make_style(cq_memories* memories)
{
  if (!take_count(memories)) {
    return CQ_OK;
  }
  const cq_journal* journal = journal_of(memories, CQ_SLOT_MEMORY);
  cq_journal* style = cq_journal_new();
  const cq_status status =
      style ? cq_journal_add_takes(style, journal, 0, take_count(memories)) : CQ_NO_MEMORY;
  return replace(memories, CQ_SLOT_OWN_STYLE, style, status);
}

cq_status cq_memories_undo(cq_memories* memories)
{
  if (!memories->undo_count) {
    return CQ_OK;
  }
  cq_undo* undo = &memories->undos[memories->undo_count - 1];
  cq_journal* journals[CQ_SLOT_COUNT] = {0};
  cq_status status = CQ_OK;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && status == CQ_OK; ++slot) {
    if (undo->journals[slot].size) {
      status =
          cq_journal_read(undo->journals[slot].data, undo->journals[slot].size, &journals[slot]);
    }
  }
  if (status == CQ_OK && journals[CQ_SLOT_MEMORY]) {
    status = cq_journal_add_takes(journals[CQ_SLOT_MEMORY], journal_of(memories, CQ_SLOT_MEMORY),
                                  undo->later_takes, take_count(memories));
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (status == CQ_OK && journals[slot]) {
      cq_memory_replace_journal(memories->slots[slot], journals[slot]);
    } else {
      cq_journal_free(journals[slot]);
    }
  }
  if (status == CQ_OK) {
    free_undo(undo);
    --memories->undo_count;
  }
  return status;
}

// Whether the slot holds something that the new memory would lose. `before` is then its journal.
static bool would_lose(const cq_memories* memories, cq_slot slot, const cq_memory* memory,
                       cq_bytes* before)
{
  const cq_journal* old = journal_of(memories, slot);
  const cq_journal* new = cq_memory_journal(memory);
  if (!cq_journal_note_count(old) || cq_journal_write(old, NULL, 0, before) != CQ_OK) {
    return false;
  }
  cq_bytes after = {0};
  const bool same = cq_journal_note_count(old) == cq_journal_note_count(new) &&
                    cq_journal_write(new, NULL, 0, &after) == CQ_OK && after.size == before->size &&
                    !memcmp(after.data, before->data, after.size);
  free(after.data);
  return !same;
}

void cq_memories_adopt(cq_memories* memories, cq_slot slot, cq_memory* memory)
{
  // Presets tried one after another are one edit, so that one undo brings the player's own back.
  cq_undo* undo = memories->undo_count ? &memories->undos[memories->undo_count - 1] : NULL;
  if (undo && (!undo->restore || undo->later_takes != take_count(memories))) {
    undo = NULL;
  }
  cq_bytes before = {0};
  if (!(undo && undo->journals[slot].size) && would_lose(memories, slot, memory, &before)) {
    undo = undo ? undo : push_undo(memories);
    undo->restore = true;
    undo->journals[slot] = before;
  } else {
    free(before.data);
  }
  cq_memory_free(memories->slots[slot]);
  memories->slots[slot] = memory;
  if (undo) {
    undo->later_takes = take_count(memories);
  }
}
