#include "partner/turn.h"

cq_turn cq_turn_at(const cq_live* live, const cq_grid* grid, cq_ticks start)
{
  const bool continues = cq_live_mode(live) == CQ_MODE_CONTINUE;
  const cq_ticks bar = cq_metre_bar(grid->metre);
  const cq_ticks length = cq_live_choice(live, CQ_CONTROL_BARS) * bar;
  const cq_ticks drawn = cq_ceil_to((cq_ticks)live->gesture.quarters * CQ_QUARTER, bar);
  return (cq_turn){
      .state = CQ_TURN_TAKEN,
      .grid = *grid,
      .purpose = continues ? CQ_PURPOSE_CONTINUE : CQ_PURPOSE_ANSWER,
      .ending = continues ? CQ_ENDING_FREE : CQ_ENDING_CLOSED,
      .start = start,
      .latest_entry = start,
      .length = length ? CQ_MAX(length, drawn) : 0,
  };
}

cq_ticks cq_turn_first_bar_line(const cq_turn* turn)
{
  const cq_ticks start = turn->start - (turn->section ? turn->before : 0);
  return cq_turn_bar_line(start, cq_grid_in_bar(&turn->grid, start), turn->grid.metre);
}
