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

void cq_turn_limit_section(cq_turn* turn)
{
  const cq_ticks most = CQ_MOST_PHRASE_BARS * (cq_ticks)cq_metre_bar(turn->grid.metre);
  const cq_ticks whole = turn->length + turn->left;
  // The last section must be long enough to close in.
  turn->length = whole <= most ? whole : 2 * whole >= 3 * most ? most : most / 2;
  turn->left = whole - turn->length;
}

uint64_t cq_turn_song_chance(const cq_turn* turn, const cq_live* live)
{
  // It is rounded, since hosts' positions differ by a frame from one pass to the next.
  const cq_ticks song = cq_live_song(live, cq_grid_to_clock(&turn->grid, turn->start));
  const cq_ticks step = CQ_QUARTER / 4;
  return cq_mix(live->loops, (uint64_t)cq_floor_to(song + step / 5, step));
}
