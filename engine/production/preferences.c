#include "engine/production/preferences.h"

#include "engine/memory/habits/questions.h"

#include <math.h>

const cq_taste cq_usual_taste = {
    .temperature = 0.9F,
    .motifs = 0.5F,
    .salience = 0.5F,
    .agreement = 3.0F,
    .surprise = 1.0F,
};

// A phrase with more than this share of an earlier one's notes is that phrase again.
static const float echo_share = 0.7F;

void cq_prefer_source(const cq_wishes* wishes, int bar, cq_choice* choice)
{
  const cq_frame* frame = wishes->frame;
  const cq_form* form = &wishes->draft->form;
  const cq_past* past = &wishes->draft->past;
  const int32_t length = wishes->draft->tune.bar;
  const int downbeat = (form->start + length / 2) / length;
  const bool opens = bar >= downbeat && 2 * (bar - downbeat) <= form->last_bar - downbeat;
  const bool answers = frame->request->role == CQ_ROLE_ANSWER;
  for (cq_option* option = choice->options + 1; option < choice->options + choice->count; ++option) {
    const cq_bar_plan plan = cq_source_plan(option->value);
    const bool heard = plan.source < past->bar_count;
    option->score += frame->taste->restating + frame->taste->salience * wishes->salience[plan.source];
    if (wishes->theme >= 0 && plan.source == wishes->theme + bar - downbeat && heard) {
      option->score += opens ? CQ_STRONG : plan.kind == CQ_BAR_VARIES ? CQ_MILD : 0;
    } else if (heard && past->bars[plan.source].own) {
      option->score -= CQ_MILD;
    }
    if (answers && heard && plan.kind == CQ_BAR_RESTATES && bar == form->last_bar) {
      option->score -= CQ_MILD;
    }
  }
}

void cq_prefer_close(const cq_wishes* wishes, cq_choice* choice)
{
  const cq_draft* draft = wishes->draft;
  const bool half = draft->form.close == CQ_CLOSE_HALF;
  // The habits know only full closes, so for a half close they give just the register.
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int degree = cq_draft_degree(draft, option->value);
    if (half) {
      const int height = abs(option->value - draft->past.centre);
      const bool third = degree == (draft->key.minor ? 3 : 4);
      option->score = degree == 7 || degree == 2 ? 0 : third ? -CQ_MILD : degree ? -2 * CQ_STRONG : -CQ_RULE;
      option->score -= (float)(height * height) / 24;
    } else if (!degree) {
      option->score += wishes->frame->request->role == CQ_ROLE_ANSWER || wishes->theme >= 0 ? 2 * CQ_STRONG : CQ_MILD;
    }
    option->score -= cq_key_holds(draft->key, option->value) ? 0 : CQ_STRONG;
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

void cq_prefer_cell(const cq_wishes* wishes, int beat, cq_choice* choice)
{
  const cq_draft* draft = wishes->draft;
  const cq_past* past = &draft->past;
  const int32_t from = beat * draft->tune.beat;
  const int32_t latest = draft->form.start + (int32_t)(wishes->frame->latest - wishes->frame->entry);
  const bool must_enter = draft->tune.count == past->count && latest < from + draft->tune.beat;
  const bool closes = draft->form.close && beat == draft->form.close_beat;
  const bool fresh = cq_draft_plan(draft, beat / draft->tune.beats)->kind == CQ_BAR_NEW;
  const int sketched = fresh ? cq_sketch_cell(wishes->sketch, draft, beat) : -1;
  int even = 0;
  for (int cell = 1; cell < draft->cells.count; ++cell) {
    const bool runs = draft->cells.of[cell].count > 2 && past->cells[cell] >= 4;
    even = runs && 10 * past->cells[cell] >= 8 * (past->beat_count - past->cells[0] - 1) ? cell : even;
  }
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const cq_cell* cell = &draft->cells.of[option->value];
    bool enters = false;
    for (int i = 0; must_enter && i < cell->count; ++i) {
      enters = enters || (from + cell->onsets[i] >= draft->form.start && from + cell->onsets[i] <= latest);
    }
    if ((must_enter && !enters) || ((cell->tuplet || draft->cells.count > CQ_COMMON_CELLS) && !keeps_tuplets_whole(draft, beat, option->value))) {
      option->score -= CQ_RULE;
    }
    if (closes) {
      option->score += option->value == 1 ? CQ_MILD : 0;
    } else if (even && wishes->frame->request->steering.density == 0 && option->value != even) {
      option->score -= past->cells[option->value] ? CQ_MILD : 2 * CQ_STRONG;
    }
    option->score -= cell->tuplet && !past->cells[option->value] ? CQ_MILD : 0;
    option->score += option->value == sketched ? wishes->frame->taste->motifs : 0;
  }
}

void cq_prefer_pitch(const cq_wishes* wishes, int tone, cq_choice* choice)
{
  const cq_draft* draft = wishes->draft;
  const cq_past* past = &draft->past;
  const bool fresh = cq_draft_plan(draft, draft->tune.tones[tone].at / draft->tune.bar)->kind < CQ_BAR_SEQUENCES;
  const int sketched = fresh ? cq_sketch_pitch(wishes->sketch, draft, tone) : -1;
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int pitch = option->value;
    if (!cq_key_holds(draft->key, pitch) && !past->classes[pitch % 12]) {
      option->score -= CQ_STRONG;
    }
    option->score += pitch == sketched ? wishes->frame->taste->motifs : 0;
  }
}

// The largest share of the new pitches that some earlier run has in the same order.
static float echoed(const cq_draft* draft, int from, bool own_only)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const int first = draft->past.count;
  const int count = draft->tune.count - first;
  int most = 0;
  for (int start = from; start < first; ++start) {
    int same = 0;
    for (int i = 0; i < CQ_MIN(count, first - start); ++i) {
      same += tones[start + i].pitch == tones[first + i].pitch && (!own_only || tones[start + i].own);
    }
    most = CQ_MAX(most, same);
  }
  return (float)most / (float)count;
}

float cq_prefer_draft(const cq_wishes* wishes)
{
  const cq_draft* draft = wishes->draft;
  const cq_frame* frame = wishes->frame;
  const int count = draft->tune.count - draft->past.count;
  float echo = echoed(draft, CQ_MAX(draft->past.count - 4 * count, 0), true);
  float score = 0;
  if (frame->request->role == CQ_ROLE_ANSWER) {
    echo = fmaxf(echo, echoed(draft, cq_frame_tone(draft, frame->turn), false));
    score -= count < 2 ? CQ_STRONG : 0;
  }
  return score + (echo > echo_share ? -CQ_RULE * (echo - echo_share) - CQ_STRONG : 0);
}
