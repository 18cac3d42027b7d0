// Chords as a harmony book makes them, for where neither the piece nor memory supplies one.
#ifndef CQ_PRODUCTION_CHORDS_VOCABULARY_H
#define CQ_PRODUCTION_CHORDS_VOCABULARY_H

#include "consequent/base.h"
#include "music/chart.h"

// The kind of chords that a piece has.
typedef struct {
  cq_key key;
  bool sevenths;   // Most of its chords have one
  bool chromatic;  // It borrows chords from outside its key
  float adventure; // From 0 to 1: how readily a substitute may do so
} cq_vocabulary;

// From the last bars of a chart before `end`.
cq_vocabulary cq_vocabulary_of(const cq_chart* chart, int32_t end, cq_key key);

// The chord on a degree of the key, the tonic being 0.
cq_chord cq_diatonic_chord(const cq_vocabulary* vocabulary, int degree);

// The major chord or dominant seventh a fifth above another chord's root.
cq_chord cq_dominant_of(const cq_vocabulary* vocabulary, cq_chord chord);

// Another chord that does the work of this one before `next`, or the same if there is none.
cq_chord cq_substitute_chord(const cq_vocabulary* vocabulary, cq_chord chord, cq_chord next,
                             cq_random* random);

// Writes a chord for each of so many bars, whose last leads to `goal`. A contrasting progression
// opens away from the tonic and from `goal`, and stays away.
void cq_invent_progression(const cq_vocabulary* vocabulary, bool contrasting, cq_chord goal,
                           cq_random* random, cq_chord* chords, int count);

#endif
