#include "engine/production/composer.h"

#include "engine/perception/segment_finder.h"
#include "engine/production/drums.h"
#include "engine/production/ensemble.h"
#include "engine/production/expression.h"
#include "engine/production/part_writing.h"
#include "engine/production/quoting.h"
#include "engine/production/search.h"
#include "engine/production/texture.h"

#include <string.h>

struct cq_composer {
  cq_model* recent; // The short-term layer
  cq_heard imagined[CQ_MOST_IMAGINED];
  cq_draft draft;
  cq_search search;
  cq_accompanist accompanist;
  cq_segment_finder segments;
};

cq_composer* cq_composer_new(void)
{
  cq_composer* composer = malloc(sizeof(cq_composer));
  if (composer && !(composer->recent = cq_model_new())) {
    free(composer);
    return NULL;
  }
  return composer;
}

void cq_composer_free(cq_composer* composer)
{
  if (composer) {
    cq_model_free(composer->recent);
    free(composer);
  }
}

static int compare_notes(const void* one, const void* other)
{
  const cq_heard* a = one;
  const cq_heard* b = other;
  const int64_t orders[] = {a->note.onset - b->note.onset,       a->note.pitch - b->note.pitch,
                            a->note.channel - b->note.channel,   b->note.length - a->note.length,
                            b->note.velocity - a->note.velocity, a->voice - b->voice};
  for (size_t i = 0; i < CQ_COUNT(orders); ++i) {
    if (orders[i]) {
      return orders[i] < 0 ? -1 : 1;
    }
  }
  return 0;
}

// Of the notes struck together, keeps the loudest.
static void thin_to_one_line(cq_phrase* phrase)
{
  size_t kept = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* note = &phrase->notes[i].note;
    if (!kept || phrase->notes[kept - 1].note.onset != note->onset) {
      phrase->notes[kept++] = phrase->notes[i];
    } else if (note->velocity >= phrase->notes[kept - 1].note.velocity) {
      phrase->notes[kept - 1] = phrase->notes[i];
    }
  }
  phrase->count = kept;
}

// A key is let go before it is struck again, and struck only once at a time. In a single line each
// note gives way to the next.
static void part_overlaps(cq_phrase* phrase, bool one_line)
{
  size_t kept = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* note = &phrase->notes[i].note;
    cq_heard* held = NULL;
    for (size_t j = kept; j-- && !held;) {
      const cq_note* earlier = &phrase->notes[j].note;
      held = one_line || (earlier->pitch == note->pitch && earlier->channel == note->channel)
                 ? &phrase->notes[j]
                 : NULL;
    }
    const cq_ticks room =
        held ? note->onset + note->deviation - held->note.onset - held->note.deviation : 1;
    if (room <= 0) {
      continue;
    }
    if (held) {
      held->note.length = (int32_t)CQ_MIN(held->note.length, room);
    }
    phrase->notes[kept++] = phrase->notes[i];
  }
  phrase->count = kept;
}

// MusiCog's feedback: the segments are those that perception hears, not those that were planned.
static void hear_ourselves(cq_composer* composer, cq_phrase* phrase)
{
  uint32_t begun = 0;
  size_t settled = 0;
  cq_segment_finder_init(&composer->segments);
  for (size_t i = 0; i <= phrase->count; ++i) {
    if (i < phrase->count) {
      cq_heard heard = phrase->notes[i];
      for (size_t j = i + 1; j < phrase->count && phrase->notes[j].note.onset == heard.note.onset;
           ++j) {
        heard.under_chord = heard.under_chord || phrase->notes[j].voice == heard.voice;
      }
      heard.phrase_start = !heard.under_chord && !(begun >> heard.voice & 1U);
      begun |= (uint32_t)heard.phrase_start << heard.voice;
      cq_segment_finder_hear(&composer->segments, &heard, NULL);
    } else {
      cq_segment_finder_flush(&composer->segments);
    }
    for (cq_heard heard; cq_segment_finder_next(&composer->segments, &heard);) {
      heard.segment_start = heard.segment_start || heard.phrase_start;
      phrase->notes[settled++] = heard;
    }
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

static void sort(cq_phrase* phrase)
{
  qsort(phrase->notes, phrase->count, sizeof(cq_heard), compare_notes);
}

// Writes out the draft, in the context's texture and manner.
static cq_status perform(cq_composer* composer, const cq_frame* frame, cq_phrase* phrase)
{
  const bool melody = frame->request->texture == CQ_TEXTURE_MELODY;
  phrase->end = frame->end;
  phrase->count = 0;
  cq_status status = CQ_OK;
  if (frame->pitched) {
    cq_express_line(frame, &composer->draft, phrase);
    if (frame->request->ensemble) {
      confine(&composer->search.steer, phrase, frame->entry);
      status = cq_add_ensemble(frame->request->ensemble, frame, phrase);
    } else if (!melody && cq_wants_parts(frame)) {
      status = cq_add_parts(frame, phrase);
    } else if (!melody) {
      const cq_sources sources = cq_sources_of(frame, composer->recent);
      cq_add_accompaniment(&composer->accompanist, frame, &sources, &composer->draft, phrase);
    }
    confine(&composer->search.steer, phrase, frame->entry);
  }
  if (frame->drums && !(melody && frame->pitched)) {
    cq_add_drums(frame, phrase);
  }
  sort(phrase);
  if (melody) {
    thin_to_one_line(phrase);
  }
  cq_express_timing(frame, phrase);
  return status;
}

static void finish(cq_composer* composer, const cq_frame* frame, cq_phrase* phrase)
{
  part_overlaps(phrase, frame->request->texture == CQ_TEXTURE_MELODY);
  hear_ourselves(composer, phrase);
}

static cq_status search(cq_composer* composer, const cq_frame* frame)
{
  cq_model_clear(composer->recent);
  for (size_t i = 0; i < frame->count && !frame->imagined; ++i) {
    const cq_status status = cq_model_learn(composer->recent, &frame->notes[i]);
    if (status != CQ_OK) {
      return status;
    }
  }
  cq_search_begin(&composer->search, frame, &composer->draft);
  cq_search_draw(&composer->search, composer->recent, &composer->draft);
  return CQ_OK;
}

// Leaves at least one phrase, if only an empty one.
static cq_status compose(cq_composer* composer, const cq_request* request, cq_phrase* phrases,
                         size_t* count)
{
  cq_frame frame;
  const size_t most = *count;
  const bool material = cq_frame_request(&frame, request, composer->imagined);
  cq_status status = material ? cq_frame_quotation(&frame) : CQ_OK;
  status = material && frame.pitched && status == CQ_OK ? search(composer, &frame) : status;
  phrases->end = frame.end;
  phrases->count = 0;
  for (*count = 0; material && status == CQ_OK && *count < most; ++*count, ++frame.seed) {
    if (frame.pitched && !cq_search_take(&composer->search, &composer->draft)) {
      break;
    }
    status = perform(composer, &frame, &phrases[*count]);
    finish(composer, &frame, &phrases[*count]);
  }
  *count = CQ_MAX(*count, 1);
  return status;
}

cq_status cq_compose(cq_composer* composer, const cq_request* request, cq_phrase* phrase)
{
  size_t count = 1;
  return compose(composer, request, phrase, &count);
}

cq_status cq_compose_alternatives(cq_composer* composer, const cq_request* request,
                                  cq_alternatives* alternatives)
{
  alternatives->count = CQ_MOST_ALTERNATIVES;
  return compose(composer, request, alternatives->phrases, &alternatives->count);
}

// Puts the original's notes before `from` in place of the phrase's own.
static void splice(const cq_phrase* original, cq_ticks from, cq_phrase* phrase)
{
  size_t kept = 0;
  size_t dropped = 0;
  while (kept < original->count && original->notes[kept].note.onset < from) {
    ++kept;
  }
  while (dropped < phrase->count && phrase->notes[dropped].note.onset < from) {
    ++dropped;
  }
  phrase->count = CQ_MIN(kept + phrase->count - dropped, CQ_MOST_PHRASE_NOTES);
  memmove(phrase->notes + kept, phrase->notes + dropped, (phrase->count - kept) * sizeof(cq_heard));
  memcpy(phrase->notes, original->notes, kept * sizeof(cq_heard));
}

cq_status cq_revise(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                    cq_revision revision, cq_ticks from, cq_phrase* revised)
{
  cq_frame frame;
  *revised = *original;
  if (!original->count || from >= original->end ||
      !cq_frame_request(&frame, request, composer->imagined)) {
    return CQ_OK;
  }
  cq_frame_revision(&frame, original, revision, from);
  if (revision == CQ_REVISE_TO_FIT) {
    if (frame.pitched) {
      cq_search* room = &composer->search;
      cq_search_begin(room, &frame, &composer->draft);
      cq_refit(&room->original, &room->steer, &composer->draft, &room->choice, revised);
      confine(&room->steer, revised, from);
      sort(revised);
    }
  } else {
    cq_status status = frame.pitched ? search(composer, &frame) : CQ_OK;
    if (status == CQ_OK && frame.pitched) {
      cq_search_take(&composer->search, &composer->draft);
    }
    status = status == CQ_OK ? perform(composer, &frame, revised) : status;
    if (status != CQ_OK) {
      return status;
    }
    const bool enters = revised->count && revised->notes[0].note.onset == frame.entry;
    splice(original, enters ? frame.from : CQ_MAX(frame.from, frame.entry + 1), revised);
  }
  finish(composer, &frame, revised);
  return CQ_OK;
}
