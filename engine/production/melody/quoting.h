// A phrase may open with a quotation: the sequel of a learnt tune that the line has been following,
// the rest of a motif that the player left unfinished, or a development of one of the player's
// motifs (motifs/quotation.h). The search goes on from there to the close.

#ifndef CQ_PRODUCTION_MELODY_QUOTING_H
#define CQ_PRODUCTION_MELODY_QUOTING_H

#include "production/form/frame.h"

// Sets the frame's quotation, if there is call for one, and then its key and times to suit.
cq_status cq_frame_quotation(cq_frame* frame);

#endif
