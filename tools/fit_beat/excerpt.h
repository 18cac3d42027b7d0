// Some bars of a score in one metre, and a performance of them.

#ifndef CQ_TOOLS_FIT_BEAT_EXCERPT_H
#define CQ_TOOLS_FIT_BEAT_EXCERPT_H

#include "perception/beat/places.h"
#include "tests/support/performer.h"
#include "tools/support/chance.h"

enum {
  EXCERPT_NOTES = 1024,
  // Each press of the sustain pedal is kept as a note of this pitch. It has the onset of the note
  // before it, and the rest of its time as its deviation.
  EXCERPT_PEDAL = 128,
};

typedef struct {
  cq_note notes[EXCERPT_NOTES];
  performer_key keys[2 * EXCERPT_NOTES];
  size_t count;
  cq_beat_feel feel;
  int32_t beat;
  int bar_beats; // 2, 3 or 4, or 0 if the bars are not to be learnt from
} excerpt;

#endif
