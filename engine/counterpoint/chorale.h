// Harmonises a tune with Allan and Williams's hidden Markov model: its notes are what is seen, and
// voiced chords are the hidden states. A counter-melody is found in the same way, with one voice
// for each chord.

#ifndef CQ_COUNTERPOINT_CHORALE_H
#define CQ_COUNTERPOINT_CHORALE_H

#include "counterpoint/other_parts.h"

typedef struct {
  const cq_heard* tune; // As cq_top_line gives it, with its keys and phrases
  size_t count;
  cq_layers layers;
  cq_voicing_limits limits;
  cq_other_parts others; // Their entries must outlive the work
  bool sampled;          // By `seed`, rather than Viterbi's best path
  uint64_t seed;
  bool closes; // The last note ends the piece, and not just a phrase
} cq_chorale_task;

cq_status cq_harmonise(const cq_chorale_task* task, cq_parts* parts);

// The same a few chords at a time. It copies the task and its tune. NULL if memory runs out.
typedef struct cq_harmoniser cq_harmoniser;
cq_harmoniser* cq_harmoniser_new(const cq_chorale_task* task);
void cq_harmoniser_free(cq_harmoniser* work);

// True while work remains. The last step hands over the parts.
bool cq_harmoniser_step(cq_harmoniser* work, cq_parts* parts);

#endif
