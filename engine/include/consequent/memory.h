// A journal of what was heard, and the model that is learnt from it.

#ifndef CQ_MEMORY_H
#define CQ_MEMORY_H

#include "memory/journal/journal.h"
#include "memory/model.h"
#include "motifs/catalogue.h"

typedef struct cq_memory cq_memory;

// Takes the journal over, even on failure, and learns all of it. NULL if memory runs out.
cq_memory* cq_memory_new(cq_journal* journal);
void cq_memory_free(cq_memory* memory);

// Reads a saved journal and learns all of it.
cq_status cq_memory_read(const void* data, size_t size, cq_memory** memory);

// As the journal's functions of these names. The model learns only from the journal, so it is
// the same as after saving and restoring.
cq_status cq_memory_record(cq_memory* memory, const cq_played* played);
cq_status cq_memory_end_take(cq_memory* memory);
cq_status cq_memory_add_take(cq_memory* memory, const cq_note* notes, size_t count,
                             cq_origin origin);

// Those and a rebuild may leave work over, which keeps their jobs short. Step while it is busy.
bool cq_memory_is_busy(const cq_memory* memory);
cq_status cq_memory_step(cq_memory* memory);

// Takes an edited journal over. The model is stale, and plays on until it has been rebuilt.
void cq_memory_replace_journal(cq_memory* memory, cq_journal* journal);

// As cq_journal_reserve.
void cq_memory_reserve(cq_memory* memory, size_t notes);

// Has the model know only about so many of the latest notes, or with 0 all. Rejected
// notes do not count, and the journal keeps all.
void cq_memory_set_horizon(cq_memory* memory, size_t notes);

// While the model is stale, each step learns so many notes into the one that will take its place.
bool cq_memory_is_stale(const cq_memory* memory);
cq_status cq_memory_rebuild(cq_memory* memory, size_t most_notes);

const cq_journal* cq_memory_journal(const cq_memory* memory);

// Good until the next step of a rebuild.
const cq_model* cq_memory_model(const cq_memory* memory);
const cq_catalogue* cq_memory_motifs(const cq_memory* memory);

#endif
