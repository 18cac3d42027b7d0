// From notes in ticks to bars of events, and back (section 4.2.2).

#ifndef CQ_ENSEMBLE_PREPROCESSOR_H
#define CQ_ENSEMBLE_PREPROCESSOR_H

#include "ensemble/bars.h"

// The bar that stands for a time signature: 8/4 is read as two bars of 4/4. Its length is 0 if the
// thesis does not accept the signature.
cq_net_bar cq_net_bar_of(cq_metre metre);

// The best candidate for a note that starts `onset` ticks after a bar line.
cq_net_note cq_net_quantise(cq_net_token token, int32_t step_ticks);

// The way back: the notes of the bars from `first` on, for the caller to free. NULL if memory runs
// out.
cq_net_token* cq_net_tokens(const cq_net_bars* bars, size_t first, size_t* count);

#endif
