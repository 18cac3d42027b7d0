// The tune so far, as the next phrase goes on from it.
#ifndef CQ_PRODUCTION_MELODY_PAST_H
#define CQ_PRODUCTION_MELODY_PAST_H

#include "production/form/frame.h"

// Begins a draft after the context's tune, which it remembers in the range and the key that are
// set.
void cq_take_past(cq_draft* draft, const cq_frame* frame);

// The bar of the past that a line left to itself would like to open with, or -1.
int cq_choose_theme(const cq_frame* frame, const cq_draft* draft, cq_random* random);

#endif
