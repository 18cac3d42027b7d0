#include "engine/memory.h"

#include "engine/feedback.h"
#include "engine/motifs/miner.h"

#include <stdlib.h>

// A model, and how far through the journal it is.
typedef struct {
  cq_model* model;
  cq_listener* listener; // Hears the journal, never the player
  size_t faded;          // So many of the journal's first notes are passed over
  size_t take;
  size_t note;
  size_t before_take; // Notes in the earlier takes
  cq_miner miner;
} learner;

struct cq_memory {
  cq_journal* journal;
  size_t horizon;
  learner present;
  learner next; // Has no model unless one is being built
  bool edited;  // The present model is of another journal, and learns no more
};

static void free_learner(learner* pupil)
{
  cq_listener_free(pupil->listener);
  cq_model_free(pupil->model);
  *pupil = (learner){0};
}

static cq_status start_learner(learner* pupil, size_t faded)
{
  *pupil = (learner){.model = cq_model_new(), .listener = cq_listener_new(), .faded = faded};
  if (!pupil->model || !pupil->listener) {
    free_learner(pupil);
    return CQ_NO_MEMORY;
  }
  return CQ_OK;
}

static cq_status learn_settled(learner* pupil)
{
  cq_status status = CQ_OK;
  for (cq_heard heard; cq_listener_next(pupil->listener, &heard);) {
    status = cq_first_fault(status, cq_model_learn(pupil->model, &heard));
    cq_miner_hear(&pupil->miner, &heard);
  }
  return status;
}

static cq_status catch_up(learner* pupil, const cq_journal* journal, size_t most_notes)
{
  const cq_predictability feedback = cq_feedback(pupil->model->cueing);
  const size_t take_count = cq_journal_take_count(journal);
  cq_status status = CQ_OK;
  for (; pupil->take < take_count; ++pupil->take, pupil->note = 0) {
    const cq_take take = cq_journal_take(journal, pupil->take);
    if (take.origin != CQ_ORIGIN_REJECTED && pupil->before_take + take.count > pupil->faded) {
      if (pupil->before_take + pupil->note < pupil->faded) {
        pupil->note = pupil->faded - pupil->before_take;
      }
      for (; pupil->note < take.count && most_notes; ++pupil->note, --most_notes) {
        cq_listener_hear(pupil->listener, &take.notes[pupil->note], 0, &feedback);
        status = cq_first_fault(status, learn_settled(pupil));
      }
      if (pupil->note < take.count ||
          (pupil->take + 1 == take_count && cq_journal_is_open(journal))) {
        break;
      }
      cq_listener_flush(pupil->listener, &feedback);
      status = cq_first_fault(status, learn_settled(pupil));
      status = cq_first_fault(status, cq_model_end_piece(pupil->model));
      cq_miner_flush(&pupil->miner);
      cq_listener_reset(pupil->listener);
    }
    pupil->before_take += take.count;
  }
  return status;
}

// A quarter of the horizon fades at a time, since each step means building the model again.
static size_t faded_notes(const cq_memory* memory)
{
  const size_t count = cq_journal_note_count(memory->journal);
  const size_t step = (memory->horizon + 3) / 4;
  return step && count > memory->horizon ? (count - memory->horizon) / step * step : 0;
}

static cq_status follow_journal(cq_memory* memory, cq_status status)
{
  return memory->edited
             ? status
             : cq_first_fault(status, catch_up(&memory->present, memory->journal, SIZE_MAX));
}

cq_memory* cq_memory_new(cq_journal* journal)
{
  cq_memory* memory = calloc(1, sizeof(cq_memory));
  if (!memory) {
    cq_journal_free(journal);
    return NULL;
  }
  memory->journal = journal;
  if (!journal || start_learner(&memory->present, 0) != CQ_OK ||
      follow_journal(memory, CQ_OK) != CQ_OK) {
    cq_memory_free(memory);
    return NULL;
  }
  return memory;
}

void cq_memory_free(cq_memory* memory)
{
  if (memory) {
    free_learner(&memory->present);
    free_learner(&memory->next);
    cq_journal_free(memory->journal);
    free(memory);
  }
}

cq_status cq_memory_read(const void* data, size_t size, cq_memory** memory)
{
  cq_journal* journal = NULL;
  const cq_status status = cq_journal_read(data, size, &journal);
  *memory = status == CQ_OK ? cq_memory_new(journal) : NULL;
  return *memory ? CQ_OK : cq_first_fault(status, CQ_NO_MEMORY);
}

cq_status cq_memory_record(cq_memory* memory, const cq_played* played)
{
  return follow_journal(memory, cq_journal_record(memory->journal, played));
}

cq_status cq_memory_end_take(cq_memory* memory)
{
  return follow_journal(memory, cq_journal_end_take(memory->journal));
}

cq_status cq_memory_add_take(cq_memory* memory, const cq_note* notes, size_t count,
                             cq_origin origin)
{
  return follow_journal(memory, cq_journal_add_take(memory->journal, notes, count, origin));
}

cq_journal* cq_memory_replace_journal(cq_memory* memory, cq_journal* journal)
{
  cq_journal* old = memory->journal;
  free_learner(&memory->next);
  memory->journal = journal;
  memory->edited = true;
  return old;
}

cq_status cq_memory_exchange(cq_memory* memory, size_t first, size_t end, cq_journal* other)
{
  const cq_status status = cq_journal_exchange(memory->journal, first, end, other);
  if (status == CQ_OK) {
    cq_memory_replace_journal(memory, memory->journal);
  }
  return status;
}

void cq_memory_set_horizon(cq_memory* memory, size_t notes)
{
  if (notes != memory->horizon) {
    memory->horizon = notes;
    free_learner(&memory->next);
  }
}

bool cq_memory_is_stale(const cq_memory* memory)
{
  return memory->edited || memory->present.faded != faded_notes(memory);
}

cq_status cq_memory_rebuild(cq_memory* memory, size_t most_notes)
{
  learner* next = &memory->next;
  if (!cq_memory_is_stale(memory)) {
    return CQ_OK;
  }
  cq_status status = next->model ? CQ_OK : start_learner(next, faded_notes(memory));
  if (status == CQ_OK) {
    status = catch_up(next, memory->journal, most_notes);
  }
  if (status != CQ_OK) {
    free_learner(next);
  } else if (next->before_take + next->note == cq_journal_note_count(memory->journal)) {
    free_learner(&memory->present);
    memory->present = *next;
    memory->edited = false;
    *next = (learner){0};
  }
  return status;
}

const cq_journal* cq_memory_journal(const cq_memory* memory)
{
  return memory->journal;
}

const cq_model* cq_memory_model(const cq_memory* memory)
{
  return memory->present.model;
}

const cq_catalogue* cq_memory_motifs(const cq_memory* memory)
{
  return &memory->present.miner.catalogue;
}
