#include "production/melody/preferences.h"

#include "memory/habits/questions.h"

#include <math.h>

const cq_term_weights cq_usual_term_weights = {
    .temperature = 1.0F,
    .motifs = 1.0F,
    .agreement = 10.0F,
    .surprise = 1.0F,
    .outliers = 0.3F,
};

enum {
  FEW_TONES = 3,
  SHORT_TONES = 10, // So few are an echo in any rhythm
  FREE_REACH = 7,   // Semitones from its centre that a style may take the tune
};

// At full style_share, in nats: against each step of closeness to an earlier bar, and for the
// rhythm of the style's own motifs, unless the style sets the whole texture.
static const float style_over_source = 1.5F;
static const float style_cell = 6.0F;

// A phrase with more than this share of an earlier one's notes begins to be that phrase again.
static const float loop_share = 0.6F;

// The same for the player's phrase, which an answer may restate up to its close.
static const float echo_share = 0.78F;

// A gesture may lead elsewhere, and a style a little way.
static void keep_to_compass(const cq_melody_task* task, cq_choice* choice)
{
  const cq_past* past = &task->draft->past;
  const bool drawn = cq_has_gesture(&task->frame->request->steering);
  for (cq_option* option = choice->options; !drawn && option < choice->options + choice->count;
       ++option) {
    const int height = abs(option->value - past->centre);
    option->score -= task->frame->style_share / 2 * (float)CQ_MAX(height - FREE_REACH, 0);
    const int beyond = CQ_MAX(option->value - past->highest, past->lowest - option->value);
    option->score -= past->played >= CQ_COMPASS_TONES && beyond > CQ_BEYOND_COMPASS
                         ? (1 - task->frame->style_share) * CQ_RULE / 2 + CQ_STRONG
                         : 0;
  }
}

void cq_prefer_source(const cq_melody_task* task, int bar, int theme, cq_choice* choice)
{
  const cq_frame* frame = task->frame;
  const cq_form* form = &task->draft->form;
  const cq_past* past = &task->draft->past;
  const int32_t length = task->draft->tune.bar;
  const int downbeat = (form->start + length / 2) / length;
  const bool opens = bar >= downbeat && 2 * (bar - downbeat) <= form->last_bar - downbeat;
  for (cq_option* option = choice->options + 1; option < choice->options + choice->count;
       ++option) {
    const cq_bar_plan plan = cq_source_plan(option->value);
    const bool heard = plan.source < past->bar_count;
    option->score += frame->term_weights->restating;
    if (theme >= 0 && plan.source == theme + bar - downbeat && heard) {
      option->score += opens ? CQ_STRONG + (plan.kind > CQ_BAR_VARIES ? CQ_MILD : 0)
                       : plan.kind == CQ_BAR_VARIES ? CQ_MILD
                                                    : 0;
    } else if (heard && past->bars[plan.source].own) {
      option->score -= CQ_MILD;
    }
    option->score -= frame->style_share * style_over_source * (float)(1 + plan.kind);
    // A note or two make no motif.
    option->score -= heard && past->played < FEW_TONES ? CQ_STRONG * (float)plan.kind : 0;
    if (theme >= 0 && heard && plan.kind >= CQ_BAR_RESTATES && !opens && bar >= downbeat) {
      option->score -= CQ_MILD;
    }
  }
}

// Whether the player's phrases rest on another degree far more often than on the tonic, as in a
// mode that the key finder does not know.
static bool closes_elsewhere(const cq_draft* draft)
{
  int rests[12] = {0};
  int most = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    const int degree = cq_draft_degree(draft, pitch);
    rests[degree] += draft->past.rests_on[pitch];
    most = CQ_MAX(most, rests[degree]);
  }
  return most > 2 * rests[0];
}

void cq_prefer_close(const cq_melody_task* task, int theme, cq_choice* choice)
{
  const cq_draft* draft = task->draft;
  const bool half = draft->form.close == CQ_CLOSE_HALF;
  const bool answers = task->frame->request->purpose == CQ_PURPOSE_ANSWER || theme >= 0;
  // The habits know only full closes, so for a half close they give just the register.
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int degree = cq_draft_degree(draft, option->value);
    if (half) {
      const int height = abs(option->value - draft->past.centre);
      const bool third = degree == (draft->key.minor ? 3 : 4);
      option->score = degree == 7 || degree == 2 ? 0
                      : third                    ? -CQ_MILD
                      : degree                   ? -2 * CQ_STRONG
                                                 : -CQ_RULE;
      option->score -= (float)(height * height) / 24;
    } else if (!degree) {
      option->score += answers || !closes_elsewhere(draft) ? 2 * CQ_STRONG : CQ_MILD;
    }
    option->score -= cq_key_holds(draft->key, option->value) ? 0 : CQ_STRONG;
  }
  keep_to_compass(task, choice);
}

// The close leaves room for something to lead to it.
void cq_prefer_close_beat(const cq_melody_task* task, cq_choice* choice)
{
  const bool cadences = task->sheet->harmonised && task->sheet->stop < task->frame->end;
  const cq_draft* draft = task->draft;
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int before = option->value - draft->form.start / draft->tune.beat;
    const cq_ticks late = cq_task_time(task, option->value * draft->tune.beat) - task->sheet->stop;
    option->score -= cadences && late ? CQ_RULE / 2 : 0;
    option->score -= 2 * CQ_STRONG * (float)CQ_MAX(2 - before, 0);
  }
}

// The close is not reached by more than a fifth.
void cq_prefer_approach(const cq_melody_task* task, int tone, cq_choice* choice)
{
  for (cq_option* option = choice->options; tone && option < choice->options + choice->count;
       ++option) {
    const int leap = abs(option->value - task->draft->tune.tones[tone - 1].pitch);
    option->score -= CQ_STRONG * (float)CQ_MAX(leap - 7, 0);
  }
  keep_to_compass(task, choice);
}

// It lasts a beat if it can, and does not leave most of a bar silent.
void cq_prefer_hold(const cq_melody_task* task, cq_choice* choice)
{
  const cq_tune* tune = &task->draft->tune;
  const int32_t room = task->draft->form.end - tune->tones[tune->count - 1].at;
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int32_t silence = room - option->value * cq_hold_unit(tune);
    option->score -= silence > 0 && room - silence < tune->beat ? CQ_STRONG : 0;
    option->score -= 3 * silence > 2 * tune->bar ? 2 * CQ_STRONG : 0;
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

void cq_prefer_cell(const cq_melody_task* task, int beat, int proposed, cq_choice* choice)
{
  const cq_draft* draft = task->draft;
  const cq_past* past = &draft->past;
  const int32_t from = beat * draft->tune.beat;
  const int32_t latest = draft->form.start + (int32_t)(task->frame->latest - task->frame->entry);
  const bool must_enter =
      !task->frame->figures && draft->tune.count == past->count && latest < from + draft->tune.beat;
  const bool closes = draft->form.close && beat == draft->form.close_beat;

  int even = 0;
  for (int cell = 1; cell < draft->cells.count && !task->frame->restyled; ++cell) {
    const bool runs = draft->cells.of[cell].count > 2 && past->cells[cell] >= 4;
    even =
        runs && 10 * past->cells[cell] >= 8 * (past->beat_count - past->cells[0] - 1) ? cell : even;
  }
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const cq_cell* cell = &draft->cells.of[option->value];
    bool enters = false;
    for (int i = 0; must_enter && i < cell->count; ++i) {
      enters = enters ||
               (from + cell->onsets[i] >= draft->form.start && from + cell->onsets[i] <= latest);
    }
    if ((must_enter && !enters) || ((cell->tuplet || draft->cells.count > CQ_COMMON_CELLS) &&
                                    !keeps_tuplets_whole(draft, beat, option->value))) {
      option->score -= CQ_RULE;
    }
    if (closes) {
      option->score += option->value != 1                ? 0
                       : even || task->sheet->harmonised ? CQ_RULE / 4
                                                         : CQ_MILD;
    } else if (even && task->frame->request->steering.density == 0 && option->value != even) {
      option->score -= past->cells[option->value] ? CQ_MILD : CQ_RULE / 4;
    }
    // A tuplet is rare in most styles, but not once the player has played it.
    option->score += !cell->tuplet                                                ? 0
                     : past->cells_at[cq_draft_place(draft, beat)][option->value] ? CQ_MILD
                     : past->cells[option->value]                                 ? 0
                                                                                  : -CQ_MILD;
    option->score += option->value == proposed
                         ? task->frame->term_weights->motifs +
                               (task->frame->restyled ? 0 : task->frame->style_share * style_cell)
                         : 0;
  }
}

// Expectation takes our own notes for evidence, so a trill or a chromatic note would breed more.
static float self_feeding(const cq_draft* draft, int tone, int pitch, unsigned mode)
{
  const cq_tune_tone* at = &draft->tune.tones[tone];
  const int before = CQ_MIN(tone - draft->past.count, 6);
  int rocks = 0;
  while (rocks + 3 <= before && pitch != at[-1].pitch && pitch == at[-2].pitch &&
         at[-1 - rocks].pitch == at[-3 - rocks].pitch) {
    ++rocks;
  }
  int foreign = 0;
  for (int i = 1; i <= before && !cq_has_class(mode, pitch); ++i) {
    foreign += !cq_has_class(mode, at[-i].pitch) && at[-i].pitch % 12 != pitch % 12;
  }
  return 0.7F * (float)CQ_MAX(rocks - 1, 0) + CQ_MILD * (float)foreign;
}

void cq_prefer_pitch(const cq_melody_task* task, int tone, int proposed, cq_choice* choice)
{
  const cq_draft* draft = task->draft;
  const cq_past* past = &draft->past;
  const cq_tune_tone* at = &draft->tune.tones[tone];
  const bool free = cq_task_chord(task, at->at, at->length).chord.quality == CQ_NO_CHORD;
  const unsigned mode = free ? cq_key_of_mode(draft->key.tonic, draft->key.mode).scale : 0xFFFU;
  // As the phrase builds, it reaches for the top of the range.
  const float intensity =
      task->sheet->bars[at->at / draft->tune.bar - draft->form.first_bar].intensity;
  // One pitch, however often it is struck, is no rule against the others.
  const int monotone =
      past->played && past->pitches[past->centre] == past->played ? past->centre : -1;
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int pitch = option->value;
    option->score += intensity * (float)(CQ_MIN(pitch, past->highest + 2) - past->centre) * 0.4F;
    if (free && !cq_key_holds(draft->key, pitch) && !past->classes[pitch % 12]) {
      option->score -= 2 * CQ_STRONG;
    }
    option->score +=
        pitch == proposed ? task->frame->term_weights->motifs * (1 + task->frame->style_share) : 0;
    option->score -= pitch == monotone ? CQ_STRONG : 0;
    option->score -= self_feeding(draft, tone, pitch, mode);
  }
  keep_to_compass(task, choice);
}

// The largest share of the new pitches that some earlier run has in the same order.
static float echoed(const cq_draft* draft, int from)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const int first = draft->past.count;
  const int count = draft->tune.count - first;
  int most = 0;
  for (int start = from; start < first; ++start) {
    int same = 0;
    for (int i = 0; i < CQ_MIN(count, first - start); ++i) {
      same += tones[start + i].pitch == tones[first + i].pitch;
    }
    most = CQ_MAX(most, same);
  }
  return (float)most / (float)count;
}

// The largest share of the new tones that were played some bars ago in the same places, by us or
// else from tone `from` on.
static float looped(const cq_draft* draft, int from)
{
  const cq_tune* tune = &draft->tune;
  int most = 0;
  int first = 0;
  for (int bars = draft->form.last_bar; bars > 0; --bars) {
    const int32_t lag = bars * tune->bar;
    while (first < draft->past.count && tune->tones[first].at < draft->form.start - lag) {
      ++first;
    }
    int same = 0;
    for (int i = draft->past.count, j = first; i < tune->count && j < draft->past.count;) {
      const cq_tune_tone* old = &tune->tones[j];
      const int32_t apart = tune->tones[i].at - lag - old->at;
      same += old->pitch == tune->tones[i].pitch && !apart && (old->own || j >= from);
      i += apart <= 0;
      j += apart >= 0;
    }
    most = CQ_MAX(most, same);
  }
  const int count = tune->count - draft->past.count;
  const int heard = draft->past.count - from;
  return 2.0F * (float)most / (float)(count + (heard ? CQ_MIN(heard, count + count / 4) : count));
}

static int variety(const cq_tune_tone* tones, int count)
{
  bool used[CQ_PITCHES] = {false};
  int different = 0;
  for (int i = 0; i < count; ++i) {
    different += !used[tones[i].pitch];
    used[tones[i].pitch] = true;
  }
  return different;
}

// Habits that favour what was just heard can feed on themselves, and rock between two notes.
static float monotony(const cq_draft* draft)
{
  enum {
    WINDOW = 6
  };
  const cq_tune_tone* tones = draft->tune.tones;
  float shares[2] = {0};
  for (int side = 0; side < 2; ++side) {
    const int first = side ? draft->past.count : 0;
    const int windows = (side ? draft->tune.count : draft->past.count) - first - WINDOW + 1;
    for (int i = 0; i < windows; ++i) {
      const cq_tune_tone* window = &tones[first + i];
      shares[side] +=
          (float)((side || !window->own) && variety(window, WINDOW) <= 2) / (float)windows;
    }
  }
  return fmaxf(shares[1] - shares[0], 0);
}

// Semitones by which the draft lies well above or below the player.
static float drift(const cq_draft* draft)
{
  int sum = 0;
  for (int i = draft->past.count; i < draft->tune.count; ++i) {
    sum += draft->tune.tones[i].pitch - draft->past.centre;
  }
  return fmaxf((float)abs(sum) / (float)(draft->tune.count - draft->past.count) - 3, 0);
}

// Doublings by which it is well busier or emptier than the player, and than the steering wants.
static float drift_in_pace(const cq_draft* draft, float density)
{
  const float beats = (float)(draft->form.end - draft->form.start) / (float)draft->tune.beat;
  const float pace = (float)(draft->tune.count - draft->past.count) / beats;
  return fmaxf(fabsf(log2f(pace / draft->past.pace) - density) - 0.4F, 0);
}

// For keeping as close to the player's phrase as Fidelity asks, and against playing back either
// that phrase or one of our own. A player who repeats whole bars may hear more of them again.
static float weigh_echoes(const cq_melody_task* task)
{
  const cq_frame* frame = task->frame;
  const cq_draft* draft = task->draft;
  const float fidelity = frame->request->steering.fidelity;
  const float leeway = fmaxf(fmaxf(fidelity, -frame->request->steering.surprise), 0) / 8;
  const bool goes_on = frame->notes[frame->count - 1].own;
  const float loop = looped(draft, goes_on || task->sheet->harmonised ? 0 : draft->past.count);
  const int turn = cq_frame_tone(draft, frame->turn);
  const int count = draft->tune.count - draft->past.count;
  const float echo =
      goes_on ? 0 : fmaxf(looped(draft, turn), count < SHORT_TONES ? echoed(draft, turn) : 0);
  return 3 * CQ_STRONG * fidelity * echo - CQ_RULE / 2 * fmaxf(loop - loop_share - leeway, 0) -
         CQ_RULE * fmaxf(echo - echo_share - 2 * draft->past.restated - leeway, 0);
}

float cq_prefer_draft(const cq_melody_task* task, bool takes_up)
{
  const cq_draft* draft = task->draft;
  const cq_frame* frame = task->frame;
  const cq_steering* steering = &frame->request->steering;
  const cq_tune_tone* last = &draft->tune.tones[draft->tune.count - 1];
  const int count = draft->tune.count - draft->past.count;
  float score = takes_up ? 0 : weigh_echoes(task);
  // What strays once is variety. It is after our own phrases that it would add up.
  const float holding = frame->notes[frame->count - 1].own || steering->density != 0 ? 1 : 0.1F;
  // Agreement between drafts would favour the narrowest.
  score += 0.28F * (float)variety(last + 1 - count, count);
  score -= 2 * CQ_STRONG * monotony(draft) + holding * CQ_MILD * drift(draft);
  score -=
      holding * 3 * CQ_STRONG * (1 - frame->style_share) * drift_in_pace(draft, steering->density);
  score -= variety(last + 1 - count, count) < 2 ? CQ_RULE / 2 : count < FEW_TONES ? CQ_STRONG : 0;
  if (draft->form.close && count > 1) {
    score -= CQ_MILD / 3 * (float)CQ_MAX(abs(last->pitch - last[-1].pitch) - 2, 0);
    score += last->pitch < last[-1].pitch ? 0.35F : 0;
    // A close that was reached too soon is no arrival.
    score -= count > 2 && variety(last - 2, 3) == 1 ? CQ_STRONG * (1 - draft->past.repeating) : 0;
  }
  return score;
}
