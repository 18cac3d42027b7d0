// The main key of a whole piece, from its opening, its time in each key and its close.

#ifndef CQ_PERCEPTION_KEY_MAIN_KEY_H
#define CQ_PERCEPTION_KEY_MAIN_KEY_H

#include "perception/key/key_cues.h"

typedef enum {
  CQ_MAIN_CUE_SHARE,          // Of the notes heard in the key
  CQ_MAIN_CUE_DOMINANT_SHARE, // And in the key a fifth above
  CQ_MAIN_CUE_OPENING,        // Belief in the key early on
  CQ_MAIN_CUE_CLOSE,          // Belief in its tonic now, whatever the third
  CQ_MAIN_CUE_FINAL,          // The last bass note is its tonic
  CQ_MAIN_CUE_HALF_CLOSE,     // Or, in minor, its fifth
  CQ_MAIN_CUE_TRIAD,          // Share of all sound on its tonic and fifth
  CQ_MAIN_CUE_THIRD,          // Its third against the other third
  CQ_MAIN_CUE_SCALE,          // Share of all sound in its scale
  CQ_MAIN_CUE_LEADING_NOTE,   // In minor, where it sets the key apart from its relative
  CQ_MAIN_CUES
} cq_main_cue;

// Writes how much of each cue each key has, of notes that the listener has heard. Some must be
// pitched.
void cq_main_key_cues(const cq_heard* notes, size_t count, float amounts[CQ_KEYS][CQ_MAIN_CUES]);

// With no pitched note it is C major, with no confidence.
cq_key cq_main_key(const cq_heard* notes, size_t count);

#endif
