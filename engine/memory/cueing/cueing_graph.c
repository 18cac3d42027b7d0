#include "memory/cueing/cueing_graph.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

// A node names a fan by one number: where it starts, times this, plus its size.
enum {
  FAN_SIZES = 2 * CQ_MOST_ARCS
};

cq_position cq_graph_root(cq_aspect aspect, unsigned level)
{
  const cq_node_id first = 1 + (aspect * CQ_LEVELS + level) * CQ_TIERS;
  return (cq_position){{first, first + 1, first + 2}};
}

cq_status cq_graph_clear(cq_graph* graph)
{
  cq_node* nodes = cq_grow(graph->nodes, &graph->node_capacity, CQ_ROOTS, sizeof(cq_node));
  if (!nodes) {
    return CQ_NO_MEMORY;
  }
  // Arc 0 is never used, so that 0 can end a list of spare blocks.
  *graph = (cq_graph){.nodes = nodes,
                      .node_count = CQ_ROOTS,
                      .node_capacity = graph->node_capacity,
                      .arcs = graph->arcs,
                      .arc_count = 1,
                      .arc_capacity = graph->arc_capacity};
  nodes[0] = (cq_node){0};
  for (unsigned i = 0; i + 1 < CQ_ROOTS; ++i) {
    nodes[i + 1] = (cq_node){.container = i % CQ_TIERS ? i : 0,
                             .tier = (i % CQ_TIERS) & 3U,
                             .level = (i / CQ_TIERS % CQ_LEVELS) & 7U,
                             .aspect = (i / CQ_TIERS / CQ_LEVELS) & 1U};
  }
  return CQ_OK;
}

void cq_graph_release(cq_graph* graph)
{
  free(graph->nodes);
  free(graph->arcs);
}

cq_fan cq_graph_fan(const cq_graph* graph, cq_node_id node, cq_fan_kind kind)
{
  const uint32_t fan = graph->nodes[node].fans[kind];
  return (cq_fan){fan ? graph->arcs + fan / FAN_SIZES : NULL, fan % FAN_SIZES};
}

// The end of the arc with this detail, or 0.
static cq_node_id fan_find(cq_fan fan, int detail)
{
  for (size_t i = 0; i < fan.count; ++i) {
    if (fan.arcs[i].detail == detail) {
      return fan.arcs[i].to;
    }
  }
  return 0;
}

// Above level 1 the first move only places a group in its context, so the paths merge after it
// (Algorithm 4.8, lines 14-22): the root contains the Schema nodes of depth 2 for all.
static cq_node_id merging_root(const cq_graph* graph, cq_node_id schema)
{
  const cq_node* node = &graph->nodes[schema];
  return node->level > 0 && node->depth == 1 ? node->container : 0;
}

cq_position cq_graph_infer(const cq_graph* graph, cq_position from, const cq_descriptor* move)
{
  const cq_node_id root = merging_root(graph, from.tiers[CQ_SCHEMA]);
  cq_fan fan = root ? cq_graph_fan(graph, root, CQ_CONTENTS)
                    : cq_graph_fan(graph, from.tiers[CQ_SCHEMA], CQ_EDGES);
  cq_position to;
  for (unsigned tier = 0; tier < CQ_TIERS; ++tier) {
    to.tiers[tier] = fan_find(fan, move->tiers[tier]);
    fan = cq_graph_fan(graph, to.tiers[tier], CQ_CONTENTS);
  }
  return to;
}

float cq_graph_ending(const cq_graph* graph, cq_node_id node)
{
  // What is known of the contour counts as one more visit.
  const cq_node* at = &graph->nodes[node];
  if (at->tier == CQ_SCHEMA) {
    return at->visits ? (float)at->ends / (float)at->visits : 1.0F;
  }
  return ((float)at->ends + cq_graph_ending(graph, at->container)) / ((float)at->visits + 1.0F);
}

float cq_position_predictability(cq_position position)
{
  static const float by_tier[CQ_TIERS] = {0.3F, 0.8F, 1.0F};
  float predictability = 0.0F;
  for (unsigned tier = 0; tier < CQ_TIERS && position.tiers[tier]; ++tier) {
    predictability = by_tier[tier];
  }
  return predictability;
}

// Returns where a block starts, or 0.
static uint32_t take_block(cq_graph* graph, uint32_t size)
{
  uint32_t* spare = &graph->spare[__builtin_ctz(size)];
  const uint32_t reused = *spare;
  if (reused) {
    *spare = graph->arcs[reused].to;
    return reused;
  }
  const size_t end = graph->arc_count + size;
  cq_arc* arcs = end < UINT32_MAX / FAN_SIZES
                     ? cq_grow(graph->arcs, &graph->arc_capacity, end, sizeof(cq_arc))
                     : NULL;
  if (!arcs) {
    graph->failed = true;
    return 0;
  }
  graph->arcs = arcs;
  graph->arc_count = end;
  return (uint32_t)(end - size);
}

// Adds a place at the end of a fan, if it can.
static bool lengthen(cq_graph* graph, uint32_t* fan, cq_fan_kind kind)
{
  const uint32_t start = *fan / FAN_SIZES;
  const uint32_t size = *fan % FAN_SIZES;
  if (size == (kind <= CQ_PARENTS ? CQ_MOST_ARCS : CQ_MOST_LINKS)) {
    return false;
  }
  if (size & (size - 1)) {
    ++*fan;
    return true;
  }
  const uint32_t block = take_block(graph, size ? 2 * size : 1);
  if (block && size) {
    memcpy(graph->arcs + block, graph->arcs + start, size * sizeof(cq_arc));
    graph->arcs[start].to = graph->spare[__builtin_ctz(size)];
    graph->spare[__builtin_ctz(size)] = start;
  }
  if (block) {
    *fan = block * FAN_SIZES + size + 1;
  }
  return block;
}

// Puts an arc at `index`, or before it if it is as heavy as those there.
static void place(cq_arc* arcs, size_t index, cq_arc arc)
{
  for (; index > 0 && arcs[index - 1].weight <= arc.weight; --index) {
    arcs[index] = arcs[index - 1];
  }
  arcs[index] = arc;
}

void cq_graph_connect(cq_graph* graph, cq_node_id from, cq_fan_kind kind, cq_node_id to, int detail)
{
  if (!from) {
    return;
  }
  uint32_t* fan = &graph->nodes[from].fans[kind];
  const size_t size = *fan % FAN_SIZES;
  for (size_t i = 0; i < size; ++i) {
    cq_arc* arcs = graph->arcs + *fan / FAN_SIZES;
    if (arcs[i].to != to || arcs[i].detail != detail) {
      continue;
    }
    if (arcs[i].weight == UINT16_MAX) {
      for (size_t j = 0; j < size; ++j) {
        arcs[j].weight -= arcs[j].weight / 2;
      }
    }
    cq_arc arc = arcs[i];
    ++arc.weight;
    place(arcs, i, arc);
    return;
  }
  lengthen(graph, fan, kind);
  if (*fan) {
    place(graph->arcs + *fan / FAN_SIZES, *fan % FAN_SIZES - 1, (cq_arc){to, 1, (int16_t)detail});
  }
}

void cq_graph_visit(cq_graph* graph, cq_node_id node)
{
  cq_node* visited = &graph->nodes[node];
  if (visited->visits == UINT16_MAX) {
    visited->visits /= 2;
    visited->ends /= 2;
  }
  if (node) {
    ++visited->visits;
  }
}

void cq_graph_end(cq_graph* graph, cq_position terminal)
{
  for (unsigned tier = 0; tier < CQ_TIERS; ++tier) {
    cq_node* node = &graph->nodes[terminal.tiers[tier]];
    if (node->ends < node->visits) {
      ++node->ends;
    }
  }
}

// Makes a node in the level and aspect of `like`. Returns 0 if memory runs out.
static cq_node_id add_node(cq_graph* graph, cq_node_id like, unsigned tier, unsigned depth,
                           int value)
{
  cq_node* nodes =
      cq_grow(graph->nodes, &graph->node_capacity, graph->node_count + 1, sizeof(cq_node));
  if (!nodes) {
    graph->failed = true;
    return 0;
  }
  graph->nodes = nodes;
  nodes[graph->node_count] = (cq_node){.container = tier || depth == 1 ? like : 0,
                                       .value = (int16_t)value,
                                       .tier = tier & 3U,
                                       .level = nodes[like].level,
                                       .aspect = nodes[like].aspect,
                                       .depth = (uint8_t)depth};
  return (cq_node_id)graph->node_count++;
}

// Counts a node that `container` holds, after making it if it is 0.
static cq_node_id hold(cq_graph* graph, cq_node_id container, cq_node_id node, int value)
{
  if (container && !node) {
    const cq_node* outer = &graph->nodes[container];
    node = add_node(graph, container, outer->tier + 1U, outer->depth, value);
  }
  cq_graph_connect(graph, node ? container : 0, CQ_CONTENTS, node, value);
  return node;
}

cq_position cq_graph_learn(cq_graph* graph, cq_position from, const cq_descriptor* move,
                           float* predictability)
{
  cq_position to = cq_graph_infer(graph, from, move);
  *predictability = cq_position_predictability(to);
  const cq_node_id parent = from.tiers[CQ_SCHEMA];
  if (parent && !to.tiers[CQ_SCHEMA]) { // ExtendLevel
    to.tiers[CQ_SCHEMA] =
        add_node(graph, parent, CQ_SCHEMA, graph->nodes[parent].depth + 1U, move->tiers[CQ_SCHEMA]);
  }
  if (!to.tiers[CQ_SCHEMA]) {
    return to;
  }
  cq_graph_connect(graph, merging_root(graph, parent), CQ_CONTENTS, to.tiers[CQ_SCHEMA],
                   move->tiers[CQ_SCHEMA]);

  // AddNode. A player must be answered at first hearing, so only Identity waits for a second.
  for (unsigned tier = to.tiers[CQ_INVARIANCE] ? CQ_IDENTITY : CQ_INVARIANCE; tier > 0; --tier) {
    to.tiers[tier] = hold(graph, to.tiers[tier - 1], to.tiers[tier], move->tiers[tier]);
  }
  for (unsigned tier = 0; tier < CQ_TIERS && to.tiers[tier]; ++tier) {
    cq_graph_visit(graph, to.tiers[tier]);
    if (tier < CQ_IDENTITY && from.tiers[tier]) {
      cq_graph_connect(graph, from.tiers[tier], CQ_EDGES, to.tiers[tier], move->tiers[tier]);
      cq_graph_connect(graph, to.tiers[tier], CQ_PARENTS, from.tiers[tier], move->tiers[tier]);
    }
  }
  return to;
}
