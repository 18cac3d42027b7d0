// Gives each note its chord.
//
// A note waits until its bar has ended and the next is well under way, since what follows a chord
// helps to name it. Drums get no chord.

#ifndef CQ_PERCEPTION_CHORDS_CHORD_FINDER_H
#define CQ_PERCEPTION_CHORDS_CHORD_FINDER_H

#include "perception/chords/chord_search.h"
#include "perception/heard_queue.h"

typedef struct {
  cq_chord chord;
  cq_ticks start;
  cq_ticks end;
} cq_timed_chord;

typedef struct {
  cq_heard_queue queue;
  cq_steps steps;
  cq_chord_search search;
  cq_timed_chord last; // The last that was decided
} cq_chord_finder;

void cq_chord_finder_hear(cq_chord_finder* finder, const cq_heard* heard);
void cq_chord_finder_flush(cq_chord_finder* finder);

#endif
