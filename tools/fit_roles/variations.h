// Plays an excerpt in other ways than it was written, so that the network cannot lean on what only
// one corpus does: a tune that is always on top, always louder, or always there.

#ifndef CQ_TOOLS_FIT_ROLES_VARIATIONS_H
#define CQ_TOOLS_FIT_ROLES_VARIATIONS_H

#include "tools/fit_roles/excerpt.h"

// Leaves the notes in the listener's order.
void vary_excerpt(cq_random* random, excerpt* music);

#endif
