// Variable neighbourhood search, after Herremans, Sörensen and Conklin, "First species
// counterpoint generation with VNS and vertical viewpoints" (ORBEL 28).
//
// It descends steepest-first through three neighbourhoods (swap two notes, change one, change two
// neighbours), each with a tabu list of a sixteenth of the notes. At a local optimum it adapts the
// weights, changes an eighth of the notes at random, and descends again.
//
// Moves are scored incrementally: only the notes within reach are costed, the sum is given up once
// it cannot win, and each note keeps its best move until a note near it changes. Where the costs
// are all local, each passage that a descent has improved is kept on its own merits.

#ifndef CQ_COUNTERPOINT_VNS_H
#define CQ_COUNTERPOINT_VNS_H

#include "counterpoint/line_problem.h"

// The authors' best setting.
enum {
  CQ_VNS_ITERATIONS = 50
};

// It stops at the first of these three.
typedef struct {
  size_t iterations; // Perturbations in a row that find nothing better
  uint64_t look_ups; // Note costs. A wide cost counts as one for each note
  double good_enough;
  uint64_t seed;
} cq_vns_limits;

typedef struct {
  double cost;
  uint64_t look_ups;
} cq_vns_result;

// Improves a line whose pitches are among their choices.
cq_status cq_vns_improve(const cq_line_problem* problem, cq_vns_limits limits, uint8_t* pitches,
                         cq_vns_result* result);

#endif
