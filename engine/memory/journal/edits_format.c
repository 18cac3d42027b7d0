// What is set aside, as bytes. docs/internals/memory.md describes the form. Several edits may hold
// the same take, so each slot's takes are written once, as a journal, and the edits name them by
// number.

#include "memory/journal/edits.h"

#include "memory/journal/journal.h"
#include "support/envelope.h"

#include <stdlib.h>

enum {
  LISTS = CQ_MOST_EDITS + 1, // Of takes, for each slot: the edits' and the rest
  MOST_BYTES_A_NUMBER = 3,
};

static const cq_envelope envelope = {
    .mark = {'C', 'Q', 'S', 'A'},
    .version = 1,
    .largest_body = CQ_SLOT_COUNT * (CQ_LARGEST_JOURNAL +
                                     (size_t)LISTS * MOST_BYTES_A_NUMBER * CQ_MOST_JOURNAL_NOTES),
    .oldest_version = 1,
    .stored = true, // The journals within are compressed already
};

static void write_list(const cq_takes* list, const cq_takes* all, cq_bytes* body)
{
  cq_put_unsigned(body, list ? list->span_count : 0);
  if (list && list->span_count) {
    size_t* places = cq_takes_match(list, all);
    body->failed |= !places;
    for (size_t t = 0; places && t < list->span_count; ++t) {
      cq_put_unsigned(body, places[t]);
    }
    free(places);
  }
}

static bool is_saved(const cq_edit* edit)
{
  return cq_edit_set_aside(edit, CQ_SLOT_MEMORY) || cq_edit_set_aside(edit, CQ_SLOT_OWN_STYLE);
}

static void write_slot(const cq_edits* edits, cq_slot slot, size_t saved_notes, cq_bytes* body)
{
  cq_takes all = {0};
  cq_edits_gather(edits, slot, &all);
  cq_takes_unite(&all, &edits->rest[slot]);
  cq_bytes journal = {0};
  body->failed |= all.failed || (all.span_count && cq_takes_write(&all, &journal) != CQ_OK);
  cq_put_unsigned(body, saved_notes);
  cq_put_unsigned(body, journal.size);
  if (journal.size) {
    cq_put(body, journal.data, journal.size);
  }
  for (const cq_edit* edit = edits->list; edit < edits->list + edits->count; ++edit) {
    if (is_saved(edit)) {
      write_list(cq_edit_set_aside(edit, slot), &all, body);
    }
  }
  write_list(&edits->rest[slot], &all, body);
  free(journal.data);
  cq_takes_free(&all);
}

cq_status cq_edits_write(const cq_edits* edits, cq_journal* const journals[CQ_SLOT_COUNT],
                         cq_bytes* bytes)
{
  cq_bytes body = {0};
  size_t count = 0;
  for (size_t i = 0; i < edits->count; ++i) {
    count += is_saved(&edits->list[i]);
  }
  cq_put_unsigned(&body, count);
  cq_put_unsigned(&body, edits->now.loaded_takes);
  cq_put_unsigned(&body, edits->now.trained_style);
  for (size_t i = 0; i < edits->count; ++i) {
    if (is_saved(&edits->list[i])) {
      cq_put_unsigned(&body, edits->list[i].before.loaded_takes);
    }
  }
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    write_slot(edits, slot, cq_journal_note_count(journals[slot]), &body);
  }
  const cq_status status = cq_envelope_seal(&envelope, &body, bytes);
  free(body.data);
  return status;
}

static cq_status read_list(cq_reader* body, const cq_takes* all, cq_takes* list)
{
  for (uint64_t left = cq_get_unsigned(body, all->span_count); left && !body->failed; --left) {
    const size_t place = (size_t)cq_get_unsigned(body, all->span_count - 1);
    cq_takes_append(list, all, place, place + 1);
  }
  const bool damaged = body->failed || list->note_count > CQ_MOST_JOURNAL_NOTES;
  return list->failed ? CQ_NO_MEMORY : damaged ? CQ_DAMAGED : CQ_OK;
}

static cq_status read_slot(cq_reader* body, cq_edits* edits, cq_slot slot)
{
  edits->saved_notes[slot] = (size_t)cq_get_unsigned(body, CQ_MOST_JOURNAL_NOTES);
  const size_t size = (size_t)cq_get_unsigned(body, CQ_LARGEST_JOURNAL);
  if (size > body->left) {
    return CQ_DAMAGED;
  }
  cq_journal* journal = NULL;
  cq_status status = size ? cq_journal_read(body->data, size, &journal) : CQ_OK;
  body->data += size;
  body->left -= size;
  const cq_takes* all = journal ? cq_journal_takes(journal) : &(cq_takes){0};
  for (cq_edit* edit = edits->list; edit < edits->list + edits->count && !status; ++edit) {
    status = read_list(body, all, &edit->before.slots[slot]);
    edit->changed[slot] = edit->before.slots[slot].span_count > 0;
  }
  status = status ? status : read_list(body, all, &edits->rest[slot]);
  cq_journal_free(journal);
  return status;
}

static cq_status read_body(cq_reader* body, cq_edits* edits)
{
  edits->count = (size_t)cq_get_unsigned(body, CQ_MOST_EDITS);
  edits->now.loaded_takes = (size_t)cq_get_unsigned(body, CQ_MOST_JOURNAL_NOTES);
  edits->now.trained_style = cq_get_unsigned(body, 1);
  for (size_t i = 0; i < edits->count; ++i) {
    edits->list[i].kind = CQ_EDIT_REPLACEMENT;
    edits->list[i].before.loaded_takes = (size_t)cq_get_unsigned(body, CQ_MOST_JOURNAL_NOTES);
  }
  cq_status status = CQ_OK;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && !status; ++slot) {
    status = read_slot(body, edits, slot);
  }
  return status;
}

cq_status cq_edits_read(const void* data, size_t size, cq_edits** edits)
{
  cq_bytes body = {0};
  *edits = calloc(1, sizeof(cq_edits));
  cq_status status = *edits ? cq_envelope_open(&envelope, data, size, &body) : CQ_NO_MEMORY;
  if (status == CQ_OK) {
    status = read_body(&(cq_reader){body.data, body.size, false}, *edits);
  }
  free(body.data);
  if (status != CQ_OK) {
    cq_edits_free(*edits);
    *edits = NULL;
  }
  return status;
}
