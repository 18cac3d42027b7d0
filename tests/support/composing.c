#include "tests/support/composing.h"

#include "consequent/base.h"
#include "tests/support/hearing.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <stdlib.h>

lesson* lesson_new(const char* text, cq_metre metre)
{
  lesson* l = calloc(1, sizeof(lesson));
  if (!l || !(l->composer = cq_composer_new())) {
    abort();
  }
  l->request.metre = metre;
  lesson_add(l, text, 0);
  return l;
}

void lesson_free(lesson* l)
{
  cq_composer_free(l->composer);
  free(l);
}

void lesson_add(lesson* l, const char* text, uint8_t channel)
{
  const size_t stop = l->count + melody_read(text, l->request.metre, l->played + l->count,
                                             CQ_MOST_CONTEXT_NOTES - l->count);
  for (; l->count < stop; ++l->count) {
    cq_note note = l->played[l->count];
    size_t place = l->count;
    cq_note_set_gm_channel(&note, channel);
    for (; place &&
           (l->played[place - 1].onset - note.onset) * CQ_PITCHES + l->played[place - 1].pitch >
               note.pitch;
         --place) {
      l->played[place] = l->played[place - 1];
    }
    l->played[place] = note;
  }
  lesson_hear(l);
}

void lesson_hear(lesson* l)
{
  const cq_metre metre = l->request.metre;
  const cq_ticks start =
      l->count ? cq_ceil_to(l->played[l->count - 1].onset + 1, cq_metre_bar(metre)) : 0;
  hear_notes(l->played, l->count, l->context);
  l->request = (cq_request){.context = l->context,
                            .context_count = l->count,
                            .ending = CQ_ENDING_CLOSED,
                            .start = start,
                            .latest_entry = start + cq_metre_bar(metre) - 1,
                            .metre = metre,
                            .tempo = CQ_DEFAULT_TEMPO};
}

const cq_phrase* lesson_compose(lesson* l, uint64_t seed)
{
  l->request.seed = seed;
  assert_int_equal(cq_compose(l->composer, &l->request, &l->phrase), CQ_OK);
  assert_valid_phrase(&l->request, &l->phrase);
  return &l->phrase;
}

static void assert_valid_note(const cq_request* request, const cq_heard* heard, cq_ticks end)
{
  const cq_note* note = &heard->note;
  assert_true(heard->own && heard->voice < CQ_MOST_VOICES);
  assert_true(note->onset >= request->start && cq_note_start(note) >= request->start);
  assert_true(note->length > 0 && cq_note_end(note) <= end);
  assert_int_equal(note->in_bar,
                   (request->in_bar + note->onset - request->start) % cq_metre_bar(request->metre));
  assert_in_range(note->velocity, 1, 127);
  assert_in_range(note->pitch, 0, CQ_PITCHES - 1);
  assert_true(!(heard->under_chord && heard->segment_start) &&
              (heard->segment_start || !heard->phrase_start));
  if (!cq_note_is_drum(note)) {
    assert_in_range(note->pitch, request->steering.lowest, cq_highest_pitch(&request->steering));
  }
}

void assert_valid_phrase(const cq_request* request, const cq_phrase* phrase)
{
  const cq_ticks longest = (cq_ticks)CQ_MOST_PHRASE_BARS * cq_metre_bar(request->metre);
  assert_in_range(phrase->count, 1, CQ_MOST_PHRASE_NOTES);
  assert_true(phrase->notes[0].note.onset <= request->latest_entry);
  assert_true(phrase->end <= request->latest_entry + longest);
  if (request->length) {
    assert_int_equal(phrase->end, request->start + CQ_MIN(request->length, longest));
  }
  cq_ticks free_from[CQ_CHANNELS][CQ_PITCHES] = {{0}};
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_note* note = &phrase->notes[i].note;
    assert_valid_note(request, &phrase->notes[i], phrase->end);
    assert_true(cq_note_start(note) - request->start >= free_from[note->channel][note->pitch]);
    free_from[note->channel][note->pitch] = cq_note_end(note) - request->start;
    if (i) {
      const cq_note* before = &phrase->notes[i - 1].note;
      assert_true(before->onset < note->onset ||
                  (before->onset == note->onset && before->pitch <= note->pitch));
      assert_true(request->texture != CQ_TEXTURE_MELODY ||
                  cq_note_end(before) <= cq_note_start(note));
    }
  }
}

double shared_notes(const cq_heard* a, size_t a_count, const cq_heard* b, size_t b_count,
                    cq_ticks b_later_by)
{
  int same = 0;
  for (size_t i = 0; i < a_count; ++i) {
    for (size_t j = 0; j < b_count; ++j) {
      same += a[i].note.onset + b_later_by == b[j].note.onset && a[i].note.pitch == b[j].note.pitch;
    }
  }
  return 2.0 * same / (double)(a_count + b_count);
}

static cq_status take_all_steps(cq_composer* composer)
{
  cq_status status = CQ_OK;
  while (cq_composer_step(composer, &status)) {
  }
  return status;
}

cq_status cq_compose_alternatives(cq_composer* composer, const cq_request* request,
                                  cq_alternatives* alternatives)
{
  cq_begin_alternatives(composer, request, alternatives);
  return take_all_steps(composer);
}

cq_status cq_compose(cq_composer* composer, const cq_request* request, cq_phrase* phrase)
{
  static cq_alternatives alternatives;
  const cq_status status = cq_compose_alternatives(composer, request, &alternatives);
  *phrase = alternatives.phrases[0];
  return status;
}

cq_status cq_revise(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                    cq_revision revision, cq_ticks from, cq_phrase* revised)
{
  cq_begin_revision(composer, request, original, revision, from, revised);
  return take_all_steps(composer);
}
