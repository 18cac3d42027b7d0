#include "perception/beat/beam.h"

#include "consequent/base.h"

#include <string.h>

enum {
  RECOUNTS = 3, // The most that are offered at one attack
  MOST_CANDIDATES = 768,
  PERIOD_CLASSES = 64,  // Sixteen to each doubling
  WEIGHT_CLASSES = 128, // Four to each doubling
};

// The logarithm of how much less often a steady player than a free one changes phase.
static const float steady_reluctance = 4.0F;

// An attack this close to the guessed tempo is exact, and multiplies the odds of that tempo by
// this.
static const float exact_seconds = 0.0015F;
static const float exact_odds = 40.0F;

// The keys of a chord that fell apart, or an ornament and its note, lie about this far apart.
static const float ornament_seconds = 0.05F;

static const float hopeless = 1e-12F;
static const float shortest_beat = 0.22F;
static const float longest_beat = 2.2F;

// A hypothesis that may join the next beam.
typedef struct {
  float weight;
  cq_pulse pulse;
  uint8_t parent;
  uint8_t steps;
  uint8_t place;
  uint8_t feel;
  bool steady;
  bool fresh;  // It takes this attack as a beat, whatever came before
  float ratio; // Above 0 if its past is to be counted again, in this many beats for each old one
  bool exact;
} candidate;

typedef struct {
  candidate of[MOST_CANDIDATES];
  size_t count;
  uint16_t slots[CQ_FEELS][2][CQ_ATTACK_PLACES][PERIOD_CLASSES]; // An index into `of`, from 1
} candidates;

// A logarithm of a positive number, with 2 to the power of `bits` steps to each doubling.
static uint32_t size_class(float value, unsigned bits)
{
  uint32_t pattern = 0;
  memcpy(&pattern, &value, sizeof pattern);
  return pattern >> (23U - bits);
}

static uint16_t* slot_of(candidates* all, const candidate* one)
{
  return &all->slots[one->feel][one->steady][one->place]
                    [size_class(one->pulse.period, 4) % PERIOD_CLASSES];
}

// Keeps every fresh start and recount, and then the heaviest. Counting the candidates in each class
// of weight is quicker than sorting them.
static void keep_best(candidates* all, size_t most)
{
  uint32_t top = 0;
  for (size_t i = 0; i < all->count; ++i) {
    top = CQ_MAX(top, size_class(all->of[i].weight, 2));
  }
  uint8_t ranks[MOST_CANDIDATES];
  size_t room[WEIGHT_CLASSES + 1] = {0};
  for (size_t i = 0; i < all->count; ++i) {
    const candidate* one = &all->of[i];
    const uint32_t rank = one->fresh || one->ratio > 0.0F ? 0 : top - size_class(one->weight, 2);
    ranks[i] = (uint8_t)CQ_MIN(rank, WEIGHT_CLASSES);
    ++room[ranks[i]];
  }
  room[WEIGHT_CLASSES] = 0;
  for (size_t rank = 0; rank < WEIGHT_CLASSES; ++rank) {
    room[rank] = CQ_MIN(room[rank], most);
    most -= room[rank];
  }
  size_t kept = 0;
  for (size_t i = 0; i < all->count; ++i) {
    uint16_t* slot = slot_of(all, &all->of[i]);
    *slot = 0;
    if (room[ranks[i]] > 0) {
      --room[ranks[i]];
      all->of[kept++] = all->of[i];
      *slot = (uint16_t)kept;
    }
  }
  all->count = kept;
}

// What has no hope, or a beat too fast or slow to tap, is left out. Of candidates that are much
// alike, only the best stays.
static void offer(candidates* all, const candidate* offered)
{
  const float period = offered->pulse.period;
  if (!(offered->weight > hopeless && period > shortest_beat && period < longest_beat)) {
    return;
  }
  if (all->count == MOST_CANDIDATES) {
    keep_best(all, MOST_CANDIDATES / 2);
  }
  uint16_t* slot = slot_of(all, offered);
  if (*slot == 0) {
    all->of[all->count++] = *offered;
    *slot = (uint16_t)all->count;
  } else if (offered->weight > all->of[*slot - 1].weight) {
    all->of[*slot - 1] = *offered;
  }
}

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
        .step = CQ_FIRST_BEAT * CQ_STEPS + cq_place_step(compound, place),
        .place = place,
        .feel = (uint8_t)feel,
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

static void offer_steps(candidates* all, const cq_beam* beam, size_t index,
                        const cq_beam_context* context, size_t number, float gap)
{
  const cq_hypothesis* parent = &beam->of[index];
  const float* tuned = context->tuned;
  const cq_beat_feel feel = parent->feel;
  const bool compound = cq_hypothesis_is_compound(parent);
  const cq_timekeeping timing = cq_timekeeping_of(parent->steady, tuned);
  const float* suits = context->evidence.places[0][compound];
  const candidate same = {.pulse = parent->pulse,
                          .parent = (uint8_t)index,
                          .place = parent->place,
                          .feel = parent->feel,
                          .steady = parent->steady};
  if (gap < 4.0F * ornament_seconds) {
    candidate ornament = same;
    ornament.weight = parent->weight * suits[parent->place] * tuned[CQ_TUNED_ORNAMENT] *
                      expf(1.0F - gap / (ornament_seconds / 2.0F) + 0.6F) /
                      (ornament_seconds / 2.0F);
    ornament.pulse.offset -= gap;
    offer(all, &ornament);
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
  // Notes that skip beats are seldom repeated: the beat would then be heard as a slower one.
  const float repeat = repeated && repeated <= CQ_STEPS ? tuned[CQ_TUNED_REPEAT] : 0.0F;
  const float* chances = cq_beat_learnt.rhythm[compound][parent->place];
  const float earliest = fminf(start + expected - reach - 0.2F, CQ_MOST_BEATS);
  int target = earliest > 0.0F ? (int)(earliest * CQ_ATTACK_PLACES) : 0;
  for (target = target > parent->place ? target : parent->place + 1;
       target < CQ_MOST_BEATS * CQ_ATTACK_PLACES; ++target) {
    const int place = target % CQ_ATTACK_PLACES;
    const int32_t to = target / CQ_ATTACK_PLACES * CQ_STEPS + cq_place_step(compound, place);
    const float beats = cq_step_beats(feel, to) - start;
    if (beats > expected + reach + (feel == CQ_FEEL_SWUNG ? 0.1F : 0.0F)) {
      break;
    }
    if (beats < expected - reach || beats <= 0.0F) {
      continue;
    }
    const int32_t steps = to - from;
    const int last_beat = (CQ_RHYTHM_BEATS - 1) * CQ_ATTACK_PLACES;
    const float chance = (chances[target < last_beat ? target : last_beat + place] +
                          (steps == repeated ? repeat : 0.0F)) /
                         (1.0F + repeat);
    candidate next = same;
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
    offer(all, &next);
  }
}

// Takes this attack as a beat in the best tempo, whatever the phase has been so far.
static void offer_start(candidates* all, const cq_beam* beam, const cq_beam_context* context,
                        float gap, bool steady, float weight)
{
  const cq_hypothesis* parent = &beam->of[beam->best];
  const int32_t from = parent->step % CQ_STEPS;
  const float beats = rintf((float)from / CQ_STEPS + gap / parent->pulse.period);
  const cq_timekeeping timing = cq_timekeeping_of(steady, context->tuned);
  candidate fresh = {
      .weight = weight * context->evidence.places[0][cq_hypothesis_is_compound(parent)][0],
      .pulse = cq_pulse_start(parent->pulse.period, 0.03F, &timing),
      .parent = (uint8_t)beam->best,
      .steps = (uint8_t)((int32_t)fminf(fmaxf(beats, 1.0F), CQ_MOST_BEATS) * CQ_STEPS - from),
      .feel = parent->feel,
      .steady = steady,
      .fresh = true};
  fresh.pulse.scale = steady == parent->steady ? parent->pulse.scale : 1.0F;
  offer(all, &fresh);
}

// The same rhythm as the leader's, counted in other beats, of which this attack is one.
static void offer_recount(candidates* all, const cq_beam_context* context, const candidate* leader,
                          float weight, float ratio, cq_beat_feel feel)
{
  const cq_beat_evidence* evidence = &context->evidence;
  candidate recount = *leader;
  recount.weight = weight * evidence->places[0][feel == CQ_FEEL_COMPOUND][0] /
                   evidence->places[0][leader->feel == CQ_FEEL_COMPOUND][leader->place];
  recount.pulse.period /= ratio;
  recount.pulse.covariance /= ratio;
  recount.pulse.period_variance /= ratio * ratio;
  recount.place = 0;
  recount.feel = (uint8_t)feel;
  recount.ratio = ratio;
  recount.exact = false;
  offer(all, &recount);
}

// Offers the leader's rhythm in the related beats that the network likes best.
static void offer_recounts(candidates* all, const cq_beam_context* context, const candidate* leader,
                           float weight)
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

// Offers other phases at the best tempo, the other kind of timing, and related beats.
static void offer_changes(candidates* all, const cq_beam* beam, const cq_beam_context* context,
                          float gap)
{
  const cq_hypothesis* best = &beam->of[beam->best];
  candidate leader = {0};
  for (size_t i = 0; i < all->count; ++i) {
    leader = all->of[i].weight > leader.weight ? all->of[i] : leader;
  }
  const float recount =
      leader.steps ? leader.weight * expf(-context->tuned[CQ_TUNED_RECOUNT]) : 0.0F;
  const float fresh =
      expf(-context->tuned[CQ_TUNED_FRESH_START] - (best->steady ? steady_reluctance : 0.0F));
  // A player who has waited may come back in any phase.
  const float waited = gap / best->pulse.period;
  const bool compound = leader.feel == CQ_FEEL_COMPOUND;
  const bool in_phase = leader.weight > 0.003F &&
                        cq_step_is_division(compound, cq_place_step(compound, leader.place));
  const float resumed = waited > 2.5F ? (in_phase ? 0.0002F : 0.03F) / gap : 0.0F;
  for (int steady = 0; steady < 2; ++steady) {
    offer_start(all, beam, context, gap, steady, fresh + (steady == best->steady ? resumed : 0.0F));
  }
  candidate other_timing = leader;
  other_timing.weight = recount;
  other_timing.steady = !leader.steady;
  other_timing.pulse.scale = 1.0F;
  offer(all, &other_timing);
  if (recount > 0.0F) {
    offer_recounts(all, context, &leader, recount);
  }
}

static void grow(cq_hypothesis* child, const candidate* chosen, const cq_beam_context* context,
                 size_t number)
{
  child->age = chosen->fresh ? 0 : (uint8_t)CQ_MIN(child->age + 1, CQ_ATTACKS);
  if (chosen->fresh && chosen->steps > 2 * CQ_STEPS) {
    child->bars = cq_bars_start(&context->groupings[cq_hypothesis_is_compound(child)],
                                (child->step + chosen->steps) / CQ_STEPS, false);
  }
  child->exact = chosen->exact ? (uint8_t)(child->exact + (child->exact < CQ_ATTACKS)) : 0;
  child->weight = chosen->weight;
  child->pulse = chosen->pulse;
  child->place = chosen->place;
  child->steady = chosen->steady;
  child->step += chosen->steps;
  child->steps[number % CQ_ATTACKS] = chosen->steps;
  if (chosen->ratio > 0.0F) {
    cq_hypothesis_recount(child, context, number, chosen->ratio, chosen->feel);
  }
}

void cq_beam_extend(cq_beam* beam, const cq_beam_context* context, size_t number, float gap)
{
  candidates all;
  all.count = 0;
  memset(all.slots, 0, sizeof all.slots);
  for (size_t i = 0; i < beam->count; ++i) {
    offer_steps(&all, beam, i, context, number, gap);
  }
  offer_changes(&all, beam, context, gap);
  keep_best(&all, CQ_BEAM);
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
