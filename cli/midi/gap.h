// Takes some bars out of a file, and puts new music in their place.

#ifndef CQ_MIDI_GAP_H
#define CQ_MIDI_GAP_H

#include "midi/addition.h"

enum {
  CQ_ALL_TRACKS = -1
};

typedef struct {
  const cq_midi_file* whole;
  cq_ticks start;
  cq_ticks end;
  int track;         // The one that is taken out, or CQ_ALL_TRACKS
  cq_midi_file rest; // What stays. It shares all but its notes and controls with `whole`
  bool* replaced;    // As in cq_addition
} cq_gap;

// Takes out the notes that begin in those bars, and their pedals and wheels, unless a part that
// stays shares those. Fills the fields after `track`. Returns false if memory runs out.
bool cq_gap_open(cq_gap* gap);
void cq_gap_free(cq_gap* gap);

// Trims an addition to the gap, and restores the pedals and wheels at its end. Returns false if no
// note is left. A lack of memory shows only when the addition is written.
bool cq_gap_fill(const cq_gap* gap, cq_addition* addition);

#endif
