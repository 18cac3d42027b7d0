#include "counterpoint/counterpoint.h"
#include "consequent/base.h"
#include "counterpoint/species.h"
#include "tests/support/exercises.h"
#include "tests/support/test.h"

#include <string.h>

static const uint8_t dorian[] = {62, 65, 64, 62, 67, 65, 69, 67, 65, 64, 62};

static cq_counterpoint write_line(cq_counterpoint_task task)
{
  task.bars = task.cantus ? task.bars : CQ_COUNT(dorian);
  task.cantus = task.cantus ? task.cantus : dorian;
  cq_counterpoint line;
  assert_int_equal(cq_write_counterpoint(&task, &line), CQ_OK);
  return line;
}

static cq_faults broken(const cq_counterpoint* line)
{
  return strict_faults_of(line->faults, line->exercise.count);
}

// Without the help of the rules that wrote it.
static void assert_first_species(const uint8_t* cantus, const uint8_t* line, size_t bars, int side)
{
  int last = -1;
  for (size_t bar = 0; bar < bars; ++bar) {
    assert_true(side * (line[bar] - cantus[bar]) >= 0);
    const int size = abs(line[bar] - cantus[bar]) % 12;
    assert_true(size == 0 || size == 3 || size == 4 || size == 7 || size == 8 || size == 9);
    assert_false((size == 0 || size == 7) && size == last && cantus[bar] != cantus[bar - 1]);
    assert_true(bar + 2 != bars || size == 3 || size == 9);
    last = size;
  }
  assert_int_equal(last, 0);
  assert_in_range(abs(line[bars - 1] - line[bars - 2]), 1, 2);
}

TEST(any_cantus_that_it_writes_is_sound_and_takes_a_legal_first_species)
{
  for (uint64_t seed = 0; seed < 24; ++seed) {
    const uint8_t final = (uint8_t)(50 + seed);
    const size_t bars = 7 + seed % 9;
    const cq_church_mode mode = (cq_church_mode)(seed / 2 % 6);
    cq_counterpoint cantus;
    assert_int_equal(cq_write_cantus(final, mode, bars, seed, &cantus), CQ_OK);
    assert_int_equal(broken(&cantus), 0);
    assert_true(cantus.pitches[0] == final && cantus.pitches[bars - 1] == final);
    assert_in_range(cantus.pitches[bars - 2], final + 1, final + 2);
    for (size_t bar = 0; bar < bars; ++bar) {
      assert_true(cq_key_holds(cq_key_of_mode(final % 12, mode), cantus.pitches[bar]));
    }
    cq_counterpoint line = write_line(
        (cq_counterpoint_task){cantus.pitches, bars, CQ_FIRST_SPECIES, seed % 2, .seed = seed});
    assert_int_equal(broken(&line), 0);
    assert_first_species(cantus.pitches, line.pitches, bars, seed % 2 ? -1 : 1);
    cq_counterpoint_free(&line);
    cq_counterpoint_free(&cantus);
  }
}

TEST(each_species_is_legal_on_either_side_and_has_its_rhythm)
{
  static const size_t least_notes[] = {0, 11, 20, 41, 20, 24};
  static const size_t least_ties[] = {0, 0, 0, 0, 8, 2};
  for (int turn = 2; turn < 12; ++turn) {
    const cq_species species = (cq_species)(turn / 2);
    cq_counterpoint line =
        write_line((cq_counterpoint_task){.species = species, .below = turn % 2});
    assert_int_equal(broken(&line), 0);
    assert_true(line.score < 1);
    assert_in_range(line.exercise.count, least_notes[species],
                    species == CQ_FIFTH_SPECIES ? 45 : least_notes[species]);
    size_t ties = 0;
    for (size_t i = 1; i < line.exercise.count; ++i) {
      ties += line.notes[i].ties && line.pitches[i] == line.pitches[i - 1];
    }
    assert_true(ties >= least_ties[species]);
    assert_int_equal(line.pitches[line.exercise.count - 2] % 12, 1); // C sharp
    cq_counterpoint_free(&line);
  }
}

TEST(a_seed_gives_one_line_and_others_give_others)
{
  cq_counterpoint first = write_line((cq_counterpoint_task){.species = CQ_SECOND_SPECIES});
  int others = 0;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    cq_counterpoint line =
        write_line((cq_counterpoint_task){.species = CQ_SECOND_SPECIES, .seed = seed});
    others += memcmp(line.pitches, first.pitches, line.exercise.count) != 0;
    assert_true(seed || !others);
    cq_counterpoint_free(&line);
  }
  assert_true(others >= 2);
  cq_counterpoint_free(&first);
}

TEST(a_cantus_that_leaps_to_its_final_breaks_only_the_cadence)
{
  const uint8_t cantus[] = {60, 62, 64, 65, 64, 67, 60};
  cq_counterpoint line = write_line((cq_counterpoint_task){
      .cantus = cantus, .bars = CQ_COUNT(cantus), .species = CQ_FIRST_SPECIES});
  assert_int_equal(broken(&line), cq_fault_if(true, CQ_FUX_CADENCE));
  cq_counterpoint_free(&line);
}

TEST(a_long_line_is_legal_across_its_sections)
{
  uint8_t cantus[61];
  for (size_t bar = 0; bar < CQ_COUNT(cantus); ++bar) {
    cantus[bar] = dorian[bar % 10];
  }
  cq_counterpoint line = write_line((cq_counterpoint_task){
      .cantus = cantus, .bars = CQ_COUNT(cantus), .species = CQ_FIRST_SPECIES});
  assert_first_species(cantus, line.pitches, CQ_COUNT(cantus), 1);
  cq_counterpoint_free(&line);
}

TEST(any_notes_at_all_get_a_line)
{
  cq_random random = {0};
  for (int turn = 0; turn < 30; ++turn) {
    uint8_t cantus[4];
    for (size_t bar = 0; bar < CQ_COUNT(cantus); ++bar) {
      cantus[bar] =
          (uint8_t)(turn % 3 ? cq_random_below(&random, 128) : 127 * cq_random_below(&random, 2));
    }
    const size_t bars = 1 + (size_t)turn % CQ_COUNT(cantus);
    cq_counterpoint line = write_line((cq_counterpoint_task){.cantus = cantus,
                                                             .bars = bars,
                                                             .species = (cq_species)(1 + turn % 5),
                                                             .below = turn / 5 % 2});
    assert_true(line.exercise.count >= bars);
    for (size_t i = 0; i < line.exercise.count; ++i) {
      assert_in_range(line.pitches[i], 0, 127);
    }
    cq_counterpoint_free(&line);
  }
}

TEST(the_mode_is_the_one_on_the_final_that_holds_the_notes)
{
  assert_int_equal(cq_cantus_mode(dorian, CQ_COUNT(dorian)).mode, CQ_DORIAN);
  assert_int_equal(cq_cantus_mode((const uint8_t[]){62, 70, 65, 64, 62}, 5).mode, CQ_AEOLIAN);
  assert_int_equal(cq_cantus_mode((const uint8_t[]){66, 69, 67, 66}, 4).mode, CQ_PHRYGIAN);
  assert_int_equal(cq_cantus_mode((const uint8_t[]){63, 67, 65, 63}, 4).mode, CQ_IONIAN);
}

// How many of the inner notes lie a third or tenth above, under a model that has only heard one
// size.
static int thirds_after_hearing(int size)
{
  static cq_voicing_tables counts;
  memset(&counts, 0, sizeof(counts));
  for (int step = 0; step < 144; ++step) {
    counts.dyads[step / 12][step % 12][size] = counts.dyads[step / 12][step % 12][size + 1] = 10;
  }
  cq_dyad_model model;
  cq_dyad_model_make(&model, &counts);
  cq_counterpoint line =
      write_line((cq_counterpoint_task){.species = CQ_FIRST_SPECIES, .learnt = &model});
  assert_int_equal(broken(&line), 0);
  int thirds = 0;
  for (size_t bar = 0; bar < CQ_COUNT(dorian); ++bar) {
    thirds += (line.pitches[bar] - dorian[bar] + 9) % 12 < 2;
  }
  cq_counterpoint_free(&line);
  return thirds;
}

TEST(a_learnt_model_chooses_among_the_legal_lines)
{
  assert_true(thirds_after_hearing(3) >= 7);
  assert_true(thirds_after_hearing(8) <= 1);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_cantus_that_it_writes_is_sound_and_takes_a_legal_first_species),
      cmocka_unit_test(each_species_is_legal_on_either_side_and_has_its_rhythm),
      cmocka_unit_test(a_seed_gives_one_line_and_others_give_others),
      cmocka_unit_test(a_cantus_that_leaps_to_its_final_breaks_only_the_cadence),
      cmocka_unit_test(a_long_line_is_legal_across_its_sections),
      cmocka_unit_test(any_notes_at_all_get_a_line),
      cmocka_unit_test(the_mode_is_the_one_on_the_final_that_holds_the_notes),
      cmocka_unit_test(a_learnt_model_chooses_among_the_legal_lines),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
