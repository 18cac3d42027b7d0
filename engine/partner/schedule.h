// When a cue must be made to be in time, and when to decide again.

#ifndef CQ_PARTNER_SCHEDULE_H
#define CQ_PARTNER_SCHEDULE_H

#include "partner/live.h"

// The waits in this folder are not round numbers, so that no note falls exactly on the end of one.
// If it did, rounding could tip an export one way and playback the other.

// A decision comes this long after an event, so that all events of that frame are heard first.
#define CQ_MOMENT_SECONDS 0.00101

// If there is time, a phrase is composed this much early, so that the window shows it in advance.
#define CQ_PREVIEW_SECONDS 0.2371

// A player may be this early or late without meaning to be.
#define CQ_HUMAN_SECONDS 0.0613

typedef struct {
  const cq_live* live;
  double due_seconds; // When to decide again. May be infinite
  bool from_roll;     // This decision may start from the roll itself. See opening.h
} cq_schedule;

// One with nothing due.
cq_schedule cq_schedule_of(const cq_live* live);

// A decision begins with nothing due, and sets the time of the next with the functions below.
void cq_schedule_begin_decision(cq_schedule* schedule, bool from_roll);

// Needed only after a decision that could start from the roll.
void cq_schedule_end_decision(cq_schedule* schedule);

void cq_schedule_wake_at(cq_schedule* schedule, double seconds);

// Something has changed: decide again in a moment.
void cq_schedule_wake(cq_schedule* schedule);

// The first line of the grid that is at or after `seconds`, and that a cue can still be ready for.
cq_ticks cq_schedule_next_line(const cq_schedule* schedule, const cq_grid* grid, double seconds,
                               cq_ticks step);
cq_ticks cq_schedule_next_beat(const cq_schedule* schedule, const cq_grid* grid, double seconds);

// The first tick that a cue can still be ready for.
cq_ticks cq_schedule_soonest(const cq_schedule* schedule, const cq_grid* grid);

// Whether it is time to prepare what starts then. If not, we will be woken when it is.
bool cq_schedule_is_time_for(cq_schedule* schedule, double start_seconds);
bool cq_schedule_is_time_for_line(cq_schedule* schedule, const cq_grid* grid, cq_ticks start);

#endif
