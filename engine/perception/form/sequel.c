#include "perception/form/sequel.h"

#include "consequent/base.h"

#include <math.h>

enum {
  PHRASE_BARS = 4
};

static const float fitted_weights[CQ_SEQUEL_WEIGHTS] = {
#include "perception/form/sequel_weights.generated.inc"
};

// The last bar before `end` that is not silent, or -1.
static int last_played(const cq_outline* outline, int end)
{
  while (end > 0 && outline->bars[end - 1].silent) {
    --end;
  }
  return end - 1;
}

// Compares the last bars that were played with those a lag before them.
static void compare_past(const cq_outline* outline, cq_sequel_candidate* candidate)
{
  // What two bars that have nothing to do with each other share, on average.
  static const float by_chance = 0.25F;
  const int longest = 1 << (CQ_SEQUEL_WINDOWS - 1);
  float chords = 0.0F;
  float notes = 0.0F;
  int missing = 0;
  int bar = outline->count;
  for (int count = 1, window = 0; count <= longest; ++count) {
    bar = last_played(outline, CQ_MAX(bar, 0));
    const int earlier = bar - candidate->lag;
    if (earlier >= 0 && !outline->bars[earlier].silent) {
      chords += cq_chords_likeness(&outline->bars[bar], &outline->bars[earlier], candidate->shift) -
                by_chance;
      notes += cq_notes_likeness(&outline->bars[bar], &outline->bars[earlier], candidate->shift) -
               by_chance;
    } else {
      ++missing;
    }
    if (count == 1 << window) {
      candidate->cues[CQ_SEQUEL_CUE_CHORDS + window] = chords / (float)count;
      candidate->cues[CQ_SEQUEL_CUE_NOTES + window] = notes / (float)count;
      ++window;
    }
  }
  candidate->cues[CQ_SEQUEL_CUE_FEW_BEFORE] =
      (float)(missing * missing) / (float)(longest * longest);
}

static cq_sequel_candidate describe(const cq_outline* outline, cq_cycle cycle, int lag, int shift)
{
  const int source = outline->count - lag;
  cq_sequel_candidate candidate = {.lag = lag, .shift = shift};
  float* cues = candidate.cues;
  compare_past(outline, &candidate);
  cues[CQ_SEQUEL_CUE_ONE] = 1.0F;
  cues[CQ_SEQUEL_CUE_OPENING] = (float)(source == outline->origin);
  cues[CQ_SEQUEL_CUE_EVEN_LAG] = (float)(lag % 2 == 0);
  cues[CQ_SEQUEL_CUE_LAG_OF_FOURS] = (float)(lag % 4 == 0);
  cues[CQ_SEQUEL_CUE_LAG_OF_EIGHTS] = (float)(lag % 8 == 0);
  cues[CQ_SEQUEL_CUE_SHORT_LAG] = (float)(lag < PHRASE_BARS);
  cues[CQ_SEQUEL_CUE_DISTANCE] = sqrtf((float)lag / CQ_LONGEST_LAG);
  cues[CQ_SEQUEL_CUE_TRANSPOSED] = (float)(shift != 0);
  cues[CQ_SEQUEL_CUE_IN_CYCLE] = (float)(cycle.bars && lag % cycle.bars == 0);
  cues[CQ_SEQUEL_CUE_PHRASE_END] = (float)((outline->count - outline->origin) % PHRASE_BARS == 0);
  cues[CQ_SEQUEL_CUE_RECURS] =
      cq_passage_likeness(outline, source, source + CQ_MIN(lag, PHRASE_BARS), lag, 0.5F) - 0.5F;
  return candidate;
}

// The transposition under which the last two bars played are those a lag before, or 0.
static int transposition_at(const cq_outline* outline, int lag)
{
  static const float close = 1.7F;
  const int last = last_played(outline, outline->count);
  if (last - lag < 1) {
    return 0;
  }
  const cq_bar_outline* now = &outline->bars[last];
  const cq_bar_outline* then = now - lag;
  const int shift = cq_pitch_class(now->roots[0] - then->roots[0]);
  return cq_chords_likeness(now, then, shift) + cq_chords_likeness(now - 1, then - 1, shift) >=
                 close
             ? shift
             : 0;
}

// How like the bars that would follow from one candidate are to those from another.
static float agreement(const cq_outline* outline, const cq_sequel_candidate* one,
                       const cq_sequel_candidate* other)
{
  const cq_bar_outline* end = &outline->bars[outline->count];
  const int shift = cq_pitch_class(other->shift - one->shift);
  float sum = 0.0F;
  for (int i = 0; i < PHRASE_BARS; ++i) {
    sum +=
        cq_chords_likeness(end - one->lag + i % one->lag, end - other->lag + i % other->lag, shift);
  }
  return sum / PHRASE_BARS;
}

// The few candidates whose past is most like the present each vote for what they go on to.
static void add_agreement(const cq_outline* outline, cq_sequel_candidate* candidates, int count)
{
  enum {
    VOTERS = 8
  };
  float weights[CQ_MOST_SEQUELS];
  for (int i = 0; i < count; ++i) {
    const float* cues = candidates[i].cues;
    const float fit = 1.0F + cues[CQ_SEQUEL_CUE_CHORDS + 1] + cues[CQ_SEQUEL_CUE_CHORDS + 3] +
                      cues[CQ_SEQUEL_CUE_NOTES + 2] + 0.2F * cues[CQ_SEQUEL_CUE_LAG_OF_FOURS] -
                      0.5F * cues[CQ_SEQUEL_CUE_TRANSPOSED];
    weights[i] = fit * fit * fit * fit;
  }
  float total = 1.0F;
  for (int vote = 0; vote < CQ_MIN(VOTERS, count); ++vote) {
    int voter = 0;
    for (int i = 1; i < count; ++i) {
      voter = weights[i] > weights[voter] ? i : voter;
    }
    for (int i = 0; i < count; ++i) {
      candidates[i].cues[CQ_SEQUEL_CUE_AGREEMENT] +=
          weights[voter] * agreement(outline, &candidates[i], &candidates[voter]);
    }
    total += weights[voter];
    weights[voter] = -1.0F;
  }
  for (int i = 0; i < count; ++i) {
    candidates[i].cues[CQ_SEQUEL_CUE_AGREEMENT] /= total;
  }
}

int cq_sequel_candidates(const cq_outline* outline, cq_sequel_candidate candidates[CQ_MOST_SEQUELS])
{
  const cq_cycle cycle = cq_outline_cycle(outline);
  const bool whole_piece =
      cycle.start <= outline->origin && outline->count - cycle.start >= 2 * cycle.bars;
  const int step =
      cycle.kind > CQ_CYCLE_LOOP || (cycle.kind == CQ_CYCLE_LOOP && whole_piece) ? cycle.bars : 1;
  int count = 0;
  for (int lag = step; lag <= CQ_MIN(outline->count - outline->origin, CQ_LONGEST_LAG);
       lag += step) {
    candidates[count++] = describe(outline, cycle, lag, 0);
    const int shift = transposition_at(outline, lag);
    if (shift) {
      candidates[count++] = describe(outline, cycle, lag, shift);
    }
  }
  add_agreement(outline, candidates, count);
  return count;
}

cq_sequel cq_form_sequel(const cq_chart* chart, int32_t end)
{
  cq_outline outline;
  cq_outline_make(&outline, chart, end);
  cq_sequel_candidate candidates[CQ_MOST_SEQUELS];
  const int count = cq_sequel_candidates(&outline, candidates);
  cq_sequel best = {0};
  float most = -INFINITY;
  for (const cq_sequel_candidate* each = candidates; each < candidates + count; ++each) {
    cq_hidden_layer hidden;
    float outputs[CQ_SEQUEL_OUTPUTS];
    cq_perceptron_run(cq_sequel_network(fitted_weights), each->cues, &hidden, outputs);
    if (outputs[CQ_SEQUEL_RANK] > most) {
      most = outputs[CQ_SEQUEL_RANK];
      best = (cq_sequel){each->lag, cq_nearest_shift(each->shift),
                         CQ_CLAMP(outputs[CQ_SEQUEL_LIKENESS], 0.0F, 1.0F)};
    }
  }
  return best;
}

int32_t cq_sequel_source(cq_sequel sequel, const cq_chart* chart, int32_t end, int32_t bar)
{
  if (sequel.lag == 0) {
    return -1;
  }
  const int32_t nearest = end - sequel.lag + (bar - end) % sequel.lag;
  for (int32_t source = nearest; source >= cq_chart_first(chart); source -= sequel.lag) {
    const cq_chart_bar* found = cq_chart_bar_at(chart, source);
    if (found->notes > 0 || found->chords[0].chord.quality != CQ_NO_CHORD) {
      return source;
    }
  }
  // A caller that counts from an earlier end may reach back past the first bar.
  return CQ_MAX(nearest, cq_chart_first(chart));
}
