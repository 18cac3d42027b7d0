// Musical time: ticks, metres, the host's transport, and the grid that relates them.

#ifndef CQ_TIMELINE_H
#define CQ_TIMELINE_H

#include <math.h>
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

// The remainder that is never negative, for a step above 0.
static inline cq_ticks cq_floor_mod(cq_ticks ticks, cq_ticks step)
{
  return (ticks % step + step) % step;
}

static inline cq_ticks cq_floor_to(cq_ticks ticks, cq_ticks step)
{
  return ticks - cq_floor_mod(ticks, step);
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

// Chords change on multiples of this from the bar line: the beat, or a quarter of a longer beat.
static inline int32_t cq_metre_chord_step(cq_metre metre)
{
  return metre.unit <= 4 ? CQ_QUARTER : cq_metre_beat(metre);
}

// The host's clock, as the engine is told of it.

// A point in time since the instance began. Neither field ever runs backwards: the clock's ticks
// go on at the host's tempo through loops and locates, and at the last tempo known while stopped.
typedef struct {
  double seconds;
  cq_ticks ticks;
} cq_moment;

typedef enum {
  CQ_TRANSPORT_UPDATE, // A new tempo or metre, or a corrected bar line
  CQ_TRANSPORT_STOP,   // It stopped, or the host's first word is that it stands still
  CQ_TRANSPORT_RESUME, // It rolls on from where it stopped
  CQ_TRANSPORT_LOCATE, // It moved, or starts from a new place. `song` tells whether it rolls
  CQ_TRANSPORT_LOOP,   // It jumped back without stopping
} cq_transport_change;

// Holds from some moment until the next change.
typedef struct {
  cq_transport_change change;
  cq_ticks song;     // The song position at that moment, or CQ_NOWHERE unless rolling
  cq_ticks bar_line; // The clock's ticks at the start of the bar that holds that moment
  float tempo;
  cq_metre metre;
  bool corrects_tempo; // The tempo has not changed: it was misread until now
} cq_transport;

// Where the beats lie from now on, on the timeline of the notes and on the host's clock. On the
// host's grid `stretch` is 1, and the two bar lines are equal unless a player who was followed
// earlier ran ahead of the clock. So always convert through the grid.
typedef struct {
  cq_ticks bar_line;     // A recent bar line
  double clock_bar_line; // The same, in the clock's ticks
  double stretch;        // Ticks of the clock for each tick of the notes
  float tempo;
  cq_metre metre;
} cq_grid;

static inline cq_ticks cq_grid_to_clock(const cq_grid* grid, cq_ticks ticks)
{
  return llround(grid->clock_bar_line + (double)(ticks - grid->bar_line) * grid->stretch);
}

static inline cq_ticks cq_grid_from_clock(const cq_grid* grid, cq_ticks clock)
{
  return grid->bar_line + llround(((double)clock - grid->clock_bar_line) / grid->stretch);
}

// The first line at or after a time, of those `step` apart from the bar line.
static inline cq_ticks cq_grid_next(const cq_grid* grid, cq_ticks ticks, cq_ticks step)
{
  return grid->bar_line + cq_ceil_to(ticks - grid->bar_line, step);
}

static inline int32_t cq_grid_in_bar(const cq_grid* grid, cq_ticks ticks)
{
  return (int32_t)cq_floor_mod(ticks - grid->bar_line, cq_metre_bar(grid->metre));
}

#endif
