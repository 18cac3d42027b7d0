#include "memory/habits/study.h"

#include "memory/expectation/expectation.h"
#include "memory/habits/questions.h"

#include <math.h>

enum {
  STUDIED_BARS = 4, // At a time, counted back from the end
  LEAST_TONES = 8,  // Fewer make no piece
};

// The share of two bars' notes that must agree for one to vary, sequence, restate or repeat the
// other.
static const float least_likeness[CQ_BAR_KINDS] = {0, 0.99F, 0.74F, 0.6F, 0.99F};

// Where several sources would do, the closer kind wins; then the closer likeness, the one that runs
// on from the last bar's source, and the one that the habits so far expect.
static const float kind_merit = 10.0F;
static const float run_merit = 0.5F;
static const float habit_merit = 0.25F;

typedef struct {
  float rhythm;
  float same;
  float moved; // At the best shift
  int shift;
} likeness;

static likeness compare_bars(const cq_draft* draft, int bar, int source)
{
  const cq_tune* tune = &draft->tune;
  const int first = cq_tune_find(tune, bar * tune->bar);
  const int stop = cq_tune_find(tune, (bar + 1) * tune->bar);
  const int source_stop = cq_tune_find(tune, (source + 1) * tune->bar);
  int j = cq_tune_find(tune, source * tune->bar);
  const float each = 2.0F / (float)CQ_MAX(stop - first + source_stop - j, 1);
  likeness found = {0};
  int shifts[9] = {0};
  for (int i = first; i < stop; ++i) {
    const int32_t at = tune->tones[i].at - (bar - source) * tune->bar;
    while (j < source_stop && tune->tones[j].at < at) {
      ++j;
    }
    if (j < source_stop && tune->tones[j].at == at) {
      const int shift = draft->steps[tune->tones[i].pitch] - draft->steps[tune->tones[j].pitch];
      found.rhythm += each;
      found.same += shift ? 0 : each;
      if (shift && abs(shift) <= 4 && ++shifts[shift + 4] > 1 &&
          (float)shifts[shift + 4] * each > found.moved) {
        found.moved = (float)shifts[shift + 4] * each;
        found.shift = shift;
      }
    }
  }
  return found;
}

static void study_bar(cq_weight_learner* learner, cq_study* study, int bar)
{
  cq_draft* draft = &study->draft;
  cq_choice* choice = &study->choice;
  const cq_traits* traits = &learner->weights.of;
  cq_ask_source(draft, traits, bar, choice);
  const cq_bar_plan* before = cq_draft_plan(draft, bar - 1);
  int best = 0;
  float best_merit = -INFINITY;
  likeness found = {0};
  for (const cq_outcome* option = choice->options + 1; option < choice->options + choice->count;
       ++option) {
    const cq_bar_plan plan = cq_source_plan(option->value);
    found = plan.kind == CQ_BAR_VARIES ? compare_bars(draft, bar, plan.source) : found;
    const float like = (float[]){0, found.rhythm, found.moved, found.same, found.same}[plan.kind];
    const float merit = kind_merit * (float)plan.kind +
                        (before->kind && before->source + 1 == plan.source ? run_merit : 0) +
                        2 * like + found.rhythm + habit_merit * option->score;
    if (like >= least_likeness[plan.kind] && merit > best_merit) {
      best = option->value;
      best_merit = merit;
    }
  }
  cq_choice_learn(choice, best, learner);

  cq_bar_plan* plan = &draft->form.bars[bar - draft->form.first_bar];
  *plan = cq_source_plan(best);
  if (plan->kind == CQ_BAR_SEQUENCES) {
    cq_ask_shift(draft, traits, bar, choice);
    plan->shift = compare_bars(draft, bar, plan->source).shift;
    cq_choice_learn(choice, plan->shift, learner);
  }
  const cq_tune* tune = &draft->tune;
  cq_ask_breath(draft, traits, bar, choice);
  for (int i = cq_tune_find(tune, bar * tune->bar); i < cq_tune_find(tune, (bar + 1) * tune->bar);
       ++i) {
    plan->breathes = plan->breathes || cq_draft_breathes(draft, i, tune->count);
  }
  cq_choice_learn(choice, plan->breathes, learner);
}

static void study_form(cq_weight_learner* learner, cq_study* study)
{
  cq_draft* draft = &study->draft;
  cq_form* form = &draft->form;
  const cq_tune* tune = &draft->tune;
  const cq_traits* traits = &learner->weights.of;
  if (form->close) {
    form->close_pitch = tune->tones[tune->count - 1].pitch;
    cq_ask_close_pitch(draft, traits, &study->choice);
    cq_choice_learn(&study->choice, form->close_pitch, learner);
  }
  for (int bar = form->first_bar; bar <= form->last_bar; ++bar) {
    study_bar(learner, study, bar);
  }
  if (form->close) {
    form->close_beat = tune->tones[tune->count - 1].at / tune->beat;
    cq_ask_close_beat(draft, traits, &study->choice);
    cq_choice_learn(&study->choice, form->close_beat, learner);
  }
}

// Expectation is asked with no layers, since those have learnt this very piece by now.
static void study_pitches(cq_weight_learner* learner, cq_study* study)
{
  const cq_draft* draft = &study->draft;
  const cq_tonality tonality = cq_tonality_told(draft->key);
  const int stop = draft->tune.count - (draft->form.close != CQ_CLOSE_NONE);
  cq_history line;
  cq_history_start(&line, false);
  for (int i = CQ_MAX(draft->past.count - CQ_HISTORY_NOTES / 2, 0); i < stop; ++i) {
    const cq_situation place = cq_draft_situation(draft, i, tonality);
    if (i >= draft->past.count) {
      float expected[CQ_PITCHES];
      cq_expect_pitch(&(cq_expecting){0}, &line, &place, expected);
      cq_ask_pitch(draft, &learner->weights.of, i, expected, &study->choice);
      cq_choice_learn(&study->choice, draft->tune.tones[i].pitch, learner);
    }
    cq_history_push(&line, &place, draft->tune.tones[i].pitch);
  }
}

static void study_notes(cq_weight_learner* learner, cq_study* study)
{
  cq_draft* draft = &study->draft;
  const cq_form* form = &draft->form;
  const cq_tune* tune = &draft->tune;
  const cq_traits* traits = &learner->weights.of;
  const int stop = form->close ? form->close_beat + 1 : form->end / tune->beat;
  for (int beat = form->start / tune->beat; beat < stop; ++beat) {
    cq_ask_cell(draft, traits, beat, &study->choice);
    draft->rhythm[beat] = (uint8_t)cq_cells_find(&draft->cells, tune, beat);
    cq_choice_learn(&study->choice, draft->rhythm[beat], learner);
  }
  study_pitches(learner, study);
  if (form->close) {
    const int32_t unit = cq_hold_unit(tune);
    const int32_t length =
        CQ_MIN(tune->tones[tune->count - 1].length, form->end - tune->tones[tune->count - 1].at);
    cq_ask_hold(draft, traits, &study->choice);
    cq_choice_learn(&study->choice, (length + unit / 2) / unit, learner);
  }
}

void cq_study_begin(cq_study* study, const cq_heard* notes, size_t count, bool ended,
                    uint64_t one_in)
{
  cq_tune* tune = &study->draft.tune;
  cq_tune_take(tune, notes, count, notes[count / 2].note.metre);
  study->stop = 0;
  if (tune->count < LEAST_TONES) {
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    study->keys[i] = notes[i].key;
  }
  // A take that is broken off in mid-run teaches nothing about closing.
  const cq_tune_tone* last = &tune->tones[tune->count - 1];
  study->closes = ended && 4 * last->length >= 3 * CQ_MIN(last->at - last[-1].at, tune->beat) &&
                  last->at % cq_hold_unit(tune) == 0;
  study->one_in = one_in;
  study->tones = tune->count;
  study->bars = last->at / tune->bar + study->closes;
  study->stop = (study->bars - 1) % STUDIED_BARS + 1;
}

void cq_study_on(cq_weight_learner* learner, cq_study* study, size_t most_tones)
{
  cq_draft* draft = &study->draft;
  cq_tune* tune = &draft->tune;
  for (size_t studied = 0; studied < most_tones && !cq_study_is_over(study);
       study->stop += STUDIED_BARS) {
    const int stop = study->stop;
    tune->count = study->tones;
    const int32_t start =
        CQ_MAX((stop - STUDIED_BARS) * tune->bar, tune->tones[0].at / tune->beat * tune->beat);
    const int first = cq_tune_find(tune, start);
    tune->count = cq_tune_find(tune, stop * tune->bar);
    learner->tones += (uint64_t)(tune->count - first);
    if (first < tune->count && cq_mix(0, learner->tones) % study->one_in == 0) {
      // The key is the one that was heard by then, as it will be when composing.
      const cq_key key =
          study->keys[tune->tones[first >= LEAST_TONES ? first - 1 : tune->count - 1].origin];
      cq_draft_begin(draft, key, tune->tones[tune->count / 2].pitch, start, stop * tune->bar);
      draft->form.close = study->closes && stop == study->bars ? CQ_CLOSE_FULL : CQ_CLOSE_NONE;
      study_form(learner, study);
      study_notes(learner, study);
      studied += (size_t)(tune->count - first);
    }
  }
}
