// Gives each note its role: melody, bass or accompaniment.
//
// It takes notes with their voices. A note waits up to two seconds, and a small network then weighs
// its cues. The melody may lie anywhere or be absent, and so may the bass. Each is a single line:
// of notes that are struck together, the others accompany.

#ifndef CQ_PERCEPTION_ROLES_ROLE_FINDER_H
#define CQ_PERCEPTION_ROLES_ROLE_FINDER_H

#include "perception/heard_queue.h"
#include "perception/roles/role_cues.h"
#include "support/perceptron.h"

enum {
  CQ_ROLE_UNITS = 80,
  CQ_ROLE_WEIGHTS = CQ_PERCEPTRON_WEIGHTS(CQ_ROLE_CUES, CQ_ROLE_UNITS, CQ_PITCHED_ROLES)
};

static inline cq_perceptron cq_role_network(const float weights[CQ_ROLE_WEIGHTS])
{
  return (cq_perceptron){weights, CQ_ROLE_CUES, CQ_ROLE_UNITS, CQ_PITCHED_ROLES};
}

typedef struct {
  cq_heard_queue queue;
  cq_role_note notes[CQ_HEARD_QUEUE_SIZE]; // In the same places as in the queue
  cq_role_history history;
  cq_note bass; // The latest
  const cq_fitting* fitting;
} cq_role_finder;

void cq_role_finder_hear(cq_role_finder* finder, const cq_heard* heard);
void cq_role_finder_flush(cq_role_finder* finder);

#endif
