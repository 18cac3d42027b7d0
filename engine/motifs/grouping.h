// The grouping value: how well a subgraph begins and ends by Lerdahl and Jackendoff's grouping
// preference rules 2a, 2b and 3d, and by fermatas. Madsen and Jørgensen, sections 4.3.1 and 5.3.1.

#ifndef CQ_MOTIFS_GROUPING_H
#define CQ_MOTIFS_GROUPING_H

#include "motifs/subgraph.h"

// For a source (CQ_PRECEDING) or a sink (CQ_FOLLOWING): gamma to the power of the rules that put a
// boundary on that side of it, as a mean over its four-note contexts. From 0 (best) to 1.
double cq_boundary_value(cq_music_graph* graph, uint32_t vertex, cq_relation side);

// The mean of that over a subgraph's sources and sinks.
double cq_grouping_value(cq_music_graph* graph, const cq_induced* induced);

#endif
