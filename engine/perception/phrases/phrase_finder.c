#include "perception/phrases/phrase_finder.h"

static const double longest_wait_seconds = 4.0;

// A probability of 0.42 is enough, since the threshold that gives the best F1 score is about half
// of that score.
static const float least_log_odds = -0.32F;

static const float fitted_weights[CQ_PHRASE_WEIGHTS] = {
#include "perception/phrases/phrase_weights.generated.inc"
};

CQ_WIDE static bool starts_phrase(const cq_phrase_finder* finder, const cq_heard* heard,
                                  const cq_phrase_window* window)
{
  float cues[CQ_PHRASE_CUES];
  cq_phrase_cues(&finder->voices[heard->voice].history, window, cues);
  if (finder->fitting) {
    finder->fitting->see(finder->fitting->context, heard, cues);
  }
  const float* weights = finder->fitting ? finder->fitting->weights : fitted_weights;
  cq_hidden_layer hidden;
  float log_odds = 0;
  cq_perceptron_run(cq_phrase_network(weights), cues, &hidden, &log_odds);
  return log_odds > least_log_odds;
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
  heard->phrase_start = window.notes[0]->afresh || starts_phrase(finder, heard, &window);
  cq_phrase_history_add(&finder->voices[heard->voice].history, &window, heard->phrase_start);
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
  cq_phrase_line_hear(&finder->voices[heard.voice].line, &heard);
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
  while (cq_heard_queue_waits(&finder->queue)) {
    settle_oldest(finder, true);
  }
}
