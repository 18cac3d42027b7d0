// Two-voice exercises in species counterpoint, typed or from the corpus, and judged by Fux's rules.

#ifndef CQ_TESTS_SUPPORT_EXERCISES_H
#define CQ_TESTS_SUPPORT_EXERCISES_H

#include "counterpoint/fux.h"
#include "tests/support/corpus.h"

enum {
  MOST_EXERCISE_NOTES = 128
};

// It points into itself, so it is not to be copied.
typedef struct {
  uint8_t cantus[MOST_EXERCISE_NOTES];
  cq_fux_note notes[MOST_EXERCISE_NOTES];
  uint8_t pitches[MOST_EXERCISE_NOTES];
  cq_faults faults[MOST_EXERCISE_NOTES];
  cq_exercise exercise;
  float score;
} worked_exercise;

// Both are as melody_read takes them. Each note of the cantus is a bar, whatever its length, and in
// the line a bar is four quarters.
void exercise_type(const char* cantus, const char* line, cq_species species, bool below,
                   worked_exercise* worked);

// Reads one of Fux's own from the set "counterpoint". False if it has more than two voices.
bool exercise_read(const cq_corpus* corpus, size_t index, worked_exercise* worked);

// All the rules that some note breaks, and the strict ones among them.
cq_faults faults_of(const cq_faults* faults, size_t count);
cq_faults strict_faults_of(const cq_faults* faults, size_t count);

#endif
