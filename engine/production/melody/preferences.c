#include "production/melody/preferences.h"

#include "memory/habits/questions.h"

#include <math.h>

enum {
  FEW_TONES = 3,
  WINDOW = 6,       // Tones, among which the line is judged to rock or to turn chromatic
  SHORT_TONES = 10, // A phrase this short is an echo if it has the same pitches, in any rhythm
  FREE_REACH = 7,   // Semitones from its centre that a style may take the tune
};

// Nats against each step of closeness to an earlier bar, when the style prevails.
static const float style_over_source = 1.5F;

// A phrase with more than this share of an earlier one's notes begins to be that phrase again.
static const float loop_share = 0.6F;

// The same for the player's phrase, which an answer may restate up to its close.
static const float echo_share = 0.75F;

// Keeps the tune within the range that the player has shown. A drawn gesture may lead it anywhere,
// and a style may take it a little outside.
static void keep_to_compass(const cq_melody_task* task, cq_choice* choice)
{
  const cq_past* past = &task->draft->past;
  const bool drawn = cq_has_gesture(&task->frame->request->steering);
  for (cq_outcome* option = choice->options; !drawn && option < choice->options + choice->count;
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
  for (cq_outcome* option = choice->options + 1; option < choice->options + choice->count;
       ++option) {
    const cq_bar_plan plan = cq_source_plan(option->value);
    const bool heard = plan.source < past->bar_count;
    if (theme >= 0 && plan.source == theme + bar - downbeat && heard) {
      option->score += opens ? CQ_STRONG + (plan.kind > CQ_BAR_VARIES ? CQ_MILD : 0)
                       : plan.kind == CQ_BAR_VARIES ? CQ_MILD
                                                    : 0;
    } else if (heard && past->bars[plan.source].own) {
      option->score -= CQ_MILD;
    }
    option->score -= frame->style_share * style_over_source * (float)(1 + plan.kind);
    // Drafts that restate the same bar agree with each other, which favours them enough.
    option->score -= 0.3F * (float)CQ_MAX((int)plan.kind - CQ_BAR_SEQUENCES, 0);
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
  const bool needs_tonic = answers || task->sheet->harmonised || !closes_elsewhere(draft);
  // The habits know only full closes, so for a half close they give just the register.
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int degree = cq_draft_degree(draft, option->value);
    if (half) {
      const int height = abs(option->value - draft->past.centre);
      const bool third = degree == (draft->key.minor ? 3 : 4);
      option->score = degree == 7 || degree == 2 ? 0
                      : third                    ? -CQ_MILD
                      : degree                   ? -2 * CQ_STRONG
                                                 : -CQ_RULE;
      option->score -= (float)(height * height) / 24;
    } else if (!degree && needs_tonic) {
      option->score += 2 * CQ_STRONG;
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
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int before = option->value - draft->form.start / draft->tune.beat;
    const cq_ticks late = cq_task_time(task, option->value * draft->tune.beat) - task->sheet->stop;
    option->score -= cadences && late ? CQ_RULE / 2 : 0;
    option->score -= 2 * CQ_STRONG * (float)CQ_MAX(2 - before, 0);
  }
}

// The close is not reached by more than a fifth.
void cq_prefer_approach(const cq_melody_task* task, int tone, cq_choice* choice)
{
  for (cq_outcome* option = choice->options; tone && option < choice->options + choice->count;
       ++option) {
    const int leap = abs(option->value - task->draft->tune.tones[tone - 1].pitch);
    option->score -= CQ_STRONG * (float)CQ_MAX(leap - 7, 0);
  }
  keep_to_compass(task, choice);
}

// The closing note lasts a beat if it can, and does not leave most of a bar silent.
void cq_prefer_hold(const cq_melody_task* task, cq_choice* choice)
{
  const cq_tune* tune = &task->draft->tune;
  const int32_t room = task->draft->form.end - tune->tones[tune->count - 1].at;
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int32_t silence = room - option->value * cq_hold_unit(tune);
    option->score -= silence > 0 && room - silence < tune->beat ? CQ_STRONG : 0;
    option->score -= 3 * silence > 2 * tune->bar ? 2 * CQ_STRONG : 0;
  }
}

// How many of the last few tones are other chromatic notes than a pitch. Expectation takes our own
// notes for evidence, so one chromatic note would breed more.
static int other_chromatic_notes(const cq_draft* draft, int tone, int pitch, unsigned mode)
{
  int count = 0;
  for (int i = CQ_MAX(tone - WINDOW, draft->past.count); i < tone; ++i) {
    const int other = draft->tune.tones[i].pitch;
    count += !cq_has_class(mode, other) && other % 12 != pitch % 12;
  }
  return count;
}

void cq_prefer_pitch(const cq_melody_task* task, int tone, cq_choice* choice)
{
  const cq_draft* draft = task->draft;
  const cq_past* past = &draft->past;
  const cq_tune_tone* at = &draft->tune.tones[tone];
  const bool free = cq_task_chord(task, at->at, at->length).chord.quality == CQ_NO_CHORD;
  const unsigned mode =
      free ? cq_key_of_mode(draft->key.tonic, draft->key.mode).scale : CQ_ALL_CLASSES;
  const float intensity =
      task->sheet->bars[at->at / draft->tune.bar - draft->form.first_bar].intensity;
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const int pitch = option->value;
    // As the phrase builds, it reaches for the top of the range.
    option->score += intensity * (float)(CQ_MIN(pitch, past->highest + 2) - past->centre) * 0.2F;
    // Agreement between drafts would favour repeated notes.
    option->score -= free && tone && pitch == at[-1].pitch ? 0.2F : 0;
    // A player who has struck only one pitch has not ruled out the others.
    option->score -= past->played && past->pitches[pitch] == past->played ? CQ_STRONG : 0;
    if (!cq_has_class(mode, pitch)) {
      option->score -= CQ_MILD * (float)other_chromatic_notes(draft, tone, pitch, mode);
    }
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
  int earliest = 0;
  while (earliest < from && !tune->tones[earliest].own) {
    ++earliest;
  }
  int most = 0;
  for (int32_t lag = tune->bar;
       earliest < draft->past.count && draft->form.end - lag > tune->tones[earliest].at;
       lag += tune->bar) {
    int same = 0;
    for (int i = draft->past.count, j = cq_tune_find(tune, draft->form.start - lag);
         i < tune->count && j < draft->past.count;) {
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
  cq_pitch_set used = {0};
  for (int i = 0; i < count; ++i) {
    cq_pitch_set_add(&used, tones[i].pitch);
  }
  return cq_pitch_set_count(&used);
}

// The share of windows, among some tones, that rock between two pitches. Habits that favour what
// was just heard can feed on themselves in this way.
static float rocking(const cq_tune_tone* tones, int count, bool own)
{
  int windows = 0;
  for (int i = 0; i + WINDOW <= count; ++i) {
    windows += tones[i].own == own && variety(&tones[i], WINDOW) <= 2;
  }
  return (float)windows / (float)CQ_MAX(count + 1 - WINDOW, 1);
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
  // A tune that we are asked to finish may end just as one of its own phrases did.
  const bool goes_on = frame->notes[frame->count - 1].own;
  const bool finishes = frame->request->purpose == CQ_PURPOSE_CONTINUE &&
                        frame->request->ending == CQ_ENDING_CLOSED && !goes_on &&
                        !task->sheet->harmonised &&
                        draft->form.start > 3 * (draft->form.end - draft->form.start) / 2;
  float score = takes_up || finishes ? 0 : weigh_echoes(task);
  // One phrase may stray in register or pace for variety. From one of our phrases to the next, the
  // drift would add up.
  const float holding = goes_on || steering->density != 0 ? 1 : 0.1F;
  // Drafts with few different pitches agree most with each other, so variety is given a reward.
  score += 0.4F * (float)variety(last + 1 - count, count);
  const float rocks = rocking(last + 1 - count, count, true);
  if (rocks > 0) {
    score -= 2 * CQ_STRONG * fmaxf(rocks - rocking(draft->tune.tones, draft->past.count, false), 0);
  }
  score -= holding * CQ_MILD * drift(draft);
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
