#include "consequent/base.h"
#include "motifs/exact_search.h"
#include "tests/support/heard_piece.h"
#include "tests/support/motif_scores.h"
#include "tests/support/test.h"

#include <stdlib.h>

static cq_grammar segmented(const owned_score* owned, const cq_segmentation* settings)
{
  cq_grammar grammar;
  assert_int_equal(cq_segment(&owned->score, settings, &grammar), CQ_OK);
  return grammar;
}

static void assert_expands_to(const cq_grammar* grammar, const cq_score* score)
{
  cq_written* notes = heard_allocate(score->count + 1, sizeof *notes);
  assert_int_equal(cq_grammar_expand(grammar, NULL, notes, score->count + 1), score->count);
  cq_score_of_written(notes, score->count);
  for (size_t i = 0; i < score->count; ++i) {
    const cq_written* own = &score->notes[i];
    assert_true(notes[i].tag == own->tag && notes[i].onset == own->onset &&
                notes[i].pitch == own->pitch && notes[i].length == own->length);
  }
  free(notes);
}

TEST(expanding_the_grammar_gives_back_the_score_under_every_family_of_measures)
{
  static const char* const names[] = {"seqDC_DIALGrp", "seqMD_PILI", "nonSeqVertex_PLIOS",
                                      "nonSeqEdge_PCAL", "nonSeqBagIR_PI_Grp"};
  for (uint64_t seed = 0; seed < 3 * CQ_COUNT(names); ++seed) {
    const owned_score once = score_by_chance(seed, 1 + seed % 2, 20);
    cq_written notes[60];
    for (uint32_t i = 0; i < CQ_COUNT(notes); ++i) {
      notes[i] = once.notes[i % 20];
      notes[i].onset += i / 20 * 48 * CQ_QUARTER;
      notes[i].tag = i;
    }
    const owned_score owned = {notes, cq_score_of_written(notes, CQ_COUNT(notes))};
    const cq_segmentation settings = {
        .measures = {measure_named(names[seed % CQ_COUNT(names)]), measure_named("seqDC_DIIAL")},
        .measure_count = 2,
        .gamma = 0.5,
        .partwise = seed % 3,
        .genetic = seed % 3 == 1,
        .generations = 12,
        .seed = seed};
    cq_grammar grammar = segmented(&owned, &settings);
    assert_true(grammar.nonterminals > 0);
    assert_expands_to(&grammar, &owned.score);
    cq_grammar_free(&grammar);
    free(once.notes);
  }
}

TEST(each_occurrence_gets_the_strongest_measure_that_it_bears_and_its_context)
{
  const owned_score owned =
      VOICES("C4 E4 D4 G4 F4 r*2 G4 B4 A4 D5 C5 r*3 D4 F4 E4 A4 G4 r*4 C5 A4 B4 F4 G4 r*5 "
             "C4 E4 D4 G3 F3 r*6 C4 E4 D4 G4 F4");
  cq_segmentation settings = cq_usual_segmentation();
  settings.gamma = 0.7;
  cq_grammar grammar = segmented(&owned, &settings);
  const cq_music_graph* graph = &grammar.graph;
  static const cq_viewpoint expected[] = {CQ_VIEW_DAP, CQ_VIEW_PI,  CQ_VIEW_DI,
                                          CQ_VIEW_DII, CQ_VIEW_DFI, CQ_VIEW_DAP};
  assert_int_equal(cq_range_size(cq_grammar_productions(&grammar, graph->simple_count)), 6);
  for (uint32_t i = 0; i < 6; ++i) {
    const cq_vertex* production = &graph->vertices[graph->simple_count + i];
    const uint32_t place = production->first / 6;
    assert_int_equal(cq_range_size(production->members), 5);
    assert_int_equal(settings.measures[production->measure].pitch, expected[place]);
    assert_int_equal(cq_range_size(grammar.contexts[i]), place % 5 ? 2 : 1);
  }
  cq_grammar_free(&grammar);
  free(owned.notes);
}

TEST(exchanging_productions_puts_each_form_of_a_motif_where_another_was)
{
  const owned_score owned = VOICES("C4 E4 D4 G4 B4*2 C5 A4 B4 F4 F4*3");
  const cq_segmentation settings = cq_usual_segmentation();
  cq_grammar grammar = segmented(&owned, &settings);
  cq_written notes[10];
  assert_int_equal(cq_grammar_expand(&grammar, &(cq_random){0}, notes, 10), 10);
  cq_score_of_written(notes, 10);
  for (size_t i = 0; i < 10; ++i) {
    assert_int_equal(notes[i].onset, owned.notes[i].onset);
    assert_int_equal(notes[i].pitch, owned.notes[i % 5 == 4 ? i : (i + 5) % 10].pitch);
  }
  cq_grammar_free(&grammar);
  free(owned.notes);
}

TEST(both_halves_of_the_chorales_repeat_are_segmented_alike)
{
  NEED_CORPORA();
  const owned_score chorale = score_of_bwv_358();
  const cq_ticks half = 24 * CQ_QUARTER;
  cq_segmentation settings = {.measures = {measure_named("seqDC_DAPALGrp"),
                                           measure_named("seqDC_DIALGrp"),
                                           measure_named("seqDC_DFIALGrp")},
                              .measure_count = 3,
                              .gamma = 0.7,
                              .partwise = true};
  cq_grammar grammar = segmented(&chorale, &settings);
  const cq_music_graph* graph = &grammar.graph;
  for (uint32_t i = 0; i < graph->simple_count; ++i) {
    const cq_vertex* own = &graph->vertices[i];
    for (const cq_vertex* twin = own; own->start < half && twin->start <= own->start + half;
         ++twin) {
      if (twin->start == own->start + half) {
        assert_true(own->top != i && graph->vertices[own->top].nonterminal ==
                                         graph->vertices[twin->top].nonterminal);
      }
    }
  }
  const cq_vertex* phrase = &graph->vertices[graph->simple_count];
  while (phrase->first != 0) {
    ++phrase;
  }
  assert_int_equal(cq_range_size(phrase->leaves), 6);
  assert_int_equal(
      cq_range_size(cq_grammar_productions(&grammar, (uint32_t)(phrase - graph->vertices))), 3);
  assert_expands_to(&grammar, &chorale.score);
  cq_grammar_free(&grammar);
  free(chorale.notes);
}

TEST(bags_find_chords_that_the_chorale_repeats)
{
  NEED_CORPORA();
  const owned_score chorale = score_of_bwv_358();
  const cq_segmentation settings = {.measures = {measure_named("nonSeqBagIR_DAP_Grp")},
                                    .measure_count = 1,
                                    .gamma = 0.5,
                                    .generations = 25};
  cq_grammar grammar = segmented(&chorale, &settings);
  cq_patterns list = {0};
  cq_patterns_of_grammar(&list, &grammar, &chorale.score);
  assert_true(list.count >= 1);
  assert_int_equal(list.patterns->kind, CQ_PATTERN_CHORDS);
  assert_expands_to(&grammar, &chorale.score);
  cq_patterns_free(&list);
  cq_grammar_free(&grammar);
  free(chorale.notes);
}

TEST(the_fugue_is_segmented_nearly_whole_with_its_subject_as_a_non_terminal)
{
  NEED_CORPORA();
  cq_corpus corpus = cq_corpus_open("fugues");
  const owned_score fugue = score_as_printed(&corpus, piece_named(&corpus, "wtc1f02"));
  const cq_segmentation settings = cq_usual_segmentation();
  cq_grammar grammar = segmented(&fugue, &settings);
  const cq_music_graph* graph = &grammar.graph;
  size_t unmatched = 0;
  for (uint32_t i = 0; i < graph->simple_count; ++i) {
    unmatched += graph->vertices[i].note && cq_is_present(graph, i);
  }
  assert_true(unmatched * 10 < fugue.score.count);
  uint32_t subject = graph->simple_count;
  while (graph->vertices[graph->vertices[subject].first].note != fugue.notes ||
         cq_range_size(graph->vertices[subject].leaves) != 20) {
    assert_true(++subject < graph->count);
  }
  assert_int_equal(cq_range_size(cq_grammar_productions(&grammar, subject)), 6);
  assert_expands_to(&grammar, &fugue.score);
  cq_grammar_free(&grammar);
  free(fugue.notes);
  cq_corpus_free(&corpus);
}

// Returns how many matches trying every vertex finds, each of which the index must list.
static size_t expect_matches_listed(const cq_path_index* index, cq_assessor* assessor,
                                    uint32_t first, uint32_t* starts, size_t* listed)
{
  const cq_music_graph* graph = &index->grammar->graph;
  cq_statement statement = {.sides[0] = {1, {first}}};
  cq_subgraph* path = &statement.sides[0];
  while (path->count < 3 && cq_strong_neighbours(graph, path->vertices[path->count - 1],
                                                 CQ_FOLLOWING, &path->vertices[path->count], 1)) {
    ++path->count;
  }
  *listed = path->count == 3 ? cq_path_starts(index, path->vertices, path->count, starts) : 0;
  size_t matches = 0;
  for (uint32_t start = 0, at = 0; path->count == 3 && start < graph->count; ++start) {
    at += at < *listed && starts[at] < start;
    if (cq_exact_occurrence(assessor, index->measure, &statement, &(cq_starts){&start, 1})) {
      assert_true(at < *listed && starts[at] == start);
      ++matches;
    }
  }
  return matches;
}

TEST(the_index_lists_every_match_of_a_path_and_few_other_places)
{
  static const char* const names[] = {"seqDC_DIAL", "seqDC_DIIAL", "seqMD_PCLC_Inv"};
  enum {
    NOTES = 600
  };
  for (uint64_t seed = 0; seed < CQ_COUNT(names); ++seed) {
    const owned_score owned = score_by_chance(seed, 2, NOTES);
    const cq_segmentation settings = {.measures = {measure_named("seqMD_APAL")},
                                      .measure_count = 1,
                                      .gamma = 1,
                                      .partwise = true};
    cq_grammar grammar = segmented(&owned, &settings);
    assert_true(grammar.nonterminals > 0);
    const cq_measure measure = measure_named(names[seed]);
    cq_assessor* assessor = cq_assessor_new(&grammar.graph, 1);
    cq_path_index index;
    assert_int_equal(cq_path_index_build(&index, &grammar, &measure, true), CQ_OK);
    uint32_t starts[2 * NOTES];
    size_t matches = 0;
    for (uint32_t first = 0; first < grammar.graph.count; ++first) {
      size_t listed = 0;
      if (cq_is_present(&grammar.graph, first)) {
        matches += expect_matches_listed(&index, assessor, first, starts, &listed);
      }
      assert_true(listed < NOTES / 10);
    }
    assert_true(matches > 20);
    free(index.openings);
    cq_assessor_free(assessor);
    cq_grammar_free(&grammar);
    free(owned.notes);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_index_lists_every_match_of_a_path_and_few_other_places),
      cmocka_unit_test(expanding_the_grammar_gives_back_the_score_under_every_family_of_measures),
      cmocka_unit_test(each_occurrence_gets_the_strongest_measure_that_it_bears_and_its_context),
      cmocka_unit_test(exchanging_productions_puts_each_form_of_a_motif_where_another_was),
      cmocka_unit_test(both_halves_of_the_chorales_repeat_are_segmented_alike),
      cmocka_unit_test(bags_find_chords_that_the_chorale_repeats),
      cmocka_unit_test(the_fugue_is_segmented_nearly_whole_with_its_subject_as_a_non_terminal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
