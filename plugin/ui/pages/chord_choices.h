// The few chords that are offered in place of a coming one.

#ifndef CQ_UI_PAGES_CHORD_CHOICES_H
#define CQ_UI_PAGES_CHORD_CHOICES_H

#include "consequent/view.h"

enum {
  CQ_CHORD_CHOICES = 6
};

// The best first, by how they fit the tune that is offered over that chord, and the chord that
// follows.
void cq_rank_chord_choices(const cq_view* view, const cq_sheet_chord* present,
                           cq_chord choices[CQ_CHORD_CHOICES]);

#endif
