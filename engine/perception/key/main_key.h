// The main key of a whole piece, from its opening, its time in each key and its close.

#ifndef CQ_PERCEPTION_KEY_MAIN_KEY_H
#define CQ_PERCEPTION_KEY_MAIN_KEY_H

#include "perception/key/key_cues.h"

enum {
  CQ_MAIN_CUES = 8
};

// Writes how much of each cue each key has, in notes that the listener has heard. Some must be
// pitched.
void cq_main_key_cues(const cq_heard* notes, size_t count, float amounts[CQ_KEYS][CQ_MAIN_CUES]);

// With no pitched note it is C major, with no confidence.
cq_key cq_main_key(const cq_heard* notes, size_t count);

#endif
