// Rhythm as cells of one beat each. A line built of whole cells cannot break up a tuplet, nor
// shift even notes off their beat, as MusiCog's recombined segments do (thesis 6.3.1).

#ifndef CQ_MEMORY_HABITS_CELLS_H
#define CQ_MEMORY_HABITS_CELLS_H

#include "memory/habits/tune.h"

enum {
  CQ_MOST_CELL_ONSETS = 16,
  CQ_COMMON_CELLS = 20, // Known beforehand. They come first, and the first is the empty beat
  CQ_PLAIN_CELL = 1,    // One note, on the beat
  CQ_MOST_CELLS = 56,
};

typedef struct {
  int count;
  int32_t onsets[CQ_MOST_CELL_ONSETS]; // From the beat
  bool tuplet;                         // Leaves the metre's own divisions
} cq_cell;

typedef struct {
  int count;
  cq_cell of[CQ_MOST_CELLS];
} cq_cells;

// Starts with the common cells of the tune's metre.
void cq_cells_init(cq_cells* cells, const cq_tune* tune);

// The cell that a beat of the tune holds, added if it is new. With no room, the plain beat.
int cq_cells_find(cq_cells* cells, const cq_tune* tune, int beat);

// Whether the cell ends a tuplet that began on the beat before.
static inline bool cq_cell_hangs(const cq_cell* cell)
{
  return cell->tuplet && cell->onsets[0];
}

#endif
