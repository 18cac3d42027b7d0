#include "partner/trading.h"

// Trading fours, unless `bars` says otherwise.
enum {
  USUAL_BARS = 4
};

// A first note in the last three eighths of a bar is a pickup to the next.
static cq_ticks players_first_bar(const cq_trading* trading, const cq_grid* grid)
{
  const cq_ticks bar = cq_metre_bar(grid->metre);
  return cq_grid_next(grid, trading->players_turn - bar * 5 / 8 + 1, bar);
}

void cq_trading_recount(cq_trading* trading, const cq_live* live, const cq_grid* grid)
{
  const cq_grid* old = &trading->counted;
  if (!cq_live_follows_player(live) && !cq_metre_equals(grid->metre, old->metre)) {
    const cq_ticks bar = cq_metre_bar(grid->metre);
    const cq_ticks now = cq_grid_from_clock(grid, live->now.ticks);
    const cq_ticks change = cq_grid_next(grid, now - bar / 2, bar);
    const double bars =
        (double)(players_first_bar(trading, old) - change) / cq_metre_bar(old->metre);
    trading->players_turn = change + llround(bars) * bar;
    trading->first_note_seconds = NAN;
  }
  trading->counted = *grid;
}

cq_turn cq_trading_next_turn(cq_trading* trading, const cq_schedule* schedule,
                             const cq_unsettled* unsettled)
{
  const cq_grid* grid = &unsettled->grid;
  for (size_t i = 0; i < unsettled->count; ++i) {
    if (unsettled->notes[i].seconds == trading->first_note_seconds) {
      trading->players_turn = unsettled->notes[i].note.onset;
    }
  }
  const int bars = cq_live_choice(schedule->live, CQ_CONTROL_BARS);
  const cq_ticks length = (bars ? bars : USUAL_BARS) * (cq_ticks)cq_metre_bar(grid->metre);
  const cq_ticks start = players_first_bar(trading, grid) + length;
  const cq_ticks missed =
      cq_schedule_next_line(schedule, grid, 0.0, cq_metre_bar(grid->metre)) - start;
  cq_turn turn =
      cq_turn_at(schedule->live, grid, start + cq_ceil_to(CQ_MAX(missed, 0), 2 * length));
  turn.length = length;
  turn.steadfast = true;
  return turn;
}
