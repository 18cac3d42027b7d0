// Brings back motifs from elsewhere in the piece, where they were played over the same chords.
#ifndef CQ_PRODUCTION_MELODY_MOTIFS_H
#define CQ_PRODUCTION_MELODY_MOTIFS_H

#include "production/form/place.h"
#include "production/form/sheet.h"

// Gives some of the bars that do not keep their own model's tune that of another of the player's
// bars, and by choice the one that followed the motif before.
void cq_borrow_motifs(cq_sheet* sheet, const cq_frame* frame, const cq_place* place);

#endif
