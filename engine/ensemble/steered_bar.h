// Draws one bar of an arrangement, steering the network as it goes.
//
// The network proposes, and its logits are lowered for what a musician would not write: an onset
// off the metre's grid, a part that falls silent, leaves its range, leaps or crosses, a note out of
// the key, a clash on the beat, consecutive fifths. Given notes are fed to it as if it had chosen
// them.

#ifndef CQ_ENSEMBLE_STEERED_BAR_H
#define CQ_ENSEMBLE_STEERED_BAR_H

#include "ensemble/drawing.h"
#include "ensemble/voice_leading.h"

enum {
  CQ_MOST_BAR_EVENTS = 160
};

// Draws the writer's bar. It puts the events in the last of `bars`, and returns how many notes it
// has written, which is at most CQ_MOST_BAR_EVENTS.
size_t cq_draw_steered_bar(cq_part_writer* writer, cq_net_drawing* drawing, cq_net_bars* bars,
                           cq_part_note* notes);

#endif
