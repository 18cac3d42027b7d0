// The question of pitch, asked when the form and the whole rhythm are known.

#include "memory/habits/questions.h"

enum {
  NONE = -1,
  WIDEST_LEAP = 12, // But for those that the player or the plan has made
  LOOK_BACK = 160,  // Tones searched for what followed before
  LONGEST_MATCH = 6,
  STEP_SPAN = 15, // Intervals of up to seven steps either way
};

// What bears on every option of one tone.
typedef struct {
  int before[3]; // The last pitches, latest first
  int run;       // Moves in the same direction
  int accent;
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
  int peak_state;
  int arch;    // Before the peak's bar, in it, in the next, or later
  int harmony; // The pitch on the last accent
  int harmony_kind;
  int back[3];

  int followed;
  uint8_t follows[CQ_PITCHES];
  uint8_t quotes[CQ_PITCHES]; // The longest match that each pitch would extend
  uint8_t sequences[STEP_SPAN];
  uint8_t used[CQ_PITCHES]; // In this phrase
} setting;

static int length_class(const cq_draft* draft, int32_t gap)
{
  const int32_t usual = draft->past.usual_gap;
  return (4 * gap >= 3 * usual) + (5 * gap >= 7 * usual) + (2 * gap >= 5 * usual);
}

static int accent_class(const cq_tune* tune, int32_t at)
{
  const cq_accent accent = cq_metre_accent(tune->metre, at % tune->bar);
  return accent < CQ_ACCENT_BEAT ? 0 : (int)accent - CQ_ACCENT_DIVISION;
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
      at->agreed = 2 - (planned_pitch(draft, bar, tones[tone - 1].at, tone) == at->before[0]);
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
  at->arch = cq_bin(bar - draft->form.peak_bar, -1, 2);
  if (at->used[draft->form.peak]) {
    at->peak_state = 4;
  } else {
    at->peak_state = bar >= draft->form.peak_bar ? 1 + at->lead_distance : 0;
  }
}

static void set_out_memory(const cq_draft* draft, int tone, setting* at)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const int first = CQ_MAX(1, tone - LOOK_BACK);
  // The next time that is whole beats before the tone.
  int32_t in_beat = first < tone
                        ? tones[tone].at - (int32_t)cq_floor_to(tones[tone].at - tones[first].at,
                                                                draft->tune.beat)
                        : 0;
  for (int i = first; i < tone; ++i) {
    const int pitch = tones[i].pitch;
    while (in_beat < tones[i].at) {
      in_beat += draft->tune.beat;
    }
    int match = 0;
    while (match < CQ_MIN(i, LONGEST_MATCH - 1) &&
           tones[i - 1 - match].pitch == tones[tone - 1 - match].pitch) {
      ++match;
    }
    if (match) {
      const bool in_step =
          in_beat == tones[i].at && (tones[tone].at - in_beat) % draft->tune.bar == 0;
      ++at->followed;
      ++at->follows[pitch];
      at->quotes[pitch] = (uint8_t)CQ_MAX(at->quotes[pitch], match + in_step);
    }
    if (in_beat == tones[i].at) {
      for (match = 0; match < CQ_MIN(i - 1, LONGEST_MATCH - 2) &&
                      move(draft, i - 1 - match) == move(draft, tone - 1 - match);) {
        ++match;
      }
      uint8_t* best = &at->sequences[cq_bin(move(draft, i), -7, 7)];
      *best = (uint8_t)CQ_MAX(*best, match + 1);
    }
  }
  for (int i = CQ_MAX(draft->past.count, tone - LOOK_BACK); i < tone; ++i) {
    ++at->used[tones[i].pitch];
  }
}

static void set_out(const cq_draft* draft, int tone, setting* at)
{
  const cq_tune* tune = &draft->tune;
  const cq_tune_tone* tones = tune->tones;
  const int32_t time = tones[tone].at;
  const int32_t next = tone + 1 < tune->count ? tones[tone + 1].at : draft->form.end;
  *at = (setting){
      .accent = accent_class(tune, time),
      .length = length_class(draft, next - time),
      .approach = tone ? length_class(draft, time - tones[tone - 1].at) : 3,
      .plan = cq_draft_plan(draft, time / tune->bar),
      .harmony = NONE,
  };
  at->fresh = at->plan->kind < CQ_BAR_SEQUENCES;
  for (int i = 0; i < 3; ++i) {
    at->before[i] = tone ? tones[CQ_MAX(tone - 1 - i, 0)].pitch : draft->past.centre;
    const int earlier = cq_tune_find(tune, time - (tune->bar << i) + 1) - 1;
    at->back[i] = earlier < 0 ? NONE : tones[earlier].pitch;
  }
  while (at->run < CQ_MIN(3, tone - 1) &&
         move(draft, tone - 1 - at->run) * move(draft, tone - 1) > 0) {
    ++at->run;
  }
  const int first = cq_tune_find(tune, time - time % tune->bar);
  if (first < tone - 1) {
    at->harmony = tones[first].pitch;
    at->harmony_kind = at->accent > 0;
  } else if (tone > 1) {
    at->harmony = at->before[1];
    at->harmony_kind = 2;
  }
  set_out_memory(draft, tone, at);
  set_out_plan(draft, tone, at);
}

// How the pitch lies in the key, and how the line moves to it.
static void add_melody(const cq_draft* draft, const cq_traits* traits, const setting* at,
                       cq_option* option)
{
  const cq_past* past = &draft->past;
  const int pitch = option->value;
  const bool minor = draft->key.minor;
  const int degree = cq_draft_degree(draft, pitch);
  const int interval = pitch - at->before[0];
  const int last = at->before[0] - at->before[1];
  const int step = draft->steps[at->before[0]];
  const int steps = draft->steps[pitch] - step;
  cq_option_has(option, &traits->pitch.interval[4 + cq_sign(last) * CQ_MIN(cq_leap(last), 4)]
                                               [cq_bin(interval, -13, 13)]);
  cq_option_has(option, &traits->pitch.pair[minor][cq_draft_degree(draft, at->before[0])][degree]);
  cq_option_has(option, &traits->pitch.triple[cq_bin(step - draft->steps[at->before[1]], -3, 3)]
                                             [step % 7][cq_bin(steps, -5, 5)]);
  cq_option_has(option, &traits->pitch.degree[minor][at->accent][degree]);
  cq_option_has(option, &traits->pitch.length[minor][at->length][degree]);
  cq_option_has(option, &traits->pitch.speed[at->approach][at->accent][cq_bin(steps, -4, 4)]);
  cq_option_has(option, &traits->pitch.leaps[cq_bin((int)(past->leaping * 7), 0, 4)][cq_bin(
                            (int)(past->repeating * 9), 0, 3)][CQ_MIN(cq_leap(interval), 3)]);
  cq_option_has(option, &traits->pitch.turn[at->run][1 + cq_sign(interval) * cq_sign(last)]);
  if (at->harmony != NONE) {
    cq_option_has(option,
                  &traits->pitch.harmony[at->harmony_kind][(pitch + 132 - at->harmony) % 12]);
  }
}

// How the pitch goes with what this tune has done.
static void add_memory(const cq_draft* draft, const cq_traits* traits, const setting* at,
                       cq_option* option)
{
  const cq_past* past = &draft->past;
  const int pitch = option->value;
  const int amount = cq_amount(past->played, 8);
  const int steps = draft->steps[pitch] - draft->steps[at->before[0]];
  const int outside = CQ_MAX(pitch - past->highest, 0) - CQ_MAX(past->lowest - pitch, 0);
  const int span = past->highest - past->lowest;
  cq_option_has(option, &traits->pitch.share[amount][cq_share(past->pitches[pitch], past->played)]);
  cq_option_has(option, &traits->pitch.scale[amount][cq_key_holds(draft->key, pitch)]
                                            [cq_bin(past->classes[pitch % 12], 0, 2)]);
  cq_option_has(option, &traits->pitch.range[amount][cq_bin(outside, -6, 6)]);
  cq_option_has(option, &traits->pitch.centre[cq_bin(7 * (at->before[0] - past->centre) / span, -3,
                                                     3)][cq_bin(steps, -3, 3)]);
  cq_option_has(option, &traits->pitch.follows[cq_amount(at->followed, 3)]
                                              [cq_share(at->follows[pitch], at->followed)]);
  cq_option_has(option, &traits->pitch.quotes[at->fresh][at->quotes[pitch]]);
  cq_option_has(option, &traits->pitch.sequences[at->fresh][at->sequences[cq_bin(steps, -7, 7)]]);
  cq_option_has(option, &traits->pitch.back[at->fresh][pitch == at->back[0]][pitch == at->back[1]]
                                           [pitch == at->back[2]]);
  cq_option_has(option,
                &traits->pitch.fresh[pitch == at->before[0]   ? 0
                                     : pitch == at->before[1] ? 1
                                                              : 2][cq_bin(at->used[pitch], 0, 3)]);
}

// How the pitch fulfils the plan.
static void add_plan(const cq_draft* draft, const cq_traits* traits, const setting* at,
                     cq_option* option)
{
  const cq_form* form = &draft->form;
  const int pitch = option->value;
  const int step = draft->steps[pitch];
  const int steps = step - draft->steps[at->before[0]];
  if (at->source != NONE) {
    const int off = pitch == at->source ? 7 : cq_bin(step - draft->steps[at->source], -3, 3);
    const int alike = steps == at->source_move ? 3 : 1 + cq_sign(steps) * cq_sign(at->source_move);
    cq_option_has(option, &traits->pitch.source[at->plan->kind][at->agreed][at->struck][off]);
    cq_option_has(option, &traits->pitch.parallel[at->plan->kind][at->agreed][alike]);
  }
  if (pitch == at->lead_in) {
    cq_option_has(
        option,
        &traits->pitch.lead_in[at->lead_kind][at->lead_distance][at->fresh + (at->approach == 3)]);
  }
  if (at->goal != NONE) {
    cq_option_has(option,
                  &traits->pitch.goal[at->to_goal][cq_bin(step - draft->steps[at->goal], -6, 6)]);
  }
  cq_option_has(
      option,
      &traits->pitch.arch[at->arch][at->fresh][cq_bin(draft->steps[form->peak] - step, 0, 8)]);
  if (at->to_close) {
    const int home = draft->steps[form->close_pitch];
    const int far = at->to_close <= 4   ? at->to_close - 1
                    : at->to_close <= 6 ? 4
                    : at->to_close <= 9 ? 5
                                        : 6;
    cq_option_has(option, &traits->pitch.close[far][cq_bin(pitch - form->close_pitch, -10, 14)]);
    if (at->to_close <= 3) {
      cq_option_has(option, &traits->pitch.cadence[far][cq_bin(draft->steps[at->before[0]] - home,
                                                               -3, 5)][cq_bin(step - home, -3, 5)]);
    }
  }
  cq_option_has(option, &traits->pitch.peak[at->peak_state][cq_bin(
                            (pitch - form->peak + (pitch < form->peak ? -1 : 1)) / 2, -5, 1)]);
}

void cq_ask_pitch(const cq_draft* draft, const cq_traits* traits, int tone,
                  cq_choice* restrict choice)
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
        abs(pitch - at.before[0]) <= WIDEST_LEAP || at.follows[pitch] || pitch == at.source;
    pitches[count] = pitch;
    count +=
        (near && !(draft->barred_classes >> (unsigned)(pitch % 12) & 1U)) || pitch == past->centre;
  }
  choice->count = 0;
  for (int n = 0; n < count; ++n) {
    cq_option* option = cq_choice_add(choice, pitches[n]);
    add_melody(draft, traits, &at, option);
    add_memory(draft, traits, &at, option);
    add_plan(draft, traits, &at, option);
  }
}
