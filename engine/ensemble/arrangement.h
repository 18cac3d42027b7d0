// What the arranger is asked to write.

#ifndef CQ_ENSEMBLE_ARRANGEMENT_H
#define CQ_ENSEMBLE_ARRANGEMENT_H

#include "ensemble/parts.h"

typedef struct {
  const cq_heard* notes; // By onset
  size_t count;
} cq_passage;

// Onsets are on one timeline. Drums are passed over wherever they are.
typedef struct {
  cq_passage context; // With at least one note that is no drum
  cq_passage line;    // A melody for the phrase, not empty. It gives the entry and the dynamics
  bool leads;         // The top part plays that melody
  cq_ticks bar_line;  // Any one
  cq_ticks end;
  bool closes;   // With a held chord under the melody's last note
  bool on_tonic; // That chord is the tonic, and comes after the dominant

  // In a revision the notes before `from` stand, and the later ones may keep their rhythm.
  cq_passage original;
  cq_ticks from;
  bool keeps_rhythm;

  cq_key key;       // Notes outside it are rare
  uint16_t allowed; // Pitch classes. Others are never played
  uint16_t chord;   // Pitch classes that are favoured, if any
  int lowest;
  int highest;
  float density; // From -1 to 1: from notes twice as long as the player's to half as long
  float variation;
  cq_band band;
  cq_passage captured[2]; // Each a bar, or empty
  float morph;
  uint64_t seed;
} cq_arrangement;

#endif
