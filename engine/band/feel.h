// How the player has been playing, as far as a band would fit itself to that.

#ifndef CQ_BAND_FEEL_H
#define CQ_BAND_FEEL_H

#include "consequent/music.h"

typedef struct {
  float swing; // As from cq_swing_of
  float tempo;
  float velocity; // The mean of the last two bars
  float busyness; // The tune's notes in a beat, in the last bar
  int lowest;     // Chords have most room from this pitch to CQ_CHORD_SPAN above it
  uint8_t channel;
} cq_feel;

enum {
  CQ_CHORD_SPAN = 15,
  CQ_USUAL_VELOCITY = 80
};

// From the player's notes of the last eight bars before a time. They come by onset.
cq_feel cq_feel_at(const cq_heard* notes, size_t count, cq_ticks time, cq_metre metre);

#endif
