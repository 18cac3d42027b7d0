#include "consequent/base.h"
#include "motifs/bags.h"
#include "motifs/best_match.h"
#include "tests/support/motif_scores.h"
#include "tests/support/test.h"

#include <string.h>

static cq_statement assess(const graphed_score* piece, const char* name, cq_subgraph a,
                           cq_subgraph b)
{
  const cq_measure measure = measure_named(name);
  cq_statement statement = {.sides = {a, b}};
  cq_assess(piece->graph, &measure, &statement);
  return statement;
}

TEST(every_measure_of_the_thesis_can_be_named)
{
  static const char* const names[] = {
      "seqDC_DAPALGrp",     "seqDC_DIIALGrp",  "seqDC_DFIAL",      "seqDC_PSAL_Rev",
      "seqDC_PIAL_Inv_Rev", "seqMD_APAL",      "seqMD_PILI",       "seqMD_PCLC",
      "nonSeqVertex_PLIOS", "nonSeqEdge_PCAL", "nonSeqEdge_DFIAL", "nonSeqBagIR_DAP_Grp",
      "nonSeqBagIR_PI"};
  for (size_t i = 0; i < CQ_COUNT(names); ++i) {
    assert_true(cq_is_measure(names[i]));
    assert_int_equal(measure_named(names[i]).grouping, strstr(names[i], "Grp") != NULL);
    assert_int_equal(measure_named(names[i]).mirror.inverse, strstr(names[i], "_Inv") != NULL);
    assert_int_equal(measure_named(names[i]).mirror.reversed, strstr(names[i], "_Rev") != NULL);
  }
  assert_int_equal(measure_named("seqDC_DIIALGrp").pitch, CQ_VIEW_DII);
  assert_false(cq_is_measure("seqDC_APAL_Inv") || cq_is_measure("seqDC_DI") ||
               cq_is_measure("nonSeqEdge_DIAL_Rev") || cq_is_measure(""));
}

TEST(seq_md_gives_the_worked_example_of_figure_28)
{
  graphed_score* piece = graph_of(VOICES("C4 D4 E4 C4 F4*2 G4*2"), true, 1);
  assert_near(assess(piece, "seqMD_APAL", path_from(0, 3), path_from(3, 3)).fitness, 0.5246, 1e-4);
  graphed_score_free(piece);
}

TEST(seq_dc_weighs_pitches_then_size_then_lengths_and_forbids_overlap)
{
  graphed_score* piece = graph_of(VOICES("C4 D4 E4 C4 D4 E4*2 F4 D4"), true, 1);
  const cq_statement steps = assess(piece, "seqDC_DIAL", path_from(0, 4), path_from(4, 4));
  assert_true(steps.perfect);
  assert_near(steps.fitness, 0.001 + 0.96, 1e-6);
  assert_near(assess(piece, "seqDC_PIALGrp", path_from(0, 4), path_from(4, 4)).fitness,
              2 + 0.001 + 0.96 + 1, 1e-6);
  assert_true(assess(piece, "seqDC_DIAL", path_from(0, 4), path_from(3, 4)).fitness == CQ_UNFIT);
  graphed_score_free(piece);
}

TEST(notes_between_rests_do_not_match_whatever_their_pitches)
{
  graphed_score* piece = graph_of(VOICES("C4 r A4 r D4 G4 r E4 r B4"), true, 1);
  assert_false(assess(piece, "seqDC_PIAL", path_from(0, 5), path_from(5, 5)).perfect);
  graphed_score_free(piece);
}

static cq_best_match match_of(size_t size, const float* values)
{
  static cq_match_matrix matrix;
  matrix.rows = matrix.columns = size;
  for (size_t row = 0; row < size; ++row) {
    memcpy(matrix.values[row], values + row * size, size * sizeof *values);
  }
  return cq_find_best_match(&matrix);
}

TEST(plios_gives_the_printed_values_from_the_printed_matrices)
{
  static const float unlike[] = {.61F, .39F, .42F, .70F, .48F, .47F, .46F, .61F, .57F,
                                 .44F, .70F, .69F, .62F, .20F, .51F, .59F, .11F, .40F,
                                 .65F, .47F, .50F, .59F, .37F, .36F, .68F, .53F, .44F,
                                 .57F, .44F, .42F, .44F, .69F, .64F, .37F, .61F, .59F};
  static const float alike[] = {0,    .53F, .52F, .40F, .67F, .67F, .53F, 0,    .25F,
                                .60F, .47F, .21F, .52F, .25F, 0,    .59F, .50F, .46F,
                                .40F, .60F, .59F, 0,    .68F, .67F, .44F, .68F, .67F,
                                .37F, .48F, .47F, .67F, .21F, .46F, .67F, .26F, 0};
  const cq_best_match bad = match_of(6, unlike);
  assert_memory_equal(bad.columns, ((uint8_t[]){1, 3, 4, 5, 5, 3}), 6);
  assert_near(cq_modified_for_size(bad.value, 6), 0.750, 0.002);
  assert_near(cq_modified_for_size(match_of(6, alike).value, 6), 0.287, 0.002);
}

TEST(tied_favourites_are_shared_out_so_that_none_is_chosen_twice)
{
  const cq_best_match match = match_of(3, (float[]){0, 0, 0, 0, 0, 1, 0, 1, 1});
  assert_true(match.perfect);
  assert_memory_equal(match.columns, ((uint8_t[]){2, 1, 0}), 3);
}

TEST(vertices_differ_by_the_weighted_mean_of_pitch_length_and_degrees)
{
  graphed_score* piece = graph_of(VOICES("F4 D5/2"), false, 1);
  assert_near(cq_vertex_difference(piece->graph, 0, 1), (3 * 0.9 + 3 * 0.5 + 0.5 + 0.5) / 9, 1e-6);
  assert_near(cq_vertex_difference(piece->graph, 1, 1), 0, 0);
  graphed_score_free(piece);
}

TEST(bags_of_51_and_60_that_share_40_give_the_printed_ratio)
{
  static cq_bag bags[2];
  assert_near(cq_bag_ir(&bags[0], &bags[1]), 0, 0);
  for (uint64_t i = 0; i < 51; ++i) {
    bags[0].items[bags[0].count++] = cq_mix(0, i / 2);
  }
  assert_near(cq_bag_ir(&bags[0], &bags[1]), 1, 0);
  for (uint64_t i = 0; i < 60; ++i) { // The first 20 items, each three times here and twice there
    bags[1].items[bags[1].count++] = cq_mix(0, i / 3);
  }
  const double ratio = cq_bag_ir(&bags[0], &bags[1]);
  assert_near(ratio, 0.2745, 1e-4);
  assert_near(ratio + 0.1927 + 0.2307 + 0.87 + 0.8322, 2.400, 1e-3);
}

TEST(each_non_sequential_measure_sees_its_own_transformations)
{
  // Three chords; the same; a fifth up; a step up in the key; and with a note changed
  graphed_score* piece =
      graph_of(VOICES("E4 D4*2 C4  E4 D4*2 C4  B4 A4*2 G4  F4 E4*2 D4  E4 F4*2 C4",
                      "C3 G3*2 E3  C3 G3*2 E3  G3 D4*2 B3  D3 A3*2 F3  C3 G3*2 E3"),
               false, 1);
  static const struct {
    const char* name;
    uint32_t matches;
  } cases[] = {{"nonSeqVertex_PLIOS", 1}, {"nonSeqEdge_DAPAL", 1}, {"nonSeqEdge_PIAL", 2},
               {"nonSeqEdge_DIAL", 3},    {"nonSeqEdge_DFIAL", 3}, {"nonSeqEdge_PCLC", 3},
               {"nonSeqBagIR_DAP", 1},    {"nonSeqBagIR_PI", 2},   {"nonSeqBagIR_DI", 3},
               {"nonSeqBagIR_DFI_Grp", 3}};
  for (size_t i = 0; i < CQ_COUNT(cases); ++i) {
    const cq_measure measure = measure_named(cases[i].name);
    for (uint32_t other = 1; other < 5; ++other) {
      const cq_statement statement =
          assess(piece, cases[i].name, path_from(0, 6), path_from(6 * other, 6));
      assert_int_equal(statement.perfect, other <= cases[i].matches);
      assert_true(!statement.perfect || measure.grouping || statement.fitness < measure.limit);
    }
  }
  graphed_score_free(piece);
}

TEST(compounds_are_alike_by_their_non_terminals_and_their_anchors)
{
  graphed_score* piece = graph_of(VOICES("C4 D4 E4 G4  D4 E4 F4 A4  C4 D4 E4 G4"), true, 1);
  cq_subgraph sides[3];
  for (uint32_t i = 0; i < 3; ++i) {
    const cq_subgraph members = path_from(4 * i, 3);
    assert_int_equal(cq_substitute(piece->graph, &members, 1 + i / 2, NULL), CQ_OK);
    sides[i] = (cq_subgraph){2, {piece->graph->count - 1, 4 * i + 3}};
  }
  static const char* const names[] = {"seqDC_DIAL", "seqMD_PCLC", "nonSeqBagIR_DI"};
  for (size_t i = 0; i < CQ_COUNT(names); ++i) {
    assert_true(assess(piece, names[i], sides[0], sides[1]).perfect);
    assert_false(assess(piece, names[i], sides[0], sides[2]).perfect);
  }
  assert_near(assess(piece, "seqDC_DIAL", sides[0], sides[1]).fitness, 0.96, 1e-6);
  assert_false(assess(piece, "seqDC_PIAL", sides[0], sides[1]).perfect);
  assert_true(assess(piece, "nonSeqEdge_DAPAL", sides[0], sides[2]).perfect);
  assert_false(assess(piece, "nonSeqVertex_PLIOS", sides[0], sides[2]).perfect);
  graphed_score_free(piece);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_measure_of_the_thesis_can_be_named),
      cmocka_unit_test(seq_md_gives_the_worked_example_of_figure_28),
      cmocka_unit_test(seq_dc_weighs_pitches_then_size_then_lengths_and_forbids_overlap),
      cmocka_unit_test(notes_between_rests_do_not_match_whatever_their_pitches),
      cmocka_unit_test(plios_gives_the_printed_values_from_the_printed_matrices),
      cmocka_unit_test(tied_favourites_are_shared_out_so_that_none_is_chosen_twice),
      cmocka_unit_test(vertices_differ_by_the_weighted_mean_of_pitch_length_and_degrees),
      cmocka_unit_test(bags_of_51_and_60_that_share_40_give_the_printed_ratio),
      cmocka_unit_test(each_non_sequential_measure_sees_its_own_transformations),
      cmocka_unit_test(compounds_are_alike_by_their_non_terminals_and_their_anchors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
