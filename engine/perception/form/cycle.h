// Finds the chords that a piece is going round: a blues, an AABA or any other loop.

#ifndef CQ_PERCEPTION_FORM_CYCLE_H
#define CQ_PERCEPTION_FORM_CYCLE_H

#include "perception/form/form.h"
#include "perception/form/outline.h"

enum {
  CQ_BLUES_BARS = 12
};

// As cq_form_cycle, but `start` counts the outline's bars.
cq_cycle cq_outline_cycle(const cq_outline* outline);

// Whether the twelve bars from `start` on, which must all be there, have the chords of a blues.
bool cq_outline_has_blues(const cq_outline* outline, int start);

#endif
