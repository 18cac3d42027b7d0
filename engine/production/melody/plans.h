// Draws paths through a Cueing Model (Maxwell 2014, Algorithms 4.9 to 4.11). Paths run through the
// Invariance tier.

#ifndef CQ_PRODUCTION_MELODY_PLANS_H
#define CQ_PRODUCTION_MELODY_PLANS_H

#include "memory/cueing/cueing_graph.h"

typedef struct {
  size_t count;
  cq_node_id nodes[CQ_MOST_SEGMENT_NOTES - 1];
} cq_path;

// Algorithm 4.9: goes forward from the root of a level of the pitch model until an ending is drawn.
cq_path cq_forward_plan(const cq_graph* graph, unsigned level, cq_random* random);

// Algorithm 4.10: draws one of a boundary's terminals, by the weight of its link and by whether it
// cues `goal`, the next boundary, which may be 0. Returns 0 if the boundary has no link.
cq_node_id cq_choose_terminal(const cq_graph* graph, cq_node_id boundary, cq_node_id goal,
                              cq_random* random);

// Algorithm 4.11: a path from the root to a terminal, drawn backwards. Empty if there is none.
cq_path cq_plan_from_terminal(const cq_graph* graph, cq_node_id terminal, cq_random* random);

// Draws a rhythm with beats of this length that was heard with a pitch terminal, or else with its
// contour. NULL if there is none.
const cq_arc* cq_choose_association(const cq_graph* graph, cq_node_id terminal, int32_t beat,
                                    cq_random* random);

#endif
