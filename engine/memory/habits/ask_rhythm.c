// The question of rhythm: which cell a beat holds.

#include "memory/habits/questions.h"

#include <math.h>

enum {
  NONE = -1,
  LONGEST_MATCH = 3, // Beats
  PACE_BEATS = 8,    // At most, over which the pace is felt
};

// What bears on every option of one beat.
typedef struct {
  int place; // Downbeat, half bar, last beat, other
  int previous;
  int source;  // The cell of the source here, or NONE
  int agreed;  // With the source in this bar: not tried, so far, or not
  int lead_in; // The cell that led into the next bar's source, or NONE
  int back[3]; // One, two and four bars ago
  int silence; // Empty beats before this one
  int to_close;
  int ahead;   // Of the usual pace, in the last bar's worth of beats
  int matches; // Earlier bars that began as this one has
  int continued[CQ_MOST_CELLS];
} setting;

static int shape(int cell)
{
  return CQ_MIN(cell, CQ_COMMON_CELLS);
}

static int cell_before(const cq_draft* draft, int beat, int bars)
{
  const int earlier = beat - bars * draft->tune.beats;
  return earlier >= 0 ? draft->rhythm[earlier] : NONE;
}

static bool began_alike(const cq_draft* draft, int beat, int bars)
{
  const int place = beat % draft->tune.beats;
  for (int i = 1; i <= CQ_MIN(place, LONGEST_MATCH); ++i) {
    if (draft->rhythm[beat - i] != cell_before(draft, beat - i, bars)) {
      return false;
    }
  }
  return true;
}

// Whether a beat lies between the last onset of the past and the plan's start.
static bool waits(const cq_draft* draft, int beat)
{
  const int32_t at = beat * draft->tune.beat;
  return at < draft->form.start &&
         (!draft->past.count || at > draft->tune.tones[draft->past.count - 1].at);
}

static void set_out(const cq_draft* draft, int beat, setting* at)
{
  const int beats = draft->tune.beats;
  const int bar = beat / beats;
  const int place = beat % beats;
  const cq_bar_plan* plan = cq_draft_plan(draft, bar);
  const cq_bar_plan* next = cq_draft_plan(draft, bar + 1);
  *at = (setting){
      .place = !place               ? 0
               : place == beats - 1 ? 2
               : 2 * place == beats ? 1
                                    : 3,
      .previous = beat ? draft->rhythm[beat - 1] : 0,
      .source = plan->kind ? cell_before(draft, beat, bar - plan->source) : NONE,
      .agreed = plan->kind && place ? 2 - began_alike(draft, beat, bar - plan->source) : 0,
      .lead_in = next->kind ? cell_before(draft, beat, bar + 1 - next->source) : NONE,
      .back = {cell_before(draft, beat, 1), cell_before(draft, beat, 2),
               cell_before(draft, beat, 4)},
      .to_close = draft->form.close ? CQ_MIN(draft->form.close_beat - beat, 4) : 4,
  };
  float ahead = 0;
  for (int i = 1; i <= CQ_MIN(CQ_MIN(beats, PACE_BEATS), beat); ++i) {
    // The wait before an entry is no lag to be made up for.
    if (!waits(draft, beat - i)) {
      ahead += (float)draft->cells.of[draft->rhythm[beat - i]].count - draft->past.pace;
    }
  }
  at->ahead = cq_bin((int)floorf(ahead + 0.5F), -3, 3);
  while (at->silence < CQ_MIN(3, beat) && !draft->rhythm[beat - 1 - at->silence]) {
    ++at->silence;
  }
  for (int bars = 1; bars <= bar - draft->past.opening; ++bars) {
    if (began_alike(draft, beat, bars)) {
      ++at->matches;
      ++at->continued[cell_before(draft, beat, bars)];
    }
  }
}

static void add_cell(const cq_draft* draft, const cq_traits* traits, int beat, const setting* at,
                     cq_outcome* option)
{
  const cq_past* past = &draft->past;
  const int cell = option->value;
  const int bar = beat / draft->tune.beats;
  const int left = draft->tune.beats - 1 - beat % draft->tune.beats;
  const cq_bar_plan* plan = cq_draft_plan(draft, bar);
  const int onsets = draft->cells.of[cell].count;
  const int type = cq_beat_type(&draft->tune);
  const int place = beat % draft->tune.beats % CQ_PLACES;
  const int amount = cq_amount(past->beat_count, 8);
  const int fullness = onsets && draft->cells.of[cell].onsets[0] ? 3 : CQ_MIN(onsets, 2);
  const bool fresh = plan->kind == CQ_BAR_NEW;

  cq_outcome_has(option, &traits->cell.place[type][at->place][shape(cell)]);
  cq_outcome_has(option, &traits->cell.pair[type == 2][shape(at->previous)][shape(cell)]);
  cq_outcome_has(option, &traits->cell.share_here[amount][fresh][cq_share(
                             past->cells_at[place][cell], past->beats_at[place])]);
  cq_outcome_has(option, &traits->cell.share[amount][CQ_MIN(onsets, 2)]
                                            [cq_share(past->cells[cell], past->beat_count)]);
  cq_outcome_has(option, &traits->cell.follows[cq_amount(past->cells[at->previous], 3)][cq_share(
                             past->cell_pairs[at->previous][cell], past->cells[at->previous])]);
  cq_outcome_has(option, &traits->cell.continues[plan->kind][CQ_MIN(left, 2)]
                                                [cq_share(at->continued[cell], at->matches)]);
  if (at->source != NONE) {
    const int more = onsets - draft->cells.of[at->source].count;
    cq_outcome_has(
        option,
        &traits->cell.source[plan->kind][at->agreed][cell == at->source ? 3 : cq_bin(more, -1, 1)]);
  }
  if (cell == at->lead_in) {
    cq_outcome_has(option, &traits->cell.lead_in[cq_draft_plan(draft, bar + 1)->kind]
                                                [CQ_MIN(left, 2)][plan->breathes]);
  }
  cq_outcome_has(
      option,
      &traits->cell.back[fresh][cell == at->back[0]][cell == at->back[1]][cell == at->back[2]]);
  cq_outcome_has(option, &traits->cell.to_close[type == 2][at->to_close][shape(cell)]);
  cq_outcome_has(option, &traits->cell.breath[plan->breathes][at->place][fullness]);
  cq_outcome_has(option, &traits->cell.pace[amount][cq_bin(
                             (int)floorf(2 * ((float)onsets - past->pace) + 0.5F), -5, 5)]);
  cq_outcome_has(option, &traits->cell.stride[fresh][at->ahead][cq_bin(
                             (int)floorf((float)onsets - past->pace + 0.5F), -2, 2)]);
  cq_outcome_has(
      option, &traits->cell.silence[at->silence][fullness][cq_bin((int)(past->pace * 1.5F), 0, 2)]);
}

void cq_ask_cell(const cq_draft* draft, const cq_traits* traits, int beat,
                 cq_choice* restrict choice)
{
  setting at;
  set_out(draft, beat, &at);
  choice->count = 0;
  for (int cell = at.to_close ? 0 : 1; cell < draft->cells.count; ++cell) {
    if ((cell < CQ_COMMON_CELLS || draft->past.cells[cell]) &&
        !(draft->barred_cells >> (unsigned)cell & 1U)) {
      add_cell(draft, traits, beat, &at, cq_choice_add(choice, cell));
    }
  }
}
