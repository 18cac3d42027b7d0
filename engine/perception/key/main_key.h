// The main key of a piece, as a running tally of its opening, its time in each key and its close.

#ifndef CQ_PERCEPTION_KEY_MAIN_KEY_H
#define CQ_PERCEPTION_KEY_MAIN_KEY_H

#include "perception/key/key_belief.h"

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

extern const float cq_main_key_weights[CQ_MAIN_CUES];

// All zeros at the start.
typedef struct {
  double shares[CQ_KEYS];
  double lengths[12];
  float opening[CQ_KEYS];
} cq_main_key;

// Call it after `belief` has heard the same pitched note.
void cq_main_key_hear(cq_main_key* tally, const cq_key_belief* belief, const cq_note* note);

// These two need at least one note. Keys are numbered as in key_cues.h.
void cq_main_key_cues(const cq_main_key* tally, const cq_key_belief* belief, int key,
                      float amounts[CQ_MAIN_CUES]);
int cq_main_key_best(const cq_main_key* tally, const cq_key_belief* belief);

#endif
