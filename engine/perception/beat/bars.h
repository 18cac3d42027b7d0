// How the beats of one hypothesis group into bars: a belief over metres and their bar lines.

#ifndef CQ_PERCEPTION_BEAT_BARS_H
#define CQ_PERCEPTION_BEAT_BARS_H

#include "consequent/music.h"
#include "perception/beat/places.h"

enum {
  CQ_LONGEST_BAR = 9, // In beats, of a transport's metre that is tried
  CQ_GROUPINGS = CQ_BAR_BEATS + CQ_LONGEST_BAR,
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

// How well an attack suits each beat of each bar.
typedef struct {
  float usual[CQ_BAR_BEATS]; // In bars of two, three and four beats
  float downbeat;            // In a bar of any other length
  float other_beat;
} cq_bar_evidence;

// The beat that is tracked: a quarter or a dotted quarter.
static inline int32_t cq_tracked_beat(bool compound)
{
  return compound ? 3 * CQ_QUARTER / 2 : CQ_QUARTER;
}

static inline bool cq_tracked_as_compound(cq_metre metre)
{
  return metre.unit == 8 && metre.count % 3 == 0;
}

// Bars of two, three and four beats, and those of `guess` if they have this beat and are short
// enough.
cq_bar_groupings cq_bar_groupings_for(bool compound, cq_metre guess);

// The belief when playing starts at `beat`, or just before it.
cq_bar_belief cq_bars_start(const cq_bar_groupings* groupings, int32_t beat, bool upbeat);

// The belief when nothing is known of the bar lines.
cq_bar_belief cq_bars_unknown(const cq_bar_groupings* groupings);

// The evidence of the network's scores, with each chance raised to the power of `weight`.
cq_bar_evidence cq_bar_evidence_of(const float scores[CQ_BAR_BEATS], float weight);

// Hears an attack within `beat`, after which the bars may change by the chance `change`. Returns
// how well the attack suited the belief.
float cq_bars_hear(cq_bar_belief* belief, const cq_bar_groupings* groupings, int32_t beat,
                   const cq_bar_evidence* evidence, float change);

// The likeliest grouping. With `keep_guess`, the likeliest of the guessed metre.
const cq_bar_grouping* cq_bars_best(const cq_bar_belief* belief, const cq_bar_groupings* groupings,
                                    bool keep_guess);

// How many beats `beat` lies after its bar line.
static inline int32_t cq_beat_in_bar(const cq_bar_grouping* grouping, int32_t beat)
{
  return (beat + grouping->beats - grouping->phase) % grouping->beats;
}

#endif
