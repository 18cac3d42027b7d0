// Draws one bar several times with the network held steady, and keeps the best.
//
// The network proposes, and its logits are lowered for what a musician would not write: an onset
// off the metre's grid, a part that falls silent, leaves its range, leaps or crosses, a note out of
// the key, a clash on the beat, consecutive fifths. Given notes are put in its way as if it had
// chosen them. A draw is judged by what it paid for such faults, and by how likely the network
// then finds the melody.

#ifndef CQ_ENSEMBLE_CONDUCTOR_H
#define CQ_ENSEMBLE_CONDUCTOR_H

#include "ensemble/bar_task.h"
#include "ensemble/layers.h"

enum {
  CQ_MOST_DRAWS = 6,
  CQ_MOST_BAR_EVENTS = 160,
};

typedef struct {
  cq_net_event events[CQ_MOST_BAR_EVENTS + 1];
  size_t event_count;
  cq_bar_note notes[CQ_MOST_BAR_EVENTS];
  size_t count;
  cq_seat_state states[CQ_MOST_SEATS];
  float faults; // In nats
  float doubts; // The network's surprise at the top part
} cq_drawn_bar;

// One draw for each row of z. The best lies on the tape, and is NULL if that has failed.
const cq_drawn_bar* cq_conduct(cq_tape* tape, const cq_net* net, const cq_bar_task* task,
                               cq_matrix z, cq_matrix context, const cq_net_place* place);

#endif
