// Which divisions of the beat a phrase may use. Habits know every common cell, and would now and
// then answer plain eighths with a triplet or a flurry that nobody has played.

#ifndef CQ_PRODUCTION_MELODY_NOTE_VALUES_H
#define CQ_PRODUCTION_MELODY_NOTE_VALUES_H

#include "production/form/frame.h"

// Notes closer than this are a blur, however usual at the tempo that they were learnt in.
#define CQ_FASTEST_SECONDS 0.1

// Bit n is set if cell n divides the beat as the metre itself does, or as the player has, or a
// layer that has a say. A density above the player's may halve the player's values once more.
// Straight playing gets no tuplets, and swung playing no straight eighths.
uint64_t cq_familiar_cells(const cq_frame* frame, const cq_draft* draft);

#endif
