// What the notes so far say of the key, with no look-ahead.

#ifndef CQ_PERCEPTION_KEY_BELIEF_H
#define CQ_PERCEPTION_KEY_BELIEF_H

#include "engine/music/note.h"

// Keys are numbered by tonic: the major ones from 0, the minor ones from 12.
enum {
  CQ_KEYS = 24
};

typedef struct {
  float of[CQ_KEYS]; // The probability of each key at the last note heard
} cq_key_belief;

void cq_key_belief_init(cq_key_belief* belief);

// Reads the note, `voice`, `voice_start` and `under_chord`. Ignores drums.
void cq_key_belief_hear(cq_key_belief* belief, const cq_heard* heard);

// The number of the likeliest key.
int cq_key_belief_best(const cq_key_belief* belief);

#endif
