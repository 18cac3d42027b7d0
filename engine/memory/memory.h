// The engine's own side of cq_memory: it records into the journal, and keeps the model in step.

#ifndef CQ_MEMORY_MEMORY_H
#define CQ_MEMORY_MEMORY_H

#include "memory/journal/journal.h"
#include "memory/model.h"
#include "motifs/catalogue.h"

// Takes the journal over, even on failure, and learns all of it. NULL if memory runs out.
cq_memory* cq_memory_new(cq_journal* journal);

// Like the journal's functions of these names. The model learns only from the journal, so it is
// the same as it would be after saving and restoring.
cq_status cq_memory_record(cq_memory* memory, const cq_played* played);
cq_status cq_memory_end_take(cq_memory* memory);
cq_status cq_memory_add_take(cq_memory* memory, const cq_note* notes, size_t count,
                             cq_origin origin);
void cq_memory_reserve(cq_memory* memory, size_t notes);

// To keep each job short, those functions and a rebuild may leave work undone. Call `step` for as
// long as it is busy.
bool cq_memory_is_busy(const cq_memory* memory);
cq_status cq_memory_step(cq_memory* memory);

// Takes an edited journal over. The model is then stale, but stays in use until it is rebuilt.
void cq_memory_replace_journal(cq_memory* memory, cq_journal* journal);

// Limits the model to about so many of the latest notes, not counting rejected ones. 0 is no limit.
// The journal keeps all its notes.
void cq_memory_set_horizon(cq_memory* memory, size_t notes);

// While the model is stale, each call to cq_memory_rebuild teaches so many notes to the one that
// will take its place. The last call frees the stale model and its motifs.
bool cq_memory_is_stale(const cq_memory* memory);
cq_status cq_memory_rebuild(cq_memory* memory, size_t most_notes);

const cq_journal* cq_memory_journal(const cq_memory* memory);
const cq_catalogue* cq_memory_motifs(const cq_memory* memory);

#endif
