// What any listener expects of a melody before learning a style.
//
// Temperley's melody model (Music and Probability): a note is near the last, near the middle of the
// range, and fits the key. Narmour's implication-realisation: a small interval implies another
// small one in the same direction, and a leap implies a smaller one back.

#ifndef CQ_MEMORY_EXPECTATION_PRINCIPLES_H
#define CQ_MEMORY_EXPECTATION_PRINCIPLES_H

#include "memory/expectation/history.h"
#include "memory/expectation/mixer.h"

enum {
  CQ_PRINCIPLES = 6
};

// Adds an opinion for each principle, and gives the probability of each move by all of them.
void cq_principles_consult(const cq_history* line, const cq_situation* place, cq_evidence* evidence,
                           cq_row* probabilities);

// Turns probabilities of moves into those of pitches. The principles share out the far leaps.
void cq_principles_spread(const cq_history* line, const cq_situation* place, const cq_row* moves,
                          float pitches[CQ_PITCHES]);

// The probability of each pitch for the first note of a line. It is never learnt, so that no key is
// favoured.
void cq_principles_open(const cq_situation* place, float pitches[CQ_PITCHES]);

#endif
