// What the planner's files share.

#ifndef CQ_PRODUCTION_PLANNER_PARTS_H
#define CQ_PRODUCTION_PLANNER_PARTS_H

#include "production/planner.h"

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
  cq_outline outline;
  const cq_graph* graph;
  cq_node_id terminals[CQ_ASPECTS]; // That of the rhythm only if it comes from working memory
  float salience;
} cq_proposal;

// A source's graph, or NULL if it is absent or knows no note of this kind.
const cq_graph* cq_source_graph(const cq_sources* sources, unsigned source, bool drums);

// A source drawn by weight from those that have a graph, or CQ_SOURCES.
unsigned cq_choose_source(const cq_sources* sources, bool drums, cq_random* random);

// Writes a new segment for a boundary of the plan.
void cq_planner_segment(const cq_planner* planner, const cq_sources* sources,
                        const cq_waypoint* point, cq_random* random, cq_motif* motif);

// Sets the onsets of a segment that has its pitches. Returns the bED of its boundary, or 0.
int32_t cq_planner_rhythm(const cq_planner* planner, const cq_graph* graph,
                          const cq_waypoint* point, cq_random* random, cq_proposal* chosen);

// Writes the rest of the segment last heard. False if it ends where it is.
bool cq_planner_complete(const cq_planner* planner, const cq_graph* graph, cq_random* random,
                         cq_motif* motif);

#endif
