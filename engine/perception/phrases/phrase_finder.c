#include "perception/phrases/phrase_finder.h"

#include <string.h>

static const double longest_wait_seconds = 4.0;

void cq_phrase_finder_init(cq_phrase_finder* finder)
{
  memset(finder, 0, sizeof(*finder));
  finder->weights = cq_phrase_weights;
}

static void settle_oldest(cq_phrase_finder* finder, bool ended)
{
  uint32_t place = finder->queue.settled++ % CQ_HEARD_QUEUE_SIZE;
  cq_heard* heard = &finder->queue.notes[place];
  heard->phrase_start = false;
  if (heard->under_chord) {
    return;
  }
  cq_phrase_window window = {{&finder->notes[place]}, 1, false};
  while (finder->ahead[place] && window.count < CQ_PHRASE_WINDOW) {
    place = (place + finder->ahead[place]) % CQ_HEARD_QUEUE_SIZE;
    window.notes[window.count++] = &finder->notes[place];
  }
  window.ended = ended && !finder->ahead[place];

  cq_phrase_history* history = &finder->voices[heard->voice].history;
  if (finder->watcher.see) {
    finder->watcher.see(finder->watcher.context, heard, history, &window);
  }
  heard->phrase_start = cq_phrase_settle(history, &window, finder->weights);
  heard->segment_start |= heard->phrase_start;
}

// Links a note to the one before it in its voice, if that still waits.
static void join_voice(cq_phrase_finder* finder, cq_heard heard, uint32_t number)
{
  heard.voice_start |= !finder->voices[heard.voice].begun;
  const uint32_t last = finder->voices[heard.voice].last;
  if (!heard.voice_start && number - last <= number - finder->queue.settled) {
    finder->ahead[last % CQ_HEARD_QUEUE_SIZE] = (uint8_t)(number - last);
  }
  finder->voices[heard.voice].begun = true;
  finder->voices[heard.voice].last = number;
  cq_phrase_line_hear(&finder->voices[heard.voice].line, &heard, finder->weights);
  finder->notes[number % CQ_HEARD_QUEUE_SIZE] = finder->voices[heard.voice].line.last;
  finder->ahead[number % CQ_HEARD_QUEUE_SIZE] = 0;
}

void cq_phrase_finder_hear(cq_phrase_finder* finder, const cq_heard* heard)
{
  if (!heard->under_chord) {
    join_voice(finder, *heard, finder->queue.heard);
  }
  cq_heard_queue_push(&finder->queue, heard);
  while (cq_heard_queue_is_due(&finder->queue, longest_wait_seconds)) {
    settle_oldest(finder, false);
  }
}

void cq_phrase_finder_flush(cq_phrase_finder* finder)
{
  while (finder->queue.settled != finder->queue.heard) {
    settle_oldest(finder, true);
  }
}

bool cq_phrase_finder_next(cq_phrase_finder* finder, cq_heard* heard)
{
  return cq_heard_queue_next(&finder->queue, heard);
}
