// The Cueing Model's graph (Maxwell 2014, section 4.2.3).
//
// Level 1 holds the moves inside segments; each level above holds the moves between the boundaries
// of the groups below. In a level the Schema nodes form a tree of contours. Each contains
// Invariance nodes, and each of those Identity nodes; edges join nodes of one tier. The graph has
// no state of its own: whoever walks it keeps a cq_position.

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

// The kinds of connection that leave a node, and what the `detail` of each says.
typedef enum {
  CQ_CONTENTS,   // To the nodes of the next tier: their value
  CQ_EDGES,      // To the next depth: the contour, or above the Schema tier the exact size
  CQ_PARENTS,    // Schema and Invariance edges, backwards
  CQ_LINKS_DOWN, // Terminal links, from a boundary to the terminal of the group that it opens
  CQ_LINKS_UP,   // Cueing links, from a terminal to the next boundary
  CQ_ENTRIES,    // Cueing links summed by the move into the boundary: cq_entry_of. No end
  CQ_OPENINGS, // Cueing and terminal links joined, to the next segment's first node: cq_entry_kind
  CQ_ASPECT,   // Associations from a pitch terminal to rhythm terminals
  CQ_FANS
} cq_fan_kind;

typedef struct {
  cq_node_id to;
  uint16_t weight;
  int16_t detail;
  uint16_t pieces; // How many have it
  uint16_t last_piece;
} cq_arc;

// The arcs of one kind that leave a node, heaviest first.
typedef struct {
  const cq_arc* arcs;
  size_t count;
} cq_fan;

typedef struct {
  uint32_t fans[CQ_FANS]; // Private
  cq_node_id container;   // The node of the tier below; for a Schema node of depth 1, its root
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
  uint32_t spare[8];  // For each size of block, a list of those outgrown
  size_t connections; // How many arcs were ever made
  uint16_t piece;
  bool failed; // Memory ran out, and a node or an arc was left out. The caller resets it
} cq_graph;

// Leaves only the roots. It can fail only the first time.
cq_status cq_graph_clear(cq_graph* graph);
void cq_graph_release(cq_graph* graph);

cq_position cq_graph_root(cq_aspect aspect, unsigned level);

// The node whose entries and openings are those of all terminals together.
static inline cq_node_id cq_graph_any_terminal(cq_aspect aspect)
{
  return cq_graph_root(aspect, 1).tiers[CQ_SCHEMA];
}

// The node whose entries are those into phrases.
static inline cq_node_id cq_graph_phrase_end(cq_aspect aspect)
{
  return cq_graph_root(aspect, 2).tiers[CQ_SCHEMA];
}

// Contains a node for each scale degree, and one of value -1 for notes with no key.
static inline cq_node_id cq_graph_degrees(void)
{
  return cq_graph_root(CQ_PITCH, 0).tiers[CQ_SCHEMA];
}

cq_fan cq_graph_fan(const cq_graph* graph, cq_node_id node, cq_fan_kind kind);

float cq_fan_weight(cq_fan fan);

// The openings of a node that have followed one entry, copied to `arcs`.
cq_fan cq_graph_openings(const cq_graph* graph, cq_node_id node, int entry,
                         cq_arc arcs[CQ_MOST_ARCS]);

// SearchTransition: where a move leads.
cq_position cq_graph_infer(const cq_graph* graph, cq_position from, const cq_descriptor* move);

// The position of an Invariance node.
static inline cq_position cq_position_at(const cq_graph* graph, cq_node_id node)
{
  return (cq_position){{graph->nodes[node].container, node, 0}};
}

// The usual size of an Invariance node's interval. One of no steps may be a chromatic inflection.
static inline int cq_node_semitones(const cq_graph* graph, cq_node_id node)
{
  const cq_node* interval = &graph->nodes[node];
  return interval->value ? cq_usual_semitones(interval->value)
                         : graph->nodes[interval->container].value;
}

// The Invariance node of a position, or failing that its Schema node.
static inline cq_node_id cq_position_node(cq_position position)
{
  return position.tiers[position.tiers[CQ_INVARIANCE] ? CQ_INVARIANCE : CQ_SCHEMA];
}

// How likely a segment or group is to end at a node.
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

// The node that `container` holds for a value, made if need be, and counted.
cq_node_id cq_graph_contain(cq_graph* graph, cq_node_id container, int value);

// Adds a node that has no arcs, or an arc at the end of a fan if that has room.
cq_node_id cq_graph_add_node(cq_graph* graph, cq_node node);
void cq_graph_add_arc(cq_graph* graph, cq_node_id from, cq_fan_kind kind, cq_arc arc);

// As cq_cueing_write and cq_cueing_read. The graph that reads must be clear.
void cq_graph_write(const cq_graph* graph, unsigned least_pieces, cq_bytes* bytes);
cq_status cq_graph_read(cq_graph* graph, cq_reader* reader, size_t* bookmark);

#endif
