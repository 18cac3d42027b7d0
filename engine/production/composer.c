#include "production/composer.h"

#include "production/accompaniment/ensemble.h"
#include "production/accompaniment/reworking.h"
#include "production/melody/motifs.h"
#include "production/melody/quoting.h"
#include "production/melody/search.h"
#include "production/steps.h"
#include "production/tidying.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
  FRAMING,
  PLANNING,
  ACCOMPANYING,
  PREPARING,
  DRAWING,
  CHOOSING, // This step and the later ones are taken once for each alternative
  ARRANGING,
  FINISHING,
  DONE,
} step;

// What has been begun, and how far it has come.
typedef struct {
  cq_request request;
  cq_alternatives* alternatives; // Unless it is a revision
  cq_phrase* phrase;             // The one being written
  const cq_phrase* original;     // If it is a revision
  cq_revision revision;
  cq_ticks from;
  step next;
  cq_status status;
  size_t finished;
} job_state;

struct cq_composer {
  job_state work;
  cq_frame frame;
  cq_place place;
  cq_sheet sheet;
  cq_phrase parts; // The accompaniment, which all alternatives for the tune share
  cq_search* search;
  cq_chord_finder chords;
  cq_segment_finder segments;
  cq_heard context[CQ_MOST_CONTEXT_NOTES]; // With its roles settled
};

cq_composer* cq_composer_new(void)
{
  cq_composer* composer = malloc(sizeof(cq_composer));
  if (composer && !(composer->search = cq_search_new())) {
    free(composer);
    return NULL;
  }
  return composer;
}

void cq_composer_free(cq_composer* composer)
{
  if (composer) {
    cq_search_free(composer->search);
    free(composer);
  }
}

static step frame_phrase(cq_composer* composer, job_state* work)
{
  cq_frame* frame = &composer->frame;
  const cq_phrase* original = work->original;
  const size_t count = CQ_MIN(work->request.context_count, CQ_MOST_CONTEXT_NOTES);
  if (count) {
    memcpy(composer->context, work->request.context + work->request.context_count - count,
           count * sizeof(cq_heard));
    cq_settle_roles(composer->context, count);
  }
  work->request.context = composer->context;
  work->request.context_count = count;
  const bool material = cq_frame_request(frame, &work->request);
  work->phrase->end = frame->end;
  work->phrase->count = 0;
  if (!original) {
    work->status = material ? cq_frame_quotation(frame) : CQ_OK;
    return material ? PLANNING : DONE;
  }
  if (!material || !original->count || work->from >= original->end) {
    *work->phrase = *original;
    return DONE;
  }
  cq_frame_revision(frame, original, work->revision, work->from);
  return PLANNING;
}

static step plan(cq_composer* composer)
{
  cq_find_place(&composer->place, &composer->frame);
  cq_plan_form(&composer->sheet, &composer->frame, &composer->place);
  cq_choose_chords(&composer->sheet, &composer->frame, &composer->place);
  cq_borrow_motifs(&composer->sheet, &composer->frame, &composer->place);
  return ACCOMPANYING;
}

// The figures are placed before the tune is drawn, so that each draft is judged with all its
// voices.
static step accompany(cq_composer* composer, const job_state* work)
{
  cq_frame* frame = &composer->frame;
  composer->parts.end = frame->end;
  composer->parts.count = 0;
  cq_add_figures(frame, &composer->place, &composer->sheet, work->finished, &composer->parts);
  if (!composer->parts.count) {
    frame->figures = frame->drums = CQ_PART_ABSENT;
    frame->tune = true;
  }
  cq_search_begin(composer->search, frame, &composer->sheet, &composer->parts);
  return frame->tune ? PREPARING : CHOOSING;
}

static bool is_arranged(const cq_frame* frame)
{
  return frame->request->ensemble && frame->tune &&
         !(frame->original && frame->revision == CQ_REVISE_TO_FIT);
}

static step choose(cq_composer* composer, job_state* work)
{
  const cq_frame* frame = &composer->frame;
  cq_phrase* phrase = work->phrase;
  phrase->end = frame->end;
  phrase->count = 0;
  if (frame->tune && !cq_search_take(composer->search, phrase)) {
    return DONE;
  }
  if (!is_arranged(frame) || !phrase->count) {
    return FINISHING;
  }
  work->status = cq_begin_ensemble(frame->request->ensemble, frame, phrase);
  return ARRANGING;
}

static bool have_same_notes(const cq_phrase* one, const cq_phrase* other)
{
  bool same = one->count == other->count;
  for (size_t i = 0; same && i < one->count; ++i) {
    same = one->notes[i].note.onset == other->notes[i].note.onset &&
           one->notes[i].note.pitch == other->notes[i].note.pitch;
  }
  return same;
}

static void write_out(cq_composer* composer, const job_state* work)
{
  const cq_frame* frame = &composer->frame;
  const bool one_line = frame->request->texture == CQ_TEXTURE_MELODY;
  cq_phrase* phrase = work->phrase;
  for (size_t i = 0; i < composer->parts.count; ++i) {
    cq_phrase_add(phrase, &composer->parts.notes[i]);
  }
  cq_search_confine(composer->search, phrase);
  cq_phrase_sort(phrase);
  // A figure that is much as the player had it keeps its clashes, since they were meant.
  for (int i = 0; i < composer->sheet.count; ++i) {
    const cq_sheet_bar* bar = &composer->sheet.bars[i];
    if (bar->reworking > 0.85F) {
      phrase->count = cq_mend_clashes(phrase->notes, phrase->count, bar->chart.start,
                                      bar->chart.start + bar->chart.length);
    }
  }
  if (one_line) {
    cq_phrase_thin(phrase);
  }
  if (!work->original || frame->from <= frame->entry) {
    cq_phrase_enter(phrase, frame->entry, frame->in_bar, frame->latest);
  }
  if (is_arranged(frame) || !cq_is_chord(cq_sheet_chord(&composer->sheet, frame->entry).chord)) {
    cq_phrase_hear_chords(phrase, &composer->chords);
  }
  cq_express(frame, &composer->sheet, phrase);
  if (work->original) {
    cq_phrase_splice(work->original, frame->from, phrase);
  }
  cq_phrase_tidy(phrase, one_line, &composer->segments);
  cq_add_nuance(frame, phrase);
}

static step finish(cq_composer* composer, job_state* work)
{
  write_out(composer, work);
  for (size_t i = 0; i < work->finished; ++i) {
    if (have_same_notes(work->phrase, &work->alternatives->phrases[i])) {
      return DONE;
    }
  }
  ++work->phrase;
  ++composer->frame.seed;
  if (++work->finished == CQ_MOST_ALTERNATIVES || !work->alternatives) {
    return DONE;
  }
  return composer->frame.tune ? CHOOSING : ACCOMPANYING;
}

static step take_step(cq_composer* composer, job_state* work)
{
  switch (work->next) {
  case FRAMING:
    return frame_phrase(composer, work);
  case PLANNING:
    return plan(composer);
  case ACCOMPANYING:
    return accompany(composer, work);
  case PREPARING:
    work->status = cq_search_prepare(composer->search);
    return DRAWING;
  case DRAWING:
    return cq_search_draw(composer->search) ? DRAWING : CHOOSING;
  case CHOOSING:
    return choose(composer, work);
  case ARRANGING:
    return cq_arrange_on(work->request.ensemble, work->phrase, &work->status) ? ARRANGING
                                                                              : FINISHING;
  case FINISHING:
    return finish(composer, work);
  case DONE:
    break;
  }
  return DONE;
}

bool cq_composer_step(cq_composer* composer, cq_status* status)
{
  job_state* work = &composer->work;
  work->next = take_step(composer, work);
  if (work->next != DONE && work->status == CQ_OK) {
    return true;
  }
  if (work->alternatives) {
    work->alternatives->count = CQ_MAX(work->finished, 1);
  }
  *status = work->status;
  return false;
}

void cq_begin_alternatives(cq_composer* composer, const cq_request* request,
                           cq_alternatives* alternatives)
{
  composer->work = (job_state){
      .request = *request, .alternatives = alternatives, .phrase = alternatives->phrases};
}

void cq_begin_revision(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                       cq_revision revision, cq_ticks from, cq_phrase* revised)
{
  composer->work = (job_state){.request = *request,
                               .phrase = revised,
                               .original = original,
                               .revision = revision,
                               .from = from};
}
