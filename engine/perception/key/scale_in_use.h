// The mode and the notes that the music is using, once its tonic and third are known.

#ifndef CQ_PERCEPTION_KEY_SCALE_IN_USE_H
#define CQ_PERCEPTION_KEY_SCALE_IN_USE_H

#include "consequent/music.h"

// Every sum fades note by note, like Huron and Parncutt's echoic memory. All zeros at the start.
typedef struct {
  float chroma[12]; // MusiCog's
  float counts[12]; // Notes of each pitch class
  float in_key[12]; // The same, less those that an earlier key left behind
} cq_scale_in_use;

void cq_scale_in_use_hear(cq_scale_in_use* use, const cq_note* note);

// The same sums for a whole piece, from the total length of each pitch class.
cq_scale_in_use cq_scale_in_use_of_piece(const double lengths[12], uint32_t notes);

// The music has moved to a key, numbered as in key_cues.h: forgets the notes foreign to it, except
// the pitch classes whose bits are set in `kept`.
void cq_scale_in_use_modulate(cq_scale_in_use* use, int key, unsigned kept);

// A numbered key with its mode, its scale and MusiCog's confidence.
cq_key cq_scale_in_use_key(const cq_scale_in_use* use, int key);

#endif
