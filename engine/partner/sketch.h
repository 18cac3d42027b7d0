// The notes that are placed on the window's Sketch page. A sketch is played, but never learnt.

#ifndef CQ_PARTNER_SKETCH_H
#define CQ_PARTNER_SKETCH_H

#include "consequent/event.h"

// Takes a CQ_EVENT_SKETCH.
void cq_sketch_hear(cq_placed_notes* sketch, const cq_event* event);

// Writes its notes in order, with a bar line at 0, and returns how many.
size_t cq_sketch_write_down(const cq_placed_notes* sketch, const cq_grid* grid,
                            cq_note notes[CQ_MOST_PLACED_NOTES]);

#endif
