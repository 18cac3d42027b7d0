// How closely each bar of a phrase keeps to the bar that it takes up.
//
// A song either comes back to a passage, nearly note for note, or makes something else of it. The
// surer the form, and the more the player has repeated, the likelier the first. The constants were
// tuned on half of the corpus of songs, so that both happen as often as they do there.
#ifndef CQ_PRODUCTION_FORM_CLOSENESS_H
#define CQ_PRODUCTION_FORM_CLOSENESS_H

#include "production/form/place.h"
#include "production/form/sheet.h"

// Sets each bar's `tune`, `variation`, `reworking`, `intensity` and `moves_on`. A bar that moves on
// may get another model. `remembered` if the bars come from memory and not from the piece.
void cq_choose_closeness(cq_sheet* sheet, const cq_frame* frame, const cq_place* place,
                         bool remembered);

#endif
