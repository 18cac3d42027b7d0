// Our place in the piece's form.
//
// The form is heard where the player left off, and bars are counted on from there by time. So our
// own variations never wear it away, and a blues stays twelve bars long whoever plays.
#ifndef CQ_PRODUCTION_FORM_PLACE_H
#define CQ_PRODUCTION_FORM_PLACE_H

#include "memory/working/piece.h"
#include "perception/form/form.h"
#include "production/form/frame.h"

typedef struct {
  cq_piece piece;
  int32_t end;    // The number of the bar after the player's last
  int32_t first;  // That of the phrase's first bar
  int32_t rested; // Silent bars after the player's last that the form does not count
  cq_cycle cycle;
  cq_sequel sequel; // From `end`. Before known music its lag may be below 0
  bool has_passage; // The piece has the phrase's own bars already, to be revised or varied
  int32_t re_entry; // The bar in which known music goes on after our turn, or -1
} cq_place;

void cq_find_place(cq_place* place, const cq_frame* frame);

// The bar of the piece that a bar takes up, or -1. It is the player's rather than our own, and a
// whole one rather than one that they broke off.
int32_t cq_place_source(const cq_place* place, int32_t bar);

// The first chord of a bar of the piece, moved up by some semitones. None if there is no such bar.
static inline cq_chord cq_place_chord(const cq_place* place, int32_t number, int shift)
{
  return cq_piece_has(&place->piece, number)
             ? cq_chord_moved(cq_chart_bar_at(&place->piece.chart, number)->chords->chord, shift)
             : (cq_chord){0};
}

#endif
