#include "memory/journal/edits.h"

#include <stdlib.h>
#include <string.h>

static void free_slots(cq_takes slots[CQ_SLOT_COUNT])
{
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_takes_free(&slots[slot]);
  }
}

static void remove_edit(cq_edits* edits, size_t index)
{
  cq_edit* edit = &edits->list[index];
  free_slots(edit->before.slots);
  memmove(edit, edit + 1, (--edits->count - index) * sizeof(cq_edit));
}

void cq_edits_clear(cq_edits* edits)
{
  while (edits->count) {
    remove_edit(edits, edits->count - 1);
  }
  free_slots(edits->rest);
}

void cq_edits_free(cq_edits* edits)
{
  if (edits) {
    cq_edits_clear(edits);
    free_slots(edits->now.slots);
    free_slots(edits->aside);
    free(edits);
  }
}

// Copies the list and what is set aside, into edits whose list is empty. False if memory runs out.
static bool copy_list(cq_edits* to, const cq_edits* from)
{
  bool failed = false;
  to->count = from->count;
  memcpy(to->list, from->list, sizeof(to->list));
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    for (size_t i = 0; i < from->count; ++i) {
      to->list[i].before.slots[slot] = cq_takes_copy(&from->list[i].before.slots[slot]);
      failed |= to->list[i].before.slots[slot].failed;
    }
    cq_takes_splice(&to->rest[slot], 0, 0, &from->rest[slot]);
    failed |= to->rest[slot].failed;
  }
  to->now.loaded_takes = from->now.loaded_takes;
  to->now.trained_style = from->now.trained_style;
  return !failed;
}

cq_edits* cq_edits_copy(const cq_edits* edits)
{
  cq_edits* copy = calloc(1, sizeof(cq_edits));
  if (copy && !copy_list(copy, edits)) {
    cq_edits_free(copy);
    return NULL;
  }
  return copy;
}

static bool is_trained(const cq_contents* contents, cq_slot slot)
{
  return slot == CQ_SLOT_OWN_STYLE && contents->trained_style;
}

const cq_takes* cq_edit_set_aside(const cq_edit* edit, cq_slot slot)
{
  const cq_takes* takes = &edit->before.slots[slot];
  const bool kept = edit->kind != CQ_EDIT_DELETION && !is_trained(&edit->before, slot);
  return kept && takes->span_count ? takes : NULL;
}

// Puts back in a slot what a replacement took from it, and sets aside what it had put there. Takes
// that were played since stay.
static void reverse(cq_edits* edits, const cq_edit* edit, cq_contents* after, cq_slot slot)
{
  cq_takes* takes = &after->slots[slot];
  const size_t loaded = slot == CQ_SLOT_MEMORY ? after->loaded_takes : takes->span_count;
  cq_takes removed = {0};
  cq_takes_append(&removed, takes, 0, is_trained(after, slot) ? 0 : loaded);
  cq_takes_splice(takes, 0, loaded, &edit->before.slots[slot]);
  cq_takes_unite(&edits->rest[slot], &removed);
  edits->rest[slot].failed |= takes->failed;
  cq_takes_free(&removed);
  if (slot == CQ_SLOT_MEMORY) {
    after->loaded_takes = edit->before.loaded_takes;
  } else {
    after->trained_style = edit->before.trained_style;
  }
}

// Makes one edit of two replacements in a row, so that one Undo reverses both.
static void merge_with_next(cq_edits* edits, size_t index)
{
  cq_edit* older = &edits->list[index];
  cq_edit* newer = older + 1;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (older->changed[slot]) {
      reverse(edits, older, &newer->before, slot);
      newer->changed[slot] = true;
    }
  }
  remove_edit(edits, index);
}

static cq_edit* add_edit(cq_edits* edits, cq_edit_kind kind)
{
  if (edits->count == CQ_MOST_EDITS) {
    if (edits->list[0].kind == CQ_EDIT_DELETION) {
      remove_edit(edits, 0);
    } else if (edits->list[1].kind == CQ_EDIT_DELETION) {
      remove_edit(edits, 1);
    } else {
      merge_with_next(edits, 0);
    }
  }
  cq_edit* edit = &edits->list[edits->count++];
  *edit = (cq_edit){.kind = kind,
                    .before = {.loaded_takes = edits->now.loaded_takes,
                               .trained_style = edits->now.trained_style}};
  return edit;
}

void cq_edits_delete(cq_edits* edits, size_t first, size_t end)
{
  cq_contents* now = &edits->now;
  cq_edit* edit = add_edit(edits, CQ_EDIT_DELETION);
  edit->changed[CQ_SLOT_MEMORY] = true;
  edit->first_take = first;
  cq_takes_append(&edit->before.slots[CQ_SLOT_MEMORY], &now->slots[CQ_SLOT_MEMORY], first, end);
  cq_takes_splice(&now->slots[CQ_SLOT_MEMORY], first, end, &(cq_takes){0});
  now->loaded_takes -= CQ_MIN(end, now->loaded_takes) - CQ_MIN(first, now->loaded_takes);
}

static void replace(cq_edits* edits, cq_edit* edit, cq_slot slot, const cq_takes* takes)
{
  edit->changed[slot] = true;
  edit->before.slots[slot] = edits->now.slots[slot];
  edits->now.slots[slot] = cq_takes_copy(takes);
}

void cq_edits_make_style(cq_edits* edits)
{
  replace(edits, add_edit(edits, CQ_EDIT_REPLACEMENT), CQ_SLOT_OWN_STYLE,
          &edits->now.slots[CQ_SLOT_MEMORY]);
  edits->now.trained_style = false;
}

static size_t note_count(const cq_takes* takes)
{
  return takes ? takes->note_count : 0;
}

static bool belongs_to(const cq_edits* saved, const cq_takes* const journals[CQ_SLOT_COUNT])
{
  const cq_takes* memory = journals[CQ_SLOT_MEMORY];
  return saved && memory && saved->now.loaded_takes <= memory->span_count &&
         saved->saved_notes[CQ_SLOT_MEMORY] == memory->note_count &&
         saved->saved_notes[CQ_SLOT_OWN_STYLE] == note_count(journals[CQ_SLOT_OWN_STYLE]);
}

void cq_edits_gather(const cq_edits* edits, cq_slot slot, cq_takes* takes)
{
  for (size_t i = 0; i < edits->count; ++i) {
    if (cq_edit_set_aside(&edits->list[i], slot)) {
      cq_takes_unite(takes, &edits->list[i].before.slots[slot]);
    }
  }
}

void cq_edits_load(cq_edits* edits, const cq_takes* const journals[CQ_SLOT_COUNT],
                   const cq_edits* saved, bool trained_style)
{
  cq_contents* now = &edits->now;
  const size_t takes_before = now->slots[CQ_SLOT_MEMORY].span_count;
  const bool unused =
      !cq_edits_can_undo(edits) && !takes_before && !now->slots[CQ_SLOT_OWN_STYLE].span_count;
  const bool reopened = unused && belongs_to(saved, journals);
  cq_edit* load = NULL;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_takes* present = &now->slots[slot];
    if (!note_count(journals[slot]) || cq_takes_equal(present, journals[slot])) {
      continue;
    }
    // Replacing an empty memory is an edit too, if there are earlier edits that Undo must reach.
    const bool replaces = present->span_count || (slot == CQ_SLOT_MEMORY && edits->count);
    if (replaces) {
      load = load ? load : add_edit(edits, CQ_EDIT_LOAD);
      replace(edits, load, slot, journals[slot]);
    } else {
      cq_takes_splice(present, 0, 0, journals[slot]);
    }
    if (slot == CQ_SLOT_MEMORY) {
      now->loaded_takes = present->span_count;
    } else {
      now->trained_style = belongs_to(saved, journals) ? saved->now.trained_style : trained_style;
    }
  }
  if (load) {
    load->takes_after = now->slots[CQ_SLOT_MEMORY].span_count;
    // Presets that are tried one after another are one edit, so that one Undo brings the player's
    // own memory back.
    if (edits->count > 1 && load[-1].kind == CQ_EDIT_LOAD && load[-1].takes_after == takes_before) {
      merge_with_next(edits, edits->count - 2);
    }
  }
  if (reopened) {
    edits->rest[CQ_SLOT_MEMORY].failed |= !copy_list(edits, saved);
  }
  // This instance has been used, so the saved edits cannot be reversed one by one. Their takes are
  // set aside all the same.
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && saved && !reopened; ++slot) {
    cq_edits_gather(saved, slot, &edits->rest[slot]);
    cq_takes_unite(&edits->rest[slot], &saved->rest[slot]);
  }
}

bool cq_edits_can_undo(const cq_edits* edits)
{
  return edits->count || edits->rest[CQ_SLOT_MEMORY].span_count ||
         edits->rest[CQ_SLOT_OWN_STYLE].span_count;
}

void cq_edits_undo(cq_edits* edits)
{
  cq_contents* now = &edits->now;
  if (!edits->count) {
    now->trained_style &= !edits->rest[CQ_SLOT_OWN_STYLE].span_count;
    for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
      cq_takes_splice(&now->slots[slot], 0, 0, &edits->rest[slot]);
    }
    free_slots(edits->rest);
    return;
  }
  const cq_edit* edit = &edits->list[edits->count - 1];
  if (edit->kind == CQ_EDIT_DELETION) {
    cq_takes_splice(&now->slots[CQ_SLOT_MEMORY], edit->first_take, edit->first_take,
                    &edit->before.slots[CQ_SLOT_MEMORY]);
    now->loaded_takes = edit->before.loaded_takes;
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && edit->kind != CQ_EDIT_DELETION; ++slot) {
    if (edit->changed[slot]) {
      reverse(edits, edit, now, slot);
    }
  }
  remove_edit(edits, edits->count - 1);
}

// Leaves in `takes` only those that `held` lacks, and adds them to `held`.
static void add_what_is_missing(cq_takes* held, cq_takes* takes)
{
  const size_t first = held->span_count;
  cq_takes_unite(held, takes);
  cq_takes_free(takes);
  cq_takes_append(takes, held, first, held->span_count);
}

static cq_status finish_slot(cq_edits* edits, cq_slot slot)
{
  const cq_takes* present = &edits->now.slots[slot];
  cq_takes held = is_trained(&edits->now, slot) ? (cq_takes){0} : cq_takes_copy(present);
  const size_t first_aside = held.span_count;
  cq_edits_gather(edits, slot, &held);
  add_what_is_missing(&held, &edits->rest[slot]);
  cq_takes_append(&edits->aside[slot], &held, first_aside, held.span_count);

  bool failed = held.failed || present->failed;
  failed |= edits->rest[slot].failed || edits->aside[slot].failed;
  for (size_t i = 0; i < edits->count; ++i) {
    failed |= edits->list[i].before.slots[slot].failed;
  }
  const bool full = CQ_MAX(held.note_count, present->note_count) > CQ_MOST_JOURNAL_NOTES;
  cq_takes_free(&held);
  return failed ? CQ_NO_MEMORY : full ? CQ_FULL : CQ_OK;
}

cq_status cq_edits_finish(cq_edits* edits)
{
  // A style that was only a copy of the memory need not be set aside while the memory has its
  // takes.
  cq_takes* style = &edits->rest[CQ_SLOT_OWN_STYLE];
  if (style->span_count) {
    cq_takes held = cq_takes_copy(&edits->now.slots[CQ_SLOT_MEMORY]);
    add_what_is_missing(&held, style);
    cq_takes_free(&held);
  }
  return cq_first_fault(finish_slot(edits, CQ_SLOT_MEMORY), finish_slot(edits, CQ_SLOT_OWN_STYLE));
}
