// The fitness of a similarity statement under any of the measures: the lower, the better.
// Madsen and Jørgensen, sections 4.3.3 and 4.4.

#ifndef CQ_MOTIFS_FITNESS_H
#define CQ_MOTIFS_FITNESS_H

#include "motifs/best_match.h"

// The "astronomical number": for subgraphs that overlap, differ in size, or are so full of rests
// that little is left to compare.
#define CQ_UNFIT 1e9

// "These two subgraphs are similar."
typedef struct {
  cq_subgraph sides[2];
  double fitness;
  bool perfect;                                // No mismatch, but in the lengths under seqDC
  uint8_t partners[CQ_LARGEST_NON_SEQUENTIAL]; // Under PLIOS: the second side's for the first's
} cq_statement;

// Measures statements about one graph, which may gain compounds meanwhile.
typedef struct cq_assessor cq_assessor;

// `gamma` is the grouping value's base, above 0 and at most 1. May be NULL.
cq_assessor* cq_assessor_new(const cq_music_graph* graph, double gamma);
void cq_assessor_free(cq_assessor* assessor);
const cq_music_graph* cq_assessor_graph(const cq_assessor* assessor);

// Sets all but the statement's sides.
void cq_assess(cq_assessor* assessor, const cq_measure* measure, cq_statement* statement);

// What one side adds to a fitness under a sequential measure, whatever the other side is: half its
// grouping value, if the measure has that, or CQ_UNFIT.
double cq_side_fitness(cq_assessor* assessor, const cq_measure* measure, const uint32_t* path,
                       uint32_t count);

// The rest of that fitness if all views agree, from the mean nested size.
double cq_perfect_fitness(const cq_measure* measure, double size);

#endif
