// The bars that a piece is likely to go on with, by its own form or else by the style and memory.

#ifndef CQ_BAND_OUTLOOK_H
#define CQ_BAND_OUTLOOK_H

#include "band/band_bar.h"

enum {
  CQ_OUTLOOK_BARS = 4
};

typedef struct {
  const cq_chart* chart; // What was played before `start`, or the latest of that
  cq_layers layers;
  cq_key fixed; // The key that the controls fix, if any
  uint64_t seed;
  cq_grid grid;
  cq_ticks first_note; // Of the piece
  cq_ticks start;      // Of the first bar that is wanted
} cq_outlook_request;

typedef struct {
  cq_band_bar bars[CQ_OUTLOOK_BARS]; // Their chords are none where nothing is expected
  cq_chord_forecast forecast;        // The same beat by beat, for the follower
  bool rests;                        // The player rested in the first bar the last time round
} cq_outlook;

cq_outlook cq_outlook_at(const cq_outlook_request* request);

#endif
