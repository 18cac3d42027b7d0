// A model, and how far through a journal it has learnt.

#ifndef CQ_MEMORY_LEARNER_H
#define CQ_MEMORY_LEARNER_H

#include "memory/journal/journal.h"
#include "memory/model.h"
#include "motifs/miner.h"
#include "perception/phrases/segment_finder.h"

typedef struct {
  cq_model* model;
  cq_miner miner;
  cq_segment_finder segments; // The journal has the rest of perception
  size_t faded;               // So many first notes are passed over, rejected ones aside
  size_t take;
  size_t note;
  size_t before_take; // Notes in the earlier takes, likewise
} cq_learner;

// NULL if memory runs out.
cq_learner* cq_learner_new(size_t faded);
void cq_learner_free(cq_learner* learner);

// Learns at most so many more notes, and may leave its habits studying. The journal may only have
// grown since the last call.
cq_status cq_learner_follow(cq_learner* learner, const cq_journal* journal, size_t most_notes);

// Whether it has learnt all that the journal can tell it.
bool cq_learner_has_caught_up(const cq_learner* learner, const cq_journal* journal);

#endif
