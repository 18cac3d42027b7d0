// The tracker's terms for where an attack lies, and for how long a beat is.

#ifndef CQ_PERCEPTION_BEAT_PLACES_H
#define CQ_PERCEPTION_BEAT_PLACES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// How a beat divides.
typedef enum {
  CQ_FEEL_STRAIGHT,
  CQ_FEEL_COMPOUND,
  CQ_FEEL_SWUNG,
  CQ_FEELS,
} cq_beat_feel;

enum {
  CQ_STEPS = 24,            // In a beat
  CQ_ATTACK_PLACES = 12,    // The steps of a beat that an attack may fall on
  CQ_BAR_BEATS = 2 + 3 + 4, // Each beat of a bar of two, of three and of four
  CQ_PERIODS = 25,          // Lengths of a beat, from a quarter of a second to two seconds
  CQ_PERIODS_IN_DOUBLING = 8,
};

// The step of each place: 32nds and sextuplets in a simple beat, 32nds in a compound one.
static inline int cq_place_step(bool compound, int place)
{
  static const uint8_t simple[CQ_ATTACK_PLACES] = {0, 3, 4, 6, 8, 9, 12, 15, 16, 18, 20, 21};
  return compound ? 2 * place : simple[place];
}

// The place at a step of a beat, or the last one before it.
static inline int cq_step_place(bool compound, int step)
{
  static const uint8_t simple[CQ_STEPS] = {0, 0, 0, 1, 2, 2, 3, 3, 4,  5,  5,  5,
                                           6, 6, 6, 7, 8, 8, 9, 9, 10, 11, 11, 11};
  return compound ? step / 2 : simple[step];
}

// Where the first beat of a bar of two, three or four lies among the CQ_BAR_BEATS.
static inline int cq_first_bar_beat(int beats)
{
  return beats * (beats - 1) / 2 - 1;
}

// Where a beat's length lies among the periods, and back.
static inline float cq_period_index(float seconds)
{
  return CQ_PERIODS_IN_DOUBLING * log2f(4.0F * seconds);
}

static inline float cq_period_seconds(float index)
{
  return exp2f(index / CQ_PERIODS_IN_DOUBLING) / 4.0F;
}

#endif
