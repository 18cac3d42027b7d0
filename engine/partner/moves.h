// What a move of the transport does to the stage, the context and our turn. Nothing here learns.

#ifndef CQ_PARTNER_MOVES_H
#define CQ_PARTNER_MOVES_H

#include "partner/turns.h"

// Tells the ear whose beat to keep, and where the bars lie.
void cq_set_clock(cq_stage* stage, cq_turns* turns);

// Flush the ear before each of the others, but for a transport that is only updated.

// Our turn is over, and no answer is owed.
void cq_fall_silent(cq_turns* turns);

// The same, and all that was played is forgotten but for the keys that are down.
void cq_start_afresh(cq_stage* stage, cq_turns* turns);

void cq_move_transport(cq_stage* stage, cq_turns* turns, const cq_transport* transport);

#endif
