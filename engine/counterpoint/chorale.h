// Harmonises a tune with Allan and Williams's hidden Markov model: its notes are what is seen, and
// voiced chords are the hidden states. A second pass adds passing notes. A counter-melody is found
// in the same way, with single notes for states.

#ifndef CQ_COUNTERPOINT_CHORALE_H
#define CQ_COUNTERPOINT_CHORALE_H

#include "counterpoint/voicer.h"

typedef struct {
  const cq_heard* tune; // As cq_top_line gives it, with its keys and phrases
  size_t count;
  cq_layers layers;
  cq_voicing_limits limits;
  uint16_t chord;       // Pitch classes that the player holds under it all, or 0
  cq_backdrop backdrop; // The piece's other notes, which must outlive the work
  bool sampled;         // By `seed`, rather than Viterbi's best path
  uint64_t seed;
  bool closes; // The last note ends the piece, and not just a phrase
} cq_chorale_task;

typedef struct {
  cq_note note;  // Its channel and velocity are the tune's
  uint8_t voice; // From 0, the top one that we add
} cq_part_note;

// By onset. The caller frees `notes`, even on failure.
typedef struct {
  cq_part_note* notes;
  size_t count;
} cq_parts;

cq_status cq_harmonise(const cq_chorale_task* task, cq_parts* parts);

// The same a few chords at a time. It copies the task and its tune. NULL if memory runs out.
typedef struct cq_harmoniser cq_harmoniser;
cq_harmoniser* cq_harmoniser_new(const cq_chorale_task* task);
void cq_harmoniser_free(cq_harmoniser* work);

// True while work remains. The last step hands over the parts.
bool cq_harmoniser_step(cq_harmoniser* work, cq_parts* parts);

#endif
