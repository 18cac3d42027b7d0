// What a drummer adds to a bar of their groove. No drum is used that the player has not struck.
#ifndef CQ_PRODUCTION_ACCOMPANIMENT_DRUMS_H
#define CQ_PRODUCTION_ACCOMPANIMENT_DRUMS_H

#include "consequent/base.h"
#include "memory/working/piece.h"

// Ends the bar with one of the player's own fills. If they have played none, its last beat goes
// down their snare and toms. A bar that has a fill is left alone.
void cq_add_fill(cq_bar_notes* bar, const cq_piece* piece, cq_metre metre, float tempo,
                 cq_random* random);

// Adds one of the player's ghost notes, on its own drum and at its own place in some beat.
void cq_add_ghost_note(cq_bar_notes* bar, const cq_piece* piece, cq_metre metre, cq_random* random);

#endif
