// Picks out for a factory style what several pieces have in common, so that no one piece ships.
// Each function ends the program if memory runs out.

#ifndef CQ_TESTS_SUPPORT_SHARED_BARS_H
#define CQ_TESTS_SUPPORT_SHARED_BARS_H

#include "memory/figures/figures.h"
#include "memory/model.h"

enum {
  WEIGHT_OF_WRITTEN = 8 // A progression that we wrote counts as so many pieces for each of its own
};

// Adds the runs of two to eight bars whose chords `least` pieces or more have, in any key.
void style_add_shared_progressions(cq_model* style, const cq_bars* pieces, unsigned least);

// Adds runs of twelve bars' chords, shared or not. Only for music that is free of copyright, where
// chords change too often for much but the dullest to be shared.
void style_add_long_progressions(cq_model* style, const cq_bars* pieces);

// Adds the commonest figures of a kind that as many have. Their weights sum to about `weight`.
void style_add_shared_figures(cq_model* style, const cq_bars* pieces, unsigned least,
                              cq_figure_role kind, unsigned weight);

// Adds a bar to the style's open piece, as a figure.
void style_add_figure(cq_model* style, cq_figure_role kind, cq_kept_bar bar,
                      const cq_kept_note* notes, uint16_t weight);

#endif
