// The chance that a phrase starts at a note, over the ways of cutting the notes that follow it.
//
// A semi-Markov model: a way of cutting scores the weights of its starts' and its phrases' cues.

#ifndef CQ_PERCEPTION_PHRASES_PHRASE_SEARCH_H
#define CQ_PERCEPTION_PHRASES_PHRASE_SEARCH_H

#include "perception/phrases/phrase_cues.h"

enum {
  CQ_PHRASE_WINDOW = 16, // The most notes of a voice that are looked at
  CQ_PHRASE_NODES = 5,
};

// A voice's unsettled notes, from the one in question.
typedef struct {
  const cq_phrase_note* notes[CQ_PHRASE_WINDOW];
  int count;
  bool ended; // No more will come
} cq_phrase_window;

// Node 0 is the open phrase's start, node 1 the note in question, and the others are its strongest
// rivals. Node `count` stands for no further start.
typedef struct {
  int count;
  cq_cues starts[CQ_PHRASE_NODES + 1];
  cq_cues phrases[CQ_PHRASE_NODES][CQ_PHRASE_NODES + 1]; // From one node to a later one
  double odds[CQ_PHRASE_NODES][CQ_PHRASE_NODES + 1];     // Of that phrase and the start after it
  double onward[CQ_PHRASE_NODES + 1];                    // Of all paths on from a node
} cq_phrase_lattice;

// Fills in `lattice`, which fitting the weights needs too.
double cq_phrase_search(const cq_phrase_history* history, const cq_phrase_window* window,
                        const float* weights, cq_phrase_lattice* lattice);

// Decides for the window's first note, and tells `history`.
bool cq_phrase_settle(cq_phrase_history* history, const cq_phrase_window* window,
                      const float* weights);

#endif
