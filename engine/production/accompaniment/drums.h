// Answers drums with drums: the player's own bars, with beats exchanged between them, a few
// strokes moved, and a fill at the phrase's end. No drum is used that the player has not struck.

#ifndef CQ_PRODUCTION_ACCOMPANIMENT_DRUMS_H
#define CQ_PRODUCTION_ACCOMPANIMENT_DRUMS_H

#include "production/form/frame.h"

// Adds drums to the phrase, up to its last note if it has any and closes.
void cq_add_drums(const cq_frame* frame, cq_phrase* phrase);

#endif
