// The experiment of Herremans, Sörensen and Conklin: three ways to the likeliest first species.
//
//   build/bench/vns [PIECES [RUNS [LOOK_UPS]]]      by default 1000, 10 and 30000000
//
// The vertical viewpoint is learnt from pieces that were written under the rules. A run fills 61 of
// 64 dyads over a cantus firmus, from 11 pitches each, and stops at the optimum that dynamic
// programming gives, or after so many look-ups in the transition matrix.

#include "counterpoint/vns.h"
#include "consequent/base.h"
#include "counterpoint/counterpoint.h"
#include "terminal/console.h"
#include "tests/support/corpus.h"
#include "tests/support/heard_piece.h"

#include <math.h>
#include <string.h>

enum {
  DYADS = 64,
  TRAINING_BARS = 16,
  FINAL = 48,
};

static const cq_pitch_choices upper_pitches = {11, {59, 60, 62, 64, 65, 67, 69, 71, 72, 74, 76}};
static const double rounding = 1e-3;

typedef struct {
  cq_dyad_model model;
  uint8_t cantus[DYADS];
  cq_pitch_choices choices[DYADS];
  cq_line_problem problem;
  uint64_t look_ups; // Counted here, for every method alike
  uint64_t most_look_ups;
  double optimum;
} experiment;

static void need(cq_status status)
{
  if (status != CQ_OK) {
    exit(cq_fail("vns", cq_status_text(status)));
  }
}

static float look_up(void* handle, const uint8_t* pitches, size_t note)
{
  experiment* run = handle;
  run->look_ups += note > 0;
  return note ? cq_dyad_nats(&run->model, pitches[note - 1], run->cantus[note - 1], pitches[note],
                             run->cantus[note])
              : 0;
}

static void train(long pieces, cq_dyad_model* model)
{
  cq_voicings* voicings = cq_voicings_new();
  need(voicings ? CQ_OK : CQ_NO_MEMORY);
  for (uint64_t seed = 0; seed < (uint64_t)pieces; ++seed) {
    cq_counterpoint cantus;
    cq_counterpoint line;
    need(cq_write_cantus(FINAL, CQ_IONIAN, TRAINING_BARS, seed, &cantus));
    const cq_counterpoint_task task = {
        .cantus = cantus.pitches, .bars = TRAINING_BARS, .species = CQ_FIRST_SPECIES, .seed = seed};
    need(cq_write_counterpoint(&task, &line));
    for (int i = 0; i < 2 * TRAINING_BARS; ++i) {
      const cq_note note = {.onset = i / 2 * CQ_QUARTER,
                            .length = CQ_QUARTER,
                            .metre = {4, 4},
                            .pitch = (i % 2 ? line.pitches : cantus.pitches)[i / 2]};
      need(cq_voicings_learn(voicings, &(cq_heard){.note = note}));
    }
    need(cq_voicings_end_piece(voicings));
    cq_counterpoint_free(&line);
    cq_counterpoint_free(&cantus);
  }
  cq_dyad_model_make(model, &cq_voicings_counts(voicings)->of);
  cq_voicings_free(voicings);
}

static void set_fragment(experiment* run, uint64_t seed)
{
  cq_counterpoint cantus;
  need(cq_write_cantus(FINAL, CQ_IONIAN, DYADS, seed, &cantus));
  memcpy(run->cantus, cantus.pitches, DYADS);
  cq_counterpoint_free(&cantus);
  for (size_t note = 0; note < DYADS; ++note) {
    run->choices[note] = upper_pitches;
  }
  run->choices[0] = run->choices[DYADS - 1] = (cq_pitch_choices){1, {60}};
  run->choices[DYADS - 2] = (cq_pitch_choices){1, {59}};
  run->problem = (cq_line_problem){
      .count = DYADS, .choices = run->choices, .reach = 1, .handle = run, .note_cost = look_up};
}

static bool goes_on(const experiment* run, double best)
{
  return best > run->optimum + rounding && run->look_ups < run->most_look_ups;
}

// Draws a note's pitch by the costs of the notes from it up to `end`, and returns their sum.
static double draw(experiment* run, cq_random* random, uint8_t* pitches, size_t note, size_t end)
{
  const cq_pitch_choices* choices = &run->choices[note];
  float costs[CQ_MOST_CHOICES] = {0};
  float odds[CQ_MOST_CHOICES];
  for (size_t i = 0; i < choices->count; ++i) {
    pitches[note] = choices->pitches[i];
    for (size_t costed = note; costed < end; ++costed) {
      costs[i] += look_up(run, pitches, costed);
    }
    odds[i] = expf(-costs[i]);
  }
  const size_t drawn = cq_random_choose(random, odds, choices->count);
  pitches[note] = choices->pitches[drawn];
  return costs[drawn];
}

// Each method starts from a random line, and returns the least cost that it found.

static double walk_randomly(experiment* run, cq_random* random, uint8_t* pitches)
{
  double best = INFINITY;
  while (goes_on(run, best)) {
    double cost = 0;
    for (size_t note = 1; note < DYADS; ++note) {
      cost += draw(run, random, pitches, note, note + 1);
    }
    best = CQ_MIN(best, cost);
  }
  return best;
}

static double sample_gibbs(experiment* run, cq_random* random, uint8_t* pitches)
{
  double cost = 0;
  for (size_t note = 1; note < DYADS; ++note) {
    cost += look_up(run, pitches, note);
  }
  double best = cost;
  while (goes_on(run, best)) {
    const size_t note = 1 + cq_random_below(random, DYADS - 3);
    cost -= (double)look_up(run, pitches, note) + look_up(run, pitches, note + 1);
    cost += draw(run, random, pitches, note, note + 2);
    best = CQ_MIN(best, cost);
  }
  return best;
}

static double search(experiment* run, cq_random* random, uint8_t* pitches)
{
  const cq_vns_limits limits = {SIZE_MAX - 1, run->most_look_ups, run->optimum + rounding,
                                cq_random_next(random)};
  cq_vns_result result;
  need(cq_vns_improve(&run->problem, limits, pitches, &result));
  return result.cost;
}

static double solve(experiment* run, cq_random* random, uint8_t* pitches)
{
  (void)random;
  need(cq_solve_line(&run->problem, pitches, &run->optimum));
  return run->optimum;
}

int main(int argc, char** argv)
{
  long sizes[] = {1000, 10, 30000000};
  for (int i = 1; i < argc; ++i) {
    if (i > 3 || !cq_parse_integer(argv[i], 1, INT32_MAX, &sizes[i - 1])) {
      return cq_fail("usage", "vns [PIECES [RUNS [LOOK_UPS]]]");
    }
  }
  static experiment run;
  run.most_look_ups = (uint64_t)sizes[2];
  train(sizes[0], &run.model);
  struct {
    const char* name;
    double (*find)(experiment*, cq_random*, uint8_t*);
    int arrivals;
    double look_ups;
    double bits;
  } methods[] = {{.name = "dynamic programming", .find = solve},
                 {.name = "VNS", .find = search},
                 {.name = "Gibbs sampling", .find = sample_gibbs},
                 {.name = "random walk", .find = walk_randomly}};
  for (long turn = 0; turn < sizes[1]; ++turn) {
    set_fragment(&run, (uint64_t)(sizes[0] + turn));
    for (size_t i = 0; i < CQ_COUNT(methods); ++i) {
      cq_random random = {cq_mix(0, (uint64_t)turn)};
      uint8_t pitches[DYADS];
      for (size_t note = 0; note < DYADS; ++note) {
        pitches[note] =
            run.choices[note].pitches[cq_random_below(&random, run.choices[note].count)];
      }
      run.look_ups = 0;
      const double cost = methods[i].find(&run, &random, pitches);
      methods[i].arrivals += cost <= run.optimum + rounding;
      methods[i].look_ups += (double)run.look_ups / (double)sizes[1];
      methods[i].bits += cost / log(2) / DYADS / (double)sizes[1];
    }
  }
  puts("method\truns at the optimum\tmean look-ups\tcross-entropy in bits");
  for (size_t i = 0; i < CQ_COUNT(methods); ++i) {
    printf("%s\t%d\t%.0f\t%.3f\n", methods[i].name, methods[i].arrivals, methods[i].look_ups,
           methods[i].bits);
  }
  return 0;
}
