// Fits the beat tracker: `learn` from scores, and then `tune` on performances.

#ifndef CQ_TOOLS_FIT_BEAT_FIT_H
#define CQ_TOOLS_FIT_BEAT_FIT_H

#include <stdbool.h>

// Unless it learns `afresh`, the network goes on from its present weights for a few minutes.
void fit_learn(bool afresh);
void fit_tune(void);

#endif
