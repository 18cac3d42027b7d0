#include "counterpoint/leading.h"

#include "consequent/base.h"

// The costs of rules that the counts are too few to teach.
enum {
  PARALLEL = 24 * CQ_NAT,
  DIRECT_PERFECT = 3 * CQ_NAT,
  AUGMENTED = 4 * CQ_NAT,
  OVERLAP = 3 * CQ_NAT / 2,
  UNRESOLVED = 3 * CQ_NAT,
  SIMILAR_MOTION = CQ_NAT / 2,
  SIMILAR_COUNTER_MELODY = 3 * CQ_NAT / 2,
  SAME_CHORD = CQ_NAT,
  SAME_CHORD_ON_ACCENT = 3 * CQ_NAT,
  SAME_BASS = 5 * CQ_NAT / 2,
};

// For each size of move in a counter-melody, which should neither stand still nor jump about.
static const uint8_t melodic_costs[CQ_WIDEST_MOTION + 1] = {20, 0,  0,  8,  8,  12, 48,
                                                            16, 28, 28, 56, 56, 32};

static int line_cost(const cq_leading* leading, int from, int to)
{
  const int size = abs(to - from);
  const bool augmented =
      size == 6 || (size == 3 && !cq_key_holds(leading->key, CQ_MAX(from, to)) &&
                    abs(cq_key_step(leading->key, to) - cq_key_step(leading->key, from)) == 1);
  return (augmented ? AUGMENTED : 0) + CQ_NAT * CQ_MAX(size - CQ_WIDEST_MOTION, 0);
}

static int cost_against_tune(cq_tune_move tune, int from, int to)
{
  const bool parallel = cq_are_consecutive(tune.from, from, tune.to, to) ||
                        cq_are_consecutive(tune.through, from, tune.to, to);
  return parallel ? PARALLEL : 0;
}

static int outer_cost(cq_tune_move tune, int from, int to, bool alone)
{
  const int tune_move = tune.to - tune.through;
  if (tune_move * (to - from) <= 0) {
    return 0;
  }
  const bool direct = cq_is_perfect(tune.to - to) && (alone || !cq_is_step(tune_move));
  return (alone ? SIMILAR_COUNTER_MELODY : SIMILAR_MOTION) + (direct ? DIRECT_PERFECT : 0);
}

static int counter_melody_cost(const cq_leading* leading, cq_tune_move tune, int from, int to)
{
  const int ours = cq_pitch_class(to - from);
  const int theirs = cq_pitch_class(tune.to - tune.from);
  const int learnt = to > tune.to ? leading->dyads[ours][theirs][(to - tune.to) % 12]
                                  : leading->dyads[theirs][ours][(tune.to - to) % 12];
  return learnt + melodic_costs[CQ_MIN(abs(to - from), CQ_WIDEST_MOTION)] +
         line_cost(leading, from, to) + cost_against_tune(tune, from, to) +
         outer_cost(tune, from, to, true);
}

// A seventh falls by step, and a leading note in the bass rises.
static bool is_unresolved(const cq_leading* leading, const cq_voiced_chord* from,
                          const cq_voiced_chord* to, cq_lower_voice voice)
{
  const int pitch = from->pitches[voice];
  const int move = to->pitches[voice] - pitch;
  if (from->sonority % 12 == to->sonority % 12) {
    return false;
  }
  if (cq_pitch_class(pitch - from->sonority) >= 10) {
    return move < -2 || move >= 0;
  }
  return voice == CQ_BASS && cq_pitch_class(pitch - leading->key.tonic) == 11 && abs(move) > 2;
}

static int chord_cost(const cq_leading* leading, cq_tune_move tune, const cq_voiced_chord* from,
                      const cq_voiced_chord* to)
{
  const uint8_t* old = from->pitches;
  const uint8_t* new = to->pitches;
  int cost = outer_cost(tune, old[CQ_BASS], new[CQ_BASS], false) +
             (old[CQ_BASS] == new[CQ_BASS] ? SAME_BASS : 0);
  if (from->sonority % 12 == to->sonority % 12) {
    cost += tune.accented ? SAME_CHORD_ON_ACCENT : SAME_CHORD;
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int move = CQ_CLAMP(new[voice] - old[voice], -CQ_WIDEST_MOTION, CQ_WIDEST_MOTION);
    cost += (voice == CQ_BASS ? 0 : abs(move) / 2) + line_cost(leading, old[voice], new[voice]) +
            cost_against_tune(tune, old[voice], new[voice]) +
            (is_unresolved(leading, from, to, voice) ? UNRESOLVED : 0);
    for (cq_lower_voice above = 0; above < voice; ++above) {
      cost += cq_are_consecutive(old[above], old[voice], new[above], new[voice]) ? PARALLEL : 0;
      cost += new[voice] > old[above] || new[above] < old[voice] ? OVERLAP : 0;
    }
  }
  return cost;
}

int cq_leading_cost(const cq_leading* leading, cq_tune_move tune, const cq_voiced_chord* from,
                    const cq_voiced_chord* to)
{
  if (to->sonority != CQ_NO_SONORITY) {
    return cq_least_leading_cost(leading, from, to) +
           (from->sonority == CQ_NO_SONORITY ? 0 : chord_cost(leading, tune, from, to));
  }
  return from->pitches[CQ_BASS] && to->pitches[CQ_BASS]
             ? counter_melody_cost(leading, tune, from->pitches[CQ_BASS], to->pitches[CQ_BASS])
             : 0;
}

cq_voiced_chord cq_silent_voicing(void)
{
  return (cq_voiced_chord){.sonority = CQ_NO_SONORITY};
}
