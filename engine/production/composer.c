#include "engine/production/composer.h"

#include "engine/support/array.h"
#include "engine/support/random.h"

#include <stdlib.h>

struct cq_composer {
  const cq_heard* line[CQ_MOST_CONTEXT_NOTES];
};

cq_composer* cq_composer_new(void)
{
  return calloc(1, sizeof(cq_composer));
}

void cq_composer_free(cq_composer* composer)
{
  free(composer);
}

// The top note of each onset.
static size_t take_line(cq_composer* composer, const cq_request* request)
{
  size_t count = 0;
  for (size_t i = 0; i < request->context_count && count < CQ_MOST_CONTEXT_NOTES; ++i) {
    const cq_heard* heard = &request->context[i];
    count -= count && composer->line[count - 1]->note.onset == heard->note.onset;
    composer->line[count++] = heard;
  }
  return count;
}

// Sequences the line a step or two away, and closes on the tonic.
cq_status cq_compose(cq_composer* composer, const cq_request* request, cq_phrase* phrase)
{
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks beat = cq_metre_beat(request->metre);
  const size_t count = take_line(composer, request);
  const cq_ticks heard =
      count ? composer->line[count - 1]->note.onset - composer->line[0]->note.onset : 0;
  phrase->count = 0;
  phrase->end =
      request->start + (request->length ? request->length : CQ_MIN(heard / bar + 1, 4) * bar);
  if (!count) {
    return CQ_OK;
  }
  cq_random random = {request->seed};
  const int shift = (int[]){-2, -1, 1, 2}[cq_random_below(&random, 4)];
  const cq_key key = composer->line[count - 1]->key;
  cq_ticks onset = request->start;
  for (size_t i = 0; onset < phrase->end && phrase->count < CQ_MOST_PHRASE_NOTES;
       i = (i + 1) % count) {
    cq_heard made = *composer->line[i];
    const cq_ticks gap =
        i + 1 < count ? CQ_MIN(composer->line[i + 1]->note.onset - made.note.onset, bar) : beat;
    const bool last = onset + gap >= phrase->end;
    const int step = cq_key_step(key, made.note.pitch) + shift;
    if (!cq_note_is_drum(&made.note)) {
      const int pitch = cq_key_pitch(key, last ? (step + 3) / 7 * 7 : step);
      made.note.pitch = (uint8_t)CQ_CLAMP(pitch, 0, CQ_PITCHES - 1);
    }
    made.note.onset = onset;
    made.note.deviation = 0;
    made.note.length = (int32_t)CQ_MIN(gap, phrase->end - onset);
    made.note.in_bar = (int32_t)((request->in_bar + onset - request->start) % bar);
    made.note.metre = request->metre;
    made.note.tempo = request->tempo;
    made.own = true;
    phrase->notes[phrase->count++] = made;
    onset += gap;
  }
  return CQ_OK;
}
