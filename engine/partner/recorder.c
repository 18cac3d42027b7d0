#include "partner/recorder.h"

#include "consequent/base.h"

#include <stdlib.h>

// Hosts deliver automation up to a block after a note that is drawn at the same time.
static const double late_switch_seconds = 0.05;

enum {
  UNCOUNTED,
  COUNTED
};

static size_t journal_size(const cq_recorder* recorder)
{
  return cq_journal_note_count(cq_memory_journal(recorder->memory));
}

static void recount(cq_recorder* recorder, size_t size_before, cq_status status)
{
  const size_t size = journal_size(recorder);
  recorder->changes += size != size_before;
  const size_t room = cq_journal_room(cq_memory_journal(recorder->memory));
  recorder->notes_learnt = CQ_CLAMP(size + recorder->expected, recorder->notes_learnt, size + room);
  recorder->status = room ? cq_first_fault(status, recorder->status) : CQ_FULL;
}

void cq_recorder_start(cq_recorder* recorder, cq_moment now)
{
  recorder->on = true;
  recorder->from_seconds = now.seconds - late_switch_seconds;
}

void cq_recorder_stop(cq_recorder* recorder, cq_moment now, const cq_unsettled* unsettled)
{
  for (size_t i = 0; i < unsettled->count; ++i) {
    if (unsettled->notes[i].seconds < now.seconds - late_switch_seconds) {
      cq_recorder_record(recorder, &unsettled->notes[i]);
    }
  }
  cq_recorder_end_take(recorder);
  recorder->on = false;
}

uint32_t cq_recorder_expect(cq_recorder* recorder, const cq_played* struck)
{
  const size_t size = journal_size(recorder);
  const cq_journal* journal = cq_memory_journal(recorder->memory);
  if (!recorder->on || !cq_journal_room(journal) || cq_journal_holds(journal, struck)) {
    return UNCOUNTED;
  }
  if (!recorder->in_take) {
    recorder->status = CQ_OK;
  }
  recorder->in_take = true;
  ++recorder->expected;
  ++recorder->changes;
  recount(recorder, size, CQ_OK);
  return COUNTED;
}

void cq_recorder_record(void* handle, const cq_played* played)
{
  cq_recorder* recorder = handle;
  if (recorder->on && played->seconds >= recorder->from_seconds) {
    const size_t size = journal_size(recorder);
    recorder->expected -= played->tag == COUNTED && recorder->expected;
    recount(recorder, size, cq_memory_record(recorder->memory, played));
  }
}

void cq_recorder_end_take(cq_recorder* recorder)
{
  const size_t size = journal_size(recorder);
  recorder->expected = 0;
  recorder->in_take = false;
  recorder->notes_learnt = 0;
  recount(recorder, size, cq_memory_end_take(recorder->memory));
}

void cq_recorder_add(cq_recorder* recorder, const cq_heard* notes, size_t count, cq_origin origin)
{
  cq_note* take = malloc(count * sizeof(cq_note));
  for (size_t i = 0; take && i < count; ++i) {
    take[i] = notes[i].note;
  }
  const size_t size = journal_size(recorder);
  recount(recorder, size,
          take ? cq_memory_add_take(recorder->memory, take, count, origin) : CQ_NO_MEMORY);
  free(take);
}

cq_journal* cq_recorder_snapshot(const cq_recorder* recorder, const cq_unsettled* unsettled)
{
  cq_played pending[CQ_TRANSCRIBER_NOTES];
  size_t count = 0;
  for (size_t i = 0; i < unsettled->count && recorder->on; ++i) {
    if (unsettled->notes[i].seconds >= recorder->from_seconds) {
      pending[count++] = unsettled->notes[i];
    }
  }
  return cq_journal_snapshot(cq_memory_journal(recorder->memory), pending, count);
}
