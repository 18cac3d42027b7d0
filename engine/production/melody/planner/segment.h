// Writes the planner's next segment, or the rest of one that was begun.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_SEGMENT_H
#define CQ_PRODUCTION_MELODY_PLANNER_SEGMENT_H

#include "production/melody/planner/rhythm.h"

// Writes a new segment for a boundary of the plan.
void cq_planner_segment(const cq_planner* planner, const cq_sources* sources,
                        const cq_waypoint* point, cq_random* random, cq_motif* motif);

// Writes the rest of the segment last heard. False if it ends where it is.
bool cq_planner_complete(const cq_planner* planner, const cq_graph* graph, cq_random* random,
                         cq_motif* motif);

#endif
