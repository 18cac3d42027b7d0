#include "production/melody/planner/plans.h"

#include "tests/support/test.h"

enum {
  DRAWS = 2000
};

// Learns a path of rising intervals, and returns its terminal.
static cq_position learn(cq_graph* graph, unsigned level, const int16_t* steps, size_t count)
{
  cq_position position = cq_graph_root(CQ_PITCH, level);
  cq_graph_visit(graph, position.tiers[CQ_SCHEMA]);
  for (size_t i = 0; i < count; ++i) {
    float predictability = 0.0F;
    const cq_descriptor move = {{1, steps[i], 60}, steps[i]};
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
    longer += cq_forward_plan(&graph, cq_graph_root(CQ_PITCH, 0), 0, 0, &random).count == 2;
  }
  assert_in_range(longer, DRAWS / 7, DRAWS / 5);
  cq_graph_release(&graph);
}

// Figures 4.18 and 4.19.
TEST(cueing_links_support_a_boundary_and_the_terminal_that_leads_to_it)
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
  const cq_terminals terminals = cq_terminals_for_boundary(&graph, boundary, goal);
  cq_random random = {0};
  unsigned goals = 0;
  unsigned leading = 0;
  for (int i = 0; i < DRAWS; ++i) {
    goals +=
        cq_forward_plan(&graph, cq_graph_root(CQ_PITCH, 1), cueing, 1, &random).nodes[0] == goal;
    leading += cq_choose_terminal(&terminals, &random) == cueing;
  }
  assert_in_range(goals, DRAWS * 7 / 10, DRAWS * 8 / 10);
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
    cq_path path;
    assert_true(cq_plan_from_terminal(&graph, terminal, &random, &path));
    assert_int_equal(path.count, 2);
    assert_int_equal(path.nodes[1], terminal);
    first += graph.nodes[path.nodes[0]].value == 1;
  }
  assert_in_range(first, DRAWS * 45 / 100, DRAWS * 55 / 100);
  cq_graph_release(&graph);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_plan_may_end_at_a_node_that_is_no_leaf),
      cmocka_unit_test(cueing_links_support_a_boundary_and_the_terminal_that_leads_to_it),
      cmocka_unit_test(paths_to_a_terminal_share_its_contour_and_vary_in_their_intervals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
