// The Cueing Models that a planner draws on.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_SOURCES_H
#define CQ_PRODUCTION_MELODY_PLANNER_SOURCES_H

#include "memory/cueing/cueing.h"
#include "memory/cueing/cueing_graph.h"

enum {
  CQ_SOURCE_SHORT_TERM, // Its working memory is the live one
  CQ_SOURCE_MEMORY,
  CQ_SOURCE_STYLE,
  CQ_SOURCES
};

typedef struct {
  const cq_cueing* layers[CQ_SOURCES]; // Short-term, memory and style. Any may be NULL
  float weights[CQ_SOURCES];           // How often each supplies a plan
} cq_sources;

// A source's graph, or NULL if it is absent or knows no note.
const cq_graph* cq_source_graph(const cq_sources* sources, unsigned source);

// A source drawn by weight from those that have a graph, or CQ_SOURCES.
unsigned cq_choose_source(const cq_sources* sources, cq_random* random);

#endif
