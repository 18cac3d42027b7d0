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

// The values of the `changes` control.
typedef enum {
  CQ_CHANGES_FOLLOW,      // The piece's own chords and form
  CQ_CHANGES_VARY,        // Substitutions within them
  CQ_CHANGES_NEW_SECTION, // By turns a contrasting section that leads back, and the piece's own
} cq_changes;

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
  cq_ticks gesture_length; // What it spans from the entry, or 0 for the phrase
  cq_pitch_link pitch_link;
  cq_rhythm_link rhythm_link;
  cq_chord chord; // Held to steer with, or none
  cq_changes changes;

  const cq_take* rejected; // Latest first. What is like these should grow rarer
  size_t rejected_count;
} cq_steering;

static inline int cq_highest_pitch(const cq_steering* steering)
{
  const int highest = CQ_PITCHES - 1 - steering->headroom;
  return highest > steering->lowest ? highest : steering->lowest;
}

static inline bool cq_has_gesture(const cq_steering* steering)
{
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    if (steering->gesture.pitches[i]) {
      return true;
    }
  }
  return false;
}

#endif
