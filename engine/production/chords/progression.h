// The second step of composing: the phrase's chords. In order of precedence they are the ones that
// are typed or held, those of the parts that we play with, and those of the bars that are taken up,
// as `changes` and a cadence alter them.
#ifndef CQ_PRODUCTION_CHORDS_PROGRESSION_H
#define CQ_PRODUCTION_CHORDS_PROGRESSION_H

#include "production/form/place.h"
#include "production/form/sheet.h"

// Where a bar's chords leave those of its model, its tune is no longer kept.
void cq_choose_chords(cq_sheet* sheet, const cq_frame* frame, const cq_place* place);

#endif
