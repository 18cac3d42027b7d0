#include "counterpoint/counterpoint.h"

#include "consequent/base.h"
#include "counterpoint/species.h"
#include "counterpoint/vns.h"

#include <math.h>
#include <string.h>

enum {
  REACH = 2,
  FLORID_RHYTHMS = 8, // Tried for the fifth species
  COMFORTABLE = 7,    // Semitones from the middle of the voice
};

// The search's budget for each note of a section, by species. Whole notes have few choices.
static const uint64_t look_ups_a_note[] = {5000, 5000, 15000, 25000, 15000, 25000};

// A random cost for each pitch at each note, drawn from the seed, so that seeds give other lines.
// It stays below the weight of most rules.
static const float jitter = 0.45F;
static const float cantus_jitter = 1.5F;

// For each semitone beyond the comfortable, so that the exact method keeps near one register.
static const float strain = 0.15F;

// The likeliest chain of steps would otherwise rock between two notes.
static const float alternation = 1.5F;

typedef struct {
  cq_exercise exercise;
  const cq_dyad_model* learnt;
  const cq_dissonances* dissonances;
  uint64_t seed;
  int middle;
  float weights[CQ_FUX_RULES];
  float adapted[CQ_FUX_RULES];

  // While searching, the exercise is a section with some fixed notes on each side.
  cq_exercise section;
  cq_faults* faults; // Room for the section's
} objective;

// It is weighted by the note's share of the bar, so that short notes may still pass.
static float dissonance_of(const cq_dissonances* dissonances, const cq_fux_note* place, int pitch)
{
  float sum = 0;
  for (size_t eighth = place->start; eighth < place->start + place->length; ++eighth) {
    sum += dissonances[2 * place->bar + 2 * eighth / CQ_BAR_EIGHTHS].of[pitch % 12];
  }
  return sum / CQ_BAR_EIGHTHS;
}

static float leaning(const objective* goal, const uint8_t* pitches, size_t note)
{
  const cq_fux_note* place = &goal->exercise.notes[note];
  const int pitch = pitches[note];
  const uint64_t chance =
      cq_mix(goal->seed, (place->bar * CQ_BAR_EIGHTHS + place->start) * CQ_PITCHES + pitches[note]);
  const float most = goal->exercise.species == CQ_CANTUS_FIRMUS ? cantus_jitter : jitter;
  float cost = most * (float)(chance % 256) / 256 +
               strain * (float)CQ_MAX(abs(pitch - goal->middle) - COMFORTABLE, 0);
  cost += goal->dissonances ? dissonance_of(goal->dissonances, place, pitch) : 0;
  if (goal->learnt && note) {
    const int last = pitches[note - 1];
    cost += note > 1 && pitch == pitches[note - 2] && pitch != last ? alternation : 0;
    cost += goal->exercise.below
                ? cq_dyad_nats(goal->learnt, place[-1].cantus, last, place->cantus, pitch)
                : cq_dyad_nats(goal->learnt, last, place[-1].cantus, pitch, place->cantus);
  }
  return cost;
}

static float note_cost(void* handle, const uint8_t* pitches, size_t note)
{
  const objective* goal = handle;
  return cq_fux_weigh(cq_fux_near_faults(&goal->exercise, pitches, note), goal->adapted) +
         leaning(goal, pitches, note);
}

static float weigh_wide(const objective* goal, const uint8_t* pitches, const float* weights)
{
  cq_fux_wide_faults(&goal->section, pitches + (goal->section.notes - goal->exercise.notes),
                     goal->faults);
  float sum = 0;
  for (size_t note = 0; note < goal->section.count; ++note) {
    sum += cq_fux_weigh(goal->faults[note], weights);
  }
  return sum;
}

static float wide_cost(void* handle, const uint8_t* pitches)
{
  const objective* goal = handle;
  return weigh_wide(goal, pitches, goal->adapted);
}

static float score(void* handle, const uint8_t* pitches)
{
  const objective* goal = handle;
  float sum = weigh_wide(goal, pitches, goal->weights);
  for (size_t note = 0; note < goal->exercise.count; ++note) {
    sum += cq_fux_weigh(cq_fux_near_faults(&goal->exercise, pitches, note), goal->weights) +
           leaning(goal, pitches, note);
  }
  return sum;
}

// The rule that costs most counts once more, unless it has already been raised more than another.
static void adapt(void* handle, const uint8_t* pitches)
{
  objective* goal = handle;
  const size_t first = (size_t)(goal->section.notes - goal->exercise.notes);
  cq_fux_wide_faults(&goal->section, pitches + first, goal->faults);
  float costs[CQ_FUX_RULES] = {0};
  for (size_t note = 0; note < goal->section.count; ++note) {
    const cq_faults faults =
        goal->faults[note] | cq_fux_near_faults(&goal->exercise, pitches, first + note);
    for (cq_fux_rule rule = 0; rule < CQ_FUX_RULES; ++rule) {
      const float weight = goal->weights[rule];
      if ((faults & cq_fault_if(true, rule)) && weight < CQ_FUX_STRICT) {
        costs[rule] += weight * weight / goal->adapted[rule];
      }
    }
  }
  cq_fux_rule worst = 0;
  for (cq_fux_rule rule = 0; rule < CQ_FUX_RULES; ++rule) {
    worst = costs[rule] > costs[worst] ? rule : worst;
  }
  goal->adapted[worst] += costs[worst] > 0 ? goal->weights[worst] : 0;
}

// Pitch classes say nothing of register and leaps, so those rules stay beside a learnt model.
static void set_weights(objective* goal)
{
  static const cq_fux_rule kept[] = {
      CQ_FUX_REPEATED_NOTE, CQ_FUX_LARGE_LEAP,         CQ_FUX_LEAP_RECOVERY,
      CQ_FUX_COMPOUND_LEAP, CQ_FUX_ACCIDENTAL,         CQ_FUX_SPACING,
      CQ_FUX_UNISON,        CQ_FUX_BROKEN_SYNCOPATION, CQ_FUX_CADENTIAL_SUSPENSION};
  cq_fux_weights(goal->weights);
  for (cq_fux_rule rule = 0; goal->learnt && rule < CQ_FUX_RULES; ++rule) {
    goal->weights[rule] = goal->weights[rule] < CQ_FUX_STRICT ? 0 : goal->weights[rule];
  }
  for (size_t i = 0; i < CQ_COUNT(kept); ++i) {
    goal->weights[kept[i]] = cq_fux_rules[kept[i]].weight;
  }
  memcpy(goal->adapted, goal->weights, sizeof(goal->adapted));
}

static cq_status search_section(objective goal, size_t first, cq_pitch_choices* choices,
                                uint8_t* pitches)
{
  const size_t start = first - CQ_MIN(first, REACH);
  const size_t end = CQ_MIN(first + goal.section.count + REACH, goal.exercise.count);
  for (size_t note = start; note < end; ++note) {
    const bool free = note >= first && note < first + goal.section.count;
    choices[note] =
        free ? cq_species_choices(&goal.exercise, note) : (cq_pitch_choices){1, {pitches[note]}};
  }
  goal.exercise.notes += start;
  goal.exercise.count = end - start;
  const cq_line_problem problem = {end - start, choices + start, REACH, &goal,
                                   note_cost,   wide_cost,       adapt, score};
  const cq_vns_limits limits = {.iterations = CQ_VNS_ITERATIONS,
                                .look_ups =
                                    look_ups_a_note[goal.exercise.species] * goal.section.count,
                                .seed = cq_mix(goal.seed, first)};
  cq_vns_result result;
  return cq_vns_improve(&problem, limits, pitches + start, &result);
}

// Sets the exercise in the rhythm of a draw, and solves it for the near rules.
static cq_status solve(const cq_counterpoint_task* task, objective* goal, uint64_t draw,
                       cq_pitch_choices* choices, cq_counterpoint* result, double* cost)
{
  cq_random random = {cq_mix(goal->seed, draw)};
  cq_exercise* exercise = &goal->exercise;
  exercise->count =
      cq_species_rhythm(task->species, task->cantus, task->bars, &random, result->notes);
  for (size_t note = 0; note < exercise->count; ++note) {
    choices[note] = cq_species_choices(exercise, note);
  }
  const cq_line_problem problem = {.count = exercise->count,
                                   .choices = choices,
                                   .reach = REACH,
                                   .handle = goal,
                                   .note_cost = note_cost};
  return cq_solve_line(&problem, result->pitches, cost);
}

static cq_status compose(const cq_counterpoint_task* task, objective* goal,
                         cq_pitch_choices* choices, cq_counterpoint* result)
{
  cq_status status = CQ_OK;
  uint64_t best = 0;
  double least = INFINITY;
  double cost = 0;
  for (uint64_t draw = 0; task->species == CQ_FIFTH_SPECIES && draw < FLORID_RHYTHMS; ++draw) {
    status = cq_first_fault(status, solve(task, goal, draw, choices, result, &cost));
    cost /= (double)goal->exercise.count;
    best = cost < least ? draw : best;
    least = CQ_MIN(cost, least);
  }
  status = cq_first_fault(status, solve(task, goal, best, choices, result, &cost));
  for (size_t first = 0; !task->learnt && status == CQ_OK && first < goal->exercise.count;
       first += goal->section.count) {
    goal->section = cq_fux_section(&goal->exercise, first);
    status = search_section(*goal, first, choices, result->pitches);
  }
  return status;
}

static int middle_of_voice(const cq_counterpoint_task* task)
{
  size_t sum = 0;
  for (size_t bar = 0; bar < task->bars; ++bar) {
    sum += task->cantus[bar];
  }
  const int apart = task->species == CQ_CANTUS_FIRMUS ? 6 : task->below ? -9 : 9;
  return (int)(sum / task->bars) + apart;
}

static cq_status write_in_mode(const cq_counterpoint_task* task, cq_key mode,
                               cq_counterpoint* result)
{
  const size_t most = task->bars * CQ_MOST_SPECIES_NOTES;
  *result = (cq_counterpoint){.notes = calloc(most, sizeof(cq_fux_note)),
                              .pitches = calloc(most, 1),
                              .faults = calloc(most, sizeof(cq_faults))};
  cq_pitch_choices* choices = calloc(most, sizeof(cq_pitch_choices));
  objective goal = {.exercise = {result->notes, 0, task->bars, mode, task->species, task->below},
                    .learnt = task->learnt,
                    .dissonances = task->dissonances,
                    .seed = cq_mix(0, task->seed),
                    .middle = middle_of_voice(task),
                    .faults = result->faults};
  set_weights(&goal);
  const cq_status status = result->notes && result->pitches && result->faults && choices
                               ? compose(task, &goal, choices, result)
                               : CQ_NO_MEMORY;
  free(choices);
  if (status == CQ_OK) {
    result->exercise = goal.exercise;
    result->score = cq_fux_judge(&result->exercise, result->pitches, result->faults);
  }
  return status;
}

cq_status cq_write_counterpoint(const cq_counterpoint_task* task, cq_counterpoint* result)
{
  return write_in_mode(task, cq_cantus_mode(task->cantus, task->bars), result);
}

cq_status cq_write_cantus(uint8_t final, cq_church_mode mode, size_t bars, uint64_t seed,
                          cq_counterpoint* result)
{
  *result = (cq_counterpoint){0};
  uint8_t* finals = malloc(bars);
  if (!finals) {
    return CQ_NO_MEMORY;
  }
  memset(finals, final, bars);
  const cq_counterpoint_task task = {.cantus = finals, .bars = bars, .seed = seed};
  const cq_status status = write_in_mode(&task, cq_key_of_mode(final % 12, mode), result);
  free(finals);
  return status;
}

void cq_counterpoint_free(cq_counterpoint* counterpoint)
{
  free(counterpoint->notes);
  free(counterpoint->pitches);
  free(counterpoint->faults);
  *counterpoint = (cq_counterpoint){0};
}
