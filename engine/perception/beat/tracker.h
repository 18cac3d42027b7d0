// Follows a player's beat, with no click and no look ahead.
//
// A beam of hypotheses is weighed by timing, by rhythm, and by a network's estimate of the metre.
// Reading an attack again later may give a better answer. The tracker allocates nothing, and its
// work for each key is bounded.

#ifndef CQ_PERCEPTION_BEAT_TRACKER_H
#define CQ_PERCEPTION_BEAT_TRACKER_H

#include "perception/beat/beam.h"

// What is expected before the first note.
typedef struct {
  float tempo;
  cq_metre metre;
  bool swung;
  bool heard; // From this player, and so trusted more than a transport's
} cq_beat_guess;

typedef struct {
  cq_beat_guess guess;
  cq_beam_context context;
  cq_attacks attacks;
  cq_beat_network network;
  cq_beam beam;
} cq_tracker;

// `tuned` must outlive the tracker.
void cq_tracker_start(cq_tracker* self, const float* tuned, cq_beat_guess guess);

// Whether the pause before a key at this time is so long that the tracker must be started again.
bool cq_tracker_is_lost(const cq_tracker* self, double seconds);

// The guess to start again from. It is the old one until a few attacks have been heard.
cq_beat_guess cq_tracker_guess(const cq_tracker* self);

// The key belongs to the last attack afterwards. Tell `attacks` itself of releases and the pedal.
void cq_tracker_key_down(cq_tracker* self, double seconds, uint8_t pitch, uint8_t velocity,
                         bool drum);

// Weighs the last attacks as the end of a phrase. No key may follow.
void cq_tracker_finish(cq_tracker* self, double seconds);

// Favours the present tempo: hypotheses at half or double it keep this share of their weight.
void cq_tracker_commit(cq_tracker* self, float share);

// The place of an attack, as best known now.
typedef struct {
  double seconds; // Of that place, on a smooth beat
  float tempo;
  cq_metre metre;
  int32_t in_bar;
  int32_t interval; // Ticks from the attack before it
} cq_beat_reading;

// `number` is that of an attack that is remembered.
cq_beat_reading cq_tracker_read(const cq_tracker* self, size_t number);

// The beat that is `ahead` beats after the one that holds the last attack, which must exist.
typedef struct {
  double seconds;
  float period;
  float patience; // Seconds that an attack on it may be late
  bool struck;    // The last attack was on it
  bool certain;   // Its time is known well enough to mark it even if no attack is on it
  bool downbeat;
} cq_beat_forecast;

cq_beat_forecast cq_tracker_forecast(const cq_tracker* self, int32_t ahead);

#endif
