// What is known of harmony before anything is played, and its blend with what has been learnt.
//
// The counts come from 59 hymns of the Mutopia Project. docs/credits.md has their credits.

#ifndef CQ_COUNTERPOINT_HYMNS_H
#define CQ_COUNTERPOINT_HYMNS_H

#include "memory/model.h"
#include "memory/voicings.h"

// The hymns' counts, with those of the layers added.
void cq_blend_voicings(cq_layers layers, cq_voicing_counts* counts);

#endif
