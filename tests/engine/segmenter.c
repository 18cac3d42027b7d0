#include "consequent/base.h"
#include "motifs/grammar.h"
#include "motifs/occurrences.h"
#include "tests/support/heard_piece.h"
#include "tests/support/motif_scores.h"
#include "tests/support/test.h"

#include <stdlib.h>

static cq_music_graph* segmented(const owned_score* owned, bool partwise, double gamma,
                                 cq_motif_search search)
{
  cq_music_graph* graph = cq_music_graph_new(&owned->score, partwise, gamma);
  assert_non_null(graph);
  assert_int_equal(cq_segment(graph, &search), CQ_OK);
  return graph;
}

static void assert_expands_to(const cq_music_graph* grammar, const cq_score* score)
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
  for (uint32_t seed = 0; seed < 3 * CQ_COUNT(names); ++seed) {
    const owned_score once = score_by_chance(seed, 1 + seed % 2, 20);
    cq_written notes[60];
    for (uint32_t i = 0; i < CQ_COUNT(notes); ++i) {
      notes[i] = once.notes[i % 20];
      notes[i].onset += i / 20 * 48 * CQ_QUARTER;
      notes[i].tag = i;
    }
    const owned_score owned = {notes, cq_score_of_written(notes, CQ_COUNT(notes))};
    const cq_motif_search search = {.measures = {names[seed % CQ_COUNT(names)], "seqDC_DIIAL"},
                                    .genetic = seed % 3 == 1,
                                    .generations = 12,
                                    .seed = seed};
    cq_music_graph* graph = segmented(&owned, seed % 3, 0.5, search);
    assert_true(graph->count > graph->simple_count);
    assert_expands_to(graph, &owned.score);
    cq_music_graph_free(graph);
    free(once.notes);
  }
}

TEST(each_occurrence_gets_the_strongest_measure_that_it_bears_and_its_context)
{
  const owned_score owned =
      VOICES("C4 E4 D4 G4 F4 r*2 G4 B4 A4 D5 C5 r*3 D4 F4 E4 A4 G4 r*4 C5 A4 B4 F4 G4 r*5 "
             "C4 E4 D4 G3 F3 r*6 C4 E4 D4 G4 F4");
  cq_music_graph* graph = segmented(&owned, true, 0.7, (cq_motif_search){0});
  static const cq_viewpoint expected[] = {CQ_VIEW_DAP, CQ_VIEW_PI,  CQ_VIEW_DI,
                                          CQ_VIEW_DII, CQ_VIEW_DFI, CQ_VIEW_DAP};
  assert_int_equal(cq_range_size(cq_grammar_productions(graph, graph->simple_count)), 6);
  for (uint32_t i = 0; i < 6; ++i) {
    const cq_vertex* production = &graph->vertices[graph->simple_count + i];
    const uint32_t place = production->first / 6;
    assert_int_equal(cq_range_size(production->members), 5);
    assert_int_equal(measure_named(production->measure).pitch, expected[place]);
    assert_int_equal(cq_range_size(production->context), place % 5 ? 2 : 1);
  }
  cq_music_graph_free(graph);
  free(owned.notes);
}

TEST(exchanging_productions_puts_each_form_of_a_motif_where_another_was)
{
  const owned_score owned = VOICES("C4 E4 D4 G4 B4*2 C5 A4 B4 F4 F4*3");
  cq_music_graph* graph = segmented(&owned, true, CQ_USUAL_GAMMA, (cq_motif_search){0});
  cq_written notes[10];
  assert_int_equal(cq_grammar_expand(graph, &(cq_random){0}, notes, 10), 10);
  cq_score_of_written(notes, 10);
  for (size_t i = 0; i < 10; ++i) {
    assert_int_equal(notes[i].onset, owned.notes[i].onset);
    assert_int_equal(notes[i].pitch, owned.notes[i % 5 == 4 ? i : (i + 5) % 10].pitch);
  }
  cq_music_graph_free(graph);
  free(owned.notes);
}

TEST(both_halves_of_the_chorales_repeat_are_segmented_alike)
{
  NEED_CORPORA();
  const owned_score chorale = score_of_bwv_358();
  const cq_ticks half = 24 * CQ_QUARTER;
  const cq_motif_search search = {
      .measures = {"seqDC_DAPALGrp", "seqDC_DIALGrp", "seqDC_DFIALGrp"}};
  cq_music_graph* graph = segmented(&chorale, true, 0.7, search);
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
      cq_range_size(cq_grammar_productions(graph, (uint32_t)(phrase - graph->vertices))), 3);
  assert_expands_to(graph, &chorale.score);
  cq_music_graph_free(graph);
  free(chorale.notes);
}

TEST(bags_find_chords_that_the_chorale_repeats)
{
  NEED_CORPORA();
  const owned_score chorale = score_of_bwv_358();
  const cq_motif_search search = {.measures = {"nonSeqBagIR_DAP_Grp"}, .generations = 25};
  cq_music_graph* graph = segmented(&chorale, false, 0.5, search);
  cq_motif_list list = {0};
  assert_int_equal(cq_list_nonterminals(graph, 0, &list), CQ_OK);
  assert_true(list.count >= 1);
  assert_int_equal(list.motifs->kind, CQ_MOTIF_CHORDS);
  assert_expands_to(graph, &chorale.score);
  cq_motif_list_free(&list);
  cq_music_graph_free(graph);
  free(chorale.notes);
}

TEST(the_fugue_is_segmented_nearly_whole_with_its_subject_as_a_non_terminal)
{
  NEED_CORPORA();
  cq_corpus corpus = cq_corpus_open("fugues");
  const owned_score fugue = score_as_printed(&corpus, piece_named(&corpus, "wtc1f02"));
  cq_music_graph* graph = segmented(&fugue, true, CQ_USUAL_GAMMA, (cq_motif_search){0});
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
  assert_int_equal(cq_range_size(cq_grammar_productions(graph, subject)), 6);
  assert_expands_to(graph, &fugue.score);
  cq_music_graph_free(graph);
  free(fugue.notes);
  cq_corpus_free(&corpus);
}

// The path of three vertices from a present one, or a shorter one at the end of a part.
static cq_subgraph three_from(const cq_music_graph* graph, uint32_t first)
{
  cq_subgraph path = {1, {first}};
  while (path.count < 3 && cq_strong_neighbours(graph, path.vertices[path.count - 1], CQ_FOLLOWING,
                                                &path.vertices[path.count], 1)) {
    ++path.count;
  }
  return path;
}

static size_t matches_by_trying_all(cq_music_graph* graph, const cq_measure* measure,
                                    cq_statement statement)
{
  size_t matches = 0;
  for (uint32_t start = 0; start < graph->count; ++start) {
    if (cq_is_present(graph, start)) {
      statement.sides[1] = three_from(graph, start);
      cq_assess(graph, measure, &statement);
      matches += statement.perfect;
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
    cq_music_graph* graph =
        segmented(&owned, true, 1, (cq_motif_search){.measures = {"seqMD_APAL"}});
    assert_true(graph->count > graph->simple_count);
    const cq_measure measure = measure_named(names[seed]);
    cq_path_index* index = cq_path_index_new(graph, &measure);
    size_t matches = 0;
    for (uint32_t first = 0; first < graph->count; ++first) {
      cq_statement statement = {.sides[0] = three_from(graph, first)};
      if (cq_is_present(graph, first) && statement.sides[0].count == 3) {
        size_t found = 0;
        size_t tried = 0;
        for (uint32_t cursor = 0; cq_next_occurrence(index, &statement, &cursor, &tried);) {
          ++found;
        }
        assert_int_equal(found, matches_by_trying_all(graph, &measure, statement));
        assert_true(tried < NOTES / 10);
        matches += found;
      }
    }
    assert_true(matches > 20);
    free(index);
    cq_music_graph_free(graph);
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
