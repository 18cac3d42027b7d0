#include "counterpoint/counterpoint.h"

#include "counterpoint/species.h"
#include "counterpoint/vns.h"

#include <string.h>

enum {
  REACH = 2,          // A near rule looks back so many notes
  FLORID_RHYTHMS = 8, // So many rhythms are tried for the fifth species
  COMFORTABLE = 7,    // A voice is at ease within so many semitones of its middle
};

// The search's budget for each note of a section, by species. Whole notes have few choices.
static const uint64_t look_ups_a_note[] = {5000, 5000, 15000, 25000, 15000, 25000};

// A random cost for each pitch at each note, drawn from the seed, so that seeds give other lines.
// It stays below the weight of most rules.
static const float jitter = 0.45F;
static const float cantus_jitter = 1.5F;

// The cost of each semitone beyond that. Dynamic programming cannot judge a line's range, so this
// keeps it near one register.
static const float strain = 0.15F;

// The cost of going back to the note before last. Without it, the likeliest line under a learnt
// model rocks between two notes.
static const float alternation = 1.5F;

// The cost that the searches minimise.
typedef struct {
  const cq_counterpoint_task* task;
  cq_exercise exercise;
  uint64_t seed;
  int middle; // Of the voice's register
  float weights[CQ_FUX_RULES];
  float adapted[CQ_FUX_RULES]; // As the search has raised them

  // While a section is searched, `exercise` is cut down to it and REACH fixed notes on each side.
  cq_exercise section;
  cq_faults* faults; // Room for the section's
} objective;

static float weigh(cq_faults faults, const float weights[CQ_FUX_RULES])
{
  float sum = 0;
  for (; faults; faults &= faults - 1) {
    sum += weights[__builtin_ctzll(faults)];
  }
  return sum;
}

// A note's costs besides Fux's rules: the seed, the register, the other parts and a learnt model.
static float other_costs(const objective* goal, const uint8_t* pitches, size_t note)
{
  const cq_counterpoint_task* task = goal->task;
  const cq_fux_note* place = &goal->exercise.notes[note];
  const int pitch = pitches[note];
  const uint64_t chance =
      cq_mix(goal->seed, (place->bar * CQ_BAR_EIGHTHS + place->start) * CQ_PITCHES + pitches[note]);
  const float most = task->species == CQ_CANTUS_FIRMUS ? cantus_jitter : jitter;
  float cost = most * (float)(chance % 256) / 256 +
               strain * (float)CQ_MAX(abs(pitch - goal->middle) - COMFORTABLE, 0);
  // A clash counts by the note's share of the bar, so that short notes may still pass.
  for (size_t i = place->start; task->dissonances && i < place->start + place->length; ++i) {
    cost +=
        task->dissonances[2 * place->bar + 2 * i / CQ_BAR_EIGHTHS].of[pitch % 12] / CQ_BAR_EIGHTHS;
  }
  if (task->learnt && note) {
    const int last = pitches[note - 1];
    cost += note > 1 && pitch == pitches[note - 2] && pitch != last ? alternation : 0;
    cost += task->below ? cq_dyad_nats(task->learnt, place[-1].cantus, last, place->cantus, pitch)
                        : cq_dyad_nats(task->learnt, last, place[-1].cantus, pitch, place->cantus);
  }
  return cost;
}

static float note_cost(void* handle, const uint8_t* pitches, size_t note)
{
  const objective* goal = handle;
  return weigh(cq_fux_near_faults(&goal->exercise, pitches, note), goal->adapted) +
         other_costs(goal, pitches, note);
}

static float wide_cost(void* handle, const uint8_t* pitches)
{
  const objective* goal = handle;
  cq_fux_wide_faults(&goal->section, pitches + (goal->section.notes - goal->exercise.notes),
                     goal->faults);
  float sum = 0;
  for (size_t note = 0; note < goal->section.count; ++note) {
    sum += weigh(goal->faults[note], goal->adapted);
  }
  return sum;
}

static float score(void* handle, const uint8_t* pitches)
{
  objective plain = *(const objective*)handle;
  memcpy(plain.adapted, plain.weights, sizeof(plain.adapted));
  float sum = wide_cost(&plain, pitches);
  for (size_t note = 0; note < plain.exercise.count; ++note) {
    sum += note_cost(&plain, pitches, note);
  }
  return sum;
}

// The search's adaptive weights: raises the weight of the preference that the line breaks most.
// One that has been raised already counts for less in that choice, so that others get their turn.
static void adapt(void* handle, const uint8_t* pitches)
{
  objective* goal = handle;
  const size_t first = (size_t)(goal->section.notes - goal->exercise.notes);
  cq_fux_wide_faults(&goal->section, pitches + first, goal->faults);
  float costs[CQ_FUX_RULES] = {0};
  for (size_t note = 0; note < goal->section.count; ++note) {
    cq_faults left =
        goal->faults[note] | cq_fux_near_faults(&goal->exercise, pitches, first + note);
    for (; left; left &= left - 1) {
      const int rule = __builtin_ctzll(left);
      const float weight = goal->weights[rule];
      costs[rule] += weight < CQ_FUX_STRICT ? weight * weight / goal->adapted[rule] : 0;
    }
  }
  cq_fux_rule worst = 0;
  for (cq_fux_rule rule = 0; rule < CQ_FUX_RULES; ++rule) {
    worst = costs[rule] > costs[worst] ? rule : worst;
  }
  goal->adapted[worst] += costs[worst] > 0 ? goal->weights[worst] : 0;
}

// A learnt model replaces Fux's preferences. It knows only pitch classes, though, so the
// preferences about register, leaps and ties stay.
static void set_weights(objective* goal)
{
  static const cq_fux_rule kept[] = {
      CQ_FUX_REPEATED_NOTE, CQ_FUX_LARGE_LEAP,         CQ_FUX_LEAP_RECOVERY,
      CQ_FUX_COMPOUND_LEAP, CQ_FUX_ACCIDENTAL,         CQ_FUX_SPACING,
      CQ_FUX_UNISON,        CQ_FUX_BROKEN_SYNCOPATION, CQ_FUX_CADENTIAL_SUSPENSION};
  for (cq_fux_rule rule = 0; rule < CQ_FUX_RULES; ++rule) {
    const float weight = cq_fux_rules[rule].weight;
    goal->weights[rule] = goal->task->learnt && weight < CQ_FUX_STRICT ? 0 : weight;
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

// Gives the exercise a rhythm, and finds its best line by the near rules. `draw` seeds the rhythm.
static cq_status solve(objective* goal, uint64_t draw, cq_pitch_choices* choices,
                       cq_counterpoint* result, double* cost)
{
  cq_random random = {cq_mix(goal->seed, draw)};
  cq_exercise* exercise = &goal->exercise;
  exercise->count = cq_species_rhythm(exercise->species, goal->task->cantus, exercise->bars,
                                      &random, result->notes);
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

static cq_status compose(objective* goal, cq_pitch_choices* choices, cq_counterpoint* result)
{
  const cq_counterpoint_task* task = goal->task;
  cq_status status = CQ_OK;
  uint64_t best = 0;
  double least = INFINITY;
  double cost = 0;
  for (uint64_t draw = 0; task->species == CQ_FIFTH_SPECIES && draw < FLORID_RHYTHMS; ++draw) {
    status = cq_first_fault(status, solve(goal, draw, choices, result, &cost));
    cost /= (double)goal->exercise.count;
    best = cost < least ? draw : best;
    least = CQ_MIN(cost, least);
  }
  status = cq_first_fault(status, solve(goal, best, choices, result, &cost));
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
  objective goal = {.task = task,
                    .exercise = {result->notes, 0, task->bars, mode, task->species, task->below},
                    .seed = cq_mix(0, task->seed),
                    .middle = middle_of_voice(task),
                    .faults = result->faults};
  set_weights(&goal);
  const cq_status status = result->notes && result->pitches && result->faults && choices
                               ? compose(&goal, choices, result)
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
