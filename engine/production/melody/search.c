#include "production/melody/search.h"

#include "memory/habits/habits.h"
#include "memory/habits/questions.h"
#include "production/melody/critic.h"
#include "production/melody/harmony.h"
#include "production/melody/past.h"
#include "production/melody/preferences.h"
#include "production/melody/proposal.h"
#include "production/melody/rhythm.h"
#include "production/melody/steer.h"
#include "production/melody/touch.h"

#include <math.h>
#include <string.h>

// Nats for a draft that has all the notes of all the others.
static const float agreement_weight = 15;

// Of drafts that share more of their notes than this, only the best is offered.
static const float most_alike = 0.6F;

enum {
  MOST_DRAFTS = 64,
  MOST_DECISIONS = 1600,   // In all drafts. A tone or a beat costs one, and a bar three
  SOURCES_A_DECISION = 32, // Weighing this many earlier bars as sources costs one decision
  DECISIONS_AT_A_TIME = 150,
  DRAFTS_A_PROPOSAL = 3, // These drafts share a proposal, and differ by their plans
  RECENT_TONES = 192,    // Of the player's tune, which `recent` learns
};

// A finished draft.
typedef struct {
  cq_form form;
  int first; // In the search's tones
  int count;
  float score;
  bool taken;
  bool foremost; // It keeps to all that was given, and is not one that the player rejected
  const cq_given* given;
} candidate;

struct cq_search {
  cq_cueing* recent; // Has learnt the context's tune, and holds its last motifs in working memory
  cq_draft draft;
  cq_weights weights;
  cq_choice choice;
  cq_proposal proposal;
  cq_melody_task task;
  cq_critic critic;
  cq_steer steer;
  cq_harmony harmony;
  cq_given givens[2];    // For the phrase itself, and with fewer pitches kept for its alternatives
  const cq_given* given; // The present draft's
  int theme;             // The bar that the phrase would like to open with, or -1
  cq_random random;
  int decisions;
  int count;
  candidate candidates[MOST_DRAFTS];
  int used;
  cq_tune_tone tones[MOST_DECISIONS + CQ_MOST_NEW_TONES];
};

cq_search* cq_search_new(void)
{
  cq_search* search = malloc(sizeof(cq_search));
  if (search && !(search->recent = cq_cueing_new())) {
    free(search);
    return NULL;
  }
  return search;
}

void cq_search_free(cq_search* search)
{
  if (search) {
    cq_cueing_free(search->recent);
    free(search);
  }
}

static int draw(cq_search* search)
{
  return cq_choice_draw(&search->choice, 1, &search->random);
}

static void draw_form(cq_search* search, cq_draft* draft)
{
  const cq_traits* traits = &search->weights.of;
  cq_choice* choice = &search->choice;
  cq_form* form = &draft->form;
  memset(form->bars, 0, sizeof form->bars);
  if (form->close) {
    cq_ask_close_pitch(draft, traits, choice);
    if (!cq_harmony_close(&search->harmony, choice)) {
      cq_prefer_close(&search->task, search->theme, choice);
    }
    cq_steer_pitch(&search->steer, CQ_MAX(form->start, form->end - draft->tune.bar / 2), -1,
                   choice);
    form->close_pitch = draw(search);
  }
  for (int bar = form->first_bar; bar <= form->last_bar; ++bar) {
    cq_bar_plan* plan = &form->bars[bar - form->first_bar];
    if (search->given->bars[bar - form->first_bar]) {
      *plan = cq_plan_given_bar(&search->task, bar - form->first_bar);
      continue;
    }
    cq_ask_source(draft, traits, bar, choice);
    cq_prefer_source(&search->task, bar, search->theme, choice);
    cq_harmony_source(&search->harmony, bar, choice);
    cq_steer_source(&search->steer, choice);
    *plan = cq_source_plan(draw(search));
    search->decisions += choice->count / SOURCES_A_DECISION;
    if (plan->kind == CQ_BAR_SEQUENCES) {
      cq_ask_shift(draft, traits, bar, choice);
      plan->shift = draw(search);
    }
    cq_ask_breath(draft, traits, bar, choice);
    plan->breathes = draw(search);
  }
  if (form->close) {
    cq_ask_close_beat(draft, traits, choice);
    cq_prefer_close_beat(&search->task, choice);
    cq_steer_close_beat(&search->steer, choice);
    form->close_beat = draw(search);
  }
}

// `given` is the number of the given tone that it is, or -1.
static void add_tone(cq_draft* draft, int32_t at, int given)
{
  cq_tune* tune = &draft->tune;
  if (at >= draft->form.start && at < draft->form.end &&
      tune->count < draft->past.count + CQ_MOST_NEW_TONES) {
    tune->tones[tune->count++] = (cq_tune_tone){.at = at, .origin = (int16_t)given, .own = true};
  }
}

// The close comes after what is given if there is room, and is otherwise its last tone.
static void move_close(const cq_given* given, cq_draft* draft)
{
  cq_form* form = &draft->form;
  const int32_t beat = draft->tune.beat;
  if (!form->close || !given->count || !cq_is_given(given, draft, form->close_beat)) {
    return;
  }
  const bool room = given->count == given->quoted && (given->free_beat + 2) * beat <= form->end &&
                    !cq_is_given(given, draft, given->free_beat);
  if (given->reordered || room) {
    form->close_beat = CQ_MIN(given->free_beat, (form->end - 1) / beat);
  } else {
    form->close_beat = (form->end - 1) / beat;
  }
}

static void draw_cell(cq_search* search, cq_draft* draft, int beat)
{
  cq_choice* choice = &search->choice;
  cq_ask_cell(draft, &search->weights.of, beat, choice);
  cq_prefer_cell(&search->task, beat, choice);
  cq_favour_proposed_cell(&search->proposal, &search->task, beat, choice);
  cq_steer_cell(&search->steer, beat, choice);
  if (search->given->reordered) {
    cq_revise_cell(search->given, draft, beat, choice);
  }
  draft->rhythm[beat] = (uint8_t)draw(search);
  const cq_cell* cell = &draft->cells.of[draft->rhythm[beat]];
  for (int i = 0; i < cell->count; ++i) {
    const int index = draft->tune.count - draft->past.count;
    add_tone(draft, beat * draft->tune.beat + cell->onsets[i],
             search->given->reordered && index < search->given->count ? index : -1);
  }
}

static void draw_rhythm(cq_search* search, cq_draft* draft)
{
  const cq_frame* frame = search->task.frame;
  const cq_given* given = search->given;
  const cq_form* form = &draft->form;
  cq_tune* tune = &draft->tune;
  move_close(given, draft);
  const int last = form->close ? form->close_beat : (form->end - 1) / tune->beat;
  for (int beat = form->start / tune->beat, next = 0; beat <= last; ++beat) {
    if (!cq_is_given(given, draft, beat)) {
      draw_cell(search, draft, beat);
      continue;
    }
    for (; next < given->count && given->tones[next].at < (beat + 1) * tune->beat; ++next) {
      add_tone(draft, given->tones[next].at, next);
    }
    draft->rhythm[beat] = (uint8_t)cq_cells_find(&draft->cells, tune, beat);
  }
  // The tune must enter in time, even where that time lies between the onsets of every cell.
  cq_tune_tone* first = &tune->tones[draft->past.count];
  if (tune->count == draft->past.count) {
    if (!frame->figures) {
      add_tone(draft, form->start, -1);
    }
  } else if (cq_task_time(&search->task, first->at) > frame->latest && !frame->original &&
             !frame->figures) {
    first->at = form->start;
  }
}

static int draw_pitch(cq_search* search, const cq_draft* draft, int tone, bool closes)
{
  // A bar that is planned to repeat another is drawn at a low temperature, or a wrong note would
  // now and then slip in.
  const bool repeats =
      !search->task.sheet->harmonised &&
      cq_draft_plan(draft, draft->tune.tones[tone].at / draft->tune.bar)->kind == CQ_BAR_REPEATS;
  const float temperature =
      closes ? 0.1F : (repeats ? 0.4F : 1) * exp2f(1.3F * search->steer.steering->surprise);
  cq_choice* choice = &search->choice;
  if (closes) {
    // The planned close, in whichever octave the steering or a quotation has led to.
    choice->count = 0;
    for (int pitch = draft->form.close_pitch % 12; pitch < CQ_PITCHES; pitch += 12) {
      cq_choice_add(choice, pitch)->score = pitch == draft->form.close_pitch ? 0 : -2 * CQ_STRONG;
    }
    cq_prefer_approach(&search->task, tone, choice);
  } else {
    cq_ask_pitch(draft, &search->weights.of, tone, search->critic.odds, choice);
    cq_critic_advise(&search->critic, tone, choice);
    cq_prefer_pitch(&search->task, tone, choice);
    cq_favour_proposed_pitch(&search->proposal, &search->task, tone, choice);
    cq_harmony_pitch(&search->harmony, tone, choice);
    cq_depart_from_given(search->given, &search->task, tone, choice);
  }
  cq_steer_pitch(&search->steer, draft->tune.tones[tone].at, tone, choice);
  return cq_steer_confine(&search->steer, cq_choice_draw(choice, temperature, &search->random));
}

// The nearest pitch to a given one that suits its chord and the steering. By choice it moves up or
// down as the given tune did.
static int fit_pitch(cq_search* search, const cq_draft* draft, int tone)
{
  const cq_tune_tone* at = &draft->tune.tones[tone];
  const cq_given_tone* given = &search->given->tones[at->origin];
  const cq_chord chord = cq_task_chord(&search->task, at->at, at->length).chord;
  const cq_chord struck =
      cq_sheet_chord(search->task.sheet, cq_task_time(&search->task, at->at)).chord;
  const bool same_chord =
      !chord.quality || (given->model && (cq_chord_equals(chord, given->model->chord) ||
                                          cq_chord_equals(struck, given->model->chord)));
  if (same_chord && cq_steer_allows(&search->steer, given->pitch)) {
    return given->pitch;
  }
  const int wanted = cq_steer_confine(&search->steer, given->pitch);
  const bool follows = tone > draft->past.count && at[-1].origin == at->origin - 1 && at->origin;
  const int move = follows ? cq_sign(given->pitch - given[-1].pitch) : 0;
  cq_choice* choice = &search->choice;
  choice->count = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    const bool foreign = !chord.quality && !cq_key_holds(draft->key, pitch);
    const bool turns = follows && !same_chord && cq_sign(pitch - at[-1].pitch) != move;
    const float cost = (same_chord ? CQ_MILD : CQ_MILD / 3) + 0.3F * (float)abs(pitch - wanted) +
                       (foreign ? CQ_MILD : 0);
    cq_choice_add(choice, pitch)->score = (pitch == wanted ? 0 : -cost) - (turns ? CQ_MILD : 0);
  }
  if (!same_chord) {
    cq_harmony_pitch(&search->harmony, tone, choice);
  }
  cq_steer_pitch(&search->steer, at->at, tone, choice);
  int best = wanted;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    best = choice->options[pitch].score > choice->options[best].score ? pitch : best;
  }
  return best;
}

static void draw_pitches(cq_search* search, cq_draft* draft)
{
  cq_tune* tune = &draft->tune;
  for (int i = draft->past.count; i < tune->count; ++i) {
    cq_tune_tone* tone = &tune->tones[i];
    const bool last = i + 1 == tune->count;
    const bool closes = last && draft->form.close;
    const cq_given_tone* given = tone->origin < 0 ? NULL : &search->given->tones[tone->origin];
    tone->length = (last ? draft->form.end : tone[1].at) - tone->at;
    if (!given || given->binding == CQ_PITCH_FREE) {
      cq_critic_expect(&search->critic, draft, i);
      tone->pitch = (uint8_t)draw_pitch(search, draft, i, closes);
    } else {
      tone->pitch =
          given->binding == CQ_PITCH_FIXED ? given->pitch : (uint8_t)fit_pitch(search, draft, i);
    }
    cq_critic_hear(&search->critic, draft, i);
    if (closes) {
      cq_ask_hold(draft, &search->weights.of, &search->choice);
      cq_prefer_hold(&search->task, &search->choice);
      const int32_t hold = draw(search) * cq_hold_unit(tune);
      tone->length = CQ_MIN(tone->length, hold);
    }
  }
}

// The share of their notes that two drafts have in common.
static float agreement(const cq_search* search, const candidate* a, const candidate* b)
{
  const cq_tune_tone* one = &search->tones[a->first];
  const cq_tune_tone* other = &search->tones[b->first];
  int same = 0;
  for (int i = 0, j = 0; i < a->count && j < b->count;) {
    const int32_t apart = one[i].at - other[j].at;
    same += !apart && one[i].pitch == other[j].pitch;
    i += apart <= 0;
    j += apart >= 0;
  }
  return a->count + b->count ? 2.0F * (float)same / (float)(a->count + b->count) : 1;
}

static void weigh_agreement(cq_search* search)
{
  const float weight =
      agreement_weight * (1 - search->steer.steering->surprise) / (float)search->count;
  for (int i = 0; i < search->count; ++i) {
    for (int j = 0; j < i; ++j) {
      const float shared =
          weight * agreement(search, &search->candidates[i], &search->candidates[j]);
      search->candidates[i].score += shared;
      search->candidates[j].score += shared;
    }
  }
}

void cq_search_begin(cq_search* search, const cq_frame* frame, const cq_sheet* sheet,
                     const cq_phrase* parts)
{
  cq_draft* draft = &search->draft;
  search->task = (cq_melody_task){frame, sheet, draft};
  cq_take_past(draft, frame);
  cq_prepare_rhythm(frame, draft);
  cq_harmony_start(&search->harmony, &search->task, parts);
  for (unsigned pitch = 0; pitch < 12; ++pitch) {
    const bool foreign = !cq_has_class(draft->key.scale | search->harmony.classes, (int)pitch) &&
                         !draft->past.classes[pitch];
    draft->barred_classes |= (uint16_t)((unsigned)foreign << pitch);
  }
  cq_steer_start(&search->steer, frame, draft);
  cq_find_given(&search->givens[0], &search->task, false);
  cq_find_given(&search->givens[1], &search->task, true);
}

// Gumbel noise: with it, taking the best score draws a draft by the exponential of its score.
static float chance(cq_random* random)
{
  return (float)-log(-log(cq_random_unit(random) * 0.999 + 0.0005));
}

static bool only_fits(const cq_search* search)
{
  return search->task.frame->original && search->task.frame->revision == CQ_REVISE_TO_FIT;
}

static float judge(cq_search* search)
{
  const cq_draft* draft = &search->draft;
  if (draft->tune.count == draft->past.count) {
    return 0;
  }
  return cq_prefer_draft(&search->task,
                         2 * search->given->pitches > draft->tune.count - draft->past.count) +
         cq_steer_draft(&search->steer) + cq_harmony_draft(&search->harmony) +
         cq_critic_verdict(&search->critic, search->steer.steering->surprise) +
         (search->task.sheet->finished ? cq_revise_draft(search->given, draft) : 0);
}

static void draw_candidate(cq_search* search, cq_draft* draft)
{
  // Where pitches are given, every other draft goes its own way, to be an alternative.
  search->given = &search->givens[search->givens->pitches && search->count % 2];
  draft->tune.count = draft->past.count;
  draw_form(search, draft);
  if (search->count % DRAFTS_A_PROPOSAL == 0 && !only_fits(search)) {
    cq_draw_proposal(&search->proposal, &search->task, search->recent, &search->random);
  }
  draw_rhythm(search, draft);
  cq_critic_rewind(&search->critic);
  draw_pitches(search, draft);

  const int count = draft->tune.count - draft->past.count;
  const float score = judge(search) + chance(&search->random);
  const bool foremost = search->given == search->givens && !cq_steer_rejects(&search->steer);
  search->candidates[search->count++] =
      (candidate){draft->form, search->used, count, score, false, foremost, search->given};
  memcpy(&search->tones[search->used], &draft->tune.tones[draft->past.count],
         (size_t)count * sizeof(cq_tune_tone));
  search->used += count;
  search->decisions += count + search->task.sheet->count * (draft->tune.beats + 3);
}

static cq_status learn_recent(cq_cueing* recent, const cq_frame* frame, const cq_draft* draft)
{
  cq_cueing_clear(recent);
  cq_status status = CQ_OK;
  for (int i = 0, left = draft->past.played; i < draft->past.count && status == CQ_OK; ++i) {
    if (cq_draft_goes_by(draft, i) && left-- <= RECENT_TONES) {
      cq_heard heard = frame->notes[draft->tune.tones[i].origin];
      heard.voice = 0;
      heard.voice_start = heard.under_chord = false;
      status = cq_cueing_learn(recent, &heard);
    }
  }
  return status;
}

cq_status cq_search_prepare(cq_search* search)
{
  const cq_frame* frame = search->task.frame;
  const cq_draft* draft = &search->draft;
  search->random = (cq_random){cq_mix(frame->seed, 0)};
  search->theme = search->task.sheet->harmonised && !frame->unplayed
                      ? -1
                      : cq_choose_theme(frame, draft, &search->random);
  const cq_layers layers = frame->request->layers;
  cq_habits_blend(layers.style ? layers.style->habits : NULL,
                  layers.memory ? layers.memory->habits : NULL, layers.blend, &search->weights);
  cq_critic_start(&search->critic, &search->task);
  search->proposal.count = 0;
  search->decisions = 0;
  search->count = 0;
  search->used = 0;
  return learn_recent(search->recent, frame, draft);
}

bool cq_search_draw(cq_search* search)
{
  cq_draft* draft = &search->draft;
  // A long context takes time to learn, and more to look back on.
  const int budget =
      only_fits(search) ? 0 : MOST_DECISIONS - CQ_MIN(draft->past.count, MOST_DECISIONS / 3);
  for (const int pause = search->decisions + DECISIONS_AT_A_TIME; search->decisions < pause;) {
    draw_candidate(search, draft);
    if (search->decisions >= budget || search->count == MOST_DRAFTS) {
      weigh_agreement(search);
      return false;
    }
  }
  return true;
}

bool cq_search_take(cq_search* search, cq_phrase* phrase)
{
  candidate* best = NULL;
  const candidate* const stop = search->candidates + search->count;
  for (candidate* one = search->candidates; one < stop; ++one) {
    const bool better =
        !best || (one->foremost == best->foremost ? one->score > best->score : one->foremost);
    best = !one->taken && better ? one : best;
  }
  if (!best) {
    return false;
  }
  for (candidate* other = search->candidates; other < stop; ++other) {
    const bool same_given = other->given == best->given;
    other->taken = other->taken || (same_given && best->given->pitches) ||
                   agreement(search, best, other) > most_alike ||
                   (same_given && other->score < best->score - CQ_RULE / 8);
  }
  cq_draft* draft = &search->draft;
  draft->form = best->form;
  draft->tune.count = draft->past.count + best->count;
  memcpy(&draft->tune.tones[draft->past.count], &search->tones[best->first],
         (size_t)best->count * sizeof(cq_tune_tone));
  cq_play_tune(&search->task, best->given, phrase);
  return true;
}

void cq_search_confine(const cq_search* search, cq_phrase* phrase)
{
  for (cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
    if (heard->note.kind == CQ_NOTE_PITCHED) {
      heard->note.pitch = (uint8_t)cq_steer_confine(&search->steer, heard->note.pitch);
    }
  }
}
