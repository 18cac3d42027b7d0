#include "perception/beat/bars.h"

#include <math.h>

// The chance, at each beat, that the bars have changed.
static const float change = 0.004F;

// A downbeat is silent this often, against another beat.
static const float silent_downbeat = 0.15F;
static const float silent_half_bar = 0.5F;

static void add_metre(cq_bar_groupings* groupings, cq_metre metre, size_t beats, float prior)
{
  for (size_t phase = 0; phase < beats; ++phase) {
    groupings->of[groupings->count++] =
        (cq_bar_grouping){metre, (uint8_t)beats, (uint8_t)phase, prior / (float)beats};
  }
}

cq_bar_groupings cq_bar_groupings_for(bool compound, cq_metre guess)
{
  const cq_metre usual[2][2] = {{{4, 4}, {3, 4}}, {{6, 8}, {9, 8}}};
  const size_t longest = CQ_GROUPINGS - 4 - 3;
  const int32_t beat = cq_tracked_beat(compound);
  cq_bar_groupings groupings = {0};
  // A bar of 7/8 is no whole number of beats, but two of them are.
  const int32_t span = cq_metre_bar(guess) * (cq_metre_bar(guess) % beat == 0 ? 1 : 2);
  size_t guessed = (size_t)(span / beat);
  if (cq_tracked_as_compound(guess) == compound && span % beat == 0 && guessed <= longest) {
    groupings.holds_guess = true;
    add_metre(&groupings, guess, guessed, 1.0F);
  } else {
    guessed = 0;
  }
  for (size_t i = 0; i < 2; ++i) {
    const cq_metre metre = usual[compound][i];
    const size_t beats = (size_t)(cq_metre_bar(metre) / beat);
    if (beats != guessed) {
      add_metre(&groupings, metre, beats, compound && i == 1 ? 0.1F : i == 1 ? 0.4F : 0.6F);
    }
  }
  float total = 0.0F;
  for (size_t i = 0; i < groupings.count; ++i) {
    total += groupings.of[i].prior;
  }
  for (size_t i = 0; i < groupings.count; ++i) {
    groupings.of[i].prior /= total;
  }
  return groupings;
}

static cq_level level_of(const cq_bar_grouping* grouping, int32_t beat)
{
  const int32_t in_bar = cq_beat_in_bar(grouping, beat);
  if (in_bar == 0) {
    return CQ_LEVEL_DOWNBEAT;
  }
  return in_bar > 1 && 2 * in_bar == grouping->beats ? CQ_LEVEL_HALF_BAR : CQ_LEVEL_BEAT;
}

float cq_bars_hear(cq_bar_belief* belief, const cq_bar_groupings* groupings, int32_t beat,
                   const float odds[CQ_LEVEL_BEAT + 1])
{
  float total = 0.0F;
  for (size_t i = 0; i < groupings->count; ++i) {
    belief->of[i] *= odds[level_of(&groupings->of[i], beat)];
    total += belief->of[i];
  }
  const float scale = (1.0F - change) / total;
  for (size_t i = 0; i < groupings->count; ++i) {
    belief->of[i] = scale * belief->of[i] + change * groupings->of[i].prior;
  }
  return total;
}

void cq_bars_rest(cq_bar_belief* belief, const cq_bar_groupings* groupings, int32_t beat)
{
  cq_bars_hear(belief, groupings, beat,
               (const float[CQ_LEVEL_BEAT + 1]){silent_downbeat, silent_half_bar, 1.0F});
}

cq_bar_belief cq_bars_unknown(const cq_bar_groupings* groupings)
{
  cq_bar_belief belief = {{0}};
  for (size_t i = 0; i < groupings->count; ++i) {
    belief.of[i] = groupings->of[i].prior;
  }
  return belief;
}

cq_bar_belief cq_bars_start(const cq_bar_groupings* groupings, int32_t beat, bool upbeat)
{
  // Most tunes start on a downbeat, and most of the others one beat before it.
  cq_bar_belief belief = cq_bars_unknown(groupings);
  float total = 0.0F;
  for (size_t i = 0; i < groupings->count; ++i) {
    const cq_bar_grouping* grouping = &groupings->of[i];
    const bool last = cq_beat_in_bar(grouping, beat + 1) == 0;
    const float chance = cq_beat_in_bar(grouping, beat) == 0 ? 0.85F
                         : last && !upbeat                   ? 0.1F
                                                             : 0.02F;
    belief.of[i] *= chance * (float)grouping->beats;
    total += belief.of[i];
  }
  for (size_t i = 0; i < groupings->count; ++i) {
    belief.of[i] /= total;
  }
  return belief;
}

static float likeness(const cq_beat_content* a, const cq_beat_content* b)
{
  return (a->steps == b->steps ? 1.0F : 0.0F) + (a->direction == b->direction ? 0.4F : 0.0F) -
         1.5F * fabsf(a->accent - b->accent);
}

// How much more alike than usual the beats are that lie one or two bars apart.
static float parallelism(const float* sums, size_t beat_count, size_t bar, float usual)
{
  float total = 0.0F;
  for (size_t lag = bar; lag <= 2 * bar && lag < beat_count; lag += bar) {
    total += sums[lag] - usual * (float)(beat_count - lag);
  }
  return total;
}

const cq_bar_grouping* cq_bars_best(const cq_bar_belief* belief, const cq_bar_groupings* groupings,
                                    const cq_beat_content* beats, size_t beat_count,
                                    bool keep_guess)
{
  const float weight = 0.5F;
  float sums[CQ_COMPARED_BEATS] = {0};
  float total = 0.0F;
  float pairs = 1e-6F;
  for (size_t lag = 1; lag < beat_count; ++lag) {
    for (size_t i = lag; i < beat_count; ++i) {
      sums[lag] += likeness(&beats[i], &beats[i - lag]);
    }
    total += sums[lag];
    pairs += (float)(beat_count - lag);
  }
  const size_t count =
      keep_guess && groupings->holds_guess ? groupings->of[0].beats : groupings->count;
  size_t best = 0;
  float most = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    const float chance =
        belief->of[i] *
        expf(weight * parallelism(sums, beat_count, groupings->of[i].beats, total / pairs));
    if (chance > most) {
      most = chance;
      best = i;
    }
  }
  return &groupings->of[best];
}
