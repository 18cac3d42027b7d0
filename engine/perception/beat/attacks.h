// The latest attacks. An attack is the keys that are struck together.

#ifndef CQ_PERCEPTION_BEAT_ATTACKS_H
#define CQ_PERCEPTION_BEAT_ATTACKS_H

#include "consequent/music.h"

enum {
  CQ_ATTACKS = 48 // How many are remembered
};

enum {
  CQ_ATTACK_KICK = 1,
  CQ_ATTACK_SNARE = 2,
  CQ_ATTACK_CRASH = 4,
  CQ_ATTACK_OTHER_DRUM = 8,
};

typedef struct {
  double seconds;
  cq_pitch_set held;    // Its keys that are still down
  float length_seconds; // Until the latest of its keys came up
  float lift_seconds;   // From it until the pedal was lifted, if `pedal_lifted`
  uint16_t classes;     // A bit for each pitch class
  uint8_t size;
  uint8_t low;
  uint8_t top;
  uint8_t velocity; // Of the loudest key
  uint8_t low_velocity;
  uint8_t drums;      // A bit for each kind
  uint8_t releases;   // How many keys came up before the next attack
  bool pedal_lifted;  // Before the next attack
  bool pedal_pressed; // Likewise
} cq_attack;

// Empty when zeroed.
typedef struct {
  cq_attack ring[CQ_ATTACKS];
  size_t count; // Of all attacks so far, so that each keeps its number
  double last_key_seconds;
  bool pedal_down;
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

// The attack that came `steps` before the last one, or the first if there were fewer.
static inline const cq_attack* cq_attack_back(const cq_attacks* attacks, size_t steps)
{
  return cq_attack_at(attacks, attacks->count > steps ? attacks->count - 1 - steps : 0);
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
void cq_attacks_pedal(cq_attacks* attacks, double seconds, bool down);

#endif
