// The listener's stage that gives each note its chord.
//
// A note waits until its bar has ended. Drums get no chord.

#ifndef CQ_PERCEPTION_CHORDS_CHORD_FINDER_H
#define CQ_PERCEPTION_CHORDS_CHORD_FINDER_H

#include "perception/heard_queue.h"

typedef struct {
  cq_heard_queue queue;
  cq_ticks ends[CQ_PITCHES]; // Of each pitch's last settled note
} cq_chord_finder;

void cq_chord_finder_init(cq_chord_finder* finder);

// Take every note that `next` has after each call of `hear` or `flush`.
void cq_chord_finder_hear(cq_chord_finder* finder, const cq_heard* heard);
void cq_chord_finder_flush(cq_chord_finder* finder);
bool cq_chord_finder_next(cq_chord_finder* finder, cq_heard* heard);

#endif
