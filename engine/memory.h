// A journal of what was heard, and the model that is learnt from it.

#ifndef CQ_MEMORY_H
#define CQ_MEMORY_H

#include "engine/memory/journal.h"
#include "engine/memory/model.h"

typedef struct cq_memory cq_memory;

// Takes the journal over, even on failure, and learns all of it. NULL if memory runs out.
cq_memory* cq_memory_new(cq_journal* journal);
void cq_memory_free(cq_memory* memory);

// Reads a saved journal and learns all of it.
cq_status cq_memory_read(const void* data, size_t size, cq_memory** memory);

// As cq_journal_record and cq_journal_end_take. The model learns only from the journal, so it is
// the same as after saving and restoring.
cq_status cq_memory_record(cq_memory* memory, const cq_played* played);
cq_status cq_memory_end_take(cq_memory* memory);

const cq_journal* cq_memory_journal(const cq_memory* memory);
const cq_model* cq_memory_model(const cq_memory* memory);

#endif
