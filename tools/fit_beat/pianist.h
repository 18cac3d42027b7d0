// A simulated pianist, who adds what scores leave out: dynamics, articulation, ornaments, rolled
// chords, the pedal, and time taken at bar lines and phrase ends. Each excerpt gets another style.

#ifndef CQ_TOOLS_FIT_BEAT_PIANIST_H
#define CQ_TOOLS_FIT_BEAT_PIANIST_H

#include "tools/fit_beat/excerpt.h"

// Plays a score. A player with no jitter is a sequencer, and gets none of the above.
void pianist_play(excerpt* drawn, const performer* player, cq_random* random);

// Plays what has a touch and a pedal already, at times without them.
void pianist_replay(excerpt* drawn, const performer* player, cq_random* random);

#endif
