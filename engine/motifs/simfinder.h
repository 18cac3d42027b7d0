// The SimFinder: a genetic algorithm over similarity statements. Madsen and Jørgensen, sections
// 4.3.4 and 4.4.1. Selection, which they leave open, is by tournaments of two.

#ifndef CQ_MOTIFS_SIMFINDER_H
#define CQ_MOTIFS_SIMFINDER_H

#include "motifs/measure.h"

typedef struct {
  uint32_t population; // At least 2
  uint32_t generations;
  double crossover; // Shares of each generation. Selection has what is left
  double mutation;
  double fresh_blood;  // The chance that a mutation draws one side anew
  uint32_t operations; // In one mutation
  uint32_t initial_size;
  uint32_t largest_size;
} cq_evolution;

// The settings that the thesis runs each family of measures with.
extern const cq_evolution cq_usual_evolutions[CQ_FAMILIES];

// Gives the fittest statement of one run, in a graph that has at least one vertex. With a `pattern`
// it is an occurrence search: that is every statement's first side.
cq_status cq_find_similarity(cq_music_graph* graph, const cq_measure* measure,
                             const cq_evolution* evolution, const cq_subgraph* pattern,
                             uint64_t seed, cq_statement* best);

#endif
