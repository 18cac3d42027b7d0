#include "perception/beat/bars.h"

#include "consequent/base.h"
#include "support/perceptron.h"

#include <string.h>

static void add_metre(cq_bar_groupings* groupings, cq_metre metre, size_t beats, float prior)
{
  for (size_t phase = 0; phase < beats; ++phase) {
    groupings->of[groupings->count++] =
        (cq_bar_grouping){metre, (uint8_t)beats, (uint8_t)phase, prior / (float)beats};
  }
}

cq_bar_groupings cq_bar_groupings_for(bool compound, cq_metre guess)
{
  static const struct {
    cq_metre metre;
    float prior;
  } usual[2][3] = {{{{4, 4}, 0.6F}, {{3, 4}, 0.4F}, {{2, 4}, 0.1F}},
                   {{{6, 8}, 0.6F}, {{9, 8}, 0.1F}, {{12, 8}, 0.1F}}};
  const int32_t beat = cq_tracked_beat(compound);
  cq_bar_groupings groupings = {0};
  // A bar of 7/8 is no whole number of beats, but two of them are.
  const int32_t span = cq_metre_bar(guess) * (cq_metre_bar(guess) % beat == 0 ? 1 : 2);
  size_t guessed = (size_t)(span / beat);
  if (cq_tracked_as_compound(guess) == compound && span % beat == 0 && guessed <= CQ_LONGEST_BAR) {
    groupings.holds_guess = true;
    add_metre(&groupings, guess, guessed, 4.0F);
  } else {
    guessed = 0;
  }
  for (size_t i = 0; i < CQ_COUNT(usual[0]); ++i) {
    const cq_metre metre = usual[compound][i].metre;
    const size_t beats = (size_t)(cq_metre_bar(metre) / beat);
    if (beats != guessed) {
      add_metre(&groupings, metre, beats, usual[compound][i].prior);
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

cq_bar_evidence cq_bar_evidence_of(const float scores[CQ_BAR_BEATS], float weight)
{
  const float least_chance = 0.002F; // The network is at times sure and wrong
  float chances[CQ_BAR_BEATS];
  memcpy(chances, scores, sizeof chances);
  cq_softmax(chances, CQ_BAR_BEATS);
  const float downbeat =
      chances[cq_first_bar_beat(2)] + chances[cq_first_bar_beat(3)] + chances[cq_first_bar_beat(4)];
  // The network knows no other bars, so they share in its chances as if they had five beats.
  cq_bar_evidence evidence = {.downbeat = powf(downbeat + least_chance, weight),
                              .other_beat = powf((1.0F - downbeat) / 4.0F + least_chance, weight)};
  for (size_t i = 0; i < CQ_BAR_BEATS; ++i) {
    evidence.usual[i] = powf(chances[i] + least_chance, weight);
  }
  return evidence;
}

static float suitability(const cq_bar_evidence* evidence, const cq_bar_grouping* grouping,
                         int32_t beat)
{
  const int32_t in_bar = cq_beat_in_bar(grouping, beat);
  if (grouping->beats >= 2 && grouping->beats <= 4) {
    return evidence->usual[cq_first_bar_beat(grouping->beats) + in_bar];
  }
  return in_bar == 0 ? evidence->downbeat : evidence->other_beat;
}

float cq_bars_hear(cq_bar_belief* belief, const cq_bar_groupings* groupings, int32_t beat,
                   const cq_bar_evidence* evidence, float change)
{
  float total = 0.0F;
  for (size_t i = 0; i < groupings->count; ++i) {
    belief->of[i] *= suitability(evidence, &groupings->of[i], beat);
    total += belief->of[i];
  }
  const float scale = (1.0F - change) / total;
  for (size_t i = 0; i < groupings->count; ++i) {
    belief->of[i] = scale * belief->of[i] + change * groupings->of[i].prior;
  }
  return total;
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

const cq_bar_grouping* cq_bars_best(const cq_bar_belief* belief, const cq_bar_groupings* groupings,
                                    bool keep_guess)
{
  const size_t count =
      keep_guess && groupings->holds_guess ? groupings->of[0].beats : groupings->count;
  size_t best = 0;
  for (size_t i = 1; i < count; ++i) {
    best = belief->of[i] > belief->of[best] ? i : best;
  }
  return &groupings->of[best];
}
