// Drawing paths through one Cueing Model (Maxwell 2014, Algorithms 4.9 to 4.11). Paths run through
// the Invariance tier, and borrow from the Schema tier where that has no edge.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_PLANS_H
#define CQ_PRODUCTION_MELODY_PLANNER_PLANS_H

#include "consequent/base.h"
#include "memory/cueing/cueing_graph.h"

enum {
  CQ_MOST_MOVES = CQ_MOST_SEGMENT_NOTES - 1,
  CQ_INEXACT = INT16_MIN,
};

typedef struct {
  size_t count;
  cq_node_id nodes[CQ_MOST_MOVES];
  int16_t exact[CQ_MOST_MOVES]; // As in cq_descriptor, or CQ_INEXACT where no edge was followed
} cq_path;

// Terminals to choose from.
typedef struct {
  size_t count;
  cq_node_id nodes[CQ_MOST_LINKS];
  float weights[CQ_MOST_LINKS];
  float unlinked; // The share of the boundary's visits whose links have been dropped
} cq_terminals;

static inline cq_node_id cq_path_terminal(const cq_path* path, cq_position root)
{
  return path->count ? path->nodes[path->count - 1] : root.tiers[CQ_INVARIANCE];
}

// ChooseNode: an arc drawn by its weight, or NULL from an empty fan.
const cq_arc* cq_choose_arc(cq_fan fan, cq_random* random);

// Algorithm 4.9: goes on from a position until an ending is drawn, or if `moves` is not 0 for that
// many; either way no further than the graph leads. `cue`, a terminal of the level below or 0,
// supports the first moves that it has cueing links to (Figure 4.19).
cq_path cq_forward_plan(const cq_graph* graph, cq_position from, cq_node_id cue, size_t moves,
                        cq_random* random);

// A boundary's terminals, weighed by their links and by whether
// they cue `goal`, the boundary after it, which may be 0.
cq_terminals cq_terminals_for_boundary(const cq_graph* graph, cq_node_id boundary, cq_node_id goal);

// The draw, or 0 for an unlinked terminal, or if none has any weight.
cq_node_id cq_choose_terminal(const cq_terminals* terminals, cq_random* random);

// Algorithm 4.11: a path from the root to a terminal, drawn backwards. False if there is none.
bool cq_plan_from_terminal(const cq_graph* graph, cq_node_id terminal, cq_random* random,
                           cq_path* path);

// Algorithm 4.10. Links that were dropped are the rare ones, mostly to long paths, so in their
// place it plans forward from `root`, and avoids the terminals that still have links.
cq_path cq_path_for_boundary(const cq_graph* graph, const cq_terminals* terminals, cq_position root,
                             cq_node_id cue, cq_random* random);

// The entries that a terminal is known to have, or else its contour, or else all terminals.
cq_fan cq_entries_after(const cq_graph* graph, cq_position terminal, cq_aspect aspect);

#endif
