// A model, and how far through a journal it has learnt.

#ifndef CQ_PUPIL_H
#define CQ_PUPIL_H

#include "engine/memory/journal.h"
#include "engine/memory/model.h"
#include "engine/motifs/miner.h"
#include "engine/perception/segment_finder.h"

typedef struct {
  cq_model* model;
  cq_miner miner;
  cq_segment_finder segments; // The journal has the rest of perception
  size_t faded;               // So many first notes are passed over, rejected ones aside
  size_t take;
  size_t note;
  size_t before_take; // Notes in the earlier takes, likewise
} cq_pupil;

// NULL if memory runs out.
cq_pupil* cq_pupil_new(size_t faded);
void cq_pupil_free(cq_pupil* pupil);

// Learns at most so many more notes, and may leave its habits studying. The journal may only have
// grown since the last call.
cq_status cq_pupil_follow(cq_pupil* pupil, const cq_journal* journal, size_t most_notes);

// Whether it has learnt all that the journal can tell it.
bool cq_pupil_has_caught_up(const cq_pupil* pupil, const cq_journal* journal);

#endif
