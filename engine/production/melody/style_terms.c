#include "production/melody/style_terms.h"

#include "memory/habits/habits.h"
#include "production/melody/note_values.h"

#include <math.h>

enum {
  HALF_TRUSTED_BEATS = 30, // Counted in a kind of metre, at which the style has half its say
};

// A row of counts starts with this many, shared out as in all the rows together.
static const float row_doubt = 4.0F;

static const cq_home* counts_of(const cq_frame* frame)
{
  return cq_habits_home(frame->request->layers.style->habits);
}

// How often the style has each cell in this kind of metre. Returns the style's say.
static float usual_cells(const cq_frame* frame, const cq_tune* tune, float shares[CQ_COMMON_CELLS])
{
  const cq_home* counts = counts_of(frame);
  const int first = cq_cell_row(tune, 0, 0);
  float total = 0;
  for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
    shares[cell] = 0;
    for (int row = first; row < first + CQ_CELL_ROWS / 2; ++row) {
      shares[cell] += (float)counts->cells[row][cell];
    }
    total += shares[cell];
  }
  for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
    shares[cell] = (shares[cell] + 1.0F / CQ_COMMON_CELLS) / (total + 1);
  }
  return frame->style_share * total / (total + HALF_TRUSTED_BEATS);
}

void cq_style_pace(const cq_frame* frame, cq_draft* draft)
{
  if (frame->style_share > 0) {
    float shares[CQ_COMMON_CELLS];
    const float say = usual_cells(frame, &draft->tune, shares);
    float pace = 0;
    for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
      pace += shares[cell] * (float)draft->cells.of[cell].count;
    }
    draft->past.pace += say * (pace - draft->past.pace);
  }
}

void cq_style_cell(const cq_frame* frame, const cq_draft* draft, int beat, cq_choice* choice)
{
  const cq_tune* tune = &draft->tune;
  const cq_bar_plan* plan = cq_draft_plan(draft, beat / tune->beats);
  if (!(frame->style_share > 0) ||
      (plan->kind != CQ_BAR_NEW && plan->source >= draft->form.first_bar)) {
    return;
  }
  float shares[CQ_COMMON_CELLS];
  const float say = usual_cells(frame, tune, shares);
  const int before =
      beat > draft->form.start / tune->beat ? draft->rhythm[beat - 1] : CQ_COMMON_CELLS;
  static const uint32_t no_counts[CQ_COMMON_CELLS] = {0};
  const uint32_t* counts = before < CQ_COMMON_CELLS
                               ? counts_of(frame)->cells[cq_cell_row(tune, beat, before)]
                               : no_counts;
  const int done = beat - draft->form.start / tune->beat;
  const float pace =
      ((float)(tune->count - draft->past.count) + draft->past.pace) / (float)(done + 1);
  const double seconds = tune->beat * cq_seconds_per_tick(frame->request->tempo);
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int cell = option->value;
    const bool known =
        cell < CQ_COMMON_CELLS && draft->cells.of[cell].count * CQ_FASTEST_SECONDS <= seconds;
    const float odds = known ? (float)counts[cell] + row_doubt * shares[cell] : 0;
    // The counts are of slow pieces and quick ones together, but a phrase is one or the other.
    const float stray = log2f(((float)draft->cells.of[cell].count + 1) / (pace + 1));
    option->score += say * (fmaxf(logf(odds), -2 * CQ_STRONG) - stray * stray - option->score);
  }
}
