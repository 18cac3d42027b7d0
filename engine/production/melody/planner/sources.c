#include "production/melody/planner/sources.h"

const cq_graph* cq_source_graph(const cq_sources* sources, unsigned source)
{
  const cq_graph* graph = sources->layers[source] ? cq_cueing_graph(sources->layers[source]) : NULL;
  const cq_node_id root = cq_graph_root(CQ_PITCH, 0).tiers[CQ_SCHEMA];
  return graph && graph->nodes[root].visits ? graph : NULL;
}

unsigned cq_choose_source(const cq_sources* sources, cq_random* random)
{
  float weights[CQ_SOURCES];
  for (unsigned source = 0; source < CQ_SOURCES; ++source) {
    weights[source] = cq_source_graph(sources, source) ? sources->weights[source] : 0.0F;
  }
  return (unsigned)cq_random_choose(random, weights, CQ_SOURCES);
}
