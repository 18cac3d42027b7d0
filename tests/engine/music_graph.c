#include "consequent/base.h"
#include "motifs/grouping.h"
#include "tests/support/motif_scores.h"
#include "tests/support/test.h"

#include <stdlib.h>

static uint32_t vertex_at(const cq_music_graph* graph, double beat, int pitch)
{
  uint32_t i = 0;
  while (graph->vertices[i].start != (cq_ticks)(beat * CQ_QUARTER) || !graph->vertices[i].note ||
         graph->vertices[i].note->pitch != pitch) {
    assert_true(++i < graph->simple_count);
  }
  return i;
}

static void assert_view(const cq_music_graph* graph, cq_viewpoint viewpoint, const double* expected)
{
  const uint32_t reach = !cq_is_absolute(viewpoint);
  for (uint32_t i = 0; i + reach < graph->count; ++i) {
    assert_near(cq_view(graph, viewpoint, i, i + reach, false), expected[i], 0);
  }
}

TEST(the_melody_of_figure_23_has_the_printed_views)
{
  graphed_score* melody = graph_of(VOICES("C3/2 E3/2 D3/2 F3/2 E3/2 F3/2 G3/2 B2/2 C3*2"), true, 1);
  const cq_music_graph* graph = melody->graph;
  const double pitches[] = {48, 52, 50, 53, 52, 53, 55, 47, 48};
  double spelt[] = {28, 30, 29, 31, 30, 31, 32, 27, 28};
  for (size_t i = 0; i < CQ_COUNT(spelt); ++i) {
    spelt[i] = spelt[i] * CQ_PITCHES + pitches[i];
  }
  assert_view(graph, CQ_VIEW_AP, pitches);
  assert_view(graph, CQ_VIEW_DAP, spelt);
  assert_view(graph, CQ_VIEW_PI, (double[]){4, -2, 3, -1, 1, 2, -8, 1});
  assert_view(graph, CQ_VIEW_PC, (double[]){1, -1, 1, -1, 1, 1, -1, 1});
  assert_view(graph, CQ_VIEW_PS, (double[]){0, 4, 2, 5, 4, 5, 7, 11, 0});
  assert_view(graph, CQ_VIEW_AL, (double[]){0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 2});
  assert_view(graph, CQ_VIEW_LI, (double[]){0, 0, 0, 0, 0, 0, 0, 2});
  assert_view(graph, CQ_VIEW_LC, (double[]){0, 0, 0, 0, 0, 0, 0, 1});
  assert_view(graph, CQ_VIEW_DI, (double[]){2, -1, 2, -1, 1, 1, -5, 1});
  assert_view(graph, CQ_VIEW_DFI, (double[]){2, 6, 2, 6, 1, 1, 2, 1});
  assert_view(graph, CQ_VIEW_DII, (double[]){-2, 1, -2, 1, -1, -1, 5, -1});
  graphed_score_free(melody);
}

TEST(a_change_to_a_rest_matches_only_another)
{
  graphed_score* melody = graph_of(VOICES("C4 r D4 G4 r C4"), true, 1);
  const cq_music_graph* graph = melody->graph;
  assert_int_equal(graph->count, 6);
  assert_true(cq_view(graph, CQ_VIEW_PI, 0, 1, false) == cq_view(graph, CQ_VIEW_PI, 3, 4, true));
  assert_true(cq_view(graph, CQ_VIEW_PI, 0, 1, false) != cq_view(graph, CQ_VIEW_PI, 1, 2, false));
  graphed_score_free(melody);
}

TEST(a_light_touch_makes_no_rests)
{
  cq_heard heard[3] = {0};
  cq_written notes[3];
  for (int i = 0; i < 3; ++i) {
    heard[i].note = (cq_note){.onset = i * CQ_QUARTER, .length = 800 + 90 * i, .pitch = 60};
  }
  assert_int_equal(cq_score_of_heard(heard, 3, notes).count, 3);
  for (int i = 0; i < 3; ++i) {
    assert_int_equal(notes[i].length, CQ_QUARTER);
  }
}

static void assert_spelt(const char* melody, const char* letters)
{
  const owned_score owned = VOICES(melody);
  for (size_t i = 0; i < owned.score.count; ++i) {
    assert_int_equal("CDEFGAB"[owned.notes[i].step % 7], letters[i]);
    assert_true(abs(owned.notes[i].step * 12 - owned.notes[i].pitch * 7) < 24);
  }
  free(owned.notes);
}

TEST(notes_are_spelt_by_their_key_and_their_way_on)
{
  assert_spelt("C5 B4 C5 G4 Ab4 C5 D5 Eb5 F#5 G5 F5 Eb5 Bb4 Ab4 G4", "CBCGACDEFGFEBAG");
  assert_spelt("E4 G#4 B4 C#5 D#5 E5 B#4 C#5 A4 F#4 E4", "EGBCDEBCAFE");
  assert_spelt("C4 E4 G4 G#4 A4 F4 D4 Ab4 G4 B4 C5", "CEGGAFDAGBC");
}

TEST(comparators_count_differences_upright_inverse_and_reversed)
{
  graphed_score* melody =
      graph_of(VOICES("C4 F4 G4 D4  C4 A4 F4 D4  G4 D4 C4 F4  D4 G4 F4 C4"), true, 1);
  const cq_music_graph* graph = melody->graph;
  const cq_subgraph paths[] = {path_from(0, 4), path_from(4, 4), path_from(8, 4), path_from(12, 4)};
  const cq_mirror plain = {0};
  assert_int_equal(
      cq_difference_count(graph, CQ_VIEW_AP, (cq_subgraph[]){paths[0], paths[1]}, plain), 2);
  assert_int_equal(
      cq_difference_count(graph, CQ_VIEW_DI, (cq_subgraph[]){paths[0], paths[2]}, plain), 3);
  assert_int_equal(
      cq_difference_count(graph, CQ_VIEW_DII, (cq_subgraph[]){paths[0], paths[2]}, plain), 0);
  assert_int_equal(cq_difference_count(graph, CQ_VIEW_PI, (cq_subgraph[]){paths[0], paths[2]},
                                       (cq_mirror){.inverse = true}),
                   0);
  assert_int_equal(
      cq_difference_count(graph, CQ_VIEW_AP, (cq_subgraph[]){paths[0], paths[3]}, plain), 4);
  assert_int_equal(cq_difference_count(graph, CQ_VIEW_AP, (cq_subgraph[]){paths[0], paths[3]},
                                       (cq_mirror){.reversed = true}),
                   0);
  assert_int_equal(cq_difference_count(graph, CQ_VIEW_PI, (cq_subgraph[]){paths[0], paths[3]},
                                       (cq_mirror){.reversed = true}),
                   0);
  graphed_score_free(melody);
}

TEST(the_phrases_of_figure_24_have_the_printed_grouping_values)
{
  const owned_score owned =
      VOICES("A4 A4 G4 F4 E4*2 D4*2 A4 B4 C5 A4 D5*2 C#5*2 D5 F5 E5 E5 r D5*4");
  owned.notes[5].fermata = owned.notes[11].fermata = true;
  graphed_score* chorale = graph_of(owned, true, 0.6);
  const cq_measure measure = measure_named("seqDC_DIALGrp");
  assert_near(2 * cq_side_fitness(chorale->graph, &measure, path_from(6, 6).vertices, 6), 0.36,
              1e-6);
  assert_near(2 * cq_side_fitness(chorale->graph, &measure, path_from(5, 7).vertices, 7), 0.68,
              1e-6);
  assert_near(cq_boundary_value(chorale->graph, 0, CQ_PRECEDING), 0.6, 1e-6);
  assert_near(cq_boundary_value(chorale->graph, 1, CQ_PRECEDING), 1, 0);
  assert_near(cq_boundary_value(chorale->graph, 16, CQ_FOLLOWING), 1, 0);
  graphed_score_free(chorale);
}

TEST(edges_join_parts_unless_the_graph_is_partwise)
{
  for (int partwise = 0; partwise < 2; ++partwise) {
    graphed_score* chords = graph_of(VOICES("A4 A4", "F4 E4", "D3/2 E3/2 F3"), partwise, 1);
    const cq_music_graph* graph = chords->graph;
    const cq_vertex* top = &graph->vertices[vertex_at(graph, 0, 69)];
    assert_int_equal(cq_range_size(top->related[CQ_FOLLOWING]), partwise ? 1 : 3);
    assert_int_equal(cq_range_size(top->related[CQ_SIMULTANEOUS]), partwise ? 1 : 3);
    assert_int_equal(
        cq_range_size(graph->vertices[vertex_at(graph, 0.5, 52)].related[CQ_PRECEDING]), 1);
    assert_int_equal(cq_range_size(graph->vertices[vertex_at(graph, 1, 53)].related[CQ_PRECEDING]),
                     partwise ? 1 : 3);
    graphed_score_free(chords);
  }
}

TEST(edges_into_the_middle_of_a_compound_become_weak_and_keep_their_anchors)
{
  graphed_score* duet = graph_of(VOICES("G4 A4 B4 C5 D5", "r C4 D4"), false, 1);
  cq_music_graph* graph = duet->graph;
  const cq_subgraph inner = {2, {vertex_at(graph, 1, 69), vertex_at(graph, 2, 71)}};
  assert_int_equal(cq_substitute(graph, &inner, 1, NULL), CQ_OK);
  const cq_subgraph outer = {2, {graph->count - 1, vertex_at(graph, 3, 72)}};
  assert_int_equal(cq_substitute(graph, &outer, 2, NULL), CQ_OK);
  const uint32_t compound = graph->count - 1;
  assert_int_equal(cq_range_size(graph->vertices[compound].leaves), 3);
  assert_int_equal(graph->vertices[compound].end, 4 * CQ_QUARTER);

  static cq_induced induced;
  const cq_subgraph all = {
      4, {compound, vertex_at(graph, 0, 67), vertex_at(graph, 1, 60), vertex_at(graph, 4, 74)}};
  assert_int_equal(cq_nested_size(graph, all.vertices, all.count), 6);
  assert_true(cq_induce(graph, &all, &induced));
  int weak = 0;
  for (const cq_edge* edge = induced.edges; edge < induced.edges + induced.count; ++edge) {
    weak += edge->weak;
    assert_true(!edge->weak || (edge->from == 2 && edge->to_anchor == inner.vertices[1]));
  }
  assert_int_equal(weak, 1);
  assert_int_equal(induced.count, 6);
  uint32_t next[4];
  assert_int_equal(cq_strong_neighbours(graph, all.vertices[2], CQ_FOLLOWING, next, 4), 1);
  assert_int_equal(next[0], vertex_at(graph, 2, 62));
  graphed_score_free(duet);
}

static bool is_connected(const cq_music_graph* graph, const cq_subgraph* subgraph)
{
  static cq_induced induced;
  assert_true(cq_induce(graph, subgraph, &induced));
  uint64_t reached = 1;
  for (size_t i = 0; i < induced.count * subgraph->count; ++i) {
    const cq_edge* edge = &induced.edges[i % induced.count];
    const uint64_t ends = 1ULL << edge->from | 1ULL << edge->to;
    reached |= reached & ends ? ends : 0;
  }
  return reached == (1ULL << subgraph->count) - 1;
}

TEST(mutations_keep_paths_sequential_and_the_rest_connected)
{
  graphed_score* piece = graph_of(score_by_chance(1, 3, 90), false, 1);
  const cq_music_graph* graph = piece->graph;
  cq_random random = {1};
  cq_subgraph path = {1, {40}};
  cq_subgraph cloud = path;
  uint32_t largest = 0;
  for (int i = 0; i < 2000; ++i) {
    const cq_relation relation = cq_random_below(&random, CQ_RELATIONS);
    if (cq_random_below(&random, 24) >= cloud.count) {
      cq_extend_path(graph, &path, relation % 2, &random);
      cq_extend_from(graph, &cloud, (uint32_t)cq_random_below(&random, cloud.count), relation,
                     &random);
    } else {
      cq_shorten_path(&path, relation % 2);
      cq_shorten_connected(graph, &cloud, &random);
    }
    assert_true(cq_is_sequential(graph, &path) && is_connected(graph, &cloud));
    largest = CQ_MAX(largest, CQ_MIN(path.count, cloud.count));
  }
  assert_true(largest > 8);
  graphed_score_free(piece);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_melody_of_figure_23_has_the_printed_views),
      cmocka_unit_test(a_change_to_a_rest_matches_only_another),
      cmocka_unit_test(a_light_touch_makes_no_rests),
      cmocka_unit_test(notes_are_spelt_by_their_key_and_their_way_on),
      cmocka_unit_test(comparators_count_differences_upright_inverse_and_reversed),
      cmocka_unit_test(the_phrases_of_figure_24_have_the_printed_grouping_values),
      cmocka_unit_test(edges_join_parts_unless_the_graph_is_partwise),
      cmocka_unit_test(edges_into_the_middle_of_a_compound_become_weak_and_keep_their_anchors),
      cmocka_unit_test(mutations_keep_paths_sequential_and_the_rest_connected),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
