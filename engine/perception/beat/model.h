// What the beat tracker has learnt. Most of it is a recurrent network that hears each attack and
// estimates the length and feel of the beat, and where attacks lie in their beat and bar.
//
// The cues pass through one rectified layer into gated recurrent units (GRU), from which all
// estimates are read. tools/fit_beat fits it, and the other constants here.

#ifndef CQ_PERCEPTION_BEAT_MODEL_H
#define CQ_PERCEPTION_BEAT_MODEL_H

#include "perception/beat/cues.h"
#include "perception/beat/places.h"

enum {
  CQ_BEAT_UNITS = 96,
  CQ_BEAT_GATES = 3 * CQ_BEAT_UNITS,
  // Each attack is judged when it comes, and again when each of the next few does.
  CQ_JUDGEMENTS = 3,
  CQ_RHYTHM_BEATS = 5, // Longer notes are counted as this long
};

// How many attacks have come after an attack when it is judged. The first judgement knows only its
// time, the second its keys too, and the last what it led to.
static inline size_t cq_judgement_lag(size_t judgement)
{
  static const uint8_t lags[CQ_JUDGEMENTS] = {0, 1, 3};
  return lags[judgement];
}

typedef struct {
  float places[2 * CQ_ATTACK_PLACES]; // In a simple beat, and then in a compound one
  float bar_beats[CQ_BAR_BEATS];
} cq_judgement;

// Each array holds the scores of one choice, which a softmax turns into probabilities.
typedef struct {
  cq_judgement judgements[CQ_JUDGEMENTS];
  float periods[CQ_FEELS * CQ_PERIODS];
} cq_metre_scores;

enum {
  CQ_METRE_SCORES = sizeof(cq_metre_scores) / sizeof(float)
};

// Each matrix has a row for each of its inputs.
typedef struct {
  float cues[CQ_BEAT_CUES * CQ_BEAT_UNITS];
  float gates[CQ_BEAT_UNITS * CQ_BEAT_GATES];
  float gate_biases[CQ_BEAT_GATES];
  float recurrent[CQ_BEAT_UNITS * CQ_BEAT_GATES];
  float scores[CQ_BEAT_UNITS * CQ_METRE_SCORES];
  float score_biases[CQ_METRE_SCORES];
} cq_beat_weights;

// Learnt from scores and songs.
typedef struct {
  cq_beat_weights network;
  // For simple and compound beats: the chance of the next attack's place, counted from the start
  // of this one's beat, given this one's place.
  float rhythm[2][CQ_ATTACK_PLACES][CQ_RHYTHM_BEATS * CQ_ATTACK_PLACES];
} cq_beat_model;

// Tuned on performances. All are above zero. A weight is the power that a chance is raised to.
typedef enum {
  CQ_TUNED_JITTER,       // Seconds: a free player's scatter about the beat
  CQ_TUNED_RUBATO,       // Seconds that the beat itself shifts in a second
  CQ_TUNED_DRIFT,        // The share that the tempo changes by in a second
  CQ_TUNED_ADAPTATION,   // How fast the three above are scaled to fit the player
  CQ_TUNED_REPEAT,       // The odds that a note value is repeated
  CQ_TUNED_ORNAMENT,     // The chance that an attack has no place of its own
  CQ_TUNED_FIRST_PLACE,  // The weight of the network's first judgement of an attack's place
  CQ_TUNED_SECOND_PLACE, // Of its second
  CQ_TUNED_LAST_PLACE,   // Of its last
  CQ_TUNED_BAR,          // The weight of the last judgement of an attack's beat in the bar
  CQ_TUNED_BAR_NOW,      // The weight of the first, for the latest attack
  CQ_TUNED_BAR_CHANGE,   // The chance, at each attack, that the bars have changed
  CQ_TUNED_PERIOD,       // The weight of the network's estimate of the period, for each second
  CQ_TUNED_FRESH_START,  // The cost of a new phase, as a logarithm
  CQ_TUNED_RECOUNT,      // The same, of counting the past again in other beats
  CQ_TUNED_COUNT,
} cq_tuned;

extern const cq_beat_model cq_beat_learnt;
extern const float cq_beat_tuned[CQ_TUNED_COUNT];

// Has heard nothing when zeroed.
typedef struct {
  cq_cue_history history;
  float state[CQ_BEAT_UNITS];
} cq_beat_network;

// Hears the last attack. Call it once for each, when the next one comes, at `seconds`.
void cq_beat_network_hear(cq_beat_network* self, const cq_attacks* attacks, double seconds,
                          cq_metre_scores* scores);

#endif
