#include "production/melody/note_values.h"

#include "memory/habits/habits.h"
#include "production/melody/planner/motif.h"

enum {
  FEWEST_SWUNG_BEATS = 4 // One triplet among long notes is not swing
};

// The longest value that every onset of a cell is a multiple of.
static int32_t grain_of(const cq_cell* cell, int32_t beat)
{
  int32_t grain = beat;
  for (int i = 0; i < cell->count; ++i) {
    grain = cq_common_value(grain, cell->onsets[i]);
  }
  return grain;
}

static uint64_t cells_on(const cq_draft* draft, int32_t grain)
{
  uint64_t cells = 0;
  for (int cell = 0; cell < draft->cells.count; ++cell) {
    const bool fits = grain_of(&draft->cells.of[cell], draft->tune.beat) % grain == 0;
    cells |= (uint64_t)fits << (unsigned)cell;
  }
  return cells;
}

static bool has_learnt(const cq_model* layer, const cq_tune* tune, int cell)
{
  const int first = cq_cell_row(tune, 0, 0);
  for (int row = first; layer && row < first + CQ_CELL_ROWS / 2; ++row) {
    if (cq_habits_home(layer->habits)->cells[row][cell]) {
      return true;
    }
  }
  return false;
}

// How many of its beats the tune has divided into tuplets, or else as the metre does.
static double divided_beats(const cq_draft* draft, bool tuplets)
{
  double beats = 0;
  for (int cell = 0; cell < draft->cells.count; ++cell) {
    const cq_cell* played = &draft->cells.of[cell];
    if (played->tuplet == tuplets && played->count && played->onsets[played->count - 1]) {
      beats += draft->past.cells[cell];
    }
  }
  return beats;
}

uint64_t cq_familiar_cells(const cq_frame* frame, const cq_draft* draft)
{
  const cq_request* request = frame->request;
  const cq_layers layers = request->layers;
  const cq_model* style = layers.blend > 0 || !layers.memory ? layers.style : NULL;
  const cq_model* memory = layers.blend < 1 || !layers.style ? layers.memory : NULL;
  const cq_tune* tune = &draft->tune;
  const double plain_beats = divided_beats(draft, false);
  const double tuplet_beats = divided_beats(draft, true);
  const bool straight = plain_beats > 0 && tuplet_beats == 0;
  const bool swung = tuplet_beats >= FEWEST_SWUNG_BEATS && plain_beats == 0;
  const int divisions = swung ? 1 : cq_metre_is_compound(tune->metre) ? 3 : 2;
  uint64_t cells = cells_on(draft, tune->beat / divisions) | cells_on(draft, tune->beat);
  for (int cell = 0; cell < draft->cells.count; ++cell) {
    const int32_t grain = grain_of(&draft->cells.of[cell], tune->beat);
    if (draft->past.cells[cell]) {
      // A stray onset is the player's own cell, but no licence for every finer value.
      const bool even = cell < CQ_COMMON_CELLS || grain * CQ_MOST_CELL_ONSETS >= tune->beat;
      const bool halved = request->steering.density > 0 && grain % 2 == 0;
      cells |= even ? cells_on(draft, halved ? grain / 2 : grain) : 1ULL << (unsigned)cell;
    } else if (cell < CQ_COMMON_CELLS && !(draft->cells.of[cell].tuplet ? straight : swung) &&
               grain * cq_seconds_per_tick(request->tempo) >= CQ_FASTEST_SECONDS &&
               (has_learnt(style, tune, cell) || has_learnt(memory, tune, cell))) {
      cells |= cells_on(draft, grain);
    }
  }
  return cells;
}
