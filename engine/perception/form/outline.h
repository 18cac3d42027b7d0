// The bars of a chart, reduced to what is needed to compare many of them quickly.

#ifndef CQ_PERCEPTION_FORM_OUTLINE_H
#define CQ_PERCEPTION_FORM_OUTLINE_H

#include "music/chart.h"

enum {
  CQ_OUTLINE_SAMPLES = 4 // Places in a bar at which its chord is compared
};

typedef struct {
  const cq_chart_bar* bar;
  uint8_t roots[CQ_OUTLINE_SAMPLES];
  uint16_t triads[CQ_OUTLINE_SAMPLES]; // The pitch classes of root, third and fifth, or 0
  bool silent;                         // No note was struck and no chord sounds
} cq_bar_outline;

cq_bar_outline cq_bar_outline_of(const cq_chart_bar* bar);

// Here bars are counted from the oldest that is kept.
typedef struct {
  cq_bar_outline bars[CQ_CHART_BARS];
  int count;
  int origin;    // The first whole bar: 1 after a pickup, and otherwise 0
  int32_t first; // The chart's number for bar 0
} cq_outline;

void cq_outline_make(cq_outline* outline, const cq_chart* chart, int32_t end);

// From 0 to 1: how like a bar's chords are to those of another bar, moved up by 0 to 11 semitones.
float cq_chords_likeness(const cq_bar_outline* bar, const cq_bar_outline* other, int shift);

// The same for their notes: the top line, and the pitch classes struck at each place.
float cq_notes_likeness(const cq_bar_outline* bar, const cq_bar_outline* other, int shift);

// The mean likeness of the chords of some bars to those `lag` bars before them, leaving out silent
// ones. With nothing to compare it is `unknown`.
float cq_passage_likeness(const cq_outline* outline, int from, int to, int lag, float unknown);

#endif
