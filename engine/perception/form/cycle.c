// Finds the chords that a piece is going round: a blues, an AABA or any other loop.

#include "perception/form/form.h"

#include "consequent/base.h"

enum {
  LONGEST_CYCLE = 72, // A 64-bar standard with a tag
  LONGEST_INTRO = 8,
  FEWEST_LOOPED_BARS = 4, // Two bars of one chord are not yet a vamp
};

// Players vary and the listener errs, so passages this alike count as the same.
static const float same_passage = 0.7F;

// How far back the chords have been those of `lag` bars before.
typedef struct {
  int bars;
  float likeness; // The mean over them
} repetition;

static repetition repetition_at(const cq_outline* outline, int lag)
{
  // Going back, the search stops once the likeness has fallen by a few wrong bars' worth.
  const float tolerance = 1.5F + (float)lag / 16;
  repetition found = {0};
  float gain = 0.0F;
  float most = 0.0F;
  int compared = 0;
  for (int i = outline->count - 1; i - lag >= outline->origin && gain > most - tolerance; --i) {
    if (outline->bars[i].silent || outline->bars[i - lag].silent) {
      continue;
    }
    gain += cq_chords_likeness(&outline->bars[i], &outline->bars[i - lag], 0) - same_passage;
    ++compared;
    if (gain > most) {
      most = gain;
      found = (repetition){outline->count - i, same_passage + gain / (float)compared};
    }
  }
  return found;
}

// Whether a part of a loop goes round nearly as well as the whole. One stray bar, which differs
// both from the time before and from the time after, does not make the loop longer.
static bool goes_round_too(const cq_outline* outline, int start, int part, repetition whole)
{
  static const float nearly = 0.06F;
  const float stray_bar = 2.1F / (float)(outline->count - start - part);
  const float likeness = cq_passage_likeness(outline, start + part, outline->count, part, 0.0F);
  return likeness >= same_passage && likeness >= whole.likeness - CQ_MAX(nearly, stray_bar);
}

// Whether a loop that has been traced back to `start` really began with the piece: only its opening
// bars were played or heard otherwise, or something came in between.
static bool opens_piece(const cq_outline* outline, int start, int period)
{
  const int origin = outline->origin;
  const int lag = (int)cq_ceil_to(start - origin, period);
  const int end = CQ_MIN(origin + lag + period, outline->count);
  // Less than one time round before the loop may be an introduction, so it must be very alike.
  const float least = lag > period ? same_passage : 0.9F;
  return start - origin < CQ_MIN(period / 2, FEWEST_LOOPED_BARS) ||
         cq_passage_likeness(outline, origin + lag, end, lag, 0.0F) > least;
}

// Takes the period that explains most bars best, or a part of it that does as well.
static cq_cycle find_loop(const cq_outline* outline)
{
  repetition all[LONGEST_CYCLE + 1];
  int best = 0;
  float most = 0.0F;
  for (int lag = 1; lag <= LONGEST_CYCLE; ++lag) {
    const repetition found = all[lag] = repetition_at(outline, lag);
    const int explained = found.bars + CQ_MIN(lag, found.bars);
    const float worth = (float)explained * (found.likeness - same_passage);
    if (2 * found.bars >= lag && found.bars >= 2 && found.bars + lag >= FEWEST_LOOPED_BARS &&
        worth > most) {
      most = worth;
      best = lag;
    }
  }
  if (!best) {
    return (cq_cycle){0};
  }
  const int start = outline->count - all[best].bars - best;
  int period = 1;
  while (period < best && (best % period || !goes_round_too(outline, start, period, all[best]))) {
    ++period;
  }
  return (cq_cycle){CQ_CYCLE_LOOP, period,
                    opens_piece(outline, start, period) ? outline->origin : start};
}

// Whether either half of a bar starts with a root in a set of degrees above the tonic.
static bool has_degree(const cq_bar_outline* bar, int tonic, unsigned degrees)
{
  const int middle = CQ_OUTLINE_SAMPLES / 2;
  return (bar->triads[0] && cq_has_class(degrees, bar->roots[0] - tonic)) ||
         (bar->triads[middle] && cq_has_class(degrees, bar->roots[middle] - tonic));
}

// Whether up to twelve bars from `start` on keep to a blues, be it plain, minor or a jazz player's.
static bool keeps_to_blues(const cq_outline* outline, int start, int tonic)
{
  enum {
    I = 1U << 0U,
    II = 1U << 2U,
    III = 1U << 4U,
    IV = 1U << 5U,
    SHARP_IV = 1U << 6U,
    V = 1U << 7U,
    FLAT_VI = 1U << 8U,
    FLAT_VII = 1U << 10U,
    ANY = 0xFFFU,
  };
  static const unsigned usual[CQ_BLUES_BARS] = {
      I,      ANY,     I,  I, IV, IV | SHARP_IV | FLAT_VII, I | III, ANY, II | V | FLAT_VI,
      IV | V, I | III, ANY};
  // Each of the three lines must start as usual. One other bar may differ.
  int faults = 0;
  for (int i = 0; i < CQ_BLUES_BARS && start + i < outline->count; ++i) {
    const cq_bar_outline* bar = &outline->bars[start + i];
    if (!bar->silent && usual[i] != ANY && !has_degree(bar, tonic, usual[i])) {
      faults += i % 4 ? 1 : 2;
    }
    faults += i % 4 == 0 && i > 0 && bar->triads[0] && bar->roots[0] == tonic;
  }
  return faults < 2;
}

bool cq_outline_has_blues(const cq_outline* outline, int start)
{
  const cq_bar_outline* bars = &outline->bars[start];
  const int tonic = bars[0].roots[0];
  return bars[0].triads[0] && !bars[4].silent && !bars[8].silent && bars[4].roots[0] != tonic &&
         keeps_to_blues(outline, start, tonic);
}

// Whether the bars since a first time round have kept to it, lately too.
static bool goes_on(const cq_outline* outline, int start, int period)
{
  static const float loosely = 0.45F;
  enum {
    LATELY = 6,
    BENEFIT_OF_DOUBT = 2
  };
  const int from = CQ_MAX(start + period, outline->count - LATELY);
  return outline->count - from <= BENEFIT_OF_DOUBT ||
         (cq_passage_likeness(outline, start + period, outline->count, period, 1.0F) >= loosely &&
          cq_passage_likeness(outline, from, outline->count, period, 1.0F) >= loosely);
}

// Twelve bars of a longer song may look like a blues by chance. A real one opens the piece, or
// comes twice running.
static cq_cycle find_blues(const cq_outline* outline)
{
  for (int start = outline->count - CQ_BLUES_BARS; start >= outline->origin; --start) {
    const int next = start + CQ_BLUES_BARS;
    if (cq_outline_has_blues(outline, start) &&
        (goes_on(outline, start, CQ_BLUES_BARS) ||
         (outline->count - next < CQ_BLUES_BARS &&
          keeps_to_blues(outline, next, outline->bars[start].roots[0]))) &&
        (start <= outline->origin + LONGEST_INTRO ||
         cq_passage_likeness(outline, start, next, CQ_BLUES_BARS, 0.0F) >= same_passage ||
         (start >= CQ_BLUES_BARS && cq_outline_has_blues(outline, start - CQ_BLUES_BARS)))) {
      return (cq_cycle){CQ_CYCLE_BLUES, CQ_BLUES_BARS, start};
    }
  }
  return (cq_cycle){0};
}

// How much more the three A parts are like each other than like the bridge, or 0 if it is no AABA.
static float aaba_contrast(const cq_outline* outline, int start, int part)
{
  // Each A has an ending of its own, so its last quarter is not compared.
  const int body = part - part / 4;
  float likeness[4];
  for (int i = 1; i < 4; ++i) {
    const int from = start + i * part;
    likeness[i] = cq_passage_likeness(outline, from, from + body, i * part, 0.0F);
  }
  const float contrast = CQ_MIN(likeness[1], likeness[3]) - likeness[2];
  const bool holds = likeness[1] >= same_passage && likeness[3] >= same_passage && contrast >= 0.4F;
  return holds ? contrast : 0.0F;
}

// The first time round must open the piece, or the loop that has been found.
static cq_cycle find_aaba(const cq_outline* outline, cq_cycle loop)
{
  // Most introductions fill whole phrases, and most pieces have none.
  static const float intro_costs[LONGEST_INTRO + 1] = {0,    0.25F, 0.15F, 0.25F, 0.05F,
                                                       0.3F, 0.25F, 0.3F,  0.05F};
  cq_cycle best = {0};
  float most = 0.0F;
  for (int part = 4; part <= 16; part *= 2) {
    const int period = 4 * part;
    const bool looped = loop.bars == period && loop.start > outline->origin + LONGEST_INTRO;
    // Sixteen bars somewhere in a song are often an AABA by chance.
    const int intro = part > 4 ? LONGEST_INTRO : 0;
    const int last = looped ? loop.start + period - 1 : outline->origin + intro;
    for (int start = outline->origin; start <= last && start + period <= outline->count; ++start) {
      const float contrast = aaba_contrast(outline, start, part);
      const float worth =
          (float)part * (contrast - (looped ? 0.0F : intro_costs[start - outline->origin]));
      if (worth > most && (loop.bars <= period || looped) && goes_on(outline, start, period)) {
        most = worth;
        best = (cq_cycle){CQ_CYCLE_AABA, period, start};
      }
    }
  }
  return best;
}

cq_cycle cq_outline_cycle(const cq_outline* outline)
{
  const cq_cycle loop = find_loop(outline);
  const cq_cycle aaba = find_aaba(outline, loop);
  if (aaba.kind != CQ_NO_CYCLE) {
    return aaba;
  }
  const cq_cycle blues = find_blues(outline);
  const bool within_longer = loop.bars > CQ_BLUES_BARS && loop.bars % CQ_BLUES_BARS != 0;
  return blues.kind != CQ_NO_CYCLE && !within_longer ? blues : loop;
}

cq_cycle cq_form_cycle(const cq_chart* chart, int32_t end)
{
  cq_outline outline;
  cq_outline_make(&outline, chart, end);
  cq_cycle cycle = cq_outline_cycle(&outline);
  cycle.start += outline.first;
  return cycle;
}
