#include "engine/memory.h"

#include "engine/feedback.h"

#include <stdlib.h>

struct cq_memory {
  cq_journal* journal;
  cq_model* model;
  cq_listener* listener; // Hears the journal, never the player
  size_t take;           // The next note to learn
  size_t note;
};

static cq_status learn_settled(cq_memory* memory)
{
  cq_status status = CQ_OK;
  for (cq_heard heard; cq_listener_next(memory->listener, &heard);) {
    status = cq_first_fault(status, cq_model_learn(memory->model, &heard));
  }
  return status;
}

static cq_status catch_up(cq_memory* memory)
{
  const cq_predictability feedback = cq_feedback(memory->model->cueing);
  const size_t take_count = cq_journal_take_count(memory->journal);
  cq_status status = CQ_OK;
  for (; memory->take < take_count; ++memory->take, memory->note = 0) {
    const cq_take take = cq_journal_take(memory->journal, memory->take);
    for (; memory->note < take.count; ++memory->note) {
      cq_listener_hear(memory->listener, &take.notes[memory->note], 0, &feedback);
      status = cq_first_fault(status, learn_settled(memory));
    }
    if (memory->take + 1 == take_count && cq_journal_is_open(memory->journal)) {
      break;
    }
    cq_listener_flush(memory->listener, &feedback);
    status = cq_first_fault(status, learn_settled(memory));
    status = cq_first_fault(status, cq_model_end_piece(memory->model));
    cq_listener_reset(memory->listener);
  }
  return status;
}

cq_memory* cq_memory_new(cq_journal* journal)
{
  cq_memory* memory = malloc(sizeof(cq_memory));
  if (!memory) {
    cq_journal_free(journal);
    return NULL;
  }
  *memory = (cq_memory){journal, cq_model_new(), cq_listener_new(), 0, 0};
  if (!journal || !memory->model || !memory->listener || catch_up(memory) != CQ_OK) {
    cq_memory_free(memory);
    return NULL;
  }
  return memory;
}

void cq_memory_free(cq_memory* memory)
{
  if (memory) {
    cq_listener_free(memory->listener);
    cq_model_free(memory->model);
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
  const cq_status status = cq_journal_record(memory->journal, played);
  return cq_first_fault(status, catch_up(memory));
}

cq_status cq_memory_end_take(cq_memory* memory)
{
  const cq_status status = cq_journal_end_take(memory->journal);
  return cq_first_fault(status, catch_up(memory));
}

const cq_journal* cq_memory_journal(const cq_memory* memory)
{
  return memory->journal;
}

const cq_model* cq_memory_model(const cq_memory* memory)
{
  return memory->model;
}
