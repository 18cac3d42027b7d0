#include "production/composer.h"

#include "production/accompaniment/drums.h"
#include "production/accompaniment/ensemble.h"
#include "production/expression/expression.h"
#include "production/expression/nuance.h"
#include "production/melody/quoting.h"
#include "production/melody/search.h"
#include "production/part_writing.h"
#include "production/texture.h"
#include "production/tidying.h"

enum {
  RECENT_NOTES = 160 // Of the player's and of our own, each, that the short-term layer learns
};

typedef enum {
  FRAMING,
  LEARNING,
  PREPARING,
  DRAWING,
  CHOOSING, // This and those after it for each alternative
  WRITING_PARTS,
  ARRANGING,
  FINISHING,
  DONE,
} stage;

// What has been begun, and how far it has come.
typedef struct {
  cq_request request;
  cq_alternatives* alternatives; // If more than one phrase is wanted
  cq_phrase* phrase;             // The one being written
  const cq_phrase* original;     // If it is a revision
  cq_revision revision;
  cq_ticks from;

  stage stage;
  cq_status status;
  cq_frame frame;
  size_t finished;
} job_state;

struct cq_composer {
  job_state work;
  cq_harmoniser* harmoniser; // While parts are being written
  cq_model recent; // The short-term layer. Of its parts, only those are made that are asked
  cq_heard imagined[CQ_MOST_STAND_INS];
  cq_draft draft;
  cq_search search;
  cq_texture_room texture;
  cq_segment_finder segments;
};

cq_composer* cq_composer_new(void)
{
  cq_composer* composer = malloc(sizeof(cq_composer));
  if (composer) {
    composer->harmoniser = NULL;
    composer->recent = (cq_model){.cueing = cq_cueing_new(), .expectation = cq_expectation_new()};
    if (!composer->recent.cueing || !composer->recent.expectation) {
      cq_composer_free(composer);
      return NULL;
    }
  }
  return composer;
}

void cq_composer_free(cq_composer* composer)
{
  if (composer) {
    cq_harmoniser_free(composer->harmoniser);
    cq_cueing_free(composer->recent.cueing);
    cq_expectation_free(composer->recent.expectation);
    free(composer);
  }
}

static void confine(const cq_steer* steer, cq_phrase* phrase, cq_ticks from)
{
  for (cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
    if (!cq_note_is_drum(&heard->note) && heard->note.onset >= from) {
      heard->note.pitch = (uint8_t)cq_steer_confine(steer, heard->note.pitch);
    }
  }
}

static cq_status learn_recent(cq_model* recent, const cq_frame* frame)
{
  size_t left[2] = {0};
  for (size_t i = 0; i < frame->count; ++i) {
    ++left[frame->notes[i].own];
  }
  cq_cueing_clear(recent->cueing);
  cq_expectation_clear(recent->expectation);
  cq_status status = CQ_OK;
  for (size_t i = 0; i < frame->count && !frame->imagined && status == CQ_OK; ++i) {
    const cq_heard* heard = &frame->notes[i];
    if (left[heard->own]-- <= RECENT_NOTES) {
      status = cq_first_fault(cq_expectation_learn(recent->expectation, heard),
                              cq_cueing_learn(recent->cueing, heard));
    }
  }
  return status;
}

static void tidy(cq_composer* composer, cq_phrase* phrase)
{
  cq_phrase_tidy(phrase, composer->work.request.texture == CQ_TEXTURE_MELODY, &composer->segments);
}

static stage frame_phrase(cq_composer* composer, job_state* work)
{
  const bool material = cq_frame_request(&work->frame, &work->request, composer->imagined);
  work->phrase->end = work->frame.end;
  work->phrase->count = 0;
  if (!material) {
    return DONE;
  }
  work->status = cq_frame_quotation(&work->frame);
  return work->frame.pitched ? LEARNING : CHOOSING;
}

static stage frame_revision(cq_composer* composer, job_state* work)
{
  cq_frame* frame = &work->frame;
  *work->phrase = *work->original;
  if (!work->original->count || work->from >= work->original->end ||
      !cq_frame_request(frame, &work->request, composer->imagined)) {
    return DONE;
  }
  cq_frame_revision(frame, work->original, work->revision, work->from);
  if (work->revision != CQ_REVISE_TO_FIT) {
    return frame->pitched ? LEARNING : CHOOSING;
  }
  if (frame->pitched) {
    cq_search* room = &composer->search;
    cq_search_begin(room, frame, &composer->draft);
    cq_refit(&room->original, &room->steer, &composer->draft, &room->choice, work->phrase);
    confine(&room->steer, work->phrase, work->from);
    cq_phrase_sort(work->phrase);
  }
  tidy(composer, work->phrase);
  return DONE;
}

// Takes the next draft, and writes it out in the context's texture and manner.
static stage choose(cq_composer* composer, job_state* work)
{
  const cq_frame* frame = &work->frame;
  cq_phrase* phrase = work->phrase;
  const bool melody = frame->request->texture == CQ_TEXTURE_MELODY;
  if (frame->pitched && !cq_search_take(&composer->search, &composer->draft)) {
    return DONE;
  }
  phrase->end = frame->end;
  phrase->count = 0;
  if (frame->pitched) {
    cq_express_line(frame, &composer->draft, phrase);
    if (frame->request->ensemble && phrase->count) {
      confine(&composer->search.steer, phrase, frame->entry);
      work->status = cq_begin_ensemble(frame->request->ensemble, frame, phrase);
      return ARRANGING;
    }
    if (!melody && cq_wants_parts(frame)) {
      composer->harmoniser = cq_begin_parts(frame, phrase);
      work->status = composer->harmoniser ? CQ_OK : CQ_NO_MEMORY;
      return WRITING_PARTS;
    }
    if (!melody) {
      const cq_sources sources = cq_sources_of(frame, &composer->recent);
      cq_add_accompaniment(&composer->texture, frame, &sources, &composer->draft, phrase);
    }
  }
  return FINISHING;
}

static stage write_parts(cq_composer* composer, job_state* work)
{
  if (cq_write_parts_on(composer->harmoniser, &work->frame, work->phrase)) {
    return WRITING_PARTS;
  }
  cq_harmoniser_free(composer->harmoniser);
  composer->harmoniser = NULL;
  return FINISHING;
}

static stage finish(cq_composer* composer, job_state* work)
{
  const cq_frame* frame = &work->frame;
  cq_phrase* phrase = work->phrase;
  const bool melody = frame->request->texture == CQ_TEXTURE_MELODY;
  if (frame->pitched) {
    confine(&composer->search.steer, phrase, frame->entry);
  }
  if (frame->drums && !(melody && frame->pitched)) {
    cq_add_drums(frame, phrase);
  }
  cq_phrase_sort(phrase);
  if (melody) {
    cq_phrase_thin(phrase);
  }
  cq_express_timing(frame, phrase);
  if (work->original) {
    const bool enters = phrase->count && phrase->notes[0].note.onset == frame->entry;
    cq_phrase_splice(work->original, enters ? frame->from : CQ_MAX(frame->from, frame->entry + 1),
                     phrase);
  }
  tidy(composer, phrase);
  cq_add_expression(frame->notes, frame->count, phrase->notes, phrase->count, phrase->end);
  ++work->phrase;
  ++work->frame.seed;
  return ++work->finished < CQ_MOST_ALTERNATIVES && work->alternatives ? CHOOSING : DONE;
}

static stage take_step(cq_composer* composer, job_state* work)
{
  switch (work->stage) {
  case FRAMING:
    return work->original ? frame_revision(composer, work) : frame_phrase(composer, work);
  case LEARNING:
    work->status = learn_recent(&composer->recent, &work->frame);
    return PREPARING;
  case PREPARING:
    cq_search_begin(&composer->search, &work->frame, &composer->draft);
    cq_search_prepare(&composer->search, &composer->recent, &composer->draft);
    return DRAWING;
  case DRAWING:
    return cq_search_draw(&composer->search, &composer->draft) ? DRAWING : CHOOSING;
  case CHOOSING:
    return choose(composer, work);
  case WRITING_PARTS:
    return write_parts(composer, work);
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
  work->stage = take_step(composer, work);
  if (work->stage != DONE && work->status == CQ_OK) {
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

static cq_status take_all_steps(cq_composer* composer)
{
  cq_status status = CQ_OK;
  while (cq_composer_step(composer, &status)) {
  }
  return status;
}

cq_status cq_compose(cq_composer* composer, const cq_request* request, cq_phrase* phrase)
{
  composer->work = (job_state){.request = *request, .phrase = phrase};
  return take_all_steps(composer);
}

cq_status cq_compose_alternatives(cq_composer* composer, const cq_request* request,
                                  cq_alternatives* alternatives)
{
  cq_begin_alternatives(composer, request, alternatives);
  return take_all_steps(composer);
}

cq_status cq_revise(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                    cq_revision revision, cq_ticks from, cq_phrase* revised)
{
  cq_begin_revision(composer, request, original, revision, from, revised);
  return take_all_steps(composer);
}
