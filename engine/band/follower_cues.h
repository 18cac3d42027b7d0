// What the chord follower knows at a beat, as the inputs of its network.
//
// The network judges one root at a time, and sees every pitch class as an interval above that root.
// So it is the same in all twelve keys.

#ifndef CQ_BAND_FOLLOWER_CUES_H
#define CQ_BAND_FOLLOWER_CUES_H

#include "band/implied.h"
#include "support/perceptron.h"

// Each is a number for every pitch class.
typedef enum {
  CQ_FOLLOW_STRUCK, // In the attack
  CQ_FOLLOW_STRUCK_LOWEST,
  CQ_FOLLOW_STRUCK_HIGHEST,
  CQ_FOLLOW_HELD,        // From before it
  CQ_FOLLOW_JUST_BEFORE, // Struck in the last half beat, perhaps ahead of a change
  CQ_FOLLOW_LAST_BEAT,
  CQ_FOLLOW_LAST_BEATS,
  CQ_FOLLOW_LAST_LOWEST,
  CQ_FOLLOW_LATELY,
  CQ_FOLLOW_WHOLE_PIECE,
  CQ_FOLLOW_ROOT_BEFORE,
  CQ_FOLLOW_ROOT_EARLIER,
  CQ_FOLLOW_ROOTS,
  CQ_FOLLOW_LAST_KEY,
  CQ_FOLLOW_MAJOR_TONIC, // These are from the forecast
  CQ_FOLLOW_MINOR_TONIC,
  CQ_FOLLOW_EXPECTED_ROOT,
  CQ_FOLLOW_EXPECTED_NOW, // The notes of this beat and the next
  CQ_FOLLOW_EXPECTED_SOON,
  CQ_FOLLOW_IMPLIED_ROOT, // These are from cq_implied_guess, under a tune alone
  CQ_FOLLOW_IMPLIED_MINOR,
  CQ_FOLLOW_IMPLIED_BEFORE,
  CQ_FOLLOW_IMPLIED_TONIC,
  CQ_FOLLOW_PROFILES
} cq_follower_profile;

// These are the same for every root.
typedef enum {
  CQ_FOLLOW_ONE,
  CQ_FOLLOW_DOWNBEAT,
  CQ_FOLLOW_HALF_BAR,
  CQ_FOLLOW_LAST_OF_BAR,
  CQ_FOLLOW_IN_THREE,
  CQ_FOLLOW_BEATS_HELD,
  CQ_FOLLOW_JUST_CHANGED,
  CQ_FOLLOW_ACCOMPANIED,
  CQ_FOLLOW_ATTACK_SIZE,
  CQ_FOLLOW_DEPTH,    // Of the attack's lowest key
  CQ_FOLLOW_NEW_BASS, // It is about as low as any key of the last beats
  CQ_FOLLOW_WAS_MINOR,
  CQ_FOLLOW_WAS_DOMINANT,
  CQ_FOLLOW_OPENING,
  CQ_FOLLOW_AS_EXPECTED, // The attack is the forecast one
  CQ_FOLLOW_REPEATS,     // As in cq_implied_guess
  CQ_FOLLOW_LATER_FOUR,  // The bar is in the second half of eight
  CQ_FOLLOW_BAR_OF_FOUR,
  CQ_FOLLOW_SHARED = CQ_FOLLOW_BAR_OF_FOUR + 4
} cq_follower_cue;

enum {
  CQ_FOLLOW_INPUTS = CQ_FOLLOW_SHARED + 12 * CQ_FOLLOW_PROFILES,
  CQ_FOLLOW_UNITS = 48,
  CQ_FOLLOW_QUALITIES = 9,
  CQ_FOLLOW_OUTPUTS = 1 + CQ_FOLLOW_QUALITIES, // A score for the root, then one for each quality
  CQ_FOLLOW_WEIGHTS = CQ_PERCEPTRON_WEIGHTS(CQ_FOLLOW_INPUTS, CQ_FOLLOW_UNITS, CQ_FOLLOW_OUTPUTS),
};

extern const cq_quality cq_followed_qualities[CQ_FOLLOW_QUALITIES];

static inline cq_perceptron cq_follower_network(const float* weights)
{
  return (cq_perceptron){weights, CQ_FOLLOW_INPUTS, CQ_FOLLOW_UNITS, CQ_FOLLOW_OUTPUTS};
}

// What has happened before the present beat. Starts zeroed.
typedef struct {
  cq_chord before;   // The last beat's
  cq_chord earlier;  // The last one with another root than that
  int beats_held;    // Since `before` began
  float lately[12];  // How long each pitch class has sounded,
  float overall[12]; // the same with a longer memory,
  float roots[12];   // and how long each has been the root
  float accompanied; // The share of the latest beats with more than a tune in them
  cq_followed_tune tune;
} cq_follower_past;

// Adds a beat that has ended, with the chord that it was given.
void cq_follower_past_add(cq_follower_past* past, const cq_recent_keys* keys, cq_chord_beat beat,
                          cq_chord chord);

typedef struct {
  float shared[CQ_FOLLOW_SHARED];
  float profiles[CQ_FOLLOW_PROFILES][12];
  cq_beat_keys keys;
  cq_chord expected;
  bool chosen; // The musician chose that chord
  bool alone;  // The player gives only a tune
} cq_follower_cues;

cq_follower_cues cq_follower_cues_of(const cq_follower_past* past, const cq_recent_keys* keys,
                                     const cq_chord_forecast* forecast, cq_chord_beat beat);

// Writes the network's inputs for a root. Returns what the tune's own model has for that root, in
// nats: the network learns only what to add to this.
float cq_follower_inputs(const cq_follower_cues* cues, int root, float inputs[CQ_FOLLOW_INPUTS]);

#endif
