#include "counterpoint/line_problem.h"

#include <math.h>
#include <stdlib.h>

// Each is indexed by a note's choice and, if the reach is 2, by that of the note before.
typedef double totals[CQ_MOST_CHOICES][CQ_MOST_CHOICES];
typedef uint8_t origins[CQ_MOST_CHOICES][CQ_MOST_CHOICES];

static size_t choices_back(const cq_line_problem* problem, size_t note, size_t back)
{
  return note < back ? 1 : problem->choices[note - back].count;
}

static size_t pairings(const cq_line_problem* problem, size_t note)
{
  return problem->reach == 2 ? choices_back(problem, note, 1) : 1;
}

static void choose(const cq_line_problem* problem, uint8_t* pitches, size_t note, size_t back,
                   size_t choice)
{
  if (note >= back) {
    pitches[note - back] = problem->choices[note - back].pitches[choice];
  }
}

static void extend(const cq_line_problem* problem, uint8_t* pitches, size_t note, totals before,
                   totals after, origins from)
{
  const size_t reach = problem->reach;
  for (size_t last = 0; last < choices_back(problem, note, 0); ++last) {
    choose(problem, pitches, note, 0, last);
    for (size_t middle = 0; middle < pairings(problem, note); ++middle) {
      choose(problem, pitches, note, 1, middle);
      after[last][middle] = INFINITY;
      for (size_t first = 0; first < choices_back(problem, note, reach); ++first) {
        double total = reach == 2 ? before[middle][first] : before[first][0];
        if (total < after[last][middle]) {
          choose(problem, pitches, note, reach, first);
          total += problem->note_cost(problem->handle, pitches, note);
          if (total < after[last][middle]) {
            after[last][middle] = total;
            from[last][middle] = (uint8_t)first;
          }
        }
      }
    }
  }
}

cq_status cq_solve_line(const cq_line_problem* problem, uint8_t* pitches, double* cost)
{
  origins* from = calloc(problem->count, sizeof(origins));
  if (!from) {
    return CQ_NO_MEMORY;
  }
  totals best[2] = {0};
  for (size_t note = 0; note < problem->count; ++note) {
    extend(problem, pitches, note, best[note % 2], best[(note + 1) % 2], from[note]);
  }
  const size_t end = problem->count - 1;
  size_t last = 0;
  size_t middle = 0;
  *cost = INFINITY;
  for (size_t i = 0; i < choices_back(problem, end, 0); ++i) {
    for (size_t j = 0; j < pairings(problem, end); ++j) {
      if (best[problem->count % 2][i][j] < *cost) {
        *cost = best[problem->count % 2][i][j];
        last = i;
        middle = j;
      }
    }
  }
  for (size_t note = problem->count; note--;) {
    choose(problem, pitches, note, 0, last);
    const size_t first = from[note][last][middle];
    last = problem->reach == 2 ? middle : first;
    middle = problem->reach == 2 ? first : 0;
  }
  free(from);
  return CQ_OK;
}
