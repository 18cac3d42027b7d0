// Lays what the tracker hears on one timeline, phrase after phrase.

#ifndef CQ_PERCEPTION_BEAT_FOLLOWER_H
#define CQ_PERCEPTION_BEAT_FOLLOWER_H

#include "perception/beat/tracker.h"

// An attack's place on the timeline.
typedef struct {
  cq_ticks onset;
  double seconds;
  int32_t in_bar;
  float tempo;
  cq_metre metre;
} cq_beat_mark;

typedef struct {
  cq_beat_mark mark;  // The last one written
  size_t next;        // The number of the first attack that is not written
  float steady_tempo; // For notes: a whole number, which changes once a beat at most
  cq_ticks steady_since;
  cq_tracker tracker;
} cq_follower;

// Starts a phrase. `mark` stays, and the phrase will be placed after it.
void cq_follower_start(cq_follower* self, cq_beat_guess guess);

// Whether an attack has been revised for long enough.
bool cq_follower_is_settled(const cq_follower* self, size_t number, double seconds);

// Moves `mark` to an attack. They are written in order, and one that is written stays.
void cq_follower_write(cq_follower* self, size_t number);

#endif
