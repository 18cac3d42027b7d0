// What a pianist does to a figure to make a new pattern of it.
#ifndef CQ_PRODUCTION_ACCOMPANIMENT_REWORKING_H
#define CQ_PRODUCTION_ACCOMPANIMENT_REWORKING_H

#include "consequent/base.h"
#include "music/figure.h"

enum {
  CQ_LOWEST_THIRD = 48 // Below C3, only fifths and octaves over the bass sound clear
};

// Each is the share of the places where it could be done, from 0 to 1.
typedef struct {
  float inverted;  // Notes above the bass move to the next tone of their chord
  float thickened; // A struck chord gains a tone above it, or a bass its octave
  float filled;    // A gap gains a note
  float thinned;   // A note off the beat, or inside a chord, is left out
  float longer;    // Doublings of each note's length
  bool sixteenths; // They may fill a gap too
  uint64_t seed;   // Chooses the places in the bar, so with one seed every bar has one pattern
} cq_reworking;

// Draws a pattern that departs from the figure by `amount`, from 0 to 1, and is mostly fuller.
cq_reworking cq_draw_reworking(float amount, cq_random* random);

// Reworks a bar of voiced notes within their own range, and returns how many there are then.
size_t cq_rework_figure(const cq_reworking* how, const cq_chart_bar* bar,
                        cq_heard notes[CQ_MOST_FIGURE_NOTES], size_t count);

// Where a bar of voiced notes lacks a tone of a chord, such as its seventh, a doubled note or the
// fifth moves to it. Bare fifths and octaves stay bare.
void cq_complete_chords(cq_heard* notes, size_t count);

// In sorted notes, an inner one that is struck from `from` to `until` gives way to a note of the
// tune that lies a semitone or a minor ninth from it. Returns how many notes are left.
size_t cq_mend_clashes(cq_heard* notes, size_t count, cq_ticks from, cq_ticks until);

#endif
