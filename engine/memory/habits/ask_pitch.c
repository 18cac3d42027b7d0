// The question of pitch, asked when the form and the whole rhythm are known. Expectation tells what
// follows the notes so far. The traits add only what it cannot know: the plan, and the tone's
// length.

#include "memory/habits/questions.h"

#include <math.h>

enum {
  NONE = -1,
  WIDEST_LEAP = 12, // But for those that the plan has made
};

// A wider leap is an option too if it is expected this much.
static const float likely = 0.01F;

// What bears on every option of one tone.
typedef struct {
  int before; // The last pitch
  int length;
  int approach; // The length of the tone before
  bool fresh;   // Its bar does not take its pitches from another

  const cq_bar_plan* plan;
  int source; // The pitch that the plan asks for, or NONE
  bool struck;
  int agreed;      // The tone before: not in this bar, as planned, or not
  int source_move; // In steps
  int lead_in;
  int lead_kind;
  int lead_distance;
  int goal; // The next pitch that the plan asks for in a later bar
  int to_goal;
  int to_close;

  uint16_t used[CQ_PITCHES]; // In this phrase
} setting;

static int length_class(const cq_draft* draft, int32_t gap)
{
  const int32_t usual = draft->past.usual_gap;
  return (4 * gap >= 3 * usual) + (5 * gap >= 7 * usual) + (2 * gap >= 5 * usual);
}

static int move(const cq_draft* draft, int tone)
{
  const cq_tune_tone* tones = draft->tune.tones;
  return draft->steps[tones[tone].pitch] - draft->steps[tones[tone - 1].pitch];
}

// The pitch that a bar's source has at the place of `at`, if it is already known.
static int planned_pitch(const cq_draft* draft, int bar, int32_t at, int known)
{
  const cq_bar_plan* plan = cq_draft_plan(draft, bar);
  const int source = cq_draft_source(draft, plan, bar, at);
  return source < 0 || source >= known
             ? NONE
             : cq_draft_shift(draft, draft->tune.tones[source].pitch, plan->shift);
}

static void set_out_plan(const cq_draft* draft, int tone, setting* at)
{
  const cq_tune* tune = &draft->tune;
  const cq_tune_tone* tones = tune->tones;
  const int32_t time = tones[tone].at;
  const int bar = time / tune->bar;
  const int source = cq_draft_source(draft, at->plan, bar, time);
  at->source = planned_pitch(draft, bar, time, tone);
  if (at->source != NONE) {
    at->struck = (time - tones[source].at) % tune->bar == 0;
    at->source_move = source && at->struck ? move(draft, source) : 0;
    if (tones[tone - 1].at / tune->bar == bar) {
      at->agreed = 2 - (planned_pitch(draft, bar, tones[tone - 1].at, tone) == at->before);
    }
  }
  const int next = cq_tune_find(tune, (bar + 1) * tune->bar);
  at->lead_kind = (int)cq_draft_plan(draft, bar + 1)->kind;
  at->lead_in = planned_pitch(draft, bar + 1, time, tone);
  at->lead_distance = cq_bin(next - tone, 1, 3);
  at->goal = at->lead_kind >= CQ_BAR_SEQUENCES && next < tune->count
                 ? planned_pitch(draft, bar + 1, tones[next].at, tone)
                 : NONE;
  at->to_goal = cq_bin(next - tone, 1, 4);
  at->to_close = draft->form.close ? tune->count - 1 - tone : 0;
}

static void set_out(const cq_draft* draft, int tone, setting* at)
{
  const cq_tune* tune = &draft->tune;
  const cq_tune_tone* tones = tune->tones;
  const int32_t time = tones[tone].at;
  const int32_t next = tone + 1 < tune->count ? tones[tone + 1].at : draft->form.end;
  *at = (setting){
      .before = tone ? tones[tone - 1].pitch : draft->past.centre,
      .length = length_class(draft, next - time),
      .approach = tone ? length_class(draft, time - tones[tone - 1].at) : 3,
      .plan = cq_draft_plan(draft, time / tune->bar),
  };
  at->fresh = at->plan->kind < CQ_BAR_SEQUENCES;
  for (int i = draft->past.count; i < tone; ++i) {
    ++at->used[tones[i].pitch];
  }
  set_out_plan(draft, tone, at);
}

// How the pitch lies in the player's range and in this phrase, and how far its odds are to be
// trusted.
static void add_setting(const cq_draft* draft, const cq_traits* traits, const setting* at,
                        float odds, cq_outcome* option)
{
  const cq_past* past = &draft->past;
  const int pitch = option->value;
  const int outside = CQ_MAX(pitch - past->highest, 0) - CQ_MAX(past->lowest - pitch, 0);
  const int leap = CQ_MIN(cq_leap(pitch - at->before), 4);
  option->score = logf(odds);
  cq_outcome_has(option, &traits->pitch.odds[at->plan->kind][cq_bin((int)-option->score, 0, 8)]);
  cq_outcome_has(
      option, &traits->pitch.length[draft->key.minor][at->length][cq_draft_degree(draft, pitch)]);
  cq_outcome_has(option, &traits->pitch.leap[at->length][leap]);
  cq_outcome_has(option, &traits->pitch.range[cq_amount(past->played, 8)][cq_bin(outside, -6, 6)]);
  cq_outcome_has(option, &traits->pitch.fresh[pitch == at->before][cq_bin(at->used[pitch], 0, 3)]);
}

// How the pitch fulfils the plan.
static void add_plan(const cq_draft* draft, const cq_traits* traits, const setting* at,
                     cq_outcome* option)
{
  const cq_form* form = &draft->form;
  const int pitch = option->value;
  const int step = draft->steps[pitch];
  const int steps = step - draft->steps[at->before];
  if (at->source != NONE) {
    const int off = pitch == at->source ? 7 : cq_bin(step - draft->steps[at->source], -3, 3);
    const int alike = steps == at->source_move ? 3 : 1 + cq_sign(steps) * cq_sign(at->source_move);
    cq_outcome_has(option, &traits->pitch.source[at->plan->kind][at->agreed][at->struck][off]);
    cq_outcome_has(option, &traits->pitch.parallel[at->plan->kind][at->agreed][alike]);
  }
  if (pitch == at->lead_in) {
    cq_outcome_has(
        option,
        &traits->pitch.lead_in[at->lead_kind][at->lead_distance][at->fresh + (at->approach == 3)]);
  }
  if (at->goal != NONE) {
    cq_outcome_has(option,
                   &traits->pitch.goal[at->to_goal][cq_bin(step - draft->steps[at->goal], -6, 6)]);
  }
  if (at->to_close) {
    const int far = at->to_close <= 4   ? at->to_close - 1
                    : at->to_close <= 6 ? 4
                    : at->to_close <= 9 ? 5
                                        : 6;
    cq_outcome_has(option, &traits->pitch.close[far][cq_bin(pitch - form->close_pitch, -10, 14)]);
  }
}

void cq_ask_pitch(const cq_draft* draft, const cq_traits* traits, int tone,
                  const float expected[CQ_PITCHES], cq_choice* restrict choice)
{
  const cq_past* past = &draft->past;
  setting at;
  set_out(draft, tone, &at);
  // Listed first, so that what is the same for all options is worked out once.
  int pitches[CQ_PITCHES];
  int count = 0;
  for (int pitch = CQ_MAX(past->lowest - 9, 0); pitch <= CQ_MIN(past->highest + 9, CQ_PITCHES - 1);
       ++pitch) {
    const bool near =
        abs(pitch - at.before) <= WIDEST_LEAP || expected[pitch] > likely || pitch == at.source;
    pitches[count] = pitch;
    count +=
        (near && !(draft->barred_classes >> (unsigned)(pitch % 12) & 1U)) || pitch == past->centre;
  }
  choice->count = 0;
  for (int n = 0; n < count; ++n) {
    cq_outcome* option = cq_choice_add(choice, pitches[n]);
    add_setting(draft, traits, &at, expected[pitches[n]], option);
    add_plan(draft, traits, &at, option);
  }
}
