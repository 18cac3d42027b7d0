// When a cue must be made to be in time, and when to decide again.

#ifndef CQ_PARTNER_SCHEDULE_H
#define CQ_PARTNER_SCHEDULE_H

#include "partner/live.h"

// These times are odd so that music never falls exactly on them: rounding could then tip an export
// one way and playback the other.

// Events at one frame are all heard before anything is decided.
#define CQ_MOMENT_SECONDS 0.00101

// When it can be, a phrase is prepared this much before it must, so that it shows before it sounds.
#define CQ_PREVIEW_SECONDS 0.2371

// A player may be this early or late without meaning to be.
#define CQ_HUMAN_SECONDS 0.0613

typedef struct {
  const cq_live* live;
  double due_seconds; // When to decide again. May be infinite
  bool from_roll;     // This decision may start from the roll itself. See opening.h
} cq_schedule;

void cq_schedule_wake_at(cq_schedule* schedule, double seconds);

// Something has changed: decide again in a moment.
void cq_schedule_wake(cq_schedule* schedule);

// The first line of the grid that is at or after `seconds`, and that a cue can still be ready for.
cq_ticks cq_schedule_next_line(const cq_schedule* schedule, const cq_grid* grid, double seconds,
                               cq_ticks step);
cq_ticks cq_schedule_next_beat(const cq_schedule* schedule, const cq_grid* grid, double seconds);

// The first tick that a cue can still be ready for.
cq_ticks cq_schedule_soonest(const cq_schedule* schedule, const cq_grid* grid);

// Whether notes that were cued on the one grid still fall right on the other.
bool cq_grids_agree(const cq_grid* old, const cq_grid* grid);

// Whether it is time to prepare what starts then. If not, we will be woken when it is.
bool cq_schedule_is_time_for(cq_schedule* schedule, double start_seconds);
bool cq_schedule_is_time_for_line(cq_schedule* schedule, const cq_grid* grid, cq_ticks start);

#endif
