// The questions of form: sources, inner phrase ends and the close.

#include "memory/habits/questions.h"

enum {
  UNKNOWN = -1,
  WIDEST_SHIFT = 4,
};

// The heard bar whose notes a bar will have, and the steps that they move by. NULL if none.
static const cq_bar* resolve(const cq_draft* draft, int bar, cq_bar_kind least, int* shift)
{
  *shift = 0;
  while (bar >= draft->past.bar_count) {
    const cq_bar_plan* plan = cq_draft_plan(draft, bar);
    if (plan->kind < least) {
      return NULL;
    }
    *shift += plan->shift;
    bar = plan->source;
  }
  return bar >= 0 && draft->past.bars[bar].count ? &draft->past.bars[bar] : NULL;
}

static const cq_bar* resolve_rhythm(const cq_draft* draft, int bar)
{
  int shift = 0;
  return resolve(draft, bar, CQ_BAR_VARIES, &shift);
}

typedef struct {
  int first;
  int last;
  int rest;
  int highest;
} outline;

static outline outline_of(const cq_draft* draft, int bar)
{
  int shift = 0;
  const cq_bar* heard = resolve(draft, bar, CQ_BAR_SEQUENCES, &shift);
  if (!heard) {
    return (outline){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
  }
  const cq_tune_tone* tones = draft->tune.tones;
  return (outline){cq_draft_shift(draft, tones[heard->first].pitch, shift),
                   cq_draft_shift(draft, tones[heard->first + heard->count - 1].pitch, shift),
                   cq_draft_shift(draft, tones[heard->rest_on].pitch, shift),
                   cq_draft_shift(draft, heard->highest, shift)};
}

static int bars_to_end(const cq_draft* draft, int bar)
{
  return draft->form.close ? CQ_MIN(draft->form.last_bar - bar, CQ_TO_END - 1) : CQ_TO_END - 1;
}

static bool breathes(const cq_draft* draft, int bar)
{
  return bar >= 0 && (bar < draft->past.bar_count ? draft->past.bars[bar].breathes
                                                  : cq_draft_plan(draft, bar)->breathes);
}

// How a bar ends: 0 if that is unknown, or else 1, plus 2 if a phrase ends in it, plus 1 if it
// rests on the closing pitch (or on the tonic, where there is no close).
static int cadence(const cq_draft* draft, int bar)
{
  if (bar >= draft->past.bar_count || !draft->past.bars[bar].count) {
    return 0;
  }
  const cq_bar* heard = &draft->past.bars[bar];
  const int pitch = draft->tune.tones[heard->rest_on].pitch;
  return 1 + 2 * heard->breathes +
         (draft->form.close ? pitch == draft->form.close_pitch : !cq_draft_degree(draft, pitch));
}

// What is known of a bar, be it heard or planned.
typedef struct {
  const cq_bar* rhythm; // Or NULL
  outline notes;
} bar_facts;

// How alike two bars are: unknown (0), unlike (1), alike in rhythm (2), in the last note (3) or in
// both (4), a sequence (5), or the same (6).
static int likeness(const bar_facts* one, const bar_facts* other)
{
  if (!one->rhythm || !other->rhythm) {
    return 0;
  }
  const int last = one->notes.last;
  const bool same_last = last != UNKNOWN && last == other->notes.last;
  if (last != UNKNOWN && one->rhythm->shape == other->rhythm->shape && one->rhythm->count > 1) {
    return 5 + same_last;
  }
  return 1 + (one->rhythm->rhythm == other->rhythm->rhythm) + 2 * same_last;
}

static int join(int from, int to)
{
  return from == UNKNOWN || to == UNKNOWN ? 0 : 1 + cq_leap(to - from);
}

static bool is_used(const cq_draft* draft, int source, int bar)
{
  bool used = false;
  for (int i = draft->form.first_bar; i < bar; ++i) {
    used = used || (cq_draft_plan(draft, i)->kind && cq_draft_plan(draft, i)->source == source);
  }
  return used;
}

static void add_sources(const cq_draft* draft, const cq_traits* traits, const bar_facts* facts,
                        int bar, int source, cq_choice* restrict choice)
{
  const cq_past* past = &draft->past;
  const cq_bar_plan* before = cq_draft_plan(draft, bar - 1);
  const cq_bar* heard = facts[source].rhythm;
  const bool first = bar == draft->form.first_bar;
  const int to_end = bars_to_end(draft, bar);
  const int lead_in = likeness(&facts[bar - 1], &facts[source - 1]);
  const outline notes = facts[source].notes;
  const int leap = join(facts[bar - 1].notes.last, notes.first);
  const int leads_to = cadence(draft, source + to_end);
  const bool used = is_used(draft, source, bar);
  const float usual = past->pace * (float)draft->tune.beats;
  const int fullness = heard ? 1 + CQ_MIN((int)(2.5F * (float)heard->count / usual), 3) : 0;
#pragma GCC unroll 4
  for (int kind = CQ_BAR_VARIES; kind < CQ_BAR_KINDS; ++kind) {
    cq_outcome* option = cq_choice_add(choice, source * CQ_BAR_KINDS + kind);
    const bool runs_on = before->kind && before->source == source - 1;
    cq_outcome_has(option, &traits->source.lag[kind][to_end < 4][cq_bin(bar - source, 0, 17)]);
    cq_outcome_has(option, &traits->source.run[kind][first ? CQ_BAR_KINDS : before->kind][runs_on]);
    cq_outcome_has(option, &traits->source.lead_in[kind][first][lead_in]);
    cq_outcome_has(option, &traits->source.leads_to[kind][to_end][leads_to]);
    cq_outcome_has(option,
                   &traits->source.position[kind][to_end][cq_bin(source - past->opening, -1, 4)]);
    cq_outcome_has(option,
                   &traits->source.recurrence[kind][heard ? cq_bin(heard->same_notes, 0, 3) : 0]
                                             [heard ? cq_amount(heard->same_rhythm, 2) + 1 : 0]);
    cq_outcome_has(option, &traits->source.join[kind][leap]);
    cq_outcome_has(option, &traits->source.choice[kind][cq_bin(bar / 4, 0, 5)]);
    if (to_end < CQ_TO_END - 1 && notes.last != UNKNOWN) {
      const int home =
          draft->steps[to_end ? notes.last : notes.rest] - draft->steps[draft->form.close_pitch];
      cq_outcome_has(option, &traits->source.home[kind][CQ_MIN(to_end, 2)][cq_bin(home, -3, 5)]);
    }
    cq_outcome_has(option, &traits->source.used[kind][used]);
    cq_outcome_has(option, &traits->source.fullness[kind][to_end][fullness]);
  }
}

void cq_ask_source(const cq_draft* draft, const cq_traits* traits, int bar, cq_choice* choice)
{
  const bool first = bar == draft->form.first_bar;
  choice->count = 0;
  cq_outcome* option = cq_choice_add(choice, CQ_BAR_NEW);
  cq_outcome_has(
      option, &traits->source
                   .run[CQ_BAR_NEW][first ? CQ_BAR_KINDS : cq_draft_plan(draft, bar - 1)->kind][0]);
  cq_outcome_has(option, &traits->source.position[CQ_BAR_NEW][bars_to_end(draft, bar)][0]);
  cq_outcome_has(option, &traits->source.choice[CQ_BAR_NEW][cq_bin(bar / 4, 0, 5)]);
  bar_facts room[1 + CQ_MOST_DRAFT_BARS];
  bar_facts* facts = room + 1; // The first bar too is asked what led into it
  for (int earlier = -1; earlier < bar; ++earlier) {
    facts[earlier] = (bar_facts){resolve_rhythm(draft, earlier), outline_of(draft, earlier)};
  }
  for (int source = draft->past.opening; source < bar; ++source) {
    if (source >= draft->past.bar_count || draft->past.bars[source].count) {
      add_sources(draft, traits, facts, bar, source, choice);
    }
  }
}

void cq_ask_shift(const cq_draft* draft, const cq_traits* traits, int bar, cq_choice* choice)
{
  const int source = cq_draft_plan(draft, bar)->source;
  const outline notes = outline_of(draft, source);
  const int last = outline_of(draft, bar - 1).last;
  choice->count = 0;
  for (int shift = -WIDEST_SHIFT; shift <= WIDEST_SHIFT; shift += shift == -1 ? 2 : 1) {
    cq_outcome* option = cq_choice_add(choice, shift);
    cq_outcome_has(option, &traits->shift.size[cq_bin(bar - source, 1, 3)][shift + WIDEST_SHIFT]);
    cq_outcome_has(option, &traits->shift.again[shift == cq_draft_plan(draft, bar - 1)->shift]);
    if (notes.first != UNKNOWN) {
      const int top = cq_draft_shift(draft, notes.highest, shift) - draft->past.highest;
      cq_outcome_has(option, &traits->shift.top[cq_bin(top, -3, 5)]);
      cq_outcome_has(option,
                     &traits->shift.join[join(last, cq_draft_shift(draft, notes.first, shift))]);
    }
  }
}

void cq_ask_breath(const cq_draft* draft, const cq_traits* traits, int bar, cq_choice* choice)
{
  const cq_bar_plan* plan = cq_draft_plan(draft, bar);
  choice->count = 0;
  cq_choice_add(choice, false);
  cq_outcome* option = cq_choice_add(choice, true);
  cq_outcome_has(option,
                 &traits->breath.source[plan->kind][plan->kind && breathes(draft, plan->source)]);
  cq_outcome_has(option, &traits->breath.before[breathes(draft, bar - 1)][breathes(
                             draft, bar - 2)][breathes(draft, bar - 3)][breathes(draft, bar - 4)]);
  cq_outcome_has(option, &traits->breath.to_end[bars_to_end(draft, bar)]);
  cq_outcome_has(option, &traits->breath.bar_length[cq_bin(
                             (int)(draft->past.pace * (float)draft->tune.beats / 1.5F), 1, 4)]);
}

// How a note's end lies against the pickup of the next phrase, in units of a hold.
static int room(const cq_draft* draft, int32_t end)
{
  const cq_tune* tune = &draft->tune;
  const int32_t pickup_at = (draft->form.last_bar + 1) * tune->bar - draft->past.pickup;
  return (pickup_at - end) / cq_hold_unit(tune);
}

void cq_ask_close_beat(const cq_draft* draft, const cq_traits* traits, cq_choice* choice)
{
  const cq_tune* tune = &draft->tune;
  const cq_form* form = &draft->form;
  const cq_past* past = &draft->past;
  const cq_bar* source = resolve_rhythm(draft, form->last_bar);
  const cq_bar_kind kind = cq_draft_plan(draft, form->last_bar)->kind;
  choice->count = 0;
  for (int beat = CQ_MAX(form->last_bar * tune->beats, form->start / tune->beat);
       beat * tune->beat < form->end; ++beat) {
    const int place = beat % tune->beats;
    int parallel = 0;
    int phrases = 0;
    for (const cq_bar* bar = past->bars; bar < past->bars + past->bar_count; ++bar) {
      phrases += bar->breathes;
      parallel += bar->breathes && tune->tones[bar->rest_on].at % tune->bar / tune->beat == place;
    }
    cq_outcome* option = cq_choice_add(choice, beat);
    cq_outcome_has(option, &traits->close_beat.place[cq_beat_type(tune)][cq_bin(tune->beats, 1, 5)]
                                                    [cq_bin(place, 0, 4)]);
    if (source && tune->tones[source->rest_on].at % tune->bar / tune->beat == place) {
      cq_outcome_has(option, &traits->close_beat.source[kind][source->breathes]);
    }
    cq_outcome_has(option, &traits->close_beat.parallel[cq_share(parallel, phrases)]);
    cq_outcome_has(
        option,
        &traits->close_beat.room[past->opening][cq_bin(room(draft, beat * tune->beat), 0, 6)]);
  }
}

void cq_ask_hold(const cq_draft* draft, const cq_traits* traits, cq_choice* choice)
{
  const cq_tune* tune = &draft->tune;
  const cq_past* past = &draft->past;
  const int32_t unit = cq_hold_unit(tune);
  const int32_t at = tune->tones[tune->count - 1].at;
  choice->count = 0;
  for (int hold = 1; hold == 1 || (at + hold * unit <= draft->form.end && hold < CQ_MOST_OPTIONS);
       ++hold) {
    int parallel = 0;
    int phrases = 0;
    cq_outcome* option = cq_choice_add(choice, hold);
    for (const cq_bar* bar = past->bars; bar < past->bars + past->bar_count; ++bar) {
      phrases += bar->breathes;
      parallel += bar->breathes && (tune->tones[bar->rest_on].length + unit / 2) / unit == hold;
    }
    cq_outcome_has(option,
                   &traits->hold.room[past->opening][cq_bin(room(draft, at + hold * unit), -2, 4)]);
    cq_outcome_has(option, &traits->hold.beats[cq_beat_type(tune)][cq_bin(hold, 0, 9)]);
    cq_outcome_has(option, &traits->hold.parallel[cq_share(parallel, phrases)]);
  }
}

void cq_ask_close_pitch(const cq_draft* draft, const cq_traits* traits, cq_choice* choice)
{
  const cq_past* past = &draft->past;
  const int amount = cq_amount(past->played, 8);
  const int sure = (draft->key.confidence >= 0.5F) + (draft->key.confidence >= 0.85F);
  const int* classes = past->classes;
  choice->count = 0;
  for (int pitch = CQ_MAX(past->lowest - 7, 0); pitch <= CQ_MIN(past->highest + 5, CQ_PITCHES - 1);
       ++pitch) {
    cq_outcome* option = cq_choice_add(choice, pitch);
    const int triad = classes[pitch % 12] + classes[(pitch + 7) % 12] +
                      CQ_MAX(classes[(pitch + 3) % 12], classes[(pitch + 4) % 12]);
    const int scale = 4 * !classes[(pitch + 1) % 12] + 2 * !classes[(pitch + 6) % 12] +
                      !classes[(pitch + 10) % 12];
    cq_outcome_has(
        option, &traits->close_pitch.degree[draft->key.minor][sure][cq_draft_degree(draft, pitch)]);
    cq_outcome_has(option, &traits->close_pitch.centre[cq_bin(pitch - past->centre, -10, 6)]);
    cq_outcome_has(
        option, &traits->close_pitch.share[amount][cq_share(past->pitches[pitch], past->played)]);
    cq_outcome_has(option, &traits->close_pitch.rests[cq_bin(past->rests_on[pitch], 0, 3)]);
    cq_outcome_has(option, &traits->close_pitch.triad[11 * triad / (past->played + 1)]);
    cq_outcome_has(option, &traits->close_pitch.scale[scale]);
  }
}
