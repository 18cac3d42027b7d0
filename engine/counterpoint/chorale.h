// Harmonises a tune with Allan and Williams's hidden Markov model: its notes are what is seen, and
// voiced chords are the hidden states. A second pass adds passing notes. A counter-melody is found
// in the same way, with single notes for states.

#ifndef CQ_COUNTERPOINT_CHORALE_H
#define CQ_COUNTERPOINT_CHORALE_H

#include "counterpoint/chorale_task.h"

cq_status cq_harmonise(const cq_chorale_task* task, cq_parts* parts);

// The same a few chords at a time. It copies the task and its tune. NULL if memory runs out.
typedef struct cq_harmoniser cq_harmoniser;
cq_harmoniser* cq_harmoniser_new(const cq_chorale_task* task);
void cq_harmoniser_free(cq_harmoniser* work);

// True while work remains. The last step hands over the parts.
bool cq_harmoniser_step(cq_harmoniser* work, cq_parts* parts);

#endif
