#include "tests/support/exercises.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

// Lengths count in the species' own notes; in the fourth, halves, and in the fifth, quarters.
typedef struct {
  int species;
  const char* cantus;
  const char* keeps;
  const char* breaks;
} example;

#define FIVE "C4 D4 F4 D4 C4"
#define SEVEN "C4 D4 E4 F4 E4 D4 C4"
#define EXAMPLE(rule, ...) [CQ_FUX_##rule] = {__VA_ARGS__}

static const example examples[CQ_FUX_RULES] = {
    EXAMPLE(MELODIC_INTERVAL, 1, FIVE, "C5 B4 A4 B4 C5", "C5 B4 F5 B4 C5"),
    EXAMPLE(RESTRUCK_NOTE, 2, "C4 D4 C4", "r G4 A4 B4 C5*2", "r G4 B4 B4 C5*2"),
    EXAMPLE(EIGHTHS_BY_STEP, 5, "C4 D4 C4", "C5 B4/2 A4/2 G4*2 A4*2 B4*2 C5*4",
            "C5 G4/2 A4/2 G4*2 A4*2 B4*2 C5*4"),
    EXAMPLE(FINAL_BY_STEP, 1, FIVE, "C5 B4 A4 B4 C5", "C5 B4 D5 A4 C5"),
    EXAMPLE(REPEATED_NOTE, 1, FIVE, "C5 B4 A4 B4 C5", "C5 A4 A4 B4 C5"),
    EXAMPLE(ACCIDENTAL, 1, "D4 G4 F4 E4 D4", "D5 B4 A4 C#5 D5", "D5 Bb4 A4 C#5 D5"),
    EXAMPLE(LEADING_NOTE, 2, "D4 E4 D4", "r A4 B4 C#5 D5*2", "r A4 C#5 B4 D5*2"),
    EXAMPLE(CONJUNCT_MOTION, 0, FIVE, "C4 D4 E4 D4 C4", "C4 D4 F4 D4 C4"),
    EXAMPLE(LARGE_LEAP, 0, FIVE, "C4 F4 E4 D4 C4", "C4 G4 E4 D4 C4"),
    EXAMPLE(LEAP_RECOVERY, 0, FIVE, "C4 F4 E4 D4 C4", "C4 F4 G4 D4 C4"),
    EXAMPLE(LEAP_APPROACH, 0, SEVEN, "C4 E4 D4 G4 F4 D4 C4", "C4 D4 E4 A4 F4 D4 C4"),
    EXAMPLE(COMPOUND_LEAP, 0, SEVEN, "C4 E4 G4 F4 E4 D4 C4", "C4 F4 B4 A4 E4 D4 C4"),
    EXAMPLE(CHAIN_OF_LEAPS, 0, SEVEN, "C4 E4 G4 F4 E4 D4 C4", "C4 E4 G4 E4 F4 D4 C4"),
    EXAMPLE(OUTLINED_DISSONANCE, 0, SEVEN, "C4 B3 C4 E4 D4 D4 C4", "C4 B3 D4 F4 E4 D4 C4"),
    EXAMPLE(LONG_RUN, 0, SEVEN, "C4 G4 F4 E4 D4 C4 D4", "C4 A4 G4 F4 E4 D4 C4"),
    EXAMPLE(REPEATED_FIGURE, 0, SEVEN, "C4 E4 F4 G4 F4 D4 C4", "C4 E4 F4 E4 F4 D4 C4"),
    EXAMPLE(OVERUSED_PITCH, 0, SEVEN, "C4 D4 E4 F4 E4 D4 C4", "C4 D4 F4 D4 E4 D4 C4"),
    EXAMPLE(RANGE, 0, SEVEN, "C4 C5 E5 C5 G4 D4 C4", "C4 C5 F5 C5 G4 D4 C4"),
    EXAMPLE(SINGLE_CLIMAX, 0, SEVEN, "C4 E4 G4 F4 E4 D4 C4", "C4 E4 G4 F4 G4 D4 C4"),
    EXAMPLE(ACCENTED_DISSONANCE, 1, FIVE, "C5 B4 A4 B4 C5", "C5 G4 A4 B4 C5"),
    EXAMPLE(PASSING_DISSONANCE, 2, "C4 D4 C4", "C5 B4 A4 B4 C5*2", "C5 D5 A4 B4 C5*2"),
    EXAMPLE(CAMBIATA, 3, "D4 E4 D4", "D5 C5 A4 B4 C5 A4 B4 C#5 D5*4",
            "D5 C5 A4 F4 G4 A4 B4 C#5 D5*4"),
    EXAMPLE(SUSPENSION, 4, "C4 D4 C4", "r C5*2 B4 C5*2", "r C5*2 D5 C5*2"),
    EXAMPLE(PARALLEL_FIFTHS, 1, FIVE, "G4 B4 A4 B4 C5", "G4 A4 A4 B4 C5"),
    EXAMPLE(PARALLEL_OCTAVES, 1, FIVE, "C5 B4 A4 B4 C5", "C5 D5 A4 B4 C5"),
    EXAMPLE(DIRECT_PERFECT, 1, FIVE, "C5 A4 A4 B4 C5", "C5 B4 C5 B4 C5"),
    EXAMPLE(OPENING, 1, FIVE, "G4 B4 A4 B4 C5", "E4 B4 A4 B4 C5"),
    EXAMPLE(CLOSING, 1, FIVE, "C5 B4 A4 B4 C5", "C5 B4 A4 B4 G4"),
    EXAMPLE(CADENCE, 1, "D4 F4 E4 D4", "D5 A4 C#5 D5", "D5 A4 C5 D5"),
    EXAMPLE(HARSH_SUSPENSION, 4, "C4 D4 C4", "r C5*2 B4 C5*2", "r E4*2 D4 C4*2"),
    EXAMPLE(BROKEN_SYNCOPATION, 4, "C4 D4 C4", "r C5*2 B4 C5*2", "r C5 A4 B4 C5*2"),
    EXAMPLE(CONSONANT_TIE, 4, "C4 D4 C4", "r C5*2 B4 C5*2", "r A4*2 B4 C5*2"),
    EXAMPLE(CADENTIAL_SUSPENSION, 4, "C4 D4 C4", "r C5*2 B4 C5*2", "r A4*2 B4 C5*2"),
    EXAMPLE(FALSE_CONSONANCE, 1, "A3 C4 B3 A3", "A4 G4 G#4 A4", "A4 G#4 G#4 A4"),
    EXAMPLE(CROSSING, 1, FIVE, "G4 F4 A4 B4 C5", "G4 F4 D4 B4 C5"),
    EXAMPLE(SPACING, 1, FIVE, "C5 F5 D5 B4 C5", "C5 A5 D5 B4 C5"),
    EXAMPLE(UNISON, 1, FIVE, "C4 F4 A4 B4 C5", "C4 F4 F4 B4 C5"),
    EXAMPLE(EMPTY_DOWNBEAT, 1, FIVE, "C5 B4 A4 B4 C5", "C5 A4 A4 B4 C5"),
    EXAMPLE(SIMILAR_MOTION, 1, FIVE, "C5 B4 A4 B4 C5", "C5 B4 D5 B4 C5"),
    EXAMPLE(LEAPING_TOGETHER, 1, FIVE, "C5 B4 D5 B4 C5", "G4 F4 D5 B4 C5"),
    EXAMPLE(HIDDEN_PARALLELS, 2, "C4 D4 C4", "G4 A4 B4 D5 C5*2", "G4 E4 A4 B4 C5*2"),
    EXAMPLE(CHAIN_OF_IMPERFECTS, 1, SEVEN, "G4 F4 G4 A4 C5 B4 C5", "G4 F4 G4 A4 G4 B4 C5"),
};

static cq_faults faults_in(const example* shown, const char* line)
{
  static const char* const lengths[] = {"*4", "*4", "*2", "", "*2", ""};
  char text[256] = "";
  for (size_t size = 0; *line; line += strspn(line, " ")) {
    const int word = (int)strcspn(line, " ");
    size += (size_t)snprintf(text + size, sizeof(text) - size, "%.*s%s ", word, line,
                             lengths[shown->species]);
    line += word;
  }
  worked_exercise worked;
  exercise_type(shown->cantus, text, (cq_species)shown->species, false, &worked);
  return faults_of(worked.faults, worked.exercise.count);
}

static void one_line_keeps_the_rule_and_another_breaks_it(void** state)
{
  const cq_fux_rule* rule = *state;
  const example* shown = &examples[*rule];
  const cq_faults fault = cq_fault_if(true, *rule);
  assert_false(faults_in(shown, shown->keeps) & fault);
  assert_true(faults_in(shown, shown->breaks) & fault);
}

static cq_faults strict_faults(const char* cantus, const char* line, cq_species species, bool below)
{
  worked_exercise worked;
  exercise_type(cantus, line, species, below, &worked);
  return strict_faults_of(worked.faults, worked.exercise.count);
}

TEST(a_line_below_may_not_open_on_a_fifth)
{
  assert_int_equal(
      strict_faults("C4 D4 C4", "C3*4 B3*4 C4*4", 1, true) & cq_fault_if(true, CQ_FUX_OPENING), 0);
  assert_true(strict_faults("C4 D4 C4", "F3*4 B3*4 C4*4", 1, true) &
              cq_fault_if(true, CQ_FUX_OPENING));
}

TEST(a_suspension_may_be_ornamented_but_must_still_resolve)
{
  assert_int_equal(strict_faults("C4 D4 C4", "r*2 C5*3 D5 B4*2 C5*4", 5, false), 0);
  assert_int_equal(strict_faults("C4 D4 C4", "r*2 C5*3 B4/2 A4/2 B4*2 C5*4", 5, false), 0);
  assert_int_equal(strict_faults("C4 D4 C4", "r*2 C5*3 D5 A4 B4 C5*4", 5, false),
                   cq_fault_if(true, CQ_FUX_SUSPENSION));
}

TEST(the_score_is_the_weighted_share_of_notes_at_fault)
{
  worked_exercise worked;
  exercise_type(FIVE, "C4*4 D4*4 F4*4 E4*4 D4*4", CQ_CANTUS_FIRMUS, false, &worked);
  assert_float_equal(worked.score, cq_fux_rules[CQ_FUX_CONJUNCT_MOTION].weight / 5, 1e-6);
}

// The one that is not legal leaps a major seventh and strikes a fourth, as the corpus has it.
TEST(the_exercises_of_fux_are_legal_and_score_low)
{
  NEED_CORPORA();
  cq_corpus corpus = cq_corpus_open("counterpoint");
  size_t count = 0;
  for (size_t index = 0; index < corpus.count; ++index) {
    worked_exercise fux;
    if (exercise_read(&corpus, index, &fux) && !strstr(corpus.paths[index], "fux-022")) {
      assert_int_equal(strict_faults_of(fux.faults, fux.exercise.count), 0);
      assert_true(fux.score < 2.5);
      ++count;
    }
  }
  assert_int_equal(count, 35);
  cq_corpus_free(&corpus);
}

int main(void)
{
  struct CMUnitTest tests[CQ_FUX_RULES + 4] = {
      [CQ_FUX_RULES] = cmocka_unit_test(a_line_below_may_not_open_on_a_fifth),
      cmocka_unit_test(a_suspension_may_be_ornamented_but_must_still_resolve),
      cmocka_unit_test(the_score_is_the_weighted_share_of_notes_at_fault),
      cmocka_unit_test(the_exercises_of_fux_are_legal_and_score_low),
  };
  static cq_fux_rule rules[CQ_FUX_RULES];
  for (cq_fux_rule rule = 0; rule < CQ_FUX_RULES; ++rule) {
    rules[rule] = rule;
    tests[rule] = (struct CMUnitTest){.name = cq_fux_rules[rule].name,
                                      .test_func = one_line_keeps_the_rule_and_another_breaks_it,
                                      .initial_state = &rules[rule]};
  }
  return cmocka_run_group_tests(tests, NULL, NULL);
}
