// The player's latest keys, and what they do around a beat. Times are on the clock.

#ifndef CQ_BAND_RECENT_KEYS_H
#define CQ_BAND_RECENT_KEYS_H

#include "consequent/base.h"
#include "consequent/event.h"

// A key belongs to a beat's attack if it is at most so much of the beat early, or late.
#define CQ_ATTACK_EARLY 0.15
#define CQ_ATTACK_LATE 0.2

enum {
  CQ_RECENT_KEYS = 64,
  CQ_LOWEST_TUNE = 50,
  CQ_HIGHEST_LEFT_HAND = 62,
};

typedef struct {
  cq_ticks down;
  cq_ticks up; // Or CQ_NEVER
  uint8_t channel;
  uint8_t pitch;
} cq_recent_key;

// Starts zeroed.
typedef struct {
  cq_recent_key ring[CQ_RECENT_KEYS];
  size_t count; // Of all so far
} cq_recent_keys;

void cq_recent_keys_add(cq_recent_keys* keys, cq_recent_key key);

// Of one key, or with a pitch of CQ_PITCHES of all.
void cq_recent_keys_release(cq_recent_keys* keys, cq_ticks now, uint8_t channel, int pitch);

typedef enum {
  CQ_ON_BAR_LINE,
  CQ_IN_MID_BAR,
  CQ_ON_WEAK_BEAT,
  CQ_BAR_PLACES
} cq_bar_place;

// A step at which a chord may change.
typedef struct {
  double start;
  double length;
  int32_t in_bar; // On the notes' timeline
  cq_bar_place place;
} cq_chord_beat;

// The beat of a grid that is nearest to a time.
cq_chord_beat cq_chord_beat_near(const cq_grid* grid, double time);

// The first three are sets of pitch classes.
typedef struct {
  unsigned struck; // In the attack
  unsigned held;   // From before it
  unsigned later;  // Struck in the rest of the beat
  int count;       // Of the attack's keys
  bool is_spread;  // They did not go down together
  int lowest;      // Or CQ_PITCHES
  int highest;     // These three are -1 if there is none
  int highest_held;
  int last;              // The key before the attack
  bool holds_low;        // A key of the left hand is held
  float just_before[12]; // Struck in the last half beat, perhaps ahead of a change
} cq_beat_keys;

// It leaves out the keys above a pitch.
cq_beat_keys cq_keys_at_beat(const cq_recent_keys* keys, cq_chord_beat beat, int highest);

// Adds up how long each pitch class sounds in so many beats before the attack of one. Returns the
// lowest key, or CQ_PITCHES.
int cq_keys_before_beat(const cq_recent_keys* keys, cq_chord_beat beat, int beats,
                        float classes[12]);

// From 0 for a key above the left hand to 1 for one an octave below middle C.
static inline float cq_depth_of(int pitch)
{
  return (float)CQ_CLAMP(CQ_HIGHEST_LEFT_HAND - pitch, 0, 14) / 14;
}

#endif
