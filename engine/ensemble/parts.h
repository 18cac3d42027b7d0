// Decides which parts the ensemble has, with their channels, ranges and instruments.
//
// Playing on several channels gives each channel as many parts as it had notes at once. Playing on
// one gives a quartet, whose top part has that channel and whose others have the next three.

#ifndef CQ_ENSEMBLE_PARTS_H
#define CQ_ENSEMBLE_PARTS_H

#include "consequent/music.h"

#include <stddef.h>

enum {
  CQ_MOST_ENSEMBLE_PARTS = 8
};

// The values of the `instruments` port.
typedef enum {
  CQ_BAND_UNCHANGED, // Whatever is on the channels. The network is told what suits the playing
  CQ_BAND_STRINGS,
  CQ_BAND_CHOIR,
  CQ_BAND_WINDS,
  CQ_BAND_BRASS,
  CQ_BAND_PIANO,
} cq_band;

typedef struct {
  uint8_t channel;
  uint8_t instrument; // The network's class
  int lowest;
  int highest;
  int centre;
  float presence; // The share of the time that it should sound
  float loudness; // Against the top part
} cq_ensemble_part;

typedef struct {
  size_t count;
  float pace;          // The mean length of the playing's notes, in ticks
  bool keeps_channels; // The playing had several
  bool sung;           // The top part has a soprano's range, which even a given melody keeps to
  bool thin;           // It had far fewer notes at once than there are parts
  cq_ensemble_part of[CQ_MOST_ENSEMBLE_PARTS]; // From the bottom up
} cq_ensemble_parts;

// From some notes that are no drums, at least one, and within a range. `tune_low` is where the top
// part's low notes lie, which a quartet's others stay under.
cq_ensemble_parts cq_choose_ensemble_parts(const cq_note* notes, size_t count, cq_band band,
                                           int tune_low, int lowest, int highest);

// The part that would have played a note.
size_t cq_ensemble_part_of(const cq_ensemble_parts* parts, const cq_heard* heard);

#endif
