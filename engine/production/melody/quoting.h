// A phrase may open with the player's own motif (motifs/quotation.h): with the rest of one that
// was left unfinished, or with a development. The search goes on from there to the close.

#ifndef CQ_PRODUCTION_MELODY_QUOTING_H
#define CQ_PRODUCTION_MELODY_QUOTING_H

#include "production/form/frame.h"

// Sets the frame's quotation, if there is call for one, and then its key and times to suit.
cq_status cq_frame_quotation(cq_frame* frame);

#endif
