// Invents tunes as plain as nursery rhymes. Players begin with such tunes, and the scores that may
// be learnt from hold so few that the network would learn them by heart.

#ifndef CQ_TOOLS_FIT_BEAT_NURSERY_H
#define CQ_TOOLS_FIT_BEAT_NURSERY_H

#include "consequent/base.h"
#include "consequent/music.h"

enum {
  NURSERY_NOTES = 160 // The most in a tune
};

// Writes sixteen bars in 4/4, 3/4 or 6/8, and returns the number of notes.
size_t nursery_invent(cq_note notes[NURSERY_NOTES], cq_random* random);

#endif
