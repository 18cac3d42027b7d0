#include "production/melody/plans.h"

// The thesis rules out a terminal that has never cued the goal. Here links are bounded, so a
// missing link only counts against it.
static const float uncued = 0.1F;

// ChooseNode: the end of an arc drawn by its weight, or 0 from an empty fan.
static cq_node_id choose_node(const cq_graph* graph, cq_node_id from, cq_fan_kind kind,
                              cq_random* random)
{
  const cq_fan fan = cq_graph_fan(graph, from, kind);
  float weights[CQ_MOST_ARCS];
  for (size_t i = 0; i < fan.count; ++i) {
    weights[i] = fan.arcs[i].weight;
  }
  return fan.count ? fan.arcs[cq_random_choose(random, weights, fan.count)].to : 0;
}

cq_path cq_forward_plan(const cq_graph* graph, unsigned level, cq_random* random)
{
  cq_path path = {0};
  cq_node_id node = cq_graph_root(CQ_PITCH, level).tiers[CQ_INVARIANCE];
  while (path.count < CQ_COUNT(path.nodes) &&
         cq_random_unit(random) >= cq_graph_ending(graph, node)) {
    node = choose_node(graph, node, CQ_EDGES, random);
    if (!node) {
      break;
    }
    path.nodes[path.count++] = node;
  }
  return path;
}

static bool cues(const cq_graph* graph, cq_node_id terminal, cq_node_id boundary)
{
  const cq_fan links = cq_graph_fan(graph, terminal, CQ_LINKS_UP);
  for (size_t i = 0; i < links.count; ++i) {
    if (links.arcs[i].to == boundary) {
      return true;
    }
  }
  return false;
}

cq_node_id cq_choose_terminal(const cq_graph* graph, cq_node_id boundary, cq_node_id goal,
                              cq_random* random)
{
  const cq_fan links = cq_graph_fan(graph, boundary, CQ_LINKS_DOWN);
  float weights[CQ_MOST_LINKS];
  for (size_t i = 0; i < links.count; ++i) {
    const cq_arc* link = &links.arcs[i];
    weights[i] = (float)link->weight * (cues(graph, link->to, goal) ? 1 : uncued);
  }
  return links.count ? links.arcs[cq_random_choose(random, weights, links.count)].to : 0;
}

cq_path cq_plan_from_terminal(const cq_graph* graph, cq_node_id terminal, cq_random* random)
{
  cq_path path = {.count = graph->nodes[terminal].depth};
  cq_node_id node = terminal;
  for (size_t depth = path.count; depth > 0 && node; --depth) {
    path.nodes[depth - 1] = node;
    node = choose_node(graph, node, CQ_PARENTS, random);
  }
  return node ? path : (cq_path){0};
}

const cq_arc* cq_choose_association(const cq_graph* graph, cq_node_id terminal, int32_t beat,
                                    cq_random* random)
{
  for (cq_node_id node = terminal; node >= CQ_ROOTS; node = graph->nodes[node].container) {
    const cq_fan rhythms = cq_graph_fan(graph, node, CQ_ASSOCIATIONS);
    float weights[CQ_MOST_LINKS];
    for (size_t i = 0; i < rhythms.count; ++i) {
      const cq_node* schema = &graph->nodes[graph->nodes[rhythms.arcs[i].to].container];
      weights[i] = cq_schema_has_beat(schema->value, beat) ? (float)rhythms.arcs[i].weight : 0;
    }
    const size_t chosen = cq_random_choose(random, weights, rhythms.count);
    if (chosen < rhythms.count) {
      return &rhythms.arcs[chosen];
    }
  }
  return NULL;
}
