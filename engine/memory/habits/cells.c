#include "memory/habits/cells.h"

#include <string.h>

static const char* const simple_cells[CQ_COMMON_CELLS] = {
    ".",    "x",    "xx",   ".x",   "x..x", "xxxx",   "x.xx",     "xxx.",     "...x",     "..xx",
    "xx..", "xx.x", ".xxx", ".x.x", "xxx",  "xxxxxx", "xxxxxxxx", "x.....xx", "x...x..x", "x.x",
};
static const char* const compound_cells[CQ_COMMON_CELLS] = {
    ".",      "x",      "xxx",    "x.x",    "..x",    "x..xx.", "xx.",
    ".xx",    "xxxxxx", "x...xx", "x.xxx.", "x.x.xx", "xxx.x.", "x.xxxx",
    "xxxxx.", "....xx", "x..xxx", "x....x", ".....x", "x.x..x",
};

static void add_onset(cq_cell* cell, const cq_tune* tune, int32_t onset)
{
  const int32_t divisions = cq_metre_is_compound(tune->metre) ? 24 : 16;
  cell->onsets[cell->count++] = onset;
  cell->tuplet = cell->tuplet || onset * divisions % tune->beat;
}

void cq_cells_init(cq_cells* cells, const cq_tune* tune)
{
  const char* const* texts = cq_metre_is_compound(tune->metre) ? compound_cells : simple_cells;
  for (cells->count = 0; cells->count < CQ_COMMON_CELLS; ++cells->count) {
    cq_cell* cell = &cells->of[cells->count];
    const char* text = texts[cells->count];
    *cell = (cq_cell){0};
    for (int32_t i = 0; text[i]; ++i) {
      if (text[i] == 'x') {
        add_onset(cell, tune, i * tune->beat / (int32_t)strlen(text));
      }
    }
  }
}

int cq_cells_find(cq_cells* cells, const cq_tune* tune, int beat)
{
  const int32_t from = beat * tune->beat;
  cq_cell cell = {0};
  for (int i = cq_tune_find(tune, from);
       i < tune->count && tune->tones[i].at < from + tune->beat && cell.count < CQ_MOST_CELL_ONSETS;
       ++i) {
    add_onset(&cell, tune, tune->tones[i].at - from);
  }
  for (int i = 0; i < cells->count; ++i) {
    if (cells->of[i].count == cell.count &&
        !memcmp(cells->of[i].onsets, cell.onsets, sizeof cell.onsets)) {
      return i;
    }
  }
  if (cells->count == CQ_MOST_CELLS) {
    return CQ_PLAIN_CELL;
  }
  cells->of[cells->count] = cell;
  return cells->count++;
}
