// What tools/fit_follower.c needs of the chord follower, besides consequent/band.h.

#ifndef CQ_BAND_FOLLOWER_H
#define CQ_BAND_FOLLOWER_H

#include "band/follower_cues.h"
#include "consequent/band.h"

// In place of the shipped ones: for a player who gives chords, and for a tune alone.
void cq_follower_use_weights(cq_chord_follower* self, const float* chords, const float* tune);

// The key's end may be told ahead of its time.
void cq_follower_press(cq_chord_follower* self, cq_recent_key key);

// At the present beat.
cq_follower_cues cq_follower_present_cues(const cq_chord_follower* self);

#endif
