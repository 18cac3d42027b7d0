// Hears the form of a piece in its chart: what goes round, what comes back, and what comes next.
//
// These functions keep no state and allocate nothing, so the chart may be copied, rewound or added
// to between calls. Each looks at the bars before number `end`, which should all be complete, and
// its work is bounded by the size of the chart. A bar in which nothing was played counts neither
// for nor against anything, so a player may rest and keep their place.

#ifndef CQ_PERCEPTION_FORM_FORM_H
#define CQ_PERCEPTION_FORM_FORM_H

#include "perception/form/outline.h"

enum {
  CQ_BLUES_BARS = 12
};

typedef enum {
  CQ_NO_CYCLE,
  CQ_CYCLE_LOOP,  // Any chords that go round, from a one-bar vamp to the chorus of a standard
  CQ_CYCLE_BLUES, // Twelve bars
  CQ_CYCLE_AABA,  // Four parts of four, eight or sixteen bars
} cq_cycle_kind;

// The chords that the piece is going round at present.
typedef struct {
  cq_cycle_kind kind;
  int32_t bars;  // In one time round, or 0
  int32_t start; // The number of a bar that began a time round
} cq_cycle;

// A blues or an AABA is known once it has been played through, and a loop half way through its
// second time round.
cq_cycle cq_form_cycle(const cq_chart* chart, int32_t end);

// The same, but `start` counts the outline's bars.
cq_cycle cq_outline_cycle(const cq_outline* outline);

// Whether the twelve bars from `start` on, which must all be there, have the chords of a blues.
bool cq_outline_has_blues(const cq_outline* outline, int start);

// Which bar of a cycle any bar is, past or future, counting from 0.
static inline int32_t cq_cycle_place(cq_cycle cycle, int32_t bar)
{
  return (int32_t)cq_floor_mod(bar - cycle.start, cycle.bars);
}

// The earlier place that the music is likeliest to go on from.
typedef struct {
  int32_t lag;    // Bar `end` takes up the bar so many before it. 0 if there is none
  int shift;      // Transposed by so many semitones, from -5 to 6
  float likeness; // How much of the next four bars' chords that is expected to get right, 0 to 1
} cq_sequel;

cq_sequel cq_form_sequel(const cq_chart* chart, int32_t end);

// The bar before `end` that a bar from `end` on takes up, or -1. It goes round again after `lag`
// bars, and further back in place of a bar in which nothing was played.
int32_t cq_sequel_source(cq_sequel sequel, const cq_chart* chart, int32_t end, int32_t bar);

typedef struct {
  int32_t start; // The number of its first bar
  int32_t bars;
  int32_t first; // The start of the earliest section that it is a return of, or else its own
  int shift;     // Semitones above that one, from -5 to 6
} cq_section;

// Divides the kept bars into sections, in order, and returns how many. The last may be unfinished.
// A section often shows only when it returns, so later calls may divide earlier bars otherwise.
// `first` and `shift` take as long again to find, so they are found only `with_returns`.
int cq_form_sections(const cq_chart* chart, int32_t end, bool with_returns,
                     cq_section sections[CQ_CHART_BARS]);

#endif
