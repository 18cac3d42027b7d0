// How the musician steers a phrase. All zeros leaves the composer to itself.

#ifndef CQ_PRODUCTION_STEERING_H
#define CQ_PRODUCTION_STEERING_H

#include "consequent/music.h"
#include "memory/journal/journal.h"

// ManuScore's links, with the player's last phrase as their source.
typedef enum {
  CQ_PITCH_LINK_NONE,
  CQ_PITCH_LINK_CONTOUR, // The same ups and downs, repeated if ours is longer
  CQ_PITCH_LINK_GRID,    // Only its pitch classes, or those of `chord`
  CQ_PITCH_LINK_HARMONY, // Drawn toward them, most of all on the beat
} cq_pitch_link;

typedef enum {
  CQ_RHYTHM_LINK_NONE,
  CQ_RHYTHM_LINK_CONTOUR, // Longer and shorter where it was
  CQ_RHYTHM_LINK_GRID,    // The same rhythm
} cq_rhythm_link;

typedef struct {
  // Each from -1 to 1
  float surprise; // From the most familiar to the adventurous
  float density;  // From half to twice the notes
  float fidelity; // From leaving the phrase just played to keeping close to it

  float development; // From 0 to 1: the share of phrases that take up a main motif

  uint8_t lowest;
  uint8_t headroom; // The highest pitch is 127 less this, and never below `lowest`
  cq_key key;       // In place of the heard one, unless its scale is empty
  cq_gesture gesture;
  cq_pitch_link pitch_link;
  cq_rhythm_link rhythm_link;
  uint16_t chord; // Pitch classes held to steer with. With no pitch link they act as a harmony

  const cq_take* rejected; // Latest first. What is like these should grow rarer
  size_t rejected_count;
} cq_steering;

static inline int cq_highest_pitch(const cq_steering* steering)
{
  const int highest = CQ_PITCHES - 1 - steering->headroom;
  return highest > steering->lowest ? highest : steering->lowest;
}

#endif
