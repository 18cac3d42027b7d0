// Between the notes' timeline and the clock's.

#ifndef CQ_PARTNER_GRID_H
#define CQ_PARTNER_GRID_H

#include "perception/beat/transcriber.h"

#include <math.h>

static inline cq_ticks cq_grid_to_clock(const cq_grid* grid, cq_ticks ticks)
{
  return llround(grid->clock_bar_line + (double)(ticks - grid->bar_line) * grid->stretch);
}

static inline cq_ticks cq_grid_from_clock(const cq_grid* grid, cq_ticks clock)
{
  return grid->bar_line + llround(((double)clock - grid->clock_bar_line) / grid->stretch);
}

// The first line at or after a time, of those `step` apart from the bar line.
static inline cq_ticks cq_grid_next(const cq_grid* grid, cq_ticks ticks, cq_ticks step)
{
  return grid->bar_line + cq_ceil_to(ticks - grid->bar_line, step);
}

static inline int32_t cq_grid_in_bar(const cq_grid* grid, cq_ticks ticks)
{
  const cq_ticks since = ticks - grid->bar_line;
  return (int32_t)(since - cq_floor_to(since, cq_metre_bar(grid->metre)));
}

#endif
