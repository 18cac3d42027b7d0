// The Cueing Model's graph (Maxwell 2014, section 4.2.3).
//
// Level 1 holds the moves inside segments; each level above holds the moves between the boundaries
// of the groups below, in pitch alone. In a level the Schema nodes form a tree of contours. Each
// contains Invariance nodes, and each of those Identity nodes; edges join nodes of one tier. The
// graph has no state of its own: whoever walks it keeps a cq_position.

#ifndef CQ_MEMORY_CUEING_CUEING_GRAPH_H
#define CQ_MEMORY_CUEING_CUEING_GRAPH_H

#include "consequent/base.h"
#include "memory/cueing/descriptors.h"

enum {
  CQ_LEVELS = 4,       // Motifs, phrases, periods and sections, counted from 0
  CQ_MOST_MEMBERS = 8, // Of a phrase or a higher group
  CQ_MOST_ARCS = 64,   // In a fan. A full one gives its weakest place to the newcomer
  CQ_MOST_LINKS = 16,  // The same for links and associations, whose choice of ends has no bound
};

enum {
  CQ_ROOTS = 1 + CQ_ASPECTS * CQ_LEVELS * CQ_TIERS // Nodes in a clear graph, node 0 among them
};

// An index. 0 is no node, and has no arcs.
typedef uint32_t cq_node_id;

// The kinds of connection that leave a node.
typedef enum {
  CQ_CONTENTS,     // To the nodes of the next tier. The detail is their value
  CQ_EDGES,        // To the next depth, in the Schema and Invariance tiers. Likewise
  CQ_PARENTS,      // The edges, backwards
  CQ_LINKS_DOWN,   // Terminal links, from a boundary to the terminal of the group that it opens
  CQ_LINKS_UP,     // Cueing links, from a terminal to the next boundary
  CQ_ASSOCIATIONS, // From a pitch terminal to rhythm terminals. The detail is the boundary's phase
  CQ_FANS
} cq_fan_kind;

typedef struct {
  cq_node_id to;
  uint16_t weight;
  int16_t detail;
} cq_arc;

// The arcs of one kind that leave a node, heaviest first.
typedef struct {
  const cq_arc* arcs;
  size_t count;
} cq_fan;

typedef struct {
  uint32_t fans[CQ_FANS]; // Private
  cq_node_id container;   // The node of the tier below; for a Schema node of depth 1, its root
  uint32_t place;         // Where a segment last ended at this node, as tunes.h counts, or 0
  uint16_t visits;
  uint16_t ends; // How many of the visits ended a segment or group
  int16_t value;
  uint8_t tier : 2;
  uint8_t level : 3;
  uint8_t aspect : 1;
  uint8_t depth; // 0 for a root
} cq_node;

// Where a segment has led: the node at each tier, or 0 where it is not known.
typedef struct {
  cq_node_id tiers[CQ_TIERS];
} cq_position;

// Starts zeroed; `clear` makes it ready.
typedef struct cq_graph {
  cq_node* nodes;
  size_t node_count;
  size_t node_capacity;
  cq_arc* arcs; // Fans lie in blocks of a power of two
  size_t arc_count;
  size_t arc_capacity;
  uint32_t spare[8]; // For each size of block, a list of those outgrown
  bool failed;       // Memory ran out, and a node or an arc was left out. The caller resets it
} cq_graph;

// Leaves only the roots. It can fail only the first time.
cq_status cq_graph_clear(cq_graph* graph);
void cq_graph_release(cq_graph* graph);

cq_position cq_graph_root(cq_aspect aspect, unsigned level);

cq_fan cq_graph_fan(const cq_graph* graph, cq_node_id node, cq_fan_kind kind);

// SearchTransition: where a move leads.
cq_position cq_graph_infer(const cq_graph* graph, cq_position from, const cq_descriptor* move);

// Figure 4.17: how likely a segment or group is to end at a node, by the share of its visits that
// did.
float cq_graph_ending(const cq_graph* graph, cq_node_id node);

// By the highest tier known: 0.3, 0.8 or 1, and 0 for none.
float cq_position_predictability(cq_position position);

// A step of Algorithms 4.7 and 4.8: learns a move, and tells how predictable it was.
cq_position cq_graph_learn(cq_graph* graph, cq_position from, const cq_descriptor* move,
                           float* predictability);

// Counts a visit that no move led to, or an ending.
void cq_graph_visit(cq_graph* graph, cq_node_id node);
void cq_graph_end(cq_graph* graph, cq_position terminal);

// Strengthens an arc, or makes it. Nothing leaves node 0.
void cq_graph_connect(cq_graph* graph, cq_node_id from, cq_fan_kind kind, cq_node_id to,
                      int detail);

#endif
