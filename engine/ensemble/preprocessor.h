// From notes in ticks to bars of events, and back (section 4.2.2).

#ifndef CQ_ENSEMBLE_PREPROCESSOR_H
#define CQ_ENSEMBLE_PREPROCESSOR_H

#include "consequent/base.h"
#include "ensemble/bars.h"

// A note with its start and end paired. Never a drum.
typedef struct {
  cq_ticks onset;
  cq_ticks length;
  float tempo;
  uint32_t track; // Notes are mended and unified within one
  uint8_t pitch;
  uint8_t program;
} cq_net_token;

// A time signature, from a bar line until the next range.
typedef struct {
  cq_ticks start;
  cq_metre metre;
} cq_net_range;

// The bar that stands for a time signature: 8/4 is read as two bars of 4/4. Its length is 0 if the
// thesis does not accept the signature.
cq_net_bar cq_net_bar_of(cq_metre metre);

// The best candidate for a note that starts `onset` ticks after a bar line.
cq_net_note cq_net_quantise(cq_net_token token, int32_t step_ticks);

// Adds a piece, using up the tokens. The ranges are in order. One that is not accepted is left out,
// and so is a long silence: what follows either is a piece of its own.
cq_status cq_net_preprocess(cq_net_bars* bars, cq_net_token* tokens, size_t count,
                            const cq_net_range* ranges, size_t range_count);

// The way back: writes a token for each note of a bar that starts at `start`, and returns how many.
size_t cq_net_tokens(const cq_net_bars* bars, size_t index, cq_ticks start, cq_net_token* tokens);

#endif
