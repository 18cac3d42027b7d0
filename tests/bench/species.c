// Fux's own two-voice exercises, judged by the rules and set beside ours; and the time that it
// takes.
//
//   build/bench/species
//
// Each of his that is legal is ranked among lines in its rhythm that are legal and otherwise
// random.

#include "counterpoint/species.h"
#include "consequent/base.h"
#include "consequent/music.h"
#include "counterpoint/counterpoint.h"
#include "tests/support/exercises.h"

#include <stdio.h>
#include <time.h>

enum {
  LEGAL_LINES = 40,
  CANTUS_FIRMI = 60,
  TIMED_BARS = 16,
};

typedef struct {
  const cq_exercise* exercise;
  uint64_t seed;
} lottery;

static float drawn_cost(void* handle, const uint8_t* pitches, size_t note)
{
  const lottery* draw = handle;
  const cq_faults faults = cq_fux_near_faults(draw->exercise, pitches, note);
  const uint64_t chance = cq_mix(draw->seed, note * CQ_PITCHES + pitches[note]);
  return (float)(chance % 256) / 256 + (strict_faults_of(&faults, 1) ? CQ_FUX_STRICT : 0);
}

// How many legal lines, drawn at random, score worse.
static int count_beaten(const worked_exercise* fux)
{
  const cq_exercise* exercise = &fux->exercise;
  cq_pitch_choices choices[MOST_EXERCISE_NOTES];
  for (size_t note = 0; note < exercise->count; ++note) {
    choices[note] = cq_species_choices(exercise, note);
  }
  int beaten = 0;
  for (uint64_t line = 0; line < LEGAL_LINES; ++line) {
    lottery draw = {exercise, cq_mix(0, line)};
    const cq_line_problem problem = {.count = exercise->count,
                                     .choices = choices,
                                     .reach = 2,
                                     .handle = &draw,
                                     .note_cost = drawn_cost};
    uint8_t pitches[MOST_EXERCISE_NOTES];
    cq_faults faults[MOST_EXERCISE_NOTES];
    double cost = 0;
    beaten += cq_solve_line(&problem, pitches, &cost) == CQ_OK &&
              cq_fux_judge(exercise, pitches, faults) > fux->score;
  }
  return beaten;
}

static void judge_fux(void)
{
  cq_corpus corpus = cq_corpus_open("counterpoint");
  puts("species\texercises\tlegal\tFux's score\tlegal lines that he beats\tour score\tlegal");
  for (cq_species species = CQ_FIRST_SPECIES; species <= CQ_FIFTH_SPECIES; ++species) {
    int count = 0;
    int legal[2] = {0};
    int beaten = 0;
    double scores[2] = {0};
    for (size_t index = 0; index < corpus.count; ++index) {
      worked_exercise fux;
      if (!exercise_read(&corpus, index, &fux) || fux.exercise.species != species) {
        continue;
      }
      const cq_counterpoint_task task = {.cantus = fux.cantus,
                                         .bars = fux.exercise.bars,
                                         .species = species,
                                         .below = fux.exercise.below};
      cq_counterpoint ours;
      legal[1] += cq_write_counterpoint(&task, &ours) == CQ_OK &&
                  !strict_faults_of(ours.faults, ours.exercise.count);
      const cq_faults broken = strict_faults_of(fux.faults, fux.exercise.count);
      if (broken) {
        fprintf(stderr, "%s breaks %s\n", corpus.paths[index],
                cq_fux_rules[__builtin_ctzll(broken)].name);
      }
      ++count;
      legal[0] += !broken;
      beaten += broken ? 0 : count_beaten(&fux);
      scores[0] += broken ? 0 : fux.score;
      scores[1] += ours.score;
      cq_counterpoint_free(&ours);
    }
    printf("%d\t%d\t%d\t%.2f\t%.3f\t%.2f\t%d\n", species, count, legal[0], scores[0] / legal[0],
           (double)beaten / (legal[0] * LEGAL_LINES), scores[1] / count, legal[1]);
  }
  cq_corpus_free(&corpus);
}

static void time_species(cq_species species)
{
  const int count = species == CQ_FIRST_SPECIES ? CANTUS_FIRMI : CANTUS_FIRMI / 5;
  int legal = 0;
  clock_t total = 0;
  clock_t longest = 0;
  for (int i = 0; i < count; ++i) {
    cq_counterpoint cantus;
    cq_counterpoint line = {0};
    if (cq_write_cantus((uint8_t)(55 + i % 11), (cq_church_mode)(i / 2 % 6), TIMED_BARS,
                        (uint64_t)i, &cantus) == CQ_OK) {
      const cq_counterpoint_task task = {
          .cantus = cantus.pitches, .bars = TIMED_BARS, .species = species, .below = i % 2};
      const clock_t start = clock();
      legal += cq_write_counterpoint(&task, &line) == CQ_OK &&
               !strict_faults_of(line.faults, line.exercise.count);
      const clock_t spent = clock() - start;
      total += spent;
      longest = CQ_MAX(longest, spent);
    }
    cq_counterpoint_free(&line);
    cq_counterpoint_free(&cantus);
  }
  printf("%d\t%d\t%d\t%.1f\t%.1f\n", species, count, legal,
         1e3 * (double)total / CLOCKS_PER_SEC / count, 1e3 * (double)longest / CLOCKS_PER_SEC);
}

int main(void)
{
  judge_fux();
  puts("\nspecies\tcantus firmi of 16 bars\tlegal\tmean ms\tlongest ms");
  for (cq_species species = CQ_FIRST_SPECIES; species <= CQ_FIFTH_SPECIES; ++species) {
    time_species(species);
  }
  return 0;
}
