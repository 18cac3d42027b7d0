// Musical time and metre.

#ifndef CQ_MUSIC_TIME_H
#define CQ_MUSIC_TIME_H

#include <stdbool.h>
#include <stdint.h>

typedef int64_t cq_ticks;

// Ticks in a quarter note: 64th notes, triplets and quintuplets are all whole numbers.
enum {
  CQ_QUARTER = 960
};

// Tempos are in quarter notes a minute, whatever the metre.
enum {
  CQ_SLOWEST_TEMPO = 4,
  CQ_DEFAULT_TEMPO = 120,
  CQ_FASTEST_TEMPO = 1000
};

// The song position of what is played while no transport rolls.
#define CQ_NOWHERE INT64_MIN

// A time signature. The count is at least 1, and the unit is from 1 to 64.
typedef struct {
  uint8_t count;
  uint8_t unit;
} cq_metre;

static inline cq_ticks cq_floor_to(cq_ticks ticks, cq_ticks step)
{
  return ticks - (ticks % step + step) % step;
}

static inline cq_ticks cq_ceil_to(cq_ticks ticks, cq_ticks step)
{
  return -cq_floor_to(-ticks, step);
}

static inline double cq_seconds_per_tick(double tempo)
{
  return 60.0 / (tempo * CQ_QUARTER);
}

static inline bool cq_metre_equals(cq_metre a, cq_metre b)
{
  return a.count == b.count && a.unit == b.unit;
}

// Whether beats divide in three, as in 6/8.
static inline bool cq_metre_is_compound(cq_metre metre)
{
  return metre.count > 3 && metre.count % 3 == 0;
}

static inline int32_t cq_metre_bar(cq_metre metre)
{
  return metre.count * (4 * CQ_QUARTER / metre.unit);
}

// The beat that one taps: a dotted quarter in 6/8.
static inline int32_t cq_metre_beat(cq_metre metre)
{
  return (cq_metre_is_compound(metre) ? 3 : 1) * (4 * CQ_QUARTER / metre.unit);
}

typedef enum {
  CQ_ACCENT_NONE,
  CQ_ACCENT_SUBDIVISION,
  CQ_ACCENT_DIVISION,
  CQ_ACCENT_BEAT,
  CQ_ACCENT_HALF_BAR,
  CQ_ACCENT_DOWNBEAT,
} cq_accent;

// The metrical weight of a place in the bar.
cq_accent cq_metre_accent(cq_metre metre, int32_t in_bar);

#endif
