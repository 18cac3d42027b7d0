#include "production/melody/planner/plans.h"

#include "consequent/base.h"

// The thesis rules out a terminal that has never cued the goal. Here links are bounded and styles
// are pruned, so that a missing link is only evidence.
#define UNCUED 0.1F

enum {
  MOST_TRIES = 3 // At a path to an unlinked terminal
};

const cq_arc* cq_choose_arc(cq_fan fan, cq_random* random)
{
  if (fan.count < 2) {
    return fan.arcs;
  }
  size_t left = cq_random_below(random, (size_t)cq_fan_weight(fan));
  const cq_arc* arc = fan.arcs;
  for (; left >= arc->weight; ++arc) {
    left -= arc->weight;
  }
  return arc;
}

static float weight_to(cq_fan fan, cq_node_id node)
{
  for (size_t i = 0; i < fan.count; ++i) {
    if (fan.arcs[i].to == node) {
      return fan.arcs[i].weight;
    }
  }
  return 0.0F;
}

static const cq_arc* choose_cued(cq_fan edges, cq_fan cues, cq_random* random)
{
  if (!cues.count || !edges.count) {
    return cq_choose_arc(edges, random);
  }
  const float edge_weight = cq_fan_weight(edges);
  const float cue_weight = cq_fan_weight(cues);
  float weights[CQ_MOST_ARCS];
  for (size_t i = 0; i < edges.count; ++i) {
    weights[i] =
        (float)edges.arcs[i].weight / edge_weight + weight_to(cues, edges.arcs[i].to) / cue_weight;
  }
  return &edges.arcs[cq_random_choose(random, weights, edges.count)];
}

// One step along an edge or against it. Without one, tries at the subtier. Returns a node, or 0.
static cq_node_id step(const cq_graph* graph, cq_position from, cq_fan_kind kind, cq_node_id cue,
                       cq_random* random, int16_t* exact)
{
  const cq_arc* arc = choose_cued(cq_graph_fan(graph, from.tiers[CQ_INVARIANCE], kind),
                                  cq_graph_fan(graph, cue, CQ_LINKS_UP), random);
  if (arc) {
    *exact = arc->detail;
    return arc->to;
  }
  *exact = CQ_INEXACT;
  arc = cq_choose_arc(cq_graph_fan(graph, from.tiers[CQ_SCHEMA], kind), random);
  if (arc && arc->to < CQ_ROOTS) {
    return arc->to;
  }
  arc = arc ? cq_choose_arc(cq_graph_fan(graph, arc->to, CQ_CONTENTS), random) : NULL;
  return arc ? arc->to : 0;
}

cq_path cq_forward_plan(const cq_graph* graph, cq_position from, cq_node_id cue, size_t moves,
                        cq_random* random)
{
  cq_path path = {0};
  while (path.count < (moves ? CQ_MIN(moves, CQ_MOST_MOVES) : CQ_MOST_MOVES)) {
    if (!moves && (float)cq_random_unit(random) < cq_graph_ending(graph, cq_position_node(from))) {
      break;
    }
    const cq_node_id node =
        step(graph, from, CQ_EDGES, path.count ? 0 : cue, random, &path.exact[path.count]);
    if (!node) {
      break;
    }
    path.nodes[path.count++] = node;
    from = cq_position_at(graph, node);
  }
  return path;
}

cq_terminals cq_terminals_for_boundary(const cq_graph* graph, cq_node_id boundary, cq_node_id goal)
{
  const cq_fan links = cq_graph_fan(graph, boundary, CQ_LINKS_DOWN);
  const float visits = graph->nodes[boundary].visits;
  cq_terminals terminals = {
      .count = links.count,
      .unlinked = links.count && visits > 0.0F ? 1.0F - cq_fan_weight(links) / visits : 0.0F};
  for (size_t i = 0; i < links.count; ++i) {
    const cq_arc* link = &links.arcs[i];
    const bool cues = !goal || weight_to(cq_graph_fan(graph, link->to, CQ_LINKS_UP), goal) > 0.0F;
    terminals.nodes[i] = link->to;
    terminals.weights[i] = (float)link->weight * (cues ? 1.0F : UNCUED);
  }
  return terminals;
}

cq_node_id cq_choose_terminal(const cq_terminals* terminals, cq_random* random)
{
  if ((float)cq_random_unit(random) < terminals->unlinked) {
    return 0;
  }
  const size_t index = cq_random_choose(random, terminals->weights, terminals->count);
  return index < terminals->count ? terminals->nodes[index] : 0;
}

bool cq_plan_from_terminal(const cq_graph* graph, cq_node_id terminal, cq_random* random,
                           cq_path* path)
{
  path->count = graph->nodes[terminal].depth;
  cq_node_id node = terminal;
  for (size_t depth = path->count; depth > 0 && node; --depth) {
    path->nodes[depth - 1] = node;
    node = step(graph, cq_position_at(graph, node), CQ_PARENTS, 0, random, &path->exact[depth - 1]);
  }
  if (!node) {
    path->count = 0;
  }
  return node;
}

cq_path cq_path_for_boundary(const cq_graph* graph, const cq_terminals* terminals, cq_position root,
                             cq_node_id cue, cq_random* random)
{
  cq_path path;
  bool found = cq_plan_from_terminal(graph, cq_choose_terminal(terminals, random), random, &path);
  for (int tries = 0; !found && tries < MOST_TRIES; ++tries) {
    path = cq_forward_plan(graph, root, cue, 0, random);
    found = true;
    for (size_t i = 0; i < terminals->count; ++i) {
      found = found && terminals->nodes[i] != cq_path_terminal(&path, root);
    }
  }
  return path;
}

cq_fan cq_entries_after(const cq_graph* graph, cq_position terminal, cq_aspect aspect)
{
  const cq_node_id nodes[] = {terminal.tiers[CQ_INVARIANCE], terminal.tiers[CQ_SCHEMA],
                              cq_graph_any_terminal(aspect)};
  cq_fan entries = {0};
  for (size_t i = 0; i < CQ_COUNT(nodes) && !entries.count; ++i) {
    entries = cq_graph_fan(graph, nodes[i], CQ_ENTRIES);
  }
  return entries;
}
