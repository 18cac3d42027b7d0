// The music that the tracker learns from: excerpts of scores, played in many tempos by many
// players.

#ifndef CQ_TOOLS_FIT_BEAT_SCORES_H
#define CQ_TOOLS_FIT_BEAT_SCORES_H

#include "tools/fit_beat/excerpt.h"

typedef struct score_library score_library;

// Reads only sets that may be learnt from for shipping, and no song that is held out.
score_library* scores_read(void);
void scores_free(score_library* all);
void scores_draw(const score_library* all, cq_random* random, excerpt* drawn);

#endif
