#include "engine/perception/voice_finder.h"

void cq_voice_finder_init(cq_voice_finder* finder)
{
  *finder = (cq_voice_finder){0};
}

void cq_voice_finder_hear(cq_voice_finder* finder, const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  unsigned best = finder->count % CQ_MOST_VOICES;
  float most = -1;
  for (unsigned i = 0; i < finder->count && i < CQ_MOST_VOICES; ++i) {
    const cq_note* last = &finder->lines[i].last;
    if (last->channel == note->channel && last->onset < note->onset &&
        cq_note_end(last) - last->length / 3 <= note->onset) {
      const float cohesion = cq_melodic_cohesion(&finder->lines[i], note, 0, 0);
      best = cohesion > most ? i : best;
      most = cohesion > most ? cohesion : most;
    }
  }
  if (most < 0) {
    finder->lines[best] = cq_line_start(note);
    ++finder->count;
  } else {
    cq_line_extend(&finder->lines[best], note);
  }
  finder->ready = *heard;
  finder->ready.voice = (uint8_t)best;
  finder->ready.voice_start = most < 0;
  finder->is_ready = true;
}

void cq_voice_finder_flush(cq_voice_finder* finder)
{
  finder->count = 0;
}

bool cq_voice_finder_next(cq_voice_finder* finder, cq_heard* heard)
{
  const bool was_ready = finder->is_ready;
  *heard = finder->ready;
  finder->is_ready = false;
  return was_ready;
}
