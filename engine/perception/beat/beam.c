#include "engine/perception/beat/beam.h"

#include "engine/support/array.h"

#include <string.h>

enum {
  MOST_CANDIDATES = 8 * CQ_BEAM,
  MOST_BEATS = 9,       // Between two attacks, so that their steps fit a byte
  PERIOD_CLASSES = 64,  // Sixteen to each doubling: hypotheses in one class are merged
  WEIGHT_CLASSES = 128, // Four to each doubling
  FRESH_PERIODS = 4,
};

// The player of a simple tune: keeps the beat, with 25 ms of scatter and a slow drift.
static const cq_manner steady_manner = {.jitter = 0.024F, .rubato = 0.004F, .drift = 0.012F};

static const float shortest_beat = 0.22F;
static const float longest_beat = 2.2F;

// Exact playing at the guessed tempo is within this of it, and gains this factor for each attack.
static const float exact_seconds = 0.0015F;
static const float exact_odds = 40.0F;

// The keys of a chord that fell apart, or an ornament and its note, lie about this far apart.
static const float ornament_seconds = 0.05F;

float cq_step_beats(cq_feel feel, int32_t step)
{
  const float swing = 0.135F; // The halves are as 7 to 4
  const int32_t within = step % CQ_STEPS;
  const float beats = (float)step / CQ_STEPS;
  if (feel != CQ_FEEL_SWUNG || within % 3 != 0) {
    return beats;
  }
  return beats + swing * (1.0F - fabsf((float)within * 2.0F / CQ_STEPS - 1.0F));
}

cq_manner cq_hypothesis_manner(const cq_hypothesis* hypothesis, const float* tuned)
{
  return hypothesis->steady
             ? steady_manner
             : (cq_manner){tuned[CQ_TUNED_JITTER], tuned[CQ_TUNED_RUBATO], tuned[CQ_TUNED_DRIFT]};
}

// Starts at each usual place: on the beat, or on an upbeat of one note or of two short ones.
static void start_at(cq_beam* beam, const cq_beam_context* context, cq_feel feel, float period,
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
        .weight = weight * starts[i / 2].chance * (i % 2 ? 1.0F : 0.3F),
        .favour = 1.0F,
        .step = CQ_FIRST_BEAT * CQ_STEPS + cq_place_step(compound, place),
        .place = place,
        .feel = (uint8_t)feel,
        .former_feel = (uint8_t)feel,
        .steady = i % 2,
        .bars =
            cq_bars_start(&context->groupings[compound], CQ_FIRST_BEAT + (place > 0), place > 0),
    };
    const cq_manner manner = cq_hypothesis_manner(hypothesis, context->tuned);
    hypothesis->pulse = cq_pulse_start(period, doubt, &manner);
  }
}

void cq_beam_start(cq_beam* beam, const cq_beam_context* context)
{
  static const float periods[] = {0.33F, 0.46F, 0.65F, 0.92F, 1.3F};
  beam->count = 0;
  start_at(beam, context, context->guessed_feel, context->guess, 0.03F,
           0.25F * expf(context->trust));
  for (size_t i = 0; i < CQ_COUNT(periods) * CQ_FEELS; ++i) {
    start_at(beam, context, (cq_feel)(i % CQ_FEELS), periods[i / CQ_FEELS], 0.2F, 1.0F);
  }
  cq_beam_rank(beam);
}

// A hypothesis that may join the next beam.
typedef struct {
  float weight;
  cq_pulse pulse;
  uint8_t parent;
  uint8_t steps;
  uint8_t place;
  uint8_t feel;
  bool steady;
  bool fresh;
  bool exact;
} candidate;

typedef struct {
  candidate of[MOST_CANDIDATES];
  size_t count;
  float floor;                                            // What weighs less has no hope
  uint16_t slots[CQ_FEELS][2][CQ_PLACES][PERIOD_CLASSES]; // An index into `of`, from 1
} candidates;

// A logarithm of a positive number, with 2 to the power of `bits` steps to each doubling.
static uint32_t size_class(float value, unsigned bits)
{
  uint32_t pattern = 0;
  memcpy(&pattern, &value, sizeof pattern);
  return pattern >> (23U - bits);
}

static void offer(candidates* all, const candidate* offered)
{
  const float period = offered->pulse.period;
  if (!(offered->weight > all->floor && period > shortest_beat && period < longest_beat)) {
    return;
  }
  uint16_t* slot = &all->slots[offered->feel][offered->steady][offered->place]
                              [size_class(period, 4) % PERIOD_CLASSES];
  if (*slot == 0 && all->count < MOST_CANDIDATES) {
    all->of[all->count++] = *offered;
    *slot = (uint16_t)all->count;
  } else if (*slot != 0 && offered->weight > all->of[*slot - 1].weight) {
    all->of[*slot - 1] = *offered;
  }
}

// Whether an attack came just when a plain note value at the guessed tempo would.
static bool is_exact(const cq_beam_context* context, cq_feel feel, int32_t steps, float gap)
{
  const bool compound = feel == CQ_FEEL_COMPOUND;
  return feel != CQ_FEEL_SWUNG && compound == (context->guessed_feel == CQ_FEEL_COMPOUND) &&
         fabsf(gap - context->guess * (float)steps / CQ_STEPS) < exact_seconds;
}

static bool is_plain(cq_feel feel, int32_t steps)
{
  return CQ_STEPS % steps == 0 && steps % (feel == CQ_FEEL_COMPOUND ? 8 : 12) == 0;
}

static void offer_steps(candidates* all, const cq_beam* beam, size_t index,
                        const cq_beam_context* context, size_t number, float gap)
{
  const cq_hypothesis* parent = &beam->of[index];
  const float* tuned = context->tuned;
  const cq_feel feel = parent->feel;
  const bool compound = cq_hypothesis_is_compound(parent);
  const cq_manner manner = cq_hypothesis_manner(parent, tuned);
  const candidate same = {.pulse = parent->pulse,
                          .parent = (uint8_t)index,
                          .place = parent->place,
                          .feel = parent->feel,
                          .steady = parent->steady};
  if (gap < 4.0F * ornament_seconds) {
    candidate ornament = same;
    ornament.weight = parent->weight * tuned[CQ_TUNED_ORNAMENT] *
                      expf(1.0F - gap / (ornament_seconds / 2.0F) + 0.6F) /
                      (ornament_seconds / 2.0F);
    ornament.pulse.offset -= gap;
    offer(all, &ornament);
  }

  const int32_t from = cq_place_step(compound, parent->place);
  const float start = cq_step_beats(feel, from);
  const float expected = (gap - parent->pulse.offset) / parent->pulse.period;
  const cq_pulse there = cq_pulse_ahead(parent->pulse, fmaxf(expected, 0.0F), &manner);
  const float reach =
      0.04F + 4.0F / there.period *
                  sqrtf(there.scale * (there.offset_variance + manner.jitter * manner.jitter));
  const uint8_t repeated = parent->steps[(number - 1) % CQ_ATTACKS];
  const uint8_t recalled = parent->recall[parent->place];
  const float repeat = repeated ? tuned[CQ_TUNED_REPEAT] : 0.0F;
  const float recall = recalled ? tuned[CQ_TUNED_RECALL] : 0.0F;
  const float* chances = context->model->rhythm[compound][parent->place];
  const float earliest = fminf(start + expected - reach - 0.2F, MOST_BEATS);
  int target = earliest > 0.0F ? (int)(earliest * CQ_PLACES) : 0;
  for (target = target > parent->place ? target : parent->place + 1;
       target < MOST_BEATS * CQ_PLACES; ++target) {
    const int place = target % CQ_PLACES;
    const int32_t to = target / CQ_PLACES * CQ_STEPS + cq_place_step(compound, place);
    const float beats = cq_step_beats(feel, to) - start;
    if (beats > expected + reach + (feel == CQ_FEEL_SWUNG ? 0.1F : 0.0F)) {
      break;
    }
    if (beats < expected - reach || beats <= 0.0F) {
      continue;
    }
    const int32_t steps = to - from;
    const int last_beat = (CQ_RHYTHM_BEATS - 1) * CQ_PLACES;
    const float chance =
        (chances[target < last_beat ? target : last_beat + place] +
         (steps == repeated ? repeat : 0.0F) + (steps == recalled ? recall : 0.0F)) /
        (1.0F + repeat + recall);
    candidate next = same;
    next.pulse = cq_pulse_ahead(parent->pulse, beats, &manner);
    next.weight = parent->weight * chance *
                  cq_pulse_hear(&next.pulse, gap, &manner, tuned[CQ_TUNED_ADAPTATION]);
    next.steps = (uint8_t)steps;
    next.place = (uint8_t)place;
    next.exact = is_exact(context, feel, steps, gap);
    next.weight *= next.exact && is_plain(feel, steps) && parent->exact + 1U >= parent->age
                       ? exact_odds
                       : 1.0F;
    offer(all, &next);
  }
}

// Takes the attack as a beat, whatever came before.
static void offer_start(candidates* all, const cq_beam* beam, const cq_beam_context* context,
                        float gap, candidate fresh, float doubt)
{
  const cq_hypothesis* parent = &beam->of[beam->best];
  const int32_t from = parent->step % CQ_STEPS;
  const float beats = rintf((float)from / CQ_STEPS + gap / parent->pulse.period);
  const cq_manner manner =
      cq_hypothesis_manner(&(cq_hypothesis){.steady = fresh.steady}, context->tuned);
  fresh.pulse = cq_pulse_start(fresh.pulse.period, doubt, &manner);
  fresh.pulse.scale = fresh.steady == parent->steady ? parent->pulse.scale : 1.0F;
  fresh.parent = (uint8_t)beam->best;
  fresh.steps = (uint8_t)((int32_t)fminf(fmaxf(beats, 1.0F), MOST_BEATS) * CQ_STEPS - from);
  fresh.fresh = true;
  offer(all, &fresh);
}

static void offer_starts(candidates* all, const cq_beam* beam, const cq_beam_context* context,
                         float gap)
{
  const cq_hypothesis* best = &beam->of[beam->best];
  float most = 0.0F;
  for (size_t i = 0; i < all->count; ++i) {
    most = all->of[i].weight > most ? all->of[i].weight : most;
  }
  // It is likelier after an attack that nothing foresaw, and after a long wait.
  const float fresh = expf(-context->tuned[CQ_TUNED_FRESH_START]);
  const float weight = fresh * (most + 1.0F);
  const float waited = gap / best->pulse.period;
  const float resumed = waited > 2.5F ? 0.05F / gap : waited > 1.2F ? 0.003F / gap : 0.0F;
  for (int steady = 0; steady < 2; ++steady) {
    offer_start(all, beam, context, gap,
                (candidate){.weight = weight + (steady == best->steady ? resumed : 0.0F),
                            .pulse.period = best->pulse.period,
                            .feel = best->feel,
                            .steady = steady},
                0.03F);
  }
  // The highest peaks of periodicity.
  const float* chances = context->periods;
  float ceiling = 1.0F;
  for (size_t n = 0; n < FRESH_PERIODS; ++n) {
    size_t peak = 0;
    for (size_t i = CQ_FEELS; i < (size_t)(CQ_PERIODS - 1) * CQ_FEELS; ++i) {
      if (chances[i] < ceiling && chances[i] >= chances[i - CQ_FEELS] &&
          chances[i] > chances[i + CQ_FEELS] && (peak == 0 || chances[i] > chances[peak])) {
        peak = i;
      }
    }
    if (peak == 0) {
      return;
    }
    ceiling = chances[peak];
    const size_t period = peak / CQ_FEELS;
    offer_start(all, beam, context, gap,
                (candidate){.weight = weight,
                            .pulse.period = cq_period_seconds((float)period),
                            .feel = (uint8_t)(peak % CQ_FEELS),
                            .steady = best->steady},
                0.06F);
  }
}

static void grow(cq_hypothesis* child, const candidate* chosen, const cq_beam_context* context,
                 size_t number)
{
  if (chosen->fresh) {
    const bool resumes = chosen->pulse.period == child->pulse.period;
    child->former_feel = child->feel;
    child->feel = chosen->feel;
    child->steady = chosen->steady;
    child->age = 0;
    const cq_groupings* groupings = &context->groupings[cq_hypothesis_is_compound(child)];
    if (!resumes || child->feel != child->former_feel) {
      memset(child->recall, 0, sizeof child->recall);
      child->bars = cq_bars_unknown(groupings);
    } else if (chosen->steps > 2 * CQ_STEPS) {
      child->bars = cq_bars_start(groupings, (child->step + chosen->steps) / CQ_STEPS, false);
    }
  } else {
    child->recall[child->place] = chosen->steps ? chosen->steps : child->recall[child->place];
    child->age = (uint8_t)(child->age + (child->age < CQ_ATTACKS));
  }
  child->exact = chosen->exact ? (uint8_t)(child->exact + (child->exact < CQ_ATTACKS)) : 0;
  child->weight = chosen->weight;
  child->pulse = chosen->pulse;
  child->place = chosen->place;
  child->step += chosen->steps;
  child->steps[number % CQ_ATTACKS] = chosen->steps;
}

// Keeps the heaviest, and every fresh start, in one pass over classes of weight.
static void select_from(cq_beam* beam, const candidates* all, const cq_beam_context* context,
                        size_t number)
{
  uint32_t top = 0;
  for (size_t i = 0; i < all->count; ++i) {
    const uint32_t class = size_class(all->of[i].weight, 2);
    top = class > top ? class : top;
  }
  uint8_t ranks[MOST_CANDIDATES];
  size_t room[WEIGHT_CLASSES + 1] = {0};
  for (size_t i = 0; i < all->count; ++i) {
    const uint32_t rank = all->of[i].fresh ? 0 : top - size_class(all->of[i].weight, 2);
    ranks[i] = (uint8_t)(rank < WEIGHT_CLASSES ? rank : WEIGHT_CLASSES);
    ++room[ranks[i]];
  }
  size_t left = CQ_BEAM;
  for (size_t rank = 0; rank <= WEIGHT_CLASSES; ++rank) {
    room[rank] = rank == WEIGHT_CLASSES ? 0 : room[rank] < left ? room[rank] : left;
    left -= room[rank];
  }
  const cq_beam parents = *beam;
  beam->count = 0;
  for (size_t i = 0; i < all->count; ++i) {
    if (room[ranks[i]] > 0) {
      --room[ranks[i]];
      cq_hypothesis* child = &beam->of[beam->count++];
      *child = parents.of[all->of[i].parent];
      grow(child, &all->of[i], context, number);
    }
  }
}

void cq_beam_extend(cq_beam* beam, const cq_beam_context* context, size_t number, float gap)
{
  candidates all;
  all.count = 0;
  all.floor = 1e-12F;
  memset(all.slots, 0, sizeof all.slots);
  for (size_t i = 0; i < beam->count && all.count < MOST_CANDIDATES - 2 * CQ_BEAM; ++i) {
    offer_steps(&all, beam, i, context, number, gap);
  }
  offer_starts(&all, beam, context, gap);
  if (all.count > 0) {
    select_from(beam, &all, context, number);
  }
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
