#include "perception/beat/beam.h"

#include "consequent/base.h"
#include "perception/beat/candidates.h"

#include <string.h>

enum {
  RECOUNTS = 3, // The most that are offered at one attack
};

// A player who is steady, or has been so far, starts afresh this much less often, as a logarithm.
static const float steady_reluctance = 4.0F;

// Exact playing at the guessed tempo is within this of it, and gains this factor for each attack.
static const float exact_seconds = 0.0015F;
static const float exact_odds = 40.0F;

// The keys of a chord that fell apart, or an ornament and its note, lie about this far apart.
static const float ornament_seconds = 0.05F;

// Starts at each usual place: on the beat, or on an upbeat of one note or of two short ones.
static void start_at(cq_beam* beam, const cq_beam_context* context, cq_beat_feel feel, float period,
                     float doubt, float weight)
{
  static const struct {
    uint8_t place[CQ_FEELS];
    float chance;
  } starts[] = {{{0, 0, 0}, 1.0F}, {{6, 8, 6}, 0.15F}, {{9, 4, 0}, 0.02F}};
  const bool compound = feel == CQ_FEEL_COMPOUND;
  for (size_t i = 0; i < 2 * CQ_COUNT(starts); ++i) {
    const uint8_t place = starts[i / 2].place[feel];
    if (i / 2 > 0 && place == 0) {
      continue;
    }
    cq_hypothesis* hypothesis = &beam->of[beam->count++];
    *hypothesis = (cq_hypothesis){
        .weight = weight * starts[i / 2].chance * (i % 2 ? 1.0F : 0.01F),
        .period_factor = 1.0F,
        .step = CQ_FIRST_BEAT * CQ_STEPS + cq_place_step(compound, place),
        .place = place,
        .feel = (uint8_t)feel,
        .former_feel = (uint8_t)feel,
        .steady = i % 2,
        .bars =
            cq_bars_start(&context->groupings[compound], CQ_FIRST_BEAT + (place > 0), place > 0),
    };
    const cq_timekeeping timing = cq_timekeeping_of(hypothesis->steady, context->tuned);
    hypothesis->pulse = cq_pulse_start(period, doubt, &timing);
  }
}

void cq_beam_start(cq_beam* beam, const cq_beam_context* context)
{
  static const float periods[] = {0.33F, 0.46F, 0.65F, 0.92F, 1.3F};
  beam->count = 0;
  start_at(beam, context, context->prior.feel, context->prior.period_seconds, 0.03F,
           0.25F * expf(context->prior.trust));
  for (size_t i = 0; i < CQ_COUNT(periods) * CQ_FEELS; ++i) {
    start_at(beam, context, (cq_beat_feel)(i % CQ_FEELS), periods[i / CQ_FEELS], 0.2F, 1.0F);
  }
  cq_beam_rank(beam);
}

// Whether an attack came just when a plain note value at the guessed tempo would.
static bool is_exact(const cq_beam_context* context, cq_beat_feel feel, int32_t steps, float gap)
{
  const bool compound = feel == CQ_FEEL_COMPOUND;
  return feel != CQ_FEEL_SWUNG && compound == (context->prior.feel == CQ_FEEL_COMPOUND) &&
         fabsf(gap - context->prior.period_seconds * (float)steps / CQ_STEPS) < exact_seconds;
}

static bool is_plain(cq_beat_feel feel, int32_t steps)
{
  return steps == CQ_STEPS || steps == CQ_STEPS / (feel == CQ_FEEL_COMPOUND ? 3 : 2);
}

// The guess's quarters are just as exactly the eighths of half its tempo, so exactness alone must
// not choose between the two.
static bool is_exact_at_half(const cq_beam_context* context, cq_beat_feel feel, int32_t steps,
                             float gap)
{
  return feel == CQ_FEEL_STRAIGHT && 2 * steps == CQ_STEPS &&
         is_exact(context, feel, CQ_STEPS, gap);
}

static void offer_steps(cq_candidates* all, const cq_beam* beam, size_t index,
                        const cq_beam_context* context, size_t number, float gap)
{
  const cq_hypothesis* parent = &beam->of[index];
  const float* tuned = context->tuned;
  const cq_beat_feel feel = parent->feel;
  const bool compound = cq_hypothesis_is_compound(parent);
  const cq_timekeeping timing = cq_timekeeping_of(parent->steady, tuned);
  const float* suits = context->evidence.places[0][compound];
  const cq_beam_candidate same = {.pulse = parent->pulse,
                                  .parent = (uint8_t)index,
                                  .place = parent->place,
                                  .feel = parent->feel,
                                  .steady = parent->steady};
  if (gap < 4.0F * ornament_seconds) {
    cq_beam_candidate ornament = same;
    ornament.weight = parent->weight * suits[parent->place] * tuned[CQ_TUNED_ORNAMENT] *
                      expf(1.0F - gap / (ornament_seconds / 2.0F) + 0.6F) /
                      (ornament_seconds / 2.0F);
    ornament.pulse.offset -= gap;
    cq_candidates_offer(all, &ornament);
  }

  const int32_t from = cq_place_step(compound, parent->place);
  const float start = cq_step_beats(feel, from);
  const float expected = (gap - parent->pulse.offset) / parent->pulse.period;
  const cq_pulse there = cq_pulse_ahead(parent->pulse, fmaxf(expected, 0.0F), &timing);
  const float reach =
      0.04F + 4.0F / there.period *
                  sqrtf(there.scale * (there.offset_variance + timing.jitter * timing.jitter));
  // The first attacks say most about how exact a player is.
  const float adaptation = fmaxf(tuned[CQ_TUNED_ADAPTATION], 1.0F / (float)(parent->age + 6));
  const uint8_t repeated = parent->steps[(number - 1) % CQ_ATTACKS];
  const uint8_t recalled = parent->recall[parent->place];
  // Notes that skip beats are seldom repeated: the beat would then be heard as a slower one.
  const float repeat = repeated && repeated <= CQ_STEPS ? tuned[CQ_TUNED_REPEAT] : 0.0F;
  const float recall = recalled && recalled <= CQ_STEPS ? tuned[CQ_TUNED_RECALL] : 0.0F;
  const float* chances = cq_beat_learnt.rhythm[compound][parent->place];
  const float earliest = fminf(start + expected - reach - 0.2F, CQ_MOST_BEATS);
  int target = earliest > 0.0F ? (int)(earliest * CQ_BEAT_PLACES) : 0;
  for (target = target > parent->place ? target : parent->place + 1;
       target < CQ_MOST_BEATS * CQ_BEAT_PLACES; ++target) {
    const int place = target % CQ_BEAT_PLACES;
    const int32_t to = target / CQ_BEAT_PLACES * CQ_STEPS + cq_place_step(compound, place);
    const float beats = cq_step_beats(feel, to) - start;
    if (beats > expected + reach + (feel == CQ_FEEL_SWUNG ? 0.1F : 0.0F)) {
      break;
    }
    if (beats < expected - reach || beats <= 0.0F) {
      continue;
    }
    const int32_t steps = to - from;
    const int last_beat = (CQ_RHYTHM_BEATS - 1) * CQ_BEAT_PLACES;
    const float chance =
        (chances[target < last_beat ? target : last_beat + place] +
         (steps == repeated ? repeat : 0.0F) + (steps == recalled ? recall : 0.0F)) /
        (1.0F + repeat + recall);
    cq_beam_candidate next = same;
    next.pulse = cq_pulse_ahead(parent->pulse, beats, &timing);
    next.weight = parent->weight * suits[place] * chance *
                  cq_pulse_hear(&next.pulse, gap, &timing, adaptation);
    next.steps = (uint8_t)steps;
    next.place = (uint8_t)place;
    next.exact = is_exact(context, feel, steps, gap);
    next.weight *= next.exact && is_plain(feel, steps) && parent->exact + 1U >= parent->age
                       ? exact_odds
                       : 1.0F;
    next.weight *= is_exact_at_half(context, feel, steps, gap) ? exact_odds : 1.0F;
    cq_candidates_offer(all, &next);
  }
}

static void offer_start(cq_candidates* all, const cq_beam* beam, const cq_beam_context* context,
                        float gap, cq_beam_candidate fresh, float doubt)
{
  const cq_hypothesis* parent = &beam->of[beam->best];
  const int32_t from = parent->step % CQ_STEPS;
  const float beats = rintf((float)from / CQ_STEPS + gap / parent->pulse.period);
  const cq_timekeeping timing = cq_timekeeping_of(fresh.steady, context->tuned);
  fresh.pulse = cq_pulse_start(fresh.pulse.period, doubt, &timing);
  fresh.pulse.scale = fresh.steady == parent->steady ? parent->pulse.scale : 1.0F;
  fresh.parent = (uint8_t)beam->best;
  fresh.steps = (uint8_t)((int32_t)fminf(fmaxf(beats, 1.0F), CQ_MOST_BEATS) * CQ_STEPS - from);
  fresh.fresh = true;
  fresh.weight *= context->evidence.places[0][fresh.feel == CQ_FEEL_COMPOUND][0];
  cq_candidates_offer(all, &fresh);
}

// The same rhythm as the leader's, counted in other beats, of which this attack is one.
static void offer_recount(cq_candidates* all, const cq_beam_context* context,
                          const cq_beam_candidate* leader, float weight, float ratio,
                          cq_beat_feel feel)
{
  const cq_beat_evidence* evidence = &context->evidence;
  cq_beam_candidate recount = *leader;
  recount.weight = weight * evidence->places[0][feel == CQ_FEEL_COMPOUND][0] /
                   evidence->places[0][leader->feel == CQ_FEEL_COMPOUND][leader->place];
  recount.pulse.period /= ratio;
  recount.pulse.covariance /= ratio;
  recount.pulse.period_variance /= ratio * ratio;
  recount.place = 0;
  recount.feel = (uint8_t)feel;
  recount.ratio = ratio;
  recount.exact = false;
  cq_candidates_offer(all, &recount);
}

// Offers the leader's rhythm in the related beats that the network likes best.
static void offer_recounts(cq_candidates* all, const cq_beam_context* context,
                           const cq_beam_candidate* leader, float weight)
{
  static const float ratios[] = {1.0F, 0.5F, 2.0F, 2 / 3.0F, 1.5F, 1 / 3.0F, 3.0F, 0.75F, 4 / 3.0F};
  const float hopeless_log = -5.0F;
  float logs[CQ_COUNT(ratios) * CQ_FEELS];
  for (size_t i = 0; i < CQ_COUNT(logs); ++i) {
    logs[i] = cq_beat_evidence_period(&context->evidence, (cq_beat_feel)(i % CQ_FEELS),
                                      leader->pulse.period / ratios[i / CQ_FEELS]);
  }
  for (size_t n = 0; n < RECOUNTS; ++n) {
    size_t best = 0;
    for (size_t i = 1; i < CQ_COUNT(logs); ++i) {
      best = logs[i] > logs[best] ? i : best;
    }
    if (logs[best] > hopeless_log) {
      offer_recount(all, context, leader, weight, ratios[best / CQ_FEELS],
                    (cq_beat_feel)(best % CQ_FEELS));
    }
    logs[best] = -INFINITY;
  }
}

// A fresh start in the beat that the network likes best.
static cq_beam_candidate likeliest_beat(const cq_beat_evidence* evidence)
{
  cq_beam_candidate fresh = {0};
  float most = -INFINITY;
  for (size_t i = 0; i < CQ_FEELS * CQ_PERIODS; ++i) {
    if (evidence->periods[i / CQ_PERIODS][i % CQ_PERIODS] > most) {
      most = evidence->periods[i / CQ_PERIODS][i % CQ_PERIODS];
      fresh.feel = (uint8_t)(i / CQ_PERIODS);
      fresh.pulse.period = cq_period_seconds((float)(i % CQ_PERIODS));
    }
  }
  return fresh;
}

// Offers other phases at the best tempo, and the tempos that the network suggests.
static void offer_changes(cq_candidates* all, const cq_beam* beam, const cq_beam_context* context,
                          float gap)
{
  const cq_hypothesis* best = &beam->of[beam->best];
  cq_beam_candidate leader = {0};
  for (size_t i = 0; i < all->count; ++i) {
    leader = all->of[i].weight > leader.weight ? all->of[i] : leader;
  }
  const float recount =
      leader.steps ? leader.weight * expf(-context->tuned[CQ_TUNED_RECOUNT]) : 0.0F;
  const float fresh = expf(-context->tuned[CQ_TUNED_FRESH_START] -
                           (best->steady || best->fresh_step == 0 ? steady_reluctance : 0.0F));
  // A player who has waited may come back in any phase.
  const float waited = gap / best->pulse.period;
  const bool compound = leader.feel == CQ_FEEL_COMPOUND;
  const bool in_phase = leader.weight > 0.003F &&
                        cq_step_is_division(compound, cq_place_step(compound, leader.place));
  const float resumed = waited > 2.5F ? (in_phase ? 0.0002F : 0.03F) / gap : 0.0F;
  for (int steady = 0; steady < 2; ++steady) {
    offer_start(all, beam, context, gap,
                (cq_beam_candidate){.weight = fresh + (steady == best->steady ? resumed : 0.0F),
                                    .pulse.period = best->pulse.period,
                                    .feel = best->feel,
                                    .steady = steady},
                0.03F);
  }
  cq_beam_candidate other_timing = leader;
  other_timing.weight = recount;
  other_timing.steady = !leader.steady;
  other_timing.pulse.scale = 1.0F;
  cq_candidates_offer(all, &other_timing);
  if (recount > 0.0F) {
    offer_recounts(all, context, &leader, recount);
  }
  cq_beam_candidate other_tempo = likeliest_beat(&context->evidence);
  other_tempo.weight = fresh;
  other_tempo.steady = best->steady;
  offer_start(all, beam, context, gap, other_tempo, 0.08F);
}

static void restart(cq_hypothesis* child, const cq_beam_candidate* chosen,
                    const cq_beam_context* context)
{
  const cq_bar_groupings* groupings = &context->groupings[chosen->feel == CQ_FEEL_COMPOUND];
  child->former_feel = child->feel;
  child->age = 0;
  child->fresh_step = child->step + chosen->steps;
  if (chosen->pulse.period != child->pulse.period || chosen->feel != child->feel) {
    memset(child->recall, 0, sizeof child->recall);
    child->bars = cq_bars_unknown(groupings);
  } else if (chosen->steps > 2 * CQ_STEPS) {
    child->bars = cq_bars_start(groupings, (child->step + chosen->steps) / CQ_STEPS, false);
  }
}

static void grow(cq_hypothesis* child, const cq_beam_candidate* chosen,
                 const cq_beam_context* context, size_t number)
{
  if (chosen->fresh) {
    restart(child, chosen, context);
  } else {
    child->recall[child->place] = chosen->steps ? chosen->steps : child->recall[child->place];
    child->age = (uint8_t)(child->age + (child->age < CQ_ATTACKS));
  }
  child->exact = chosen->exact ? (uint8_t)(child->exact + (child->exact < CQ_ATTACKS)) : 0;
  child->weight = chosen->weight;
  child->pulse = chosen->pulse;
  child->place = chosen->place;
  child->steady = chosen->steady;
  child->step += chosen->steps;
  child->steps[number % CQ_ATTACKS] = chosen->steps;
  if (chosen->ratio > 0.0F) {
    child->weight *= cq_hypothesis_recount(child, context, number, chosen->ratio, chosen->feel);
  }
  child->feel = chosen->feel;
}

void cq_beam_extend(cq_beam* beam, const cq_beam_context* context, size_t number, float gap)
{
  cq_candidates all;
  cq_candidates_clear(&all);
  for (size_t i = 0; i < beam->count; ++i) {
    offer_steps(&all, beam, i, context, number, gap);
  }
  offer_changes(&all, beam, context, gap);
  cq_candidates_keep(&all, CQ_BEAM);
  const cq_beam parents = *beam;
  for (size_t i = 0; i < all.count; ++i) {
    beam->of[i] = parents.of[all.of[i].parent];
    grow(&beam->of[i], &all.of[i], context, number);
  }
  beam->count = all.count > 0 ? all.count : beam->count;
  cq_beam_rank(beam);
}

void cq_beam_rank(cq_beam* beam)
{
  beam->best = 0;
  for (size_t i = 1; i < beam->count; ++i) {
    beam->best = beam->of[i].weight > beam->of[beam->best].weight ? i : beam->best;
  }
  const float scale = 1.0F / beam->of[beam->best].weight;
  for (size_t i = 0; i < beam->count; ++i) {
    beam->of[i].weight *= scale;
  }
}
