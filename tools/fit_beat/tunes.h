// There are too few plain tunes to learn from, so each is varied every time that it is drawn.

#ifndef CQ_TOOLS_FIT_BEAT_TUNES_H
#define CQ_TOOLS_FIT_BEAT_TUNES_H

#include "tools/fit_beat/excerpt.h"

// Leaves notes out, adds passing notes and triplets, and moves pitches. The metre stays as it is.
void tunes_vary(excerpt* tune, double seconds_per_tick, cq_random* random);

#endif
