// The steps of the chord follower that tools/fit_follower.c takes one by one.

#ifndef CQ_BAND_FOLLOWER_H
#define CQ_BAND_FOLLOWER_H

#include "band/follower_cues.h"

// Decides the present beat's chord with other weights than the shipped ones, in order to fit them.
void cq_follower_decide(cq_chord_follower* follower, const float* weights);

void cq_follower_press(cq_chord_follower* follower, cq_followed_key key);

// Moves on to the beat that a time belongs to.
void cq_follower_advance(cq_chord_follower* follower, cq_ticks now);

#endif
