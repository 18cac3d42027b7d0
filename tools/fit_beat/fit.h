// Fits the beat tracker: `learn` from scores, and then `tune` on performances.

#ifndef CQ_TOOLS_FIT_BEAT_FIT_H
#define CQ_TOOLS_FIT_BEAT_FIT_H

void fit_learn(void);
void fit_tune(void);

#endif
