// Marks where each voice's phrases start.
//
// It takes notes with their voices, segments and keys. A note waits up to four seconds, and a small
// network then weighs its cues. A voice's first note starts a phrase, and a phrase starts a
// segment.

#ifndef CQ_PERCEPTION_PHRASES_PHRASE_FINDER_H
#define CQ_PERCEPTION_PHRASES_PHRASE_FINDER_H

#include "perception/heard_queue.h"
#include "perception/phrases/phrase_cues.h"
#include "support/perceptron.h"

enum {
  CQ_PHRASE_UNITS = 32,
  CQ_PHRASE_WEIGHTS = CQ_PERCEPTRON_WEIGHTS(CQ_PHRASE_CUES, CQ_PHRASE_UNITS, 1)
};

// Gives the log odds that a phrase starts.
static inline cq_perceptron cq_phrase_network(const float weights[CQ_PHRASE_WEIGHTS])
{
  return (cq_perceptron){weights, CQ_PHRASE_CUES, CQ_PHRASE_UNITS, 1};
}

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
  const cq_fitting* fitting;
} cq_phrase_finder;

void cq_phrase_finder_hear(cq_phrase_finder* finder, const cq_heard* heard);
void cq_phrase_finder_flush(cq_phrase_finder* finder);

#endif
