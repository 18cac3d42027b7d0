#include "perception/form/sections.h"

#include "consequent/base.h"
#include "perception/form/cycle.h"

#include <math.h>
#include <string.h>

enum {
  PHRASE_BARS = 4
};

// The likeness of each bar to the one `lag` later, summed from the start.
typedef struct {
  float sums[CQ_CHART_BARS + 1];
  int count;
} diagonal;

// The interval between the first roots of two bars, if the bars around them keep to it, or else 0.
static int steady_shift(const uint8_t* intervals, int count, int bar)
{
  int same = 0;
  const int end = CQ_MIN(bar + PHRASE_BARS + 1, count);
  for (int i = CQ_MAX(bar - PHRASE_BARS, 0); intervals[bar] && i < end; ++i) {
    same += intervals[i] == intervals[bar];
  }
  return same > PHRASE_BARS ? intervals[bar] : 0;
}

static void trace(diagonal* line, const cq_outline* outline, int lag)
{
  line->count = outline->count - lag;
  line->sums[0] = 0.0F;
  uint8_t intervals[CQ_CHART_BARS];
  for (int i = 0; i < line->count; ++i) {
    intervals[i] =
        (uint8_t)cq_pitch_class(outline->bars[i + lag].roots[0] - outline->bars[i].roots[0]);
  }
  for (int i = 0; i < line->count; ++i) {
    const cq_bar_outline* early = &outline->bars[i];
    const cq_bar_outline* late = early + lag;
    const int shift = steady_shift(intervals, line->count, i);
    const float plain = cq_chords_likeness(late, early, 0);
    const float moved = shift ? cq_chords_likeness(late, early, shift) : 0.0F;
    line->sums[i + 1] = line->sums[i] + CQ_MAX(plain, moved);
  }
}

// Bars beyond either end are like nothing.
static float mean_of(const diagonal* line, int from, int bars)
{
  return (line->sums[CQ_MIN(from + bars, line->count)] - line->sums[CQ_MAX(from, 0)]) / (float)bars;
}

static void raise_to(float* value, float least)
{
  *value = CQ_MAX(*value, least);
}

// What one lag says of the two bars that it joins.
static void add_starts(cq_section_evidence* evidence, const diagonal* line, int lag, int early)
{
  const float after = mean_of(line, early, PHRASE_BARS);
  const float before = mean_of(line, early - PHRASE_BARS, PHRASE_BARS);
  const float long_after = mean_of(line, early, 2 * PHRASE_BARS);
  const float long_before = mean_of(line, early - 2 * PHRASE_BARS, 2 * PHRASE_BARS);
  const float rise = mean_of(line, early, 1) - mean_of(line, early - 1, 1);
  const float starts = after * after * CQ_MAX(rise, 0.0F);
  const float ends = before * before * CQ_MAX(-rise, 0.0F);
  const float change = after * after - before * before;
  for (int bar = early; bar <= early + lag && bar < line->count + lag; bar += lag) {
    float* cues = evidence->starts[bar];
    raise_to(&cues[CQ_START_CUE_BEST_START], starts * (1.0F - before));
    raise_to(&cues[CQ_START_CUE_BEST_END], ends * (1.0F - after));
    raise_to(&cues[CQ_START_CUE_LONG_START], starts * long_after * long_after);
    raise_to(&cues[CQ_START_CUE_LONG_END], ends * long_before * long_before);
    cues[CQ_START_CUE_STRUCTURE] += change * change;
  }
  if (early == 0 && lag < line->count + lag) {
    evidence->starts[lag][CQ_START_CUE_OPENING] = after * after;
  }
  if (lag == 2 || lag == PHRASE_BARS) {
    const int bar = CQ_MIN(early + lag, line->count + lag - 1);
    raise_to(&evidence->starts[bar][CQ_START_CUE_RUNS_ON], after * after);
  }
}

static void add_returns(cq_section_evidence* evidence, const diagonal* line, int lag, int early)
{
  const int longest = CQ_MIN(CQ_MIN(lag, CQ_LONGEST_SECTION), line->count - early);
  for (int bars = 1; bars <= longest; ++bars) {
    const float likeness = (line->sums[early + bars] - line->sums[early]) / (float)bars;
    raise_to(&evidence->returns[early][bars - 1], likeness);
    raise_to(&evidence->returns[early + lag][bars - 1], likeness);
  }
  if (lag <= CQ_LONGEST_SECTION / 2) {
    evidence->halves[early][lag - 1] = mean_of(line, early, lag);
  }
}

// How differently the four bars before and after a bar line share their time among roots.
static float new_chords(const cq_outline* outline, int bar)
{
  int balance[12] = {0};
  for (int i = CQ_MAX(bar - PHRASE_BARS, 0); i < CQ_MIN(bar + PHRASE_BARS, outline->count); ++i) {
    for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; ++sample) {
      balance[outline->bars[i].roots[sample]] += i < bar ? -1 : 1;
    }
  }
  int sum = 0;
  for (int root = 0; root < 12; ++root) {
    sum += balance[root] < 0 ? -balance[root] : balance[root];
  }
  return (float)sum / (2 * PHRASE_BARS * CQ_OUTLINE_SAMPLES);
}

static void add_harmony(float cues[CQ_START_CUES], const cq_outline* outline, int bar)
{
  const cq_bar_outline* now = &outline->bars[bar];
  const cq_bar_outline* before = now - 1;
  const int last = CQ_OUTLINE_SAMPLES - 1;
  const int tonic = now->bar->key.tonic;
  cues[CQ_START_CUE_NEW_CHORDS] = new_chords(outline, bar);
  cues[CQ_START_CUE_CHORD_CHANGE] = (float)(now->triads[0] != before->triads[last]);
  cues[CQ_START_CUE_HELD_BEFORE] = bar > 1 ? cq_chords_likeness(before, before - 1, 0) : 0.0F;
  cues[CQ_START_CUE_ON_TONIC] = (float)(now->roots[0] == tonic);
  cues[CQ_START_CUE_AFTER_DOMINANT] = (float)(before->roots[last] == (tonic + 7) % 12);
}

void cq_section_evidence_gather(cq_section_evidence* evidence, const cq_outline* outline)
{
  memset(evidence, 0, sizeof *evidence);
  for (int lag = 1; lag < outline->count; ++lag) {
    diagonal line;
    trace(&line, outline, lag);
    for (int early = 0; early < line.count; ++early) {
      add_starts(evidence, &line, lag, early);
      add_returns(evidence, &line, lag, early);
    }
  }
  for (int bar = 1; bar < outline->count; ++bar) {
    float* cues = evidence->starts[bar];
    cues[CQ_START_CUE_STRUCTURE] =
        3.0F * sqrtf(cues[CQ_START_CUE_STRUCTURE] / (float)outline->count);
    add_harmony(cues, outline, bar);
  }
}

void cq_section_cues(const cq_section_evidence* evidence, const cq_outline* outline, int start,
                     int bars, float cues[CQ_SECTION_CUES])
{
  memset(cues, 0, CQ_SECTION_CUES * sizeof *cues);
  if (start > outline->origin) {
    memcpy(cues + CQ_SECTION_CUE_START, evidence->starts[start], sizeof evidence->starts[start]);
  }
  // The last section may be unfinished, so a short one counts as having the commonest length.
  const int usual = 2 * PHRASE_BARS;
  const int length = start + bars == outline->count && bars < usual ? usual : bars;
  cues[CQ_SECTION_CUE_LENGTH + length - 1] = 1.0F;
  cues[CQ_SECTION_CUE_FIRST + length - 1] = (float)(start == outline->origin);
  const float phrases = (float)bars / PHRASE_BARS;
  const float returns = evidence->returns[start][bars - 1];
  cues[CQ_SECTION_CUE_RETURNS] = phrases * returns;
  cues[CQ_SECTION_CUE_RETURNS_WHOLE] = phrases * returns * returns * returns * returns;
  cues[CQ_SECTION_CUE_HALVES] = bars % 2 ? 0.0F : phrases * evidence->halves[start][bars / 2 - 1];
  cues[CQ_SECTION_CUE_BLUES] =
      (float)(bars == CQ_BLUES_BARS && cq_outline_has_blues(outline, start));
}
