#include "production/melody/rhythm.h"

#include "memory/habits/habits.h"

#include <math.h>

enum {
  FEWEST_PLAIN_BARS = 4,   // Fewer do not show that the player avoids syncopation
  FEWEST_SWUNG_BEATS = 4,  // One triplet among long notes is not swing
  HALF_TRUSTED_BEATS = 30, // A style with this many beats in the metre has half its say
  ORNAMENT_BEATS = 64,     // A flurry that came only once in so many beats was an ornament
};

// Notes closer than this are a blur, however usual they were at the tempo of the music learnt.
static const double fastest_seconds = 0.1;

// A row of a style's counts starts with this many, shared out as in all the rows together.
static const float row_doubt = 4.0F;

// How often a layer has had a common cell in the tune's kind of metre.
static float times_learnt(const cq_model* layer, const cq_tune* tune, int cell)
{
  const int first = cq_cell_row(tune, 0, 0);
  float times = 0;
  for (int row = first; layer && row < first + CQ_CELL_ROWS / 2; ++row) {
    times += (float)cq_habits_home(layer->habits)->cells[row][cell];
  }
  return times;
}

// Gives the share of each common cell in the style. Returns the style's say, from 0 to 1.
static float style_cells(const cq_frame* frame, const cq_tune* tune, float shares[CQ_COMMON_CELLS])
{
  float total = 0;
  for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
    shares[cell] = times_learnt(frame->request->layers.style, tune, cell);
    total += shares[cell];
  }
  for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
    shares[cell] = (shares[cell] + 1.0F / CQ_COMMON_CELLS) / (total + 1);
  }
  return frame->style_share * total / (total + HALF_TRUSTED_BEATS);
}

// The longest value that every onset of a cell is a multiple of.
static int32_t grain_of(const cq_cell* cell, int32_t beat)
{
  int32_t grain = beat;
  for (int i = 0; i < cell->count; ++i) {
    for (int32_t other = cell->onsets[i]; other;) { // Euclid's algorithm
      const int32_t rest = grain % other;
      grain = other;
      other = rest;
    }
  }
  return grain;
}

// A bit for each cell whose onsets are all multiples of `grain`.
static uint64_t cells_on(const cq_draft* draft, int32_t grain)
{
  uint64_t cells = 0;
  for (int cell = 0; cell < draft->cells.count; ++cell) {
    const bool fits = grain_of(&draft->cells.of[cell], draft->tune.beat) % grain == 0;
    cells |= (uint64_t)fits << (unsigned)cell;
  }
  return cells;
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

// Habits know every common cell, and would now and then answer plain eighths with a flurry that
// nobody has played. So a cell must divide the beat as the metre does, or as the player or a layer
// has. A density above the player's may halve the player's values once more. Straight playing gets
// no tuplets, and swung playing no straight eighths. Returns a bit for each cell that may be used.
static uint64_t familiar_cells(const cq_frame* frame, const cq_draft* draft)
{
  const cq_request* request = frame->request;
  const cq_layers layers = cq_layers_in_use(request->layers);
  const cq_tune* tune = &draft->tune;
  const double plain_beats = divided_beats(draft, false);
  const double tuplet_beats = divided_beats(draft, true);
  const bool straight = plain_beats > 0 && tuplet_beats == 0;
  const bool swung = tuplet_beats >= FEWEST_SWUNG_BEATS && plain_beats == 0;
  const int divisions = swung ? 1 : cq_metre_is_compound(tune->metre) ? 3 : 2;
  uint64_t cells = cells_on(draft, tune->beat / divisions) | cells_on(draft, tune->beat);
  for (int cell = 0; cell < draft->cells.count; ++cell) {
    const int32_t grain = grain_of(&draft->cells.of[cell], tune->beat);
    const bool blurs = grain * cq_seconds_per_tick(request->tempo) < fastest_seconds;
    const bool was_ornament =
        blurs && draft->past.cells[cell] == 1 && draft->past.beat_count >= ORNAMENT_BEATS;
    if (draft->past.cells[cell] && !was_ornament) {
      // A stray onset is the player's own cell, but no licence for every finer value.
      const bool even = cell < CQ_COMMON_CELLS || grain * CQ_MOST_CELL_ONSETS >= tune->beat;
      const bool halved = request->steering.density > 0 && grain % 2 == 0;
      cells |= even ? cells_on(draft, halved ? grain / 2 : grain) : 1ULL << (unsigned)cell;
    } else if (cell < CQ_COMMON_CELLS && !(draft->cells.of[cell].tuplet ? straight : swung) &&
               !blurs &&
               times_learnt(layers.style, tune, cell) + times_learnt(layers.memory, tune, cell) >
                   0) {
      cells |= cells_on(draft, grain);
    }
  }
  return cells;
}

// Whether a cell has no note on its beat, although that is a downbeat or the note before it was off
// the beat.
static bool syncopates(const cq_draft* draft, int beat, int cell)
{
  const cq_cell* now = &draft->cells.of[cell];
  if (!beat || (now->count && !now->onsets[0])) {
    return false;
  }
  const cq_cell* before = &draft->cells.of[draft->rhythm[beat - 1]];
  return beat % draft->tune.beats == 0 || (before->count && before->onsets[before->count - 1]);
}

// Whether the player has played several bars, and all with no syncopation.
static bool keeps_to_the_beat(const cq_draft* draft)
{
  const cq_tune* tune = &draft->tune;
  if (draft->past.beat_count < FEWEST_PLAIN_BARS * tune->beats) {
    return false;
  }
  for (int i = 1; i < draft->past.count; ++i) {
    const int passed = tune->tones[i - 1].at / tune->beat + 1;
    const bool played = cq_draft_goes_by(draft, i - 1) && cq_draft_goes_by(draft, i);
    for (int beat = passed; played && beat * tune->beat < tune->tones[i].at; ++beat) {
      if (syncopates(draft, beat, draft->rhythm[beat])) {
        return false;
      }
    }
  }
  return true;
}

void cq_prepare_rhythm(const cq_frame* frame, cq_draft* draft)
{
  draft->barred_cells = ~familiar_cells(frame, draft);
  draft->on_the_beat = !frame->figures && keeps_to_the_beat(draft);
  float shares[CQ_COMMON_CELLS];
  const float say = style_cells(frame, &draft->tune, shares);
  float pace = 0;
  for (int cell = 0; cell < CQ_COMMON_CELLS; ++cell) {
    pace += shares[cell] * (float)draft->cells.of[cell].count;
  }
  draft->past.pace += say * (pace - draft->past.pace);
}

// Replaces part of the habits' score with the style's own odds for a cell after the one before.
static void follow_style(const cq_frame* frame, const cq_draft* draft, int beat, cq_choice* choice)
{
  const cq_tune* tune = &draft->tune;
  float shares[CQ_COMMON_CELLS];
  const float say = style_cells(frame, tune, shares);
  const cq_home* home = cq_habits_home(frame->request->layers.style->habits);
  const int done = beat - draft->form.start / tune->beat;
  const int before = done ? draft->rhythm[beat - 1] : CQ_COMMON_CELLS;
  const float pace =
      ((float)(tune->count - draft->past.count) + draft->past.pace) / (float)(done + 1);
  const double seconds = tune->beat * cq_seconds_per_tick(frame->request->tempo);
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int cell = option->value;
    const int onsets = draft->cells.of[cell].count;
    float odds = 0;
    if (cell < CQ_COMMON_CELLS && onsets * fastest_seconds <= seconds) {
      odds = row_doubt * shares[cell];
      odds +=
          before < CQ_COMMON_CELLS ? (float)home->cells[cq_cell_row(tune, beat, before)][cell] : 0;
    }
    // The counts are of slow pieces and quick ones together, but a phrase is one or the other.
    const float stray = log2f(((float)onsets + 1) / (pace + 1));
    option->score += say * (fmaxf(logf(odds), -2 * CQ_STRONG) - stray * stray - option->score);
  }
}

// A tuplet over two beats is played as it was heard, or not at all.
static bool keeps_tuplets_whole(const cq_draft* draft, int beat, int cell)
{
  const cq_past* past = &draft->past;
  const cq_cells* cells = &draft->cells;
  const bool first = beat == draft->form.start / draft->tune.beat;
  const int previous = first ? 0 : draft->rhythm[beat - 1];
  int opened = 0;
  int opens = 0;
  for (int next = CQ_COMMON_CELLS; next < cells->count; ++next) {
    opened += cq_cell_hangs(&cells->of[next]) ? past->cell_pairs[previous][next] : 0;
    opens += cq_cell_hangs(&cells->of[next]) ? past->cell_pairs[cell][next] : 0;
  }
  const bool must_hang = cells->of[previous].tuplet && 2 * opened > past->cells[previous];
  if (must_hang || cq_cell_hangs(&cells->of[cell])) {
    return past->cell_pairs[previous][cell] && cq_cell_hangs(&cells->of[cell]);
  }
  const int stop = draft->form.close ? draft->form.close_beat : draft->form.end / draft->tune.beat;
  return !(cells->of[cell].tuplet && 2 * opens > past->cells[cell] && beat + 1 >= stop);
}

// The cell of three or more notes that nearly all the player's beats have, or 0. A style that
// prevails must like to run in that way too.
static int running_cell(const cq_frame* frame, const cq_draft* draft)
{
  const cq_past* past = &draft->past;
  const cq_model* style = frame->style_share > 0.5F ? frame->request->layers.style : NULL;
  for (int cell = 1; cell < draft->cells.count; ++cell) {
    if (draft->cells.of[cell].count > 2 && past->cells[cell] >= 4 &&
        10 * past->cells[cell] >= 8 * (past->beat_count - past->cells[0] - 1)) {
      const float in_style = cell < CQ_COMMON_CELLS ? times_learnt(style, &draft->tune, cell) : 0;
      return in_style >= times_learnt(style, &draft->tune, CQ_PLAIN_CELL) ? cell : 0;
    }
  }
  return 0;
}

// A tune that plays alone must come in by the latest time that the frame allows.
static bool enters_in_time(const cq_melody_task* task, int beat, const cq_cell* cell)
{
  const cq_draft* draft = task->draft;
  const int32_t from = beat * draft->tune.beat;
  const int32_t latest = cq_task_place(task, task->frame->latest);
  bool enters = task->frame->figures || draft->tune.count > draft->past.count ||
                latest >= from + draft->tune.beat;
  for (int i = 0; i < cell->count && !enters; ++i) {
    enters = from + cell->onsets[i] >= draft->form.start && from + cell->onsets[i] <= latest;
  }
  return enters;
}

void cq_prefer_cell(const cq_melody_task* task, int beat, cq_choice* choice)
{
  const cq_frame* frame = task->frame;
  const cq_draft* draft = task->draft;
  const cq_bar_plan* plan = cq_draft_plan(draft, beat / draft->tune.beats);
  // A bar that takes up one of this very phrase has the style's rhythm already.
  if (frame->style_share > 0 &&
      (plan->kind == CQ_BAR_NEW || plan->source < draft->form.first_bar)) {
    follow_style(frame, draft, beat, choice);
  }
  const int running = frame->restyled ? 0 : running_cell(frame, draft);
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const cq_cell* cell = &draft->cells.of[option->value];
    const bool played = draft->past.cells[option->value];
    if (!enters_in_time(task, beat, cell) || !keeps_tuplets_whole(draft, beat, option->value)) {
      option->score -= CQ_RULE;
    }
    if (draft->form.close && beat == draft->form.close_beat) {
      const bool plain = option->value == CQ_PLAIN_CELL;
      option->score += !plain ? 0 : running || task->sheet->harmonised ? CQ_RULE / 4 : CQ_MILD;
    } else if (running && option->value != running && frame->request->steering.density == 0) {
      option->score -= played ? CQ_MILD : CQ_RULE / 4;
    }
    if (draft->on_the_beat && syncopates(draft, beat, option->value)) {
      option->score -=
          CQ_STRONG * (1 - fmaxf(frame->style_share, frame->request->steering.surprise));
    }
    // A tuplet is rare in most styles, but not once the player has played it.
    option->score += !cell->tuplet ? 0 : played ? CQ_MILD / 2 : -CQ_MILD;
  }
}
