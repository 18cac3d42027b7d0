// How the beats of one hypothesis group into bars: a belief over metres and their bar lines.

#ifndef CQ_PERCEPTION_BEAT_BARS_H
#define CQ_PERCEPTION_BEAT_BARS_H

#include "consequent/music.h"
#include "perception/beat/attacks.h"

enum {
  CQ_GROUPINGS = 16,
  CQ_COMPARED_BEATS = 25,
};

// Bars start at the beats whose number leaves `phase` when divided by `beats`.
typedef struct {
  cq_metre metre;
  uint8_t beats;
  uint8_t phase;
  float prior;
} cq_bar_grouping;

// The groupings that are tried for one kind of beat. The guessed metre's come first, if it has that
// beat.
typedef struct {
  cq_bar_grouping of[CQ_GROUPINGS];
  size_t count;
  bool holds_guess;
} cq_bar_groupings;

typedef struct {
  float of[CQ_GROUPINGS];
} cq_bar_belief;

// The beat that is tracked: a quarter or a dotted quarter.
static inline int32_t cq_tracked_beat(bool compound)
{
  return compound ? 3 * CQ_QUARTER / 2 : CQ_QUARTER;
}

static inline bool cq_tracked_as_compound(cq_metre metre)
{
  return metre.unit == 8 && metre.count % 3 == 0;
}

// Duple and triple bars, and those of `guess` if they have this beat and are short enough.
cq_bar_groupings cq_bar_groupings_for(bool compound, cq_metre guess);

// The belief when playing starts at `beat`, or just before it.
cq_bar_belief cq_bars_start(const cq_bar_groupings* groupings, int32_t beat, bool upbeat);

// The belief when nothing is known of the bar lines.
cq_bar_belief cq_bars_unknown(const cq_bar_groupings* groupings);

// Hears an attack on `beat`, with the odds that its accent gives each level. Returns their mean.
float cq_bars_hear(cq_bar_belief* belief, const cq_bar_groupings* groupings, int32_t beat,
                   const float odds[CQ_LEVEL_BEAT + 1]);

// Hears that no attack fell on `beat`.
void cq_bars_rest(cq_bar_belief* belief, const cq_bar_groupings* groupings, int32_t beat);

typedef struct {
  uint32_t steps; // A bit for each step that has an attack
  int direction;  // Of the top line from the first of them
  float accent;
} cq_beat_content;

// The likeliest grouping, given also that bars tend to resemble the one or two before them.
// With `keep_guess`, the best among those of the guessed metre.
const cq_bar_grouping* cq_bars_best(const cq_bar_belief* belief, const cq_bar_groupings* groupings,
                                    const cq_beat_content* beats, size_t beat_count,
                                    bool keep_guess);

// How many beats `beat` lies after its bar line.
static inline int32_t cq_beat_in_bar(const cq_bar_grouping* grouping, int32_t beat)
{
  return (beat + grouping->beats - grouping->phase) % grouping->beats;
}

#endif
