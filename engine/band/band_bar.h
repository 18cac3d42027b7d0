// Writes one bar for the band: takes a figure for each part, has the voicer place it on the bar's
// chords, and fits it to the player.

#ifndef CQ_BAND_BAND_BAR_H
#define CQ_BAND_BAND_BAR_H

#include "band/feel.h"
#include "consequent/band.h"
#include "music/figure.h"

typedef struct {
  cq_chart_bar bar;
  cq_chord next;  // The next bar's first chord, or none if it is unknown
  int32_t number; // In the piece
  bool opens_section;
  bool ends_section;
  bool is_last; // Of the piece: one held chord
} cq_band_bar;

enum {
  CQ_MOST_BAND_NOTES = 3 * CQ_MOST_FIGURE_NOTES
};

// Returns how many notes it wrote: the drums, the bass and then the chords, each by onset. A note's
// `voice` is its cq_band_part.
size_t cq_band_write_bar(const cq_band_settings* settings, const cq_feel* feel,
                         const cq_band_bar* wanted, cq_heard notes[CQ_MOST_BAND_NOTES]);

#endif
