// Finds the rhythm of a segment that the planner has chosen pitches for.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_RHYTHM_H
#define CQ_PRODUCTION_MELODY_PLANNER_RHYTHM_H

#include "production/melody/planner/motif.h"
#include "production/melody/planner/state.h"

// The next node of the phrase's plans.
typedef struct {
  cq_node_id boundary; // Of the pitch model's level 2, or 0 if the source knows no phrase
  cq_node_id goal;     // The one after it, or 0
  cq_node_id rhythm;   // The same boundary in the rhythm model, or 0
  int pitch;           // Where the plan puts it, or -1
  bool phrase_end;
} cq_waypoint;

enum {
  CQ_CANDIDATES = 4 // Drawn for a segment's pitches, and at most for its rhythm
};

typedef struct {
  cq_motif_outline outline;
  const cq_graph* graph;
  cq_node_id terminals[CQ_ASPECTS]; // That of the rhythm only if it comes from working memory
  float salience;
} cq_segment_option;

// Sets the onsets of a segment that has its pitches. Returns the bED of its boundary, or 0.
int32_t cq_planner_rhythm(const cq_planner* planner, const cq_graph* graph,
                          const cq_waypoint* point, cq_random* random, cq_segment_option* chosen);

#endif
