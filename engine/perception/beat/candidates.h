// The hypotheses that compete for the next beam. Of those that are much alike, the best stays.

#ifndef CQ_PERCEPTION_BEAT_CANDIDATES_H
#define CQ_PERCEPTION_BEAT_CANDIDATES_H

#include "perception/beat/model.h"
#include "perception/beat/pulse.h"

enum {
  CQ_MOST_CANDIDATES = 768,
  CQ_PERIOD_CLASSES = 64, // Sixteen to each doubling
};

// A hypothesis that may join the next beam.
typedef struct {
  float weight;
  cq_pulse pulse;
  uint8_t parent;
  uint8_t steps;
  uint8_t place;
  uint8_t feel;
  bool steady;
  bool fresh;  // It takes this attack as a beat, whatever came before
  float ratio; // Above 0 if its past is to be counted again, in this many beats for each old one
  bool exact;
} cq_beam_candidate;

typedef struct {
  cq_beam_candidate of[CQ_MOST_CANDIDATES];
  size_t count;
  uint16_t slots[CQ_FEELS][2][CQ_BEAT_PLACES][CQ_PERIOD_CLASSES]; // An index into `of`, from 1
} cq_candidates;

void cq_candidates_clear(cq_candidates* all);

// What has no hope, or a beat too fast or slow to tap, is left out. If there is no room, the
// lighter half goes.
void cq_candidates_offer(cq_candidates* all, const cq_beam_candidate* offered);

// Keeps every fresh start and recount, and then the heaviest.
void cq_candidates_keep(cq_candidates* all, size_t most);

#endif
