#include "perception/form/sections.h"

#include "consequent/base.h"

#include <string.h>

enum {
  PHRASE_BARS = 4
};

// The likeness of each bar to the one `lag` later, summed from the start.
typedef struct {
  float sums[CQ_CHART_BARS + 1];
  int count;
} diagonal;

// Bars beyond either end have a likeness of 0.
static float mean_of(const diagonal* line, int from, int bars)
{
  return (line->sums[CQ_MIN(from + bars, line->count)] - line->sums[CQ_MAX(from, 0)]) / (float)bars;
}

static void raise_to(float* value, float least)
{
  *value = CQ_MAX(*value, least);
}

// What one lag says of the two bars that it joins.
static void add_evidence(cq_section_evidence* evidence, const diagonal* line, int lag, int early)
{
  const float after = mean_of(line, early, PHRASE_BARS);
  const float before = mean_of(line, early - PHRASE_BARS, PHRASE_BARS);
  const float start = after * mean_of(line, early, 2 * PHRASE_BARS);
  const float end = before * mean_of(line, early - 2 * PHRASE_BARS, 2 * PHRASE_BARS);
  const float rise = mean_of(line, early, 1) - mean_of(line, early - 1, 1);
  const int longest = CQ_MIN(CQ_MIN(lag, CQ_LONGEST_SECTION), line->count - early);
  for (int bar = early; bar <= early + lag; bar += lag) {
    raise_to(&evidence->starts[bar], start * start * rise);
    raise_to(&evidence->ends[bar], end * end * -rise);
    evidence->changes[bar] += (after - before) * (after - before);
    for (int bars = 1; bars <= longest; ++bars) {
      raise_to(&evidence->returns[bar][bars - 1], mean_of(line, early, bars));
    }
  }
}

// A bar is also compared in another key, if most of the bars around it have moved as far.
static float likeness_in_any_key(const cq_outline* outline, int bar, int lag)
{
  const cq_bar_outline* bars = outline->bars;
  const int shift = cq_pitch_class(bars[bar + lag].roots[0] - bars[bar].roots[0]);
  const int end = CQ_MIN(bar + PHRASE_BARS + 1, outline->count - lag);
  int same = 0;
  for (int i = CQ_MAX(bar - PHRASE_BARS, 0); shift && i < end; ++i) {
    same += cq_pitch_class(bars[i + lag].roots[0] - bars[i].roots[0]) == shift;
  }
  return cq_chords_likeness(&bars[bar + lag], &bars[bar], same > PHRASE_BARS ? shift : 0);
}

void cq_section_evidence_gather(cq_section_evidence* evidence, const cq_outline* outline)
{
  memset(evidence, 0, sizeof *evidence);
  for (int lag = 1; lag < outline->count; ++lag) {
    diagonal line = {.count = outline->count - lag};
    for (int i = 0; i < line.count; ++i) {
      line.sums[i + 1] = line.sums[i] + likeness_in_any_key(outline, i, lag);
    }
    for (int early = 0; early < line.count; ++early) {
      add_evidence(evidence, &line, lag, early);
    }
  }
}

// What speaks for or against any section's starting at a bar after the first.
static void describe_start(const cq_section_evidence* evidence, const cq_outline* outline, int bar,
                           float* cues)
{
  const cq_bar_outline* now = &outline->bars[bar];
  const int tonic = now->bar->key.tonic;
  const int end = CQ_MIN(bar + PHRASE_BARS, outline->count);
  const float like_opening = cq_passage_likeness(outline, bar, end, bar, 0);
  const float loop_goes_on = fmaxf(cq_passage_likeness(outline, bar, end, 2, 0),
                                   cq_passage_likeness(outline, bar, end, PHRASE_BARS, 0));
  *cues++ = evidence->starts[bar];
  *cues++ = evidence->ends[bar];
  *cues++ = 3 * sqrtf(evidence->changes[bar] / (float)outline->count);
  *cues++ = like_opening * like_opening;
  *cues++ = loop_goes_on * loop_goes_on;
  *cues++ = cq_passage_likeness(outline, bar - 1, bar, 1, 0); // A chord was held for two bars
  *cues++ = (float)(now->roots[0] == tonic);
  *cues = (float)(now[-1].roots[CQ_OUTLINE_SAMPLES - 1] == (tonic + 7) % 12);
}

void cq_section_cues(const cq_section_evidence* evidence, const cq_outline* outline, int start,
                     int bars, float cues[CQ_SECTION_CUES])
{
  memset(cues, 0, CQ_SECTION_CUES * sizeof *cues);
  // There is a cue for each length, and another for each length of an introduction. The last
  // section may be unfinished, so a short one counts as having the commonest length.
  const int usual = 2 * PHRASE_BARS;
  const int length = start + bars == outline->count && bars < usual ? usual : bars;
  cues[length - 1] = 1.0F;
  cues[CQ_LONGEST_SECTION + length - 1] = (float)(start == outline->origin);
  cues += 2 * CQ_LONGEST_SECTION;

  const float phrases = (float)bars / PHRASE_BARS;
  const float returns = evidence->returns[start][bars - 1];
  const float halves = cq_passage_likeness(outline, start + bars / 2, start + bars, bars / 2, 0);
  *cues++ = phrases * returns * returns * returns * returns;
  *cues++ = bars % 2 ? 0.0F : phrases * halves;
  *cues++ = (float)(bars == CQ_BLUES_BARS && cq_outline_has_blues(outline, start));
  if (start > outline->origin) {
    describe_start(evidence, outline, start, cues);
  }
}
