// Gives each note its key.
//
// A note waits up to three seconds, so that a tune's first notes and those that lead into a new key
// get the key that the following notes prove. The first of some chords waits longer. A drum gets
// the key around it, with no confidence.

#ifndef CQ_PERCEPTION_KEY_KEY_FINDER_H
#define CQ_PERCEPTION_KEY_KEY_FINDER_H

#include "perception/heard_queue.h"
#include "perception/key/key_belief.h"
#include "perception/key/scale_in_use.h"

typedef struct {
  cq_heard_queue queue;
  cq_key_belief belief;
  cq_scale_in_use scale;
  cq_key last;      // Of the last pitched note settled
  int key;          // Its number
  uint32_t settled; // Pitched notes
  bool proved;      // Some key has been all but certain
} cq_key_finder;

void cq_key_finder_hear(cq_key_finder* finder, const cq_heard* heard);
void cq_key_finder_flush(cq_key_finder* finder);

#endif
