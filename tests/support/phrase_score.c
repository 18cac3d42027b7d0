#include "tests/support/phrase_score.h"

void phrases_find(cq_phrase_finder* finder, const cq_heard* notes, size_t count, cq_heard* found)
{
  for (size_t i = 0; i <= count; ++i) {
    if (i < count) {
      cq_phrase_finder_hear(finder, &notes[i]);
    } else {
      cq_phrase_finder_flush(finder);
    }
    while (cq_heard_queue_next(&finder->queue, found)) {
      ++found;
    }
  }
}

double phrases_f1(const heard_piece* piece, const cq_heard* found)
{
  double both = 0;
  double either = 0;
  for (size_t i = 0; i < piece->count; ++i) {
    if (found[i].note.onset > found[0].note.onset) {
      const bool is_start = piece->truth[i].phrase_start == 1;
      both += is_start && found[i].phrase_start;
      either += is_start + found[i].phrase_start;
    }
  }
  return either > 0 ? 2 * both / either : 1;
}
