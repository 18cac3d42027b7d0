// What the band plays where neither the style nor the memory has a figure: in any metre, a plain
// pop or swing pattern.

#ifndef CQ_BAND_PLAIN_FIGURES_H
#define CQ_BAND_PLAIN_FIGURES_H

#include "memory/recall.h"

// As cq_recall_figure, for any kind but CQ_FIGURE_OF_ACCOMPANIMENT. It reads no layers.
void cq_plain_figure(const cq_figure_request* request, cq_bar_notes* figure);

// General MIDI's drums.
enum {
  CQ_KICK = 36,
  CQ_SIDE_STICK = 37,
  CQ_SNARE = 38,
  CQ_CLOSED_HAT = 42,
  CQ_FLOOR_TOM = 43,
  CQ_PEDAL_HAT = 44,
  CQ_LOW_TOM = 45,
  CQ_HIGH_TOM = 48,
  CQ_CRASH = 49,
  CQ_RIDE = 51,
};

static inline bool cq_swings(float swing)
{
  return swing > 0.58F;
}

#endif
