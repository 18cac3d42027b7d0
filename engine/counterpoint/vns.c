#include "counterpoint/vns.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
  SWAP,
  CHANGE_ONE,
  CHANGE_TWO,
  NEIGHBOURHOODS
} neighbourhood;

// The authors' best settings: one note in so many is tabu, or is changed by a perturbation.
enum {
  TABU_SHARE = 16,
  PERTURBED_SHARE = 8
};

// A smaller gain than this may be only an error of rounding.
static const double least_gain = 1e-4;

// Gives two notes new pitches. To change one, they are the same.
typedef struct {
  size_t notes[2]; // In order
  uint8_t pitches[2];
  double gain;
} move;

typedef struct {
  float cost;
  float best_cost; // In the best line so far
  move moves[NEIGHBOURHOODS];
  bool scored[NEIGHBOURHOODS];
  size_t tabu_until[NEIGHBOURHOODS];
} note_state;

typedef struct {
  const cq_line_problem* problem;
  cq_vns_limits limits;
  cq_random random;
  uint8_t* pitches;
  note_state* notes;
  double wide_cost;
  size_t moves_made[NEIGHBOURHOODS];
  uint64_t look_ups;
} search;

static float note_cost(search* vns, size_t note)
{
  ++vns->look_ups;
  return vns->problem->note_cost(vns->problem->handle, vns->pitches, note);
}

static double wide_cost(search* vns)
{
  if (!vns->problem->wide_cost) {
    return 0;
  }
  vns->look_ups += vns->problem->count;
  return vns->problem->wide_cost(vns->problem->handle, vns->pitches);
}

// Past the last note whose cost depends on this one.
static size_t reach_end(const search* vns, size_t note)
{
  return CQ_MIN(note + vns->problem->reach + 1, vns->problem->count);
}

// Steps through the notes whose costs a move changes, skipping any gap between its two notes.
static size_t next_touched(const search* vns, const move* tried, size_t note)
{
  return note + 1 == reach_end(vns, tried->notes[0]) ? CQ_MAX(note + 1, tried->notes[1]) : note + 1;
}

// The most that a move of these notes could gain.
static double at_stake(const search* vns, const move* tried)
{
  double stake = vns->wide_cost;
  const size_t end = reach_end(vns, tried->notes[1]);
  for (size_t note = tried->notes[0]; note < end; note = next_touched(vns, tried, note)) {
    stake += vns->notes[note].cost;
  }
  return stake;
}

static void exchange(search* vns, move* tried)
{
  const uint8_t old[2] = {vns->pitches[tried->notes[0]], vns->pitches[tried->notes[1]]};
  for (size_t i = 0; i < 2; ++i) {
    vns->pitches[tried->notes[i]] = tried->pitches[i];
    tried->pitches[i] = old[i];
  }
}

// Subtracts the new costs of the notes from `first` onwards from the move's gain. If the move is
// then better than `best`, it replaces that.
static void try_move(search* vns, move tried, size_t first, move* best)
{
  const double to_beat = best->gain + least_gain;
  const size_t end = reach_end(vns, tried.notes[1]);
  exchange(vns, &tried);
  for (size_t note = first; note < end && tried.gain > to_beat;
       note = next_touched(vns, &tried, note)) {
    tried.gain -= note_cost(vns, note);
  }
  tried.gain -= tried.gain > to_beat ? wide_cost(vns) : 0;
  exchange(vns, &tried);
  if (tried.gain > to_beat) {
    *best = tried;
  }
}

static bool may_take(const search* vns, size_t note, uint8_t pitch)
{
  const cq_pitch_choices* choices = &vns->problem->choices[note];
  return pitch != vns->pitches[note] && memchr(choices->pitches, pitch, choices->count);
}

static void score_swaps(search* vns, size_t note, move* best)
{
  for (size_t other = 0; other < vns->problem->count; ++other) {
    const size_t first = CQ_MIN(note, other);
    const size_t second = CQ_MAX(note, other);
    move tried = {{first, second}, {vns->pitches[second], vns->pitches[first]}, 0};
    if (may_take(vns, first, tried.pitches[0]) && may_take(vns, second, tried.pitches[1])) {
      tried.gain = at_stake(vns, &tried);
      try_move(vns, tried, first, best);
    }
  }
}

static void score_changes(search* vns, size_t note, size_t second, move* best)
{
  const cq_pitch_choices* choices = vns->problem->choices;
  const uint8_t present = vns->pitches[note];
  move tried = {.notes = {note, second}};
  const double stake = at_stake(vns, &tried);
  for (size_t i = 0; i < choices[note].count; ++i) {
    const uint8_t pitch = choices[note].pitches[i];
    if (pitch == present) {
      continue;
    }
    vns->pitches[note] = tried.pitches[0] = tried.pitches[1] = pitch;
    tried.gain = stake - note_cost(vns, note);
    vns->pitches[note] = present;
    if (second == note) {
      try_move(vns, tried, note + 1, best);
    }
    for (size_t j = 0; second != note && j < choices[second].count; ++j) {
      tried.pitches[1] = choices[second].pitches[j];
      if (tried.pitches[1] != vns->pitches[second]) {
        try_move(vns, tried, second, best);
      }
    }
  }
}

static void score_note(search* vns, neighbourhood kind, size_t note)
{
  move* best = &vns->notes[note].moves[kind];
  best->gain = 0;
  vns->notes[note].scored[kind] = true;
  const size_t second = note + (kind == CHANGE_TWO);
  if (kind == SWAP) {
    score_swaps(vns, note, best);
  } else if (second < vns->problem->count) {
    score_changes(vns, note, second, best);
  }
}

// Renews the costs, and forgets the best moves, that new pitches from `first` to `last` affect.
static void recost(search* vns, size_t first, size_t last)
{
  const size_t reach = vns->problem->reach;
  for (size_t note = first - CQ_MIN(first, reach + 1); note < reach_end(vns, last); ++note) {
    note_state* state = &vns->notes[note];
    state->scored[CHANGE_TWO] = false;
    if (note + reach >= first) {
      state->scored[SWAP] = state->scored[CHANGE_ONE] = false;
    }
    if (note >= first) {
      state->cost = note_cost(vns, note);
    }
  }
}

// The note with the best move that is not tabu, or the count of notes.
static size_t steepest(search* vns, neighbourhood kind)
{
  size_t best = vns->problem->count;
  double gain = 0;
  for (size_t note = 0; note < vns->problem->count; ++note) {
    const note_state* state = &vns->notes[note];
    if (state->tabu_until[kind] > vns->moves_made[kind]) {
      continue;
    }
    if (!state->scored[kind]) {
      score_note(vns, kind, note);
    }
    if (state->moves[kind].gain > gain) {
      gain = state->moves[kind].gain;
      best = note;
    }
  }
  return best;
}

// Returns whether it moved.
static bool descend_in(search* vns, neighbourhood kind)
{
  const size_t count = vns->problem->count;
  const size_t before = vns->moves_made[kind];
  for (size_t note; vns->look_ups < vns->limits.look_ups && (note = steepest(vns, kind)) < count;) {
    // The stored gain is checked again, since a distant change can alter a swap or the wide cost.
    move kept = vns->notes[note].moves[kind];
    move checked = {0};
    kept.gain = at_stake(vns, &kept);
    try_move(vns, kept, kept.notes[0], &checked);
    vns->notes[note].scored[kind] = false;
    if (checked.gain > 0) {
      exchange(vns, &checked);
      recost(vns, checked.notes[0], checked.notes[0]);
      if (kind != CHANGE_ONE) {
        recost(vns, checked.notes[1], checked.notes[1]);
      }
      vns->wide_cost = wide_cost(vns);
      vns->notes[note].tabu_until[kind] = ++vns->moves_made[kind] + count / TABU_SHARE;
    }
  }
  return vns->moves_made[kind] != before;
}

static void descend(search* vns)
{
  vns->wide_cost = wide_cost(vns);
  for (size_t turn = 0, idle = 0; idle < NEIGHBOURHOODS; ++turn) {
    idle = descend_in(vns, (neighbourhood)(turn % NEIGHBOURHOODS)) ? 1 : idle + 1;
  }
}

// Changes a run of neighbouring notes at random. If they were scattered, the next descent would
// simply put each one back.
static void perturb(search* vns)
{
  const cq_line_problem* problem = vns->problem;
  const size_t length = CQ_MAX(problem->count / PERTURBED_SHARE, CQ_MIN(problem->count, 2));
  const size_t first = cq_random_below(&vns->random, problem->count - length + 1);
  for (size_t note = first; note < first + length; ++note) {
    const cq_pitch_choices* choices = &problem->choices[note];
    vns->pitches[note] = choices->pitches[cq_random_below(&vns->random, choices->count)];
  }
  for (size_t note = 0; note < problem->count; ++note) {
    memset(vns->notes[note].tabu_until, 0, sizeof(vns->notes[note].tabu_until));
  }
  recost(vns, first, first + length - 1);
}

// Keeps each passage that has got better, and goes back to the best line elsewhere.
static double keep_better_passages(search* vns, uint8_t* best)
{
  const size_t count = vns->problem->count;
  double total = 0;
  for (size_t first = 0, end = 1; first < count; first = end++) {
    double gain = 0;
    for (size_t note = first; note < end; ++note) {
      end = vns->pitches[note] != best[note] ? reach_end(vns, note) : end;
      gain += (double)vns->notes[note].best_cost - vns->notes[note].cost;
    }
    for (size_t note = first; note < end; ++note) {
      const float cost = gain >= 0 ? vns->notes[note].cost : vns->notes[note].best_cost;
      best[note] = vns->pitches[note] = gain >= 0 ? vns->pitches[note] : best[note];
      vns->notes[note] =
          (note_state){.cost = cost, .best_cost = cost, .scored = {true, true, true}};
      total += cost;
    }
  }
  return total;
}

// Keeps the line if it scores better, or else goes back to the best one. Then adapts the weights.
static double keep_better_line(search* vns, uint8_t* best, double best_score)
{
  const cq_line_problem* problem = vns->problem;
  const double score = problem->score(problem->handle, vns->pitches);
  if (score <= best_score) {
    memcpy(best, vns->pitches, problem->count);
  }
  memcpy(vns->pitches, best, problem->count);
  problem->adapt(problem->handle, best);
  recost(vns, 0, problem->count - 1);
  return CQ_MIN(score, best_score);
}

cq_status cq_vns_improve(const cq_line_problem* problem, cq_vns_limits limits, uint8_t* pitches,
                         cq_vns_result* result)
{
  search vns = {.problem = problem,
                .limits = limits,
                .random = {limits.seed},
                .pitches = malloc(problem->count),
                .notes = calloc(problem->count, sizeof(note_state))};
  const cq_status status = vns.pitches && vns.notes ? CQ_OK : CQ_NO_MEMORY;
  if (status == CQ_OK) {
    memcpy(vns.pitches, pitches, problem->count);
    recost(&vns, 0, problem->count - 1);
    double best = 0;
    for (size_t note = 0; note < problem->count; ++note) {
      best += vns.notes[note].best_cost = vns.notes[note].cost;
    }
    best = problem->score ? problem->score(problem->handle, pitches) : best;
    for (size_t idle = 0; idle <= limits.iterations && vns.look_ups < limits.look_ups &&
                          best > limits.good_enough;) {
      descend(&vns);
      const double cost = problem->score ? keep_better_line(&vns, pitches, best)
                                         : keep_better_passages(&vns, pitches);
      idle = cost < best - least_gain ? 1 : idle + 1;
      best = cost;
      perturb(&vns);
    }
    *result = (cq_vns_result){best, vns.look_ups};
  }
  free(vns.notes);
  free(vns.pitches);
  return status;
}
