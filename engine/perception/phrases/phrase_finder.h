// The step in listening that marks where each voice's phrases start.
//
// It takes notes with their voices, segments and keys. A note waits up to four seconds, and is then
// decided once and for all. A voice's first note starts a phrase, and a phrase starts a segment.

#ifndef CQ_PERCEPTION_PHRASES_PHRASE_FINDER_H
#define CQ_PERCEPTION_PHRASES_PHRASE_FINDER_H

#include "perception/heard_queue.h"
#include "perception/phrases/phrase_search.h"

// Sees each decision before it is made, so that weights can be fitted to the finder as it runs.
typedef struct {
  void (*see)(void* context, const cq_heard* heard, const cq_phrase_history* history,
              const cq_phrase_window* window);
  void* context;
} cq_phrase_watcher;

typedef struct {
  cq_heard_queue queue;
  cq_phrase_note notes[CQ_HEARD_QUEUE_SIZE]; // In the same places as in the queue
  uint8_t ahead[CQ_HEARD_QUEUE_SIZE];        // How many places on its voice's next note is, or 0
  struct {
    cq_phrase_line line;
    cq_phrase_history history;
    uint32_t last; // The queue's number for its last note
    bool begun;
  } voices[CQ_MOST_VOICES];
  const float* weights;      // cq_phrase_weights, except while fitting
  cq_phrase_watcher watcher; // None, except while fitting
} cq_phrase_finder;

void cq_phrase_finder_init(cq_phrase_finder* finder);

// Take every note that `next` has after each call of `hear` or `flush`.
void cq_phrase_finder_hear(cq_phrase_finder* finder, const cq_heard* heard);
void cq_phrase_finder_flush(cq_phrase_finder* finder);
bool cq_phrase_finder_next(cq_phrase_finder* finder, cq_heard* heard);

#endif
