// Similarity measures, by the names that Madsen and Jørgensen give them in sections 4.3.3 and 4.4,
// and the fitness of a similarity statement under each: the lower, the better.

#ifndef CQ_MOTIFS_MEASURE_H
#define CQ_MOTIFS_MEASURE_H

#include "motifs/subgraph.h"
#include "motifs/viewpoints.h"

typedef enum {
  CQ_SEQ_DC,
  CQ_SEQ_MD,
  CQ_NON_SEQ_VERTEX,
  CQ_NON_SEQ_EDGE,
  CQ_NON_SEQ_BAG_IR,
  CQ_FAMILIES
} cq_family;

typedef struct {
  const char* name;
  cq_family family;
  cq_viewpoint pitch;
  cq_viewpoint length;
  cq_mirror mirror; // For sequential measures
  bool grouping;    // For seqDC and BagIR
  bool sequential;
  double limit; // The SimSegmenter accepts no fitness above this
} cq_measure;

// Reads a name such as seqDC_DIALGrp, seqMD_PILI, nonSeqVertex_PLIOS, nonSeqEdge_PIAL or
// nonSeqBagIR_DI_Grp. A sequential one may end in _Inv (with an interval viewpoint) and _Rev, for
// the inverse and reversed comparators. If there is no such measure, its `name` is NULL.
cq_measure cq_measure_named(const char* name);

// The thesis's "astronomical number": for subgraphs that overlap, differ in size, or are so full of
// rests that little is left to compare.
#define CQ_UNFIT 1e9

// "These two subgraphs are similar."
typedef struct {
  cq_subgraph sides[2];
  double fitness;
  bool perfect;                                // No mismatch, but in the lengths under seqDC
  uint8_t partners[CQ_LARGEST_NON_SEQUENTIAL]; // Under PLIOS: the second side's for the first's
} cq_statement;

// Sets all but the statement's sides.
void cq_assess(cq_music_graph* graph, const cq_measure* measure, cq_statement* statement);

// What one side adds to a fitness under a sequential measure, whatever the other side is: half its
// grouping value, if the measure has that, or CQ_UNFIT.
double cq_side_fitness(cq_music_graph* graph, const cq_measure* measure, const uint32_t* path,
                       uint32_t count);

// The rest of that fitness if all views agree, from the mean nested size.
double cq_perfect_fitness(const cq_measure* measure, double size);

// The thesis's size modifier, applied: a good value gets better with size, and a bad one hardly.
double cq_modified_for_size(double value, double size);

#endif
