#include "consequent/base.h"
#include "motifs/exact_search.h"
#include "motifs/occurrences.h"
#include "tests/support/motif_scores.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

static cq_statement exact_best(const graphed_score* piece, const char* name)
{
  const cq_measure measure = measure_named(name);
  cq_statement best = {.fitness = CQ_UNFIT};
  cq_exact_search* search = cq_exact_search_new(piece->graph, &measure);
  assert_true(search && cq_next_statement(search, &best));
  cq_exact_search_free(search);
  return best;
}

static cq_statement evolved(const graphed_score* piece, const char* name, uint32_t generations,
                            uint64_t seed)
{
  const cq_measure measure = measure_named(name);
  cq_evolution evolution = cq_usual_evolutions[measure.family];
  evolution.generations = generations;
  cq_statement best;
  assert_int_equal(cq_find_similarity(piece->graph, &measure, &evolution, NULL, seed, &best),
                   CQ_OK);
  return best;
}

static double best_by_trying_all(const graphed_score* piece, const char* name)
{
  const cq_measure measure = measure_named(name);
  double best = CQ_UNFIT;
  for (uint32_t size = CQ_SMALLEST_PATTERN; size < 16; ++size) {
    for (uint32_t b = size; b + size <= piece->graph->count; ++b) {
      cq_statement statement = {.sides[1] = path_from(b, size)};
      for (uint32_t a = 0; a + size <= b && cq_is_sequential(piece->graph, &statement.sides[1]);
           ++a) {
        statement.sides[0] = path_from(a, size);
        cq_assess(piece->graph, &measure, &statement);
        if (statement.perfect && cq_is_sequential(piece->graph, &statement.sides[0])) {
          best = fmin(best, statement.fitness);
        }
      }
    }
  }
  return best;
}

TEST(exact_search_finds_what_trying_everything_does_and_evolution_never_beats_it)
{
  static const char* const names[] = {"seqDC_DAPALGrp", "seqDC_DIALGrp",        "seqDC_DIIALGrp",
                                      "seqDC_DFIAL",    "seqMD_PILI",           "seqMD_PCLC",
                                      "seqDC_APAL_Rev", "seqDC_PIALGrp_Inv_Rev"};
  int equalled = 0;
  for (uint64_t seed = 0; seed < 2 * CQ_COUNT(names); ++seed) {
    const char* name = names[seed % CQ_COUNT(names)];
    graphed_score* piece = graph_of(score_by_chance(seed, 2, 60), true, 0.9);
    const double best = exact_best(piece, name).fitness;
    assert_true(best < CQ_UNFIT && fabs(best / best_by_trying_all(piece, name) - 1) < 1e-9);
    const cq_statement found = evolved(piece, name, 60, seed);
    assert_true(!found.perfect || found.sides[0].count < CQ_SMALLEST_PATTERN ||
                found.fitness >= best * (1 - 1e-9));
    equalled += fabs(found.fitness / best - 1) < 1e-9;
    graphed_score_free(piece);
  }
  assert_true(equalled >= 4);
}

TEST(a_search_gains_by_its_generations_and_depends_only_on_its_seed)
{
  graphed_score* piece = graph_of(score_by_chance(3, 3, 150), false, 0.7);
  static const char* const names[] = {"seqDC_DIALGrp", "nonSeqVertex_PLIOS", "nonSeqEdge_DIAL",
                                      "nonSeqBagIR_PI_Grp"};
  for (size_t i = 0; i < CQ_COUNT(names); ++i) {
    const cq_statement found = evolved(piece, names[i], 20, 5);
    const cq_statement again = evolved(piece, names[i], 20, 5);
    assert_true(again.fitness == found.fitness &&
                found.fitness < evolved(piece, names[i], 0, 5).fitness);
    assert_memory_equal(again.sides[1].vertices, found.sides[1].vertices,
                        found.sides[1].count * sizeof(uint32_t));
  }
  graphed_score_free(piece);
}

TEST(evolution_finds_a_melody_that_is_handed_from_voice_to_voice)
{
  graphed_score* piece =
      graph_of(VOICES("C5 G5 E5 A5 D5 B5 F5 C6  C5 G5 E5 A5", "r*12 D5 B5 F5 C6"), false, 1);
  assert_int_equal(evolved(piece, "seqDC_APAL", 100, 0).sides[0].count, 8);
  graphed_score_free(piece);
}

// All the connected subgraphs of five vertices, in a graph of 16.
static double best_of_five(const graphed_score* piece, const char* name)
{
  const cq_measure measure = measure_named(name);
  static cq_subgraph halves[2][56];
  size_t count = 0;
  for (uint32_t set = 0; set < 256; ++set) {
    cq_subgraph subgraph = {0};
    for (uint32_t i = 0; i < 8; ++i) {
      subgraph.vertices[subgraph.count] = i;
      subgraph.count += set >> i & 1U;
    }
    if (subgraph.count == 5) {
      halves[0][count] = halves[1][count] = subgraph;
      for (uint32_t i = 0; i < 5; ++i) {
        halves[1][count].vertices[i] += 8;
      }
      ++count;
    }
  }
  double best = CQ_UNFIT;
  for (size_t i = 0; i < count * count; ++i) {
    cq_statement statement = {.sides = {halves[0][i / count], halves[1][i % count]}};
    cq_assess(piece->graph, &measure, &statement);
    best = fmin(best, statement.fitness);
  }
  return best;
}

TEST(evolution_finds_chords_as_good_as_enumeration_does)
{
  graphed_score* piece =
      graph_of(VOICES("E5 D5 F5 C5 E5 D5 F5 B4", "C4 G3 A3 E3 C4 G3 A3 D3"), false, 1);
  const cq_statement found = evolved(piece, "nonSeqVertex_PLIOS", 50, 0);
  assert_true(found.perfect && found.fitness == best_of_five(piece, "nonSeqVertex_PLIOS"));
  graphed_score_free(piece);
}

TEST(the_tuning_of_the_thesis_shows_its_trends)
{
  NEED_CORPORA();
  graphed_score* chorale = graph_of(score_of_bwv_358(), false, 1);
  const cq_evolution usual = cq_usual_evolutions[CQ_SEQ_MD];
  const double size = mean_best_size(chorale, &usual, 40);
  assert_true(size >= 7 && size <= 13);
  cq_evolution worse[] = {usual, usual, usual, usual};
  worse[0].mutation = 0;
  worse[1].fresh_blood = 0.9;
  worse[2].operations = 3;
  worse[3].crossover = 0.6;
  worse[3].generations = 50;
  for (size_t i = 0; i < CQ_COUNT(worse); ++i) {
    assert_true(mean_best_size(chorale, &worse[i], 10) < 0.75 * size);
  }
  graphed_score_free(chorale);
}

static graphed_score* bach(const char* set, const char* name)
{
  cq_corpus corpus = cq_corpus_open(set);
  graphed_score* piece = graph_of(score_as_printed(&corpus, piece_named(&corpus, name)), true, 1);
  cq_corpus_free(&corpus);
  return piece;
}

static int bar_of(const graphed_score* piece, uint32_t vertex)
{
  return (int)(piece->graph->vertices[vertex].start / (4 * CQ_QUARTER)) + 1;
}

// Whether two paths that begin in these bars have these mismatches in DAP, PI, DI, DFI and AL.
static bool has_match(const graphed_score* piece, uint32_t size, int bar, int other_bar,
                      const uint32_t mismatches[5])
{
  static const cq_viewpoint views[] = {CQ_VIEW_DAP, CQ_VIEW_PI, CQ_VIEW_DI, CQ_VIEW_DFI,
                                       CQ_VIEW_AL};
  for (uint32_t a = 0; a + size <= piece->graph->count; ++a) {
    for (uint32_t b = 0; bar_of(piece, a) == bar && b + size <= piece->graph->count; ++b) {
      const cq_subgraph paths[] = {path_from(a, size), path_from(b, size)};
      bool found = bar_of(piece, b) == other_bar;
      for (size_t i = 0; found && i < CQ_COUNT(views); ++i) {
        found = cq_difference_count(piece->graph, views[i], paths, (cq_mirror){0}) == mismatches[i];
      }
      if (found) {
        return true;
      }
    }
  }
  return false;
}

TEST(the_invention_in_a_minor_has_the_matches_of_figures_33_and_34)
{
  NEED_CORPORA();
  graphed_score* piece = bach("inventions", "inven13");
  assert_true(has_match(piece, 13, 10, 11, (uint32_t[]){13, 7, 1, 0, 5}));
  assert_true(has_match(piece, 22, 1, 6, (uint32_t[]){22, 9, 1, 0, 0}));
  graphed_score_free(piece);
}

TEST(the_longest_inversion_in_the_invention_in_c_has_23_notes)
{
  NEED_CORPORA();
  graphed_score* piece = bach("inventions", "inven01");
  const cq_statement best = exact_best(piece, "seqDC_DIIAL");
  assert_int_equal(best.sides[0].count, 23);
  assert_true(bar_of(piece, best.sides[0].vertices[0]) == 19 ||
              bar_of(piece, best.sides[1].vertices[0]) == 19);
  graphed_score_free(piece);
}

static int occurrences(const graphed_score* piece, const char* name, uint32_t first, uint32_t size)
{
  const cq_measure measure = measure_named(name);
  cq_statement statement = {.sides[0] = path_from(first, size)};
  cq_path_index* index = cq_path_index_new(piece->graph, &measure);
  int count = 1;
  for (uint32_t cursor = 0; cq_next_occurrence(index, &statement, &cursor, &(size_t){0});) {
    ++count;
  }
  free(index);
  return count;
}

TEST(the_fugue_in_c_minor_has_six_subjects_two_answers_and_a_match_of_40_notes)
{
  NEED_CORPORA();
  graphed_score* piece = bach("fugues", "wtc1f02");
  const cq_statement best = exact_best(piece, "seqDC_DIAL");
  assert_int_equal(best.sides[0].count, 40);
  assert_int_equal(bar_of(piece, best.sides[0].vertices[0]), 9);
  assert_int_equal(bar_of(piece, best.sides[1].vertices[0]), 22);
  uint32_t subject = 0;
  while (bar_of(piece, subject) > 1) {
    ++subject;
  }
  assert_int_equal(occurrences(piece, "seqDC_DIAL", subject, 20), 6);
  assert_int_equal(occurrences(piece, "seqDC_PIAL", subject, 20), 4);
  assert_int_equal(occurrences(piece, "seqDC_DAPAL", subject, 20), 2);
  assert_int_equal(occurrences(piece, "seqDC_DIAL", 0, 20), 2);
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const cq_statement found = evolved(piece, "seqDC_DIAL", 500, seed);
    assert_true(found.perfect && found.sides[0].count > 12 && found.fitness >= best.fitness);
  }
  graphed_score_free(piece);
}

TEST(the_chorale_repeats_each_voice_and_has_its_first_phrase_three_times)
{
  NEED_CORPORA();
  graphed_score* chorale = graph_of(score_of_bwv_358(), true, 1);
  static const uint32_t sizes[] = {18, 23, 24, 24};
  for (uint32_t voice = 0, first = 0; voice < CQ_COUNT(sizes); ++voice) {
    while (chorale->graph->vertices[first].part != voice) {
      ++first;
    }
    assert_int_equal(bar_of(chorale, first + sizes[voice]), 7);
    assert_int_equal(occurrences(chorale, "seqDC_DAPAL", first, sizes[voice]), 2);
  }
  assert_int_equal(occurrences(chorale, "seqDC_DAPAL", 0, 6), 3);
  graphed_score_free(chorale);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(exact_search_finds_what_trying_everything_does_and_evolution_never_beats_it),
      cmocka_unit_test(a_search_gains_by_its_generations_and_depends_only_on_its_seed),
      cmocka_unit_test(evolution_finds_a_melody_that_is_handed_from_voice_to_voice),
      cmocka_unit_test(evolution_finds_chords_as_good_as_enumeration_does),
      cmocka_unit_test(the_tuning_of_the_thesis_shows_its_trends),
      cmocka_unit_test(the_invention_in_a_minor_has_the_matches_of_figures_33_and_34),
      cmocka_unit_test(the_longest_inversion_in_the_invention_in_c_has_23_notes),
      cmocka_unit_test(the_fugue_in_c_minor_has_six_subjects_two_answers_and_a_match_of_40_notes),
      cmocka_unit_test(the_chorale_repeats_each_voice_and_has_its_first_phrase_three_times),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
