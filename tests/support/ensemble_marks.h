// How well some parts are written.

#ifndef CQ_TESTS_SUPPORT_ENSEMBLE_MARKS_H
#define CQ_TESTS_SUPPORT_ENSEMBLE_MARKS_H

#include "consequent/music.h"

#include <stddef.h>

// Sums, which start zeroed. Channels 0 to 3 are soprano, alto, tenor and bass.
typedef struct {
  double notes;
  double in_key;   // A minor key has its leading note too
  double in_range; // Of its singer, as harmony textbooks give it
  double beats;
  double full_beats; // On which three or more parts sound
  double pairs;      // That sound together on a beat
  double consonant;
  double fourths; // Among those
  double moves;   // Of a pair, from one beat to the next
  double consecutives;
} cq_part_writing;

// The notes are by onset, and the beats lie from `start` up to `end`.
void cq_judge_parts(const cq_note* notes, size_t count, cq_key key, cq_ticks start, cq_ticks end,
                    cq_ticks beat, cq_part_writing* sums);

#endif
