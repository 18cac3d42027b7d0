#include "engine/perception/phrase_finder.h"

void cq_phrase_finder_init(cq_phrase_finder* finder)
{
  *finder = (cq_phrase_finder){0};
}

void cq_phrase_finder_hear(cq_phrase_finder* finder, const cq_heard* heard)
{
  cq_heard marked = *heard;
  if (!heard->under_chord) {
    const cq_ticks gap = heard->note.onset - finder->last_onsets[heard->voice];
    marked.phrase_start = heard->voice_start || gap >= 2 * CQ_QUARTER;
    marked.segment_start |= marked.phrase_start;
    finder->last_onsets[heard->voice] = heard->note.onset;
  }
  cq_heard_queue_push(&finder->queue, &marked);
  cq_phrase_finder_flush(finder);
}

void cq_phrase_finder_flush(cq_phrase_finder* finder)
{
  finder->queue.settled = finder->queue.heard;
}

bool cq_phrase_finder_next(cq_phrase_finder* finder, cq_heard* heard)
{
  return cq_heard_queue_next(&finder->queue, heard);
}
