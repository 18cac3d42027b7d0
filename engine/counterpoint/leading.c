// The cost of going from one voicing to the next: what the hymns teach, and the rules besides.

#include "counterpoint/voicer.h"

#include "counterpoint/dyads.h"

static const float parallel = 24;
static const float direct_perfect = 3;
static const float augmented_step = 4;
static const float overlap = 1.5F;
static const float unresolved = 3;
static const float similar_motion = 0.5F;
static const float similar_counter_melody = 1.5F;
static const float same_bass = 2.5F;
static const float inner_motion = 0.06F; // For each semitone that the alto or the tenor moves

// The vertical viewpoint overlaps with the other costs, so it counts in part.
static const float dyad_weight = 0.4F;

// For each size of move in a counter-melody, which should neither stand still nor jump about.
static const float melodic_costs[CQ_WIDEST_MOTION + 1] = {2.5F, 0,    0,    1, 1, 1.5F, 6,
                                                          2,    3.5F, 3.5F, 7, 7, 4};

// For the move of any one voice, by itself and against the tune.
static float voice_cost(cq_key key, cq_tune_move tune, int from, int to)
{
  const int size = abs(to - from);
  const bool is_augmented = size == 6 || (size == 3 && !cq_key_holds(key, CQ_MAX(from, to)) &&
                                          abs(cq_key_step(key, to) - cq_key_step(key, from)) == 1);
  const bool is_parallel = cq_are_consecutive(tune.from, from, tune.to, to) ||
                           cq_are_consecutive(tune.through, from, tune.to, to);
  return (is_augmented ? augmented_step : 0) + (is_parallel ? parallel : 0) +
         (float)CQ_MAX(size - CQ_WIDEST_MOTION, 0);
}

// For a bass that moves the same way as the tune. With no inner voices that is more exposed.
static float similar_motion_cost(cq_tune_move tune, int from, int to, bool alone)
{
  const int tune_move = tune.to - tune.through;
  if (tune_move * (to - from) <= 0) {
    return 0;
  }
  const bool direct = cq_is_perfect(tune.to - to) && (alone || !cq_is_step(tune_move));
  return (alone ? similar_counter_melody : similar_motion) + (direct ? direct_perfect : 0);
}

static float counter_melody_cost(const cq_voice_costs* costs, cq_tune_move tune, int from, int to)
{
  const float learnt = to > tune.to ? cq_dyad_nats(&costs->dyads, from, tune.from, to, tune.to)
                                    : cq_dyad_nats(&costs->dyads, tune.from, from, tune.to, to);
  return dyad_weight * learnt + melodic_costs[CQ_MIN(abs(to - from), CQ_WIDEST_MOTION)] +
         voice_cost(costs->key, tune, from, to) + similar_motion_cost(tune, from, to, true);
}

// When the root changes, a seventh should fall by step, and a leading note in the bass move by one.
static bool is_unresolved(cq_key key, const cq_voiced_chord* from, const cq_voiced_chord* to,
                          cq_lower_voice voice)
{
  const int pitch = from->pitches[voice];
  const int move = to->pitches[voice] - pitch;
  if (from->chord.root == to->chord.root) {
    return false;
  }
  if (cq_pitch_class(pitch - from->chord.root) >= 10) {
    return move < -2 || move >= 0;
  }
  return voice == CQ_BASS && cq_pitch_class(pitch - key.tonic) == 11 && abs(move) > 2;
}

float cq_leading_cost(const cq_voice_costs* costs, cq_tune_move tune, const cq_voiced_chord* from,
                      const cq_voiced_chord* to, float most)
{
  const uint8_t* old = from->pitches;
  const uint8_t* new = to->pitches;
  if (!old[CQ_BASS] || !new[CQ_BASS]) {
    return 0;
  }
  if (!old[CQ_ALTO] || !new[CQ_ALTO]) {
    return counter_melody_cost(costs, tune, old[CQ_BASS], new[CQ_BASS]);
  }
  float cost = similar_motion_cost(tune, old[CQ_BASS], new[CQ_BASS], false) +
               (old[CQ_BASS] == new[CQ_BASS] ? same_bass : 0);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int move = CQ_CLAMP(new[voice] - old[voice], -CQ_WIDEST_MOTION, CQ_WIDEST_MOTION);
    cost += costs->motion[voice][move + CQ_WIDEST_MOTION] +
            (voice == CQ_BASS ? 0 : inner_motion * (float)abs(move));
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES && cost <= most; ++voice) {
    cost += voice_cost(costs->key, tune, old[voice], new[voice]) +
            (is_unresolved(costs->key, from, to, voice) ? unresolved : 0);
    for (cq_lower_voice above = 0; above < voice; ++above) {
      cost += cq_are_consecutive(old[above], old[voice], new[above], new[voice]) ? parallel : 0;
      cost += new[voice] > old[above] || new[above] < old[voice] ? overlap : 0;
    }
  }
  return cost;
}
