// Choosing a pitch for each note of a line, so as to minimise a cost.

#ifndef CQ_COUNTERPOINT_LINE_PROBLEM_H
#define CQ_COUNTERPOINT_LINE_PROBLEM_H

#include "consequent/base.h"

enum {
  CQ_MOST_CHOICES = 24
};

typedef struct {
  uint8_t count; // At least 1
  uint8_t pitches[CQ_MOST_CHOICES];
} cq_pitch_choices;

// No cost is below 0.
typedef struct {
  size_t count;
  const cq_pitch_choices* choices; // For each note
  size_t reach;                    // How many notes back a note's cost looks: 1 or 2
  void* handle;

  // Reads only that note's pitch and the `reach` before it.
  float (*note_cost)(void* handle, const uint8_t* pitches, size_t note);

  // The rest are NULL if those costs are all there is.
  float (*wide_cost)(void* handle, const uint8_t* pitches); // The costs that look further
  void (*adapt)(void* handle, const uint8_t* pitches);      // Weighs a line's worst fault more
  float (*score)(void* handle, const uint8_t* pitches);     // All costs, as before any adapting
} cq_line_problem;

// Finds the line with the least sum of note costs exactly, by dynamic programming.
cq_status cq_solve_line(const cq_line_problem* problem, uint8_t* pitches, double* cost);

#endif
