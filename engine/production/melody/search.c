#include "production/melody/search.h"

#include "memory/habits/habits.h"
#include "memory/habits/questions.h"
#include "production/melody/note_values.h"
#include "production/melody/quoting.h"
#include "production/melody/style_terms.h"

#include <math.h>
#include <string.h>

// Drafts that share more of their notes than this are one idea.
static const float most_alike = 0.6F;

enum {
  DRAFTS_A_PROPOSAL = 3, // It is dear, and drafts on other plans make other things of it
  DECISIONS_AT_A_TIME = 150,
};

static int draw_at(cq_search* search, float heat)
{
  return cq_choice_draw(&search->choice, search->task.frame->term_weights->temperature * heat,
                        &search->random);
}

static int draw(cq_search* search)
{
  return draw_at(search, 1);
}

// How many tones the present draft takes from the frame's quotation. Every other draft goes its own
// way, to be an alternative.
static int quoted_tones(const cq_search* search)
{
  return search->count % 2 ? 0 : search->task.frame->quotation.count;
}

static void draw_form(cq_search* search, cq_draft* draft)
{
  const cq_traits* traits = &search->weights.of;
  cq_choice* choice = &search->choice;
  cq_form* form = &draft->form;
  memset(form->bars, 0, sizeof form->bars);
  if (form->close) {
    cq_ask_close_pitch(draft, traits, choice);
    cq_prefer_close(&search->task, choice);
    cq_steer_pitch(&search->steer, CQ_MAX(form->start, form->end - draft->tune.bar / 2), -1,
                   choice);
    form->close_pitch = draw(search);
  }
  for (int bar = form->first_bar; bar <= form->last_bar; ++bar) {
    cq_bar_plan* plan = &form->bars[bar - form->first_bar];
    cq_ask_source(draft, traits, bar, choice);
    cq_prefer_source(&search->task, bar, choice);
    cq_steer_source(&search->steer, choice);
    *plan = cq_source_plan(draw(search));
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
  cq_ask_peak(draft, traits, choice);
  form->peak = draw(search);
  cq_ask_peak_bar(draft, traits, choice);
  form->peak_bar = draw(search);
}

static void add_tone(cq_draft* draft, int32_t at)
{
  cq_tune* tune = &draft->tune;
  if (at >= draft->form.start && at < draft->form.end &&
      tune->count < draft->past.count + CQ_MOST_NEW_TONES) {
    tune->tones[tune->count++] = (cq_tune_tone){.at = at, .origin = -1, .own = true};
  }
}

// Lays down what a revision keeps of the rhythm, and returns the first beat that is still free.
static int keep_rhythm(const cq_search* search, cq_draft* draft)
{
  const cq_original* original = &search->original;
  cq_tune* tune = &draft->tune;
  const int first = draft->form.start / tune->beat;
  if (!search->task.frame->original) {
    return first;
  }
  const int32_t from = original->kind == CQ_REVISE_RHYTHM ? original->from : draft->form.end;
  const int free_beat = from > draft->form.start ? (from + tune->beat - 1) / tune->beat : first;
  for (int i = 0; i < original->tune.count && original->tune.tones[i].at < free_beat * tune->beat;
       ++i) {
    add_tone(draft, original->tune.tones[i].at);
  }
  for (int beat = first; beat < free_beat; ++beat) {
    draft->rhythm[beat] = (uint8_t)cq_cells_find(&draft->cells, tune, beat);
  }
  return free_beat;
}

static void draw_rhythm(cq_search* search, cq_draft* draft)
{
  const cq_frame* frame = search->task.frame;
  const cq_form* form = &draft->form;
  cq_tune* tune = &draft->tune;
  const int32_t latest = form->start + (int32_t)(frame->latest - frame->entry);
  const int first =
      quoted_tones(search) ? cq_lay_quotation(frame, draft) : keep_rhythm(search, draft);
  const int last = form->close ? form->close_beat : (form->end - 1) / tune->beat;
  for (int beat = first; beat <= last; ++beat) {
    cq_ask_cell(draft, &search->weights.of, beat, &search->choice);
    cq_style_cell(frame, draft, beat, &search->choice);
    cq_prefer_cell(&search->task, beat, &search->choice);
    cq_steer_cell(&search->steer, beat, &search->choice);
    if (frame->original) {
      cq_original_cell(&search->original, draft, beat, &search->choice);
    }
    draft->rhythm[beat] = (uint8_t)draw(search);
    const cq_cell* cell = &draft->cells.of[draft->rhythm[beat]];
    for (int i = 0; i < cell->count; ++i) {
      add_tone(draft, beat * tune->beat + cell->onsets[i]);
    }
  }
  // No cell may have an onset in a window that lies between the beats.
  if (tune->count == draft->past.count) {
    add_tone(draft, form->start);
  } else if (tune->tones[draft->past.count].at > latest && !frame->original) {
    tune->tones[draft->past.count].at = form->start;
  }
}

static int draw_pitch(cq_search* search, const cq_draft* draft, int tone, bool closes)
{
  const cq_steering* steering = search->steer.steering;
  cq_choice* choice = &search->choice;
  if (closes) {
    // The planned close, in whichever octave the steering or a quotation has led to.
    choice->count = 0;
    for (int pitch = draft->form.close_pitch % 12; pitch < CQ_PITCHES; pitch += 12) {
      cq_choice_add(choice, pitch)->score = pitch == draft->form.close_pitch ? 0 : -2 * CQ_STRONG;
    }
    cq_prefer_approach(&search->task, tone, choice);
  } else {
    cq_ask_pitch(draft, &search->weights.of, tone, choice);
    cq_style_pitch(search->task.frame, draft, tone, choice);
    cq_critic_advise(&search->critic, search->task.frame->term_weights->critic, choice);
    cq_prefer_pitch(&search->task, tone, choice);
  }
  cq_steer_pitch(&search->steer, draft->tune.tones[tone].at, tone, choice);
  return cq_steer_confine(&search->steer,
                          draw_at(search, closes ? 0.1F : exp2f(steering->surprise)));
}

// The pitch that a revision or a quotation gives a tone, or -1.
static int given_pitch(cq_search* search, const cq_draft* draft, int tone)
{
  const cq_frame* frame = search->task.frame;
  const int index = tone - draft->past.count;
  if (index < quoted_tones(search)) {
    return cq_refit_tone(&search->steer, draft->tune.tones[tone].at, tone,
                         frame->quotation.tones[index].pitch, &search->choice);
  }
  return frame->original ? cq_original_pitch(&search->original, draft, tone) : -1;
}

static void draw_pitches(cq_search* search, cq_draft* draft)
{
  cq_tune* tune = &draft->tune;
  for (int i = draft->past.count; i < tune->count; ++i) {
    cq_tune_tone* tone = &tune->tones[i];
    const bool last = i + 1 == tune->count;
    tone->length = (last ? draft->form.end : tone[1].at) - tone->at;
    const bool closes = last && draft->form.close;
    const int kept = given_pitch(search, draft, i);
    cq_critic_expect(&search->critic, draft, i);
    tone->pitch = (uint8_t)(kept >= 0 ? kept : draw_pitch(search, draft, i, closes));
    cq_critic_hear(&search->critic, draft, i);
    if (closes) {
      cq_ask_hold(draft, &search->weights.of, &search->choice);
      cq_prefer_hold(&search->task, &search->choice);
      const int32_t hold = draw(search) * cq_hold_unit(tune);
      tone->length = CQ_MIN(tone->length, hold);
    }
  }
}

// An answer opens as its question did, and so does the second phrase of a period. A new period
// returns to one of the player's themes as often as it goes its own way.
static int choose_theme(const cq_frame* frame, const cq_draft* draft, cq_random* random)
{
  const cq_tune* tune = &draft->tune;
  const int count = draft->past.count;
  const bool answers = frame->request->purpose == CQ_PURPOSE_ANSWER;
  if (!count || (!answers && !tune->tones[count - 1].own) ||
      (!answers && frame->request->ending == CQ_ENDING_OPEN)) {
    return -1;
  }
  int first = count - 1;
  if (answers) {
    const int turn = cq_frame_tone(draft, frame->turn);
    first = CQ_MIN(first, turn);
  } else if (frame->close == CQ_CLOSE_FULL) {
    while (first && !tune->tones[first].phrase_start) {
      --first;
    }
  } else {
    float themes[CQ_MOST_CONTEXT_NOTES];
    for (int i = 0; i < count; ++i) {
      const cq_tune_tone* tone = &tune->tones[i];
      themes[i] = tone->own ? 0.0F : !i ? 3.0F : (float)(tone->phrase_start || tone[-1].own);
    }
    first = (int)cq_random_choose(random, themes, (size_t)count);
    if (first == count || cq_random_below(random, 2)) {
      return -1;
    }
  }
  return (tune->tones[first].at + tune->bar / 2) / tune->bar;
}

// The share of their notes that two drafts have in common.
static float agreement(const cq_search* search, const cq_candidate* a, const cq_candidate* b)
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
  return 2.0F * (float)same / (float)(a->count + b->count);
}

static void weigh_agreement(cq_search* search)
{
  const float weight = search->task.frame->term_weights->agreement *
                       (1 - search->steer.steering->surprise) / (float)search->count;
  for (int i = 0; i < search->count; ++i) {
    for (int j = 0; j < i; ++j) {
      const float shared =
          weight * agreement(search, &search->candidates[i], &search->candidates[j]);
      search->candidates[i].score += shared;
      search->candidates[j].score += shared;
    }
  }
}

static void restore(const cq_search* search, const cq_candidate* candidate, cq_draft* draft)
{
  draft->form = candidate->form;
  draft->tune.count = draft->past.count + candidate->count;
  memcpy(&draft->tune.tones[draft->past.count], &search->tones[candidate->first],
         (size_t)candidate->count * sizeof(cq_tune_tone));
}

// The octaves that bring a register nearest to a drawn gesture, or else into the range.
static int octaves_to_fit(const cq_steering* steering, int centre)
{
  int sum = 0;
  int points = 0;
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    sum += steering->gesture.pitches[i];
    points += steering->gesture.pitches[i] > 0;
  }
  const int margin = CQ_MIN((cq_highest_pitch(steering) - steering->lowest) / 2, 7);
  const int lowest = steering->lowest ? steering->lowest + margin : 0;
  const int highest = cq_highest_pitch(steering) - (steering->headroom ? margin : 0);
  const int wanted = CQ_CLAMP(points ? sum / points : centre, lowest, highest);
  return (int)cq_floor_to(wanted - centre + 6, 12);
}

// With only our own phrases to go on, each would take its register from the last, and drift.
static void keep_to_register(cq_draft* draft, int centre)
{
  enum {
    REACH = 9
  };
  centre = CQ_CLAMP(centre, REACH, CQ_PITCHES - 1 - REACH);
  cq_tune* tune = &draft->tune;
  for (cq_tune_tone* tone = tune->tones; tone < tune->tones + tune->count; ++tone) {
    if (abs(tone->pitch - centre) > REACH) {
      tone->pitch = (uint8_t)(tone->pitch + cq_floor_to(centre - tone->pitch + 6, 12));
    }
  }
  cq_draft_begin(draft, draft->key, centre, draft->form.start, draft->form.end);
  draft->past.centre = centre;
}

void cq_search_begin(cq_search* search, const cq_frame* frame, cq_draft* draft)
{
  const cq_steering* steering = &frame->request->steering;
  cq_tune* tune = &draft->tune;
  cq_tune_take(tune, frame->notes, frame->imagined ? 0 : frame->count, frame->request->metre);
  const cq_note* last = &frame->notes[tune->count ? tune->tones[tune->count - 1].origin : 0].note;
  // An imagined bar comes before the first.
  const int32_t start = cq_tune_place(tune, frame->entry - last->onset, frame->in_bar) +
                        (frame->imagined ? tune->bar : 0);
  const int32_t end = start + (int32_t)(frame->end - frame->entry);
  cq_draft_begin(draft, frame->key, last->pitch, start, end);

  // The tune is remembered as it would have been played in the range and the key that are set.
  const int moved = octaves_to_fit(steering, draft->past.centre);
  if (moved || steering->key.scale) {
    for (cq_tune_tone* tone = tune->tones; tone < tune->tones + tune->count; ++tone) {
      const int pitch =
          CQ_CLAMP(tone->pitch + (tone->own ? octaves_to_fit(steering, tone->pitch) : moved), 0,
                   CQ_PITCHES - 1);
      tone->pitch = (uint8_t)(steering->key.scale ? cq_key_fit(steering->key, pitch, -1) : pitch);
    }
    cq_draft_begin(draft, frame->key, CQ_CLAMP(last->pitch + moved, 0, CQ_PITCHES - 1), start, end);
  }
  if (frame->home.velocity) {
    keep_to_register(draft, frame->home.pitch + octaves_to_fit(steering, frame->home.pitch));
  }
  draft->form.close = frame->close;
  draft->barred_cells = ~cq_familiar_cells(frame, draft);
  for (unsigned pitch = 0; pitch < 12; ++pitch) {
    const bool foreign = !cq_key_holds(draft->key, (int)pitch) && !draft->past.classes[pitch];
    draft->barred_classes |= (uint16_t)((unsigned)foreign << pitch);
  }
  cq_style_pace(frame, draft);
  cq_steer_start(&search->steer, frame, draft);
  if (frame->original) {
    cq_original_take(&search->original, frame, draft);
  }
}

// Gumbel noise: with it, taking the best score draws a draft by the exponential of its score.
static float chance(cq_random* random)
{
  return (float)-log(-log(cq_random_unit(random) * 0.999 + 0.0005));
}

static void draw_candidate(cq_search* search, cq_draft* draft)
{
  const cq_frame* frame = search->task.frame;
  draft->tune.count = draft->past.count;
  draw_form(search, draft);
  if (search->count % DRAFTS_A_PROPOSAL == 0) {
    cq_proposer_draw(&search->proposer, frame, draft, &search->random, &search->proposal);
  }
  draw_rhythm(search, draft);
  cq_critic_rewind(&search->critic);
  draw_pitches(search, draft);

  const int count = draft->tune.count - draft->past.count;
  const float score =
      cq_prefer_draft(&search->task) + cq_steer_draft(&search->steer) +
      cq_critic_verdict(&search->critic, frame->term_weights->surprise,
                        frame->term_weights->outliers, search->steer.steering->surprise) +
      chance(&search->random) + (frame->original ? cq_original_draft(&search->original, draft) : 0);
  search->candidates[search->count] =
      (cq_candidate){draft->form, search->used, count, score, false, quoted_tones(search) > 0};
  ++search->count;
  memcpy(&search->tones[search->used], &draft->tune.tones[draft->past.count],
         (size_t)count * sizeof(cq_tune_tone));
  search->used += count;
}

void cq_search_prepare(cq_search* search, const cq_model* recent, const cq_draft* draft)
{
  const cq_frame* frame = search->steer.frame;
  search->random = (cq_random){cq_mix(frame->seed, 0)};
  search->task = (cq_melody_task){frame, draft, &search->proposal,
                                  choose_theme(frame, draft, &search->random)};
  cq_habits_blend(frame->request->layers, &search->weights);
  cq_critic_start(&search->critic, frame->request->layers, frame->style_share, recent, draft);
  cq_proposer_start(&search->proposer, frame, recent, draft);
  search->count = 0;
  search->used = 0;
}

static int decisions(const cq_search* search, const cq_draft* draft)
{
  const int bars = draft->form.last_bar + 1 - draft->form.first_bar;
  return search->used + search->count * bars * (draft->tune.beats + 3);
}

bool cq_search_draw(cq_search* search, cq_draft* draft)
{
  // A long context takes time to learn, and more to look back on.
  const int budget = CQ_SEARCH_STEPS - (int)search->task.frame->count;
  for (const int pause = decisions(search, draft) + DECISIONS_AT_A_TIME;
       decisions(search, draft) < pause;) {
    draw_candidate(search, draft);
    if (decisions(search, draft) >= budget || search->count == CQ_MOST_DRAFTS) {
      weigh_agreement(search);
      return false;
    }
  }
  return true;
}

bool cq_search_take(cq_search* search, cq_draft* draft)
{
  cq_candidate* best = NULL;
  const cq_candidate* const stop = search->candidates + search->count;
  for (cq_candidate* candidate = search->candidates; candidate < stop; ++candidate) {
    const bool better = !best || (candidate->quotes == best->quotes ? candidate->score > best->score
                                                                    : candidate->quotes);
    best = !candidate->taken && better ? candidate : best;
  }
  if (!best) {
    return false;
  }
  for (cq_candidate* other = search->candidates; other < stop; ++other) {
    other->taken = other->taken || (best->quotes && other->quotes) ||
                   agreement(search, best, other) > most_alike ||
                   other->score < best->score - CQ_RULE / 8;
  }
  restore(search, best, draft);
  return true;
}
