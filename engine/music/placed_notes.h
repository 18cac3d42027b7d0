// A sketch: notes placed by hand on a grid of sixteenths, from a bar line.

#ifndef CQ_MUSIC_PLACED_NOTES_H
#define CQ_MUSIC_PLACED_NOTES_H

#include "engine/music/time.h"

enum {
  CQ_SKETCH_STEP = CQ_QUARTER / 4,
  CQ_MOST_PLACED_NOTES = 128
};

typedef struct {
  uint8_t step;
  uint8_t steps; // Its length. With none it is no note
  uint8_t pitch;
} cq_placed_note;

typedef struct {
  uint8_t count;
  cq_placed_note notes[CQ_MOST_PLACED_NOTES]; // In any order
} cq_placed_notes;

#endif
