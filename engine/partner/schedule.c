#include "partner/schedule.h"

// How long before its start a cue is made at the latest. The excess allows for a rising tempo.
static const double notice_seconds = CQ_LEAD_SECONDS + 0.0113;

// How much sooner than that we aim to be.
static const double spare_seconds = 0.0171;

cq_schedule cq_schedule_of(const cq_live* live)
{
  return (cq_schedule){.live = live, .due_seconds = INFINITY};
}

void cq_schedule_begin_decision(cq_schedule* schedule, bool from_roll)
{
  schedule->due_seconds = INFINITY;
  schedule->from_roll = from_roll;
}

void cq_schedule_end_decision(cq_schedule* schedule)
{
  schedule->from_roll = false;
}

void cq_schedule_wake_at(cq_schedule* schedule, double seconds)
{
  schedule->due_seconds = CQ_MIN(schedule->due_seconds, seconds);
}

void cq_schedule_wake(cq_schedule* schedule)
{
  cq_schedule_wake_at(schedule, schedule->live->now.seconds + CQ_MOMENT_SECONDS);
}

cq_ticks cq_schedule_next_line(const cq_schedule* schedule, const cq_grid* grid, double seconds,
                               cq_ticks step)
{
  const cq_live* live = schedule->live;
  const double ready =
      schedule->from_roll ? live->rolled_seconds : live->now.seconds + notice_seconds;
  const cq_ticks ticks = cq_grid_from_clock(grid, cq_live_clock(live, CQ_MAX(seconds, ready)));
  return cq_grid_next(grid, ticks - CQ_ROUNDING, step);
}

cq_ticks cq_schedule_next_beat(const cq_schedule* schedule, const cq_grid* grid, double seconds)
{
  return cq_schedule_next_line(schedule, grid, seconds, cq_metre_beat(grid->metre));
}

cq_ticks cq_schedule_soonest(const cq_schedule* schedule, const cq_grid* grid)
{
  return cq_schedule_next_line(schedule, grid, 0.0, 1);
}

bool cq_schedule_is_time_for(cq_schedule* schedule, double start_seconds)
{
  const double due = start_seconds - notice_seconds - spare_seconds;
  if (due <= schedule->live->now.seconds + CQ_MOMENT_SECONDS) {
    return true;
  }
  cq_schedule_wake_at(schedule, due);
  return false;
}

bool cq_schedule_is_time_for_line(cq_schedule* schedule, const cq_grid* grid, cq_ticks start)
{
  return cq_schedule_is_time_for(schedule, cq_live_seconds_at(schedule->live, grid, start));
}
