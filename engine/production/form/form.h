// The first step of composing: for each bar, the earlier bar that it takes up and how closely, and
// whether the phrase closes.
#ifndef CQ_PRODUCTION_FORM_FORM_H
#define CQ_PRODUCTION_FORM_FORM_H

#include "production/form/place.h"
#include "production/form/sheet.h"

// Writes the bars, each with the chords of what it takes up, and settles the frame's close and key.
// A bar comes from the piece, or from memory where that knows better what follows.
void cq_plan_form(cq_sheet* sheet, cq_frame* frame, const cq_place* place);

#endif
