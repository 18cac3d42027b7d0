#include "production/melody/planner.h"

#include "production/melody/plans.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"
#include "tests/support/segments.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum {
  DRAWS = 2000,
  SEEDS = 200,
  BAR = 4 * CQ_QUARTER
};

// Learns a path of rising intervals, and returns its terminal.
static cq_position learn(cq_graph* graph, unsigned level, const int16_t* steps, size_t count)
{
  cq_position position = cq_graph_root(CQ_PITCH, level);
  cq_graph_visit(graph, position.tiers[CQ_SCHEMA]);
  for (size_t i = 0; i < count; ++i) {
    float predictability = 0.0F;
    const cq_descriptor move = {{1, steps[i], 60}};
    position = cq_graph_learn(graph, position, &move, &predictability);
  }
  cq_graph_end(graph, position);
  return position;
}

static cq_node_id learn_one(cq_graph* graph, unsigned level, int16_t steps)
{
  return learn(graph, level, &steps, 1).tiers[CQ_INVARIANCE];
}

// Figure 4.17.
TEST(a_plan_may_end_at_a_node_that_is_no_leaf)
{
  cq_graph graph = {0};
  assert_int_equal(cq_graph_clear(&graph), CQ_OK);
  static const int16_t steps[] = {1, 2};
  for (size_t i = 0; i < 6; ++i) {
    learn(&graph, 0, steps, i ? 1 : 2);
  }
  cq_random random = {0};
  unsigned longer = 0;
  for (int i = 0; i < DRAWS; ++i) {
    longer += cq_forward_plan(&graph, 0, &random).count == 2;
  }
  assert_in_range(longer, DRAWS / 7, DRAWS / 5);
  cq_graph_release(&graph);
}

// Figure 4.18.
TEST(cueing_links_support_the_terminal_that_leads_to_the_goal)
{
  cq_graph graph = {0};
  assert_int_equal(cq_graph_clear(&graph), CQ_OK);
  const cq_node_id cueing = learn_one(&graph, 0, 1);
  const cq_node_id other = learn_one(&graph, 0, 2);
  const cq_node_id goal = learn_one(&graph, 1, 3);
  const cq_node_id boundary = learn_one(&graph, 1, 4);
  cq_graph_connect(&graph, cueing, CQ_LINKS_UP, goal, 0);
  cq_graph_connect(&graph, boundary, CQ_LINKS_DOWN, cueing, 0);
  cq_graph_connect(&graph, boundary, CQ_LINKS_DOWN, other, 0);
  cq_random random = {0};
  unsigned leading = 0;
  for (int i = 0; i < DRAWS; ++i) {
    leading += cq_choose_terminal(&graph, boundary, goal, &random) == cueing;
  }
  assert_in_range(leading, DRAWS * 85 / 100, DRAWS * 95 / 100);
  cq_graph_release(&graph);
}

TEST(paths_to_a_terminal_share_its_contour_and_vary_in_their_intervals)
{
  cq_graph graph = {0};
  assert_int_equal(cq_graph_clear(&graph), CQ_OK);
  static const int16_t paths[2][2] = {{1, 5}, {2, 5}};
  const cq_node_id terminal = learn(&graph, 0, paths[0], 2).tiers[CQ_INVARIANCE];
  assert_int_equal(learn(&graph, 0, paths[1], 2).tiers[CQ_INVARIANCE], terminal);
  cq_random random = {0};
  unsigned first = 0;
  for (int i = 0; i < DRAWS; ++i) {
    const cq_path path = cq_plan_from_terminal(&graph, terminal, &random);
    assert_int_equal(path.count, 2);
    assert_int_equal(path.nodes[1], terminal);
    first += graph.nodes[path.nodes[0]].value == 1;
  }
  assert_in_range(first, DRAWS * 45 / 100, DRAWS * 55 / 100);
  cq_graph_release(&graph);
}

// Frees the piece.
static cq_cueing* taught(segmented_piece piece)
{
  cq_cueing* cueing = cq_cueing_new();
  segments_converge(cueing, piece, 3);
  free(piece.notes);
  return cueing;
}

static segmented_piece in_c(const char* text)
{
  return segments_read(text, cq_key_of_mode(0, CQ_IONIAN));
}

static const cq_proposal* propose(cq_plan_request request, uint64_t seed)
{
  static cq_proposal proposal;
  request.beat = CQ_QUARTER;
  request.end = 8 * BAR;
  cq_propose(&request, &(cq_random){seed << 32U}, &proposal);
  return &proposal;
}

TEST(with_nothing_learnt_there_is_nothing_to_play)
{
  cq_cueing* cueing = cq_cueing_new();
  assert_int_equal(propose((cq_plan_request){.model = cueing}, 0)->count, 0);
  cq_cueing_free(cueing);
}

TEST(a_top_down_plan_unwinds_into_mozarts_phrase)
{
  static const int steps[] = {-1, 0, 1, -1, 0, 1, -1, 0, 5, 0, -1, -1, 0, -1, -1, 0, -1, -1, 0};
  cq_cueing* cueing = taught(segments_of_mozart());
  unsigned exact = 0;
  for (uint64_t seed = 0; seed < SEEDS; ++seed) {
    const cq_proposal* proposal = propose((cq_plan_request){.model = cueing}, seed);
    bool same = proposal->tones[1].at == CQ_QUARTER / 2 && proposal->tones[2].at == CQ_QUARTER;
    for (size_t i = 0; i < CQ_COUNT(steps); ++i) {
      same = same && proposal->tones[i + 1].steps == steps[i];
    }
    exact += same;
  }
  assert_int_equal(exact, SEEDS);
  cq_cueing_free(cueing);
}

TEST(motifs_in_working_memory_come_back)
{
  cq_cueing* style = taught(in_c("C4 D4 E4 D4, G4 F4 E4 E4"));
  cq_cueing* live = taught(in_c("C4 E4 D4"));
  unsigned zigzags[2] = {0};
  for (uint64_t i = 0; i < 2 * SEEDS; ++i) {
    const cq_plan_request request = {
        .model = style, .working_memory = cq_cueing_stream(live, 0), .reuse = i % 2 ? 0.25F : 0};
    const cq_proposed_tone* tones = propose(request, i)->tones;
    zigzags[i % 2] += tones[1].steps == 2 && tones[2].steps == -1;
  }
  assert_int_equal(zigzags[0], 0);
  assert_in_range(zigzags[1], SEEDS / 10, SEEDS / 2);
  cq_cueing_free(style);
  cq_cueing_free(live);
}

TEST(whatever_was_learnt_tones_are_in_order)
{
  for (uint64_t seed = 0; seed < 30; ++seed) {
    cq_cueing* cueing = taught(segments_jumble(seed, 400));
    const cq_stream* stream = cq_cueing_stream(cueing, 0);
    const cq_proposal* proposal = propose(
        (cq_plan_request){.model = cueing, .working_memory = stream, .reuse = stream ? 0.5F : 0},
        seed);
    for (int i = 1; i < proposal->count; ++i) {
      assert_in_range(proposal->tones[i].at, proposal->tones[i - 1].at + 1, 8 * BAR - 1);
    }
    cq_cueing_free(cueing);
  }
}

// The share of a learnt tune's second half that follows its first, played a fourth lower. The tune
// is in the memory, and `blend` is the share of an empty style.
static double share_of_sequel(float fidelity, float blend, bool rejected, const char* opening)
{
  const cq_metre common = {4, 4};
  lesson* tune = lesson_new(
      QUESTION " | A5*1.5 F5/2 D5 B4 | G5/2 A5/2 E5*2 C5 | A4 F5 D5/2 E5/2 B4 | C5*4", common);
  cq_model* memory = cq_model_new();
  learn_piece(memory, tune->context, tune->count);
  lesson* l = lesson_new(opening, common);
  for (size_t i = 0; i < l->count; ++i) {
    l->played[i].pitch -= 5;
  }
  lesson_hear(l);
  for (size_t i = 0; i < tune->count; ++i) {
    tune->context[i].note.pitch -= 5;
  }
  cq_model* style = cq_model_new();
  l->request.layers =
      (cq_layers){.style = blend > 0 ? style : NULL, .memory = memory, .blend = blend};
  l->request.purpose = CQ_PURPOSE_CONTINUE;
  l->request.ending = CQ_ENDING_CLOSED;
  l->request.length = 4 * BAR;
  l->request.steering.fidelity = fidelity;
  cq_note sequel[14];
  for (size_t i = 0; i < CQ_COUNT(sequel); ++i) {
    sequel[i] = tune->context[tune->count - CQ_COUNT(sequel) + i].note;
  }
  const cq_take take = {.notes = sequel, .count = CQ_COUNT(sequel)};
  l->request.steering.rejected = &take;
  l->request.steering.rejected_count = rejected;
  const cq_phrase* phrase = lesson_compose(l, 1);
  const double share =
      shared_notes(phrase->notes, phrase->count, tune->context + tune->count - 14, 14, 0);
  cq_model_free(style);
  cq_model_free(memory);
  lesson_free(tune);
  lesson_free(l);
  return share;
}

TEST(a_sequel_that_was_rejected_does_not_come_back)
{
  assert_true(share_of_sequel(1, 0, true, QUESTION) < 0.5);
}

TEST(the_opening_of_a_learnt_tune_brings_back_its_sequel_as_fidelity_rises)
{
  assert_true(share_of_sequel(1, 0, false, QUESTION) == 1);
  const double half = share_of_sequel(0.5F, 0, false, QUESTION);
  assert_true(half < 1 && half > share_of_sequel(0, 0, false, QUESTION) + 0.2);
  assert_true(share_of_sequel(1, 0, false, "C5 E5 G5 E5 | F5 D5 C5 D5 | E5 G5 A5 E5 | F5 E5 D5*2") <
              0.5);
}

TEST(a_memory_that_the_blend_leaves_out_brings_back_nothing)
{
  assert_true(share_of_sequel(1, 0.5F, false, QUESTION) == 1);
  assert_true(share_of_sequel(1, 1, false, QUESTION) < 0.5);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_plan_may_end_at_a_node_that_is_no_leaf),
      cmocka_unit_test(cueing_links_support_the_terminal_that_leads_to_the_goal),
      cmocka_unit_test(paths_to_a_terminal_share_its_contour_and_vary_in_their_intervals),
      cmocka_unit_test(with_nothing_learnt_there_is_nothing_to_play),
      cmocka_unit_test(a_top_down_plan_unwinds_into_mozarts_phrase),
      cmocka_unit_test(motifs_in_working_memory_come_back),
      cmocka_unit_test(whatever_was_learnt_tones_are_in_order),
      cmocka_unit_test(a_sequel_that_was_rejected_does_not_come_back),
      cmocka_unit_test(the_opening_of_a_learnt_tune_brings_back_its_sequel_as_fidelity_rises),
      cmocka_unit_test(a_memory_that_the_blend_leaves_out_brings_back_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
