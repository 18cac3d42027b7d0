// Writes down the onsets of one beat, when the beat is known.
//
// It rests on the fuzzy clusters of MusiCog (Maxwell 2014, Algorithm 4.1). Each cluster's centre
// moves towards what is played, while its value, which is what gets written, stays exact. Where
// the thesis takes each note alone, and so mixes tuplets, one division is chosen for the whole
// beat, by its notes and by recent habit. Sequenced input is left as it is.

#ifndef CQ_PERCEPTION_BEAT_QUANTISER_H
#define CQ_PERCEPTION_BEAT_QUANTISER_H

#include "consequent/music.h"

#include <stddef.h>

enum {
  CQ_CLUSTERS = 32,
  CQ_DIVISIONS = 8,
  CQ_ROUNDING_TICKS = 1, // How far a host's frames may put an exact note from its tick
};

// A rhythmic value, in ticks of a beat that is one quarter long.
typedef struct {
  int32_t value;
  float centre;
} cq_cluster;

typedef struct {
  cq_cluster clusters[CQ_CLUSTERS];
  size_t cluster_count;
  float habit[CQ_DIVISIONS]; // How much each division was used of late, up to 1
  float jitter;              // Seconds that the player's onsets scatter by
  float exactness;           // From -1 after a human's beats to 1 after a sequencer's
} cq_quantiser;

// Times count from the start of the beat.
typedef struct {
  int32_t played;
  int32_t written; // The result, from 0 to the start of the next beat
  bool in_chord;   // Struck together with the onset before it
  bool exact;      // A result too: it has no deviation
} cq_onset;

// Starts from the thesis's 20 values, with no habit.
void cq_quantiser_reset(cq_quantiser* quantiser);

// Algorithm 4.1: the value of the cluster that `played` belongs to, which may be a new one.
int32_t cq_quantise_input(cq_quantiser* quantiser, float played);

// `onsets` are in order of time, and there is at least one. `beat` is in ticks.
void cq_quantise_beat(cq_quantiser* quantiser, int32_t beat, float tempo, cq_onset* onsets,
                      size_t count);

#endif
