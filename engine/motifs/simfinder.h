// The SimFinder: a genetic algorithm over similarity statements. Madsen and Jørgensen, sections
// 4.3.4 and 4.4.1. Selection, which they leave open, is by tournaments of two.
//
// It can be interrupted between generations, and the result depends only on the seed and on how
// many generations have been run in all.

#ifndef CQ_MOTIFS_SIMFINDER_H
#define CQ_MOTIFS_SIMFINDER_H

#include "motifs/fitness.h"

enum {
  CQ_SMALLEST_PATTERN = 3
};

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

// The settings that the thesis runs a family of measures with.
cq_evolution cq_usual_evolution(cq_family family);

typedef struct cq_simfinder cq_simfinder;

// With a `pattern` it is an occurrence search: that is every statement's first side. The graph has
// at least one vertex, and stays as it is meanwhile. NULL if memory runs out.
cq_simfinder* cq_simfinder_new(cq_assessor* assessor, const cq_measure* measure,
                               const cq_evolution* evolution, const cq_subgraph* pattern,
                               uint64_t seed);
void cq_simfinder_free(cq_simfinder* finder);

// Runs more generations, and returns the fittest statement so far.
const cq_statement* cq_simfinder_run(cq_simfinder* finder, uint32_t generations);

// A whole run, of the evolution's generations.
cq_status cq_find_similarity(cq_assessor* assessor, const cq_measure* measure,
                             const cq_evolution* evolution, const cq_subgraph* pattern,
                             uint64_t seed, cq_statement* best);

#endif
