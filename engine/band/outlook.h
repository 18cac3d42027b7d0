// The bars that a piece is likely to go on with, by its own form or else by the style and memory.

#ifndef CQ_BAND_OUTLOOK_H
#define CQ_BAND_OUTLOOK_H

#include "band/band_bar.h"

enum {
  CQ_OUTLOOK_BARS = 4
};

typedef struct {
  cq_band_bar bars[CQ_OUTLOOK_BARS]; // Their chords are none where nothing is expected
  float certainty;                   // Of the chords, from 0 to 1
  bool rests;                        // The player rested in the first bar the last time round
  float pace;                        // These three are as in cq_chord_forecast
  bool sevenths;
  bool from_style;
  cq_key key;
} cq_outlook;

// From the bar that starts at a time. `bar` is its number, from 0 for the piece's first whole one.
// The chart holds what was played before it, or the latest of that. `fixed` is the key that the
// controls fix, if any, here and below.
cq_outlook cq_outlook_at(const cq_chart* chart, cq_layers layers, cq_key fixed, uint64_t seed,
                         int32_t bar, cq_ticks start, cq_metre metre);

// Where a piece's first whole bar starts. A first note late in its bar is a pickup.
static inline cq_ticks cq_first_whole_bar(const cq_grid* grid, cq_ticks first_note)
{
  const cq_ticks bar = cq_metre_bar(grid->metre);
  return cq_grid_next(grid, first_note - bar * 3 / 8 + 1, bar);
}

cq_chord_forecast cq_outlook_forecast(const cq_outlook* outlook, const cq_grid* grid, cq_key key);

#endif
