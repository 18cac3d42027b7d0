// The latest attacks, and how accented each sounds. An attack is the keys struck together.

#ifndef CQ_PERCEPTION_BEAT_ATTACKS_H
#define CQ_PERCEPTION_BEAT_ATTACKS_H

#include "support/perceptron.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  CQ_LEVEL_DOWNBEAT,
  CQ_LEVEL_HALF_BAR,
  CQ_LEVEL_BEAT,
  CQ_LEVEL_DIVISION,
  CQ_LEVEL_LOWER,
  CQ_BEAT_LEVELS,
} cq_level;

enum {
  CQ_ATTACKS = 48,     // How many are remembered
  CQ_ACCENT_REACH = 3, // An accent is judged from this many attacks to each side
  CQ_ACCENT_INPUTS = 12 * (2 * CQ_ACCENT_REACH + 1) + 12,
};

typedef struct {
  double seconds;
  uint64_t held[2];  // A bit for each pitch
  float length;      // Until its last key came up
  float bass_length; // Until its lowest key came up
  float on_beat;     // The chance of that, by its accent alone
  float downbeat;    // Likewise
  uint16_t classes;  // A bit for each pitch class
  uint8_t size;
  uint8_t low;
  uint8_t top;
  uint8_t velocity;
  uint8_t drums; // A bit for each kind
} cq_attack;

// Empty when zeroed.
typedef struct {
  cq_attack ring[CQ_ATTACKS];
  size_t count; // Ever, so that each attack keeps its number
  double last_key;
} cq_attacks;

// Keys this close are struck together (Maxwell 2014, section 4.2), up to a chord's widest spread.
static inline bool cq_struck_together(double seconds, double last_key, double first_key)
{
  return seconds - last_key <= 0.04 && seconds - first_key <= 0.1;
}

static inline const cq_attack* cq_attack_at(const cq_attacks* attacks, size_t number)
{
  return &attacks->ring[number % CQ_ATTACKS];
}

// The number of the oldest attack that is remembered.
static inline size_t cq_attacks_oldest(const cq_attacks* attacks)
{
  return attacks->count > CQ_ATTACKS ? attacks->count - CQ_ATTACKS : 0;
}

// Whether a key at this time would belong to the last attack.
bool cq_attacks_joins(const cq_attacks* attacks, double seconds);

void cq_attacks_key_down(cq_attacks* attacks, double seconds, uint8_t pitch, uint8_t velocity,
                         bool drum);
void cq_attacks_key_up(cq_attacks* attacks, double seconds, uint8_t pitch);

// What is known of an attack and its neighbours at `now`, when the next attack comes.
void cq_accent_inputs(const cq_attacks* attacks, size_t number, double now,
                      float inputs[CQ_ACCENT_INPUTS]);

enum {
  CQ_BEAT_UNITS = 32 // In the hidden layer of each of the tracker's networks
};

static inline cq_perceptron cq_accent_network(const float* weights)
{
  return (cq_perceptron){weights, CQ_ACCENT_INPUTS, CQ_BEAT_UNITS, CQ_BEAT_LEVELS};
}

// Gives the logarithm of each level's probability, and updates the attack's own.
void cq_accent_judge(cq_attacks* attacks, const float* weights, size_t number, double now,
                     float levels[CQ_BEAT_LEVELS]);

#endif
