// What a drummer adds to a bar of their groove. No drum is used that the player has not struck.
#ifndef CQ_PRODUCTION_ACCOMPANIMENT_DRUMS_H
#define CQ_PRODUCTION_ACCOMPANIMENT_DRUMS_H

#include "consequent/base.h"
#include "memory/working/piece.h"

typedef struct {
  cq_heard* notes; // By `in_bar`, with room for CQ_MOST_FIGURE_NOTES
  size_t* count;
  cq_metre metre;
  float tempo;
} cq_drum_bar;

// Ends the bar with one of the player's own fills. If they have played none, its last beat goes
// down their snare and toms. A bar that has a fill is left alone.
void cq_add_fill(const cq_drum_bar* bar, const cq_piece* piece, cq_random* random);

// Adds one of the player's ghost notes, on its own drum and at its own place in some beat.
void cq_add_ghost_note(const cq_drum_bar* bar, const cq_piece* piece, cq_random* random);

#endif
