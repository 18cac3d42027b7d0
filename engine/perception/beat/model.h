// What the beat tracker has learnt. tools/fit_beat fits it.

#ifndef CQ_PERCEPTION_BEAT_MODEL_H
#define CQ_PERCEPTION_BEAT_MODEL_H

#include "perception/beat/network.h"

enum {
  CQ_RHYTHM_BEATS = 5 // Longer notes are counted as this long
};

// Learnt from scores and songs.
typedef struct {
  cq_beat_weights network;
  // For simple and compound beats: the chance of the next attack's place, counted from the start
  // of this one's beat, given this one's place.
  float rhythm[2][CQ_BEAT_PLACES][CQ_RHYTHM_BEATS * CQ_BEAT_PLACES];
} cq_beat_model;

// Tuned on performances. All are above zero. A weight is the power that a chance is raised to.
typedef enum {
  CQ_TUNED_JITTER,       // Seconds: a free player's scatter about the beat
  CQ_TUNED_RUBATO,       // Seconds that the beat itself shifts in a second
  CQ_TUNED_DRIFT,        // The share that the tempo changes by in a second
  CQ_TUNED_ADAPTATION,   // How fast the three above are scaled to fit the player
  CQ_TUNED_REPEAT,       // The odds that a note value is repeated
  CQ_TUNED_RECALL,       // The odds that a place is left as it was last time
  CQ_TUNED_ORNAMENT,     // The chance that an attack has no place of its own
  CQ_TUNED_FIRST_PLACE,  // The weight of the network's first judgement of an attack's place
  CQ_TUNED_SECOND_PLACE, // Of its second
  CQ_TUNED_LAST_PLACE,   // Of its last
  CQ_TUNED_BAR,          // The weight of the last judgement of an attack's beat in the bar
  CQ_TUNED_BAR_NOW,      // The weight of the first, for the latest attack
  CQ_TUNED_BAR_CHANGE,   // The chance, at each attack, that the bars have changed
  CQ_TUNED_PERIOD,       // The weight of the network's estimate of the period, for each second
  CQ_TUNED_PERIOD_NOW,   // The weight of its latest estimate
  CQ_TUNED_FRESH_START,  // The cost of a new tempo or phase, as a logarithm
  CQ_TUNED_RECOUNT,      // The same, of counting the past again in other beats
  CQ_TUNED_COUNT,
} cq_tuned;

extern const cq_beat_model cq_beat_learnt;
extern const float cq_beat_tuned[CQ_TUNED_COUNT];

#endif
