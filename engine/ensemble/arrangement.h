// What the arranger is asked to write.

#ifndef CQ_ENSEMBLE_ARRANGEMENT_H
#define CQ_ENSEMBLE_ARRANGEMENT_H

#include "ensemble/seating.h"

typedef struct {
  const cq_heard* notes; // By onset
  size_t count;
} cq_passage;

// Onsets are on one timeline. Drums are passed over wherever they are.
typedef struct {
  cq_passage context; // With at least one note that is no drum
  cq_passage line;    // A melody for the phrase, not empty. It gives the entry and the dynamics
  bool leads;         // The top part plays it
  cq_ticks bar_line;  // Any one
  cq_ticks end;
  bool closes;   // With a held chord under the line's last note
  bool on_tonic; // Which is the key's own, after its dominant

  // In a revision the notes before `from` stand, and the later ones may keep their rhythm.
  cq_passage original;
  cq_ticks from;
  bool keeps_rhythm;

  cq_key key;
  uint16_t allowed; // Pitch classes
  uint16_t chord;
  int lowest;
  int highest;
  float density; // From -1 to 1
  float variation;
  cq_band band;
  cq_passage captured[2]; // Each a bar, or empty
  float morph;

  uint64_t seed;
  size_t effort; // How many events it may draw in all. Every bar is drawn once, whatever it costs
} cq_arrangement;

#endif
