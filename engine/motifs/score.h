// Notes as a score has them, which is what SimFinder works on: with parts, written lengths,
// spelling and fermatas. From MIDI all four are estimated.

#ifndef CQ_MOTIFS_SCORE_H
#define CQ_MOTIFS_SCORE_H

#include "consequent/music.h"

#include <stddef.h>

typedef struct {
  cq_ticks onset;
  int32_t deviation; // As played
  int32_t length;    // Above 0
  uint32_t tag;      // The caller's own
  uint32_t depth;    // How many notes of its voice are struck with it, above it
  int16_t step;      // Its line or space: 7 to an octave, middle C being 35
  uint8_t pitch;
  uint8_t voice; // Below CQ_MOST_VOICES
  bool fermata;
} cq_written;

typedef struct {
  const cq_written* notes; // By onset, then pitch
  size_t count;
} cq_score;

// Writes down all but the drums, into room for `count` notes. The last note of a phrase gets a
// fermata, and a silence too short to be a rest counts toward the note before it.
cq_score cq_score_of_heard(const cq_heard* heard, size_t count, cq_written* notes);

// Sorts notes that are written down already, and sets their depths.
cq_score cq_score_of_written(cq_written* notes, size_t count);

#endif
