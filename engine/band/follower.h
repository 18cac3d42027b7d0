// The steps of the chord follower that tools/fit_follower.c takes one by one.

#ifndef CQ_BAND_FOLLOWER_H
#define CQ_BAND_FOLLOWER_H

#include "band/follower_cues.h"

// One network is for a player who gives chords, and the other for a tune alone.
typedef struct {
  const float* of[2]; // By cq_follower_cues.alone
} cq_follower_weights;

// Decides the present beat's chord with other weights than the shipped ones, in order to fit them.
void cq_follower_decide(cq_chord_follower* follower, const cq_follower_weights* weights);

void cq_follower_press(cq_chord_follower* follower, cq_followed_key key);

// Moves on to the beat that a time belongs to.
void cq_follower_advance(cq_chord_follower* follower, cq_ticks now);

#endif
