// Pedals a part as the player pedals: afresh at each new chord, and wherever else in the bar the
// player changes the pedal. A player who leaves the pedal alone is answered without it.

#ifndef CQ_PRODUCTION_EXPRESSION_PEDAL_H
#define CQ_PRODUCTION_EXPRESSION_PEDAL_H

#include "production/expression/part.h"

void cq_add_pedal(cq_played_part* part);

#endif
