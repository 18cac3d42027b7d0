// Finds the best way to divide the steps into spans and to give each a chord.
//
// This is a beam search through a semi-Markov conditional random field (Sarawagi and Cohen, 2004).
// A path's score is the sum of the network's score for each span and a weight for each change.

#ifndef CQ_PERCEPTION_CHORDS_CHORD_SEARCH_H
#define CQ_PERCEPTION_CHORDS_CHORD_SEARCH_H

#include "perception/chords/span.h"

enum {
  CQ_CHORD_FAMILIES = 8, // Qualities that move alike share their weights for a change
  CQ_CHORD_PATHS = 8,
};

typedef struct {
  float network[CQ_SPAN_WEIGHTS];
  float changes[CQ_CHORD_FAMILIES][12][CQ_CHORD_FAMILIES]; // From, semitones up, to
  float holds[2]; // For the same chord again: within a bar, and over a bar line
} cq_chord_weights;

int cq_label_family(int label);

static inline cq_chord cq_label_chord(int label)
{
  return cq_chord_of(label / CQ_SPAN_QUALITIES, (cq_quality)(1 + label % CQ_SPAN_QUALITIES));
}

// The last span of a path.
typedef struct {
  float score; // Of the whole path
  uint8_t label;
  uint8_t steps;
  uint8_t before; // The path that it goes on from, in the column of its first step
} cq_chord_path;

// The best paths as far as the start of one step, best first, each with another label.
typedef struct {
  cq_chord_path paths[CQ_CHORD_PATHS + 1]; // The last is room to sort in
  int count;
} cq_chord_column;

// All zeros at the start.
typedef struct {
  cq_chord_column columns[CQ_KEPT_STEPS]; // In the places of their steps
  uint32_t decided;                       // The steps before this one have their chords for good
  uint32_t reached;                       // The last step that has a column
} cq_chord_search;

typedef struct {
  uint32_t first; // The number of its first step
  uint32_t end;
  int label;
} cq_labelled_span;

// Pools the steps from `first` until `end`.
void cq_span_of_steps(cq_span* span, const cq_steps* steps, uint32_t first, uint32_t end);

// Extends the search to the start of a step.
void cq_chord_search_extend(cq_chord_search* search, const cq_steps* steps, uint32_t end);

// Decides the steps before `end` by the best path so far, writes their spans, the latest first, and
// returns how many there are. `end` is the start of a bar, or `reached`. Neighbours in one bar with
// one label are joined.
int cq_chord_search_decide(cq_chord_search* search, const cq_steps* steps, uint32_t end,
                           cq_labelled_span spans[CQ_KEPT_STEPS]);

#endif
