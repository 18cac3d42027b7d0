// Conklin and Witten's multiple viewpoints: the ways of looking at a line that foretell its next
// pitch. Every one counts pitches from the last note or the tonic, so that what is learnt in
// one key serves in all.

#ifndef CQ_MEMORY_EXPECTATION_VIEWPOINTS_H
#define CQ_MEMORY_EXPECTATION_VIEWPOINTS_H

#include "memory/expectation/history.h"
#include "memory/expectation/mixer.h"

enum {
  CQ_VIEWS = 13,
  CQ_NO_PARENT = -1 // The first view backs off to the principles
};

// Contexts. Each links more viewpoints to its parent, an earlier one, and backs off to it.
typedef struct {
  uint32_t keys[CQ_VIEWS]; // 0 for a view that does not apply
  int parents[CQ_VIEWS];
  int count;
} cq_views;

// Gives the contexts of the pitch at `place`.
void cq_viewpoints_link(const cq_history* line, const cq_situation* place, cq_views* views);

// Adds the clues by which the mixer tells what kind of moment this is.
void cq_viewpoints_describe(const cq_history* line, const cq_situation* place,
                            cq_evidence* evidence);

#endif
