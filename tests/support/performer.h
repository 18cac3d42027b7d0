// Plays written notes as a human might.

#ifndef CQ_TESTS_SUPPORT_PERFORMER_H
#define CQ_TESTS_SUPPORT_PERFORMER_H

#include "consequent/base.h"
#include "perception/beat/transcriber.h"

// Zero plays like a machine. What is random is given as a standard deviation.
typedef struct {
  double tempo;
  double start;  // Seconds at the first note's onset
  double jitter; // Seconds, for each chord; cut off at two and a half times this
  double spread; // Seconds, for each note of a chord
  double drift;  // The share that the tempo rises by, from the first note to the last
  double rubato; // The share that the tempo wanders by
  double swing;  // The share of a quarter that its second eighth is late by
  double detach; // The share of each note that is left silent
  double touch;  // Of velocity; lengths vary with it, and beats are stressed by a part of it
} performer;

typedef struct {
  double seconds;
  double tempo;
  uint32_t index; // Of its note
  uint8_t channel;
  uint8_t pitch;
  uint8_t velocity; // 0 when the key comes up
} performer_key;

// `notes` are in order. Writes twice as many keys, in order of time.
void performer_play(const performer* player, const cq_note* notes, size_t count, cq_random* random,
                    performer_key* keys);

// A moment on a clock that has run at the default tempo.
cq_moment performer_moment(double seconds);

// Plays the keys on that clock, and flushes after the last. `played` is filled by the keys' index.
void performer_transcribe(cq_transcriber* transcriber, const performer_key* keys, size_t key_count,
                          cq_played* played);

// A transcriber that follows the player, and guesses 4/4 at the default tempo.
cq_transcriber* performer_follower(void);

// 1 if the notes were heard in the rhythm that is written, 2 or 0.5 if in values twice or half as
// long throughout, and else 0.
double performer_rhythm_scale(const cq_note* notes, const cq_played* played, size_t count);

#endif
