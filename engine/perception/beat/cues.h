// Describes each attack to the network, in the terms that tell a musician where the beat is:
// timing, register, touch, note lengths, the pedal, harmony and repetition. Harmony is described
// by intervals, so the key makes no difference.

#ifndef CQ_PERCEPTION_BEAT_CUES_H
#define CQ_PERCEPTION_BEAT_CUES_H

#include "consequent/music.h"
#include "perception/beat/attacks.h"

enum {
  CQ_BEAT_CUES = 136,
  CQ_REPETITION_LAGS = 32, // An attack is compared with so many before it
  CQ_HARMONY_SPANS = 3,
};

// What tends to come once or twice in a bar.
typedef enum {
  CQ_LANDMARK_BASS,
  CQ_LANDMARK_CHORD,
  CQ_LANDMARK_PEDAL,
  CQ_LANDMARK_LONG_NOTE,
  CQ_LANDMARKS,
} cq_landmark;

// What the cues are measured against. Empty when zeroed.
typedef struct {
  struct {
    float log_gap;
    float low;
    float top;
    float velocity;
    float size;
  } usual;
  float classes[CQ_HARMONY_SPANS][12]; // Recent pitch classes, fading at three speeds
  cq_chord chord;
  uint8_t bass;
  struct {
    double seconds;
    float interval_seconds; // Since the one before
  } landmarks[CQ_LANDMARKS];
  uint8_t landmarks_at[CQ_ATTACKS];     // A bit for each, by the attack's number
  float gaps_seconds[CQ_ATTACKS];       // From each attack to the next, likewise
  float repetition[CQ_REPETITION_LAGS]; // How well recent attacks matched those 1, 2, ... before
} cq_cue_history;

// Describes the last attack. Call it once for each, when the next one comes, at `seconds`.
void cq_beat_cues(cq_cue_history* history, const cq_attacks* attacks, double seconds,
                  float cues[CQ_BEAT_CUES]);

#endif
