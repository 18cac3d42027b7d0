#include "memory/cueing/cueing.h"

#include "consequent/base.h"
#include "memory/cueing/cueing_graph.h"
#include "production/melody/planner.h"
#include "tests/support/melody.h"
#include "tests/support/segments.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

// Stands in for the engine's own, so that the graph can be refused room.
static int growths_left = -1;

void* cq_grow(void* items, size_t* capacity, size_t wanted, size_t item_size)
{
  if (items && wanted <= *capacity) {
    return items;
  }
  if (growths_left == 0) {
    return NULL;
  }
  growths_left -= growths_left > 0;
  void* moved = realloc(items, (wanted + wanted / 8 + 1) * item_size);
  *capacity = wanted + wanted / 8 + 1;
  return moved;
}

static void teach(cq_cueing* cueing, const char* text)
{
  const segmented_piece piece = segments_read(text, cq_key_of_mode(0, CQ_IONIAN));
  segments_learn(cueing, piece);
  free(piece.notes);
}

static float predictability(const cq_cueing* cueing, const char* text)
{
  cq_note notes[32];
  return cq_cueing_predictability(cueing, notes, melody_read(text, (cq_metre){4, 4}, notes, 32));
}

TEST(predictability_rises_by_tier)
{
  cq_cueing* cueing = cq_cueing_new();
  assert_float_equal(predictability(cueing, "C4 D4 G4"), 0.0, 0.0);
  teach(cueing, "C4 D4 G4");
  assert_float_equal(predictability(cueing, "C4 D4 G4"), 0.8, 1e-6);
  teach(cueing, "C4 D4 G4");
  assert_float_equal(predictability(cueing, "C4 D4 G4"), 1.0, 1e-6);
  assert_float_equal(predictability(cueing, "E4 F4 Bb4"), (0.8 + 1.0) / 2, 1e-6);
  assert_float_equal(predictability(cueing, "C4*2 D4*2 E4"), 0.3, 1e-6);
  assert_float_equal(predictability(cueing, "C4 D4/2 C4"), 0.0, 0.0);
  cq_cueing_clear(cueing);
  assert_float_equal(predictability(cueing, "C4 D4 G4"), 0.0, 0.0);
  cq_cueing_free(cueing);
}

// Figure 4.12: intervals may have several parents, so a segment is known before it is heard.
TEST(parts_of_two_segments_make_a_third)
{
  cq_cueing* cueing = cq_cueing_new();
  teach(cueing, "C4 D4 C4 G4, C4 F4 E4 F4");
  assert_float_equal(predictability(cueing, "E4 F4 E4 F4"), (0.8 + 1.0) / 2, 1e-6);
  cq_cueing_free(cueing);
}

TEST(learning_bwv_1013_converges)
{
  NEED_CORPORA();
  cq_corpus corpus = cq_corpus_open("named");
  cq_cueing* cueing = cq_cueing_new();
  for (size_t i = 0; i < 4; ++i) {
    assert_non_null(strstr(corpus.paths[i], "bwv1013"));
    const segmented_piece piece = segments_hear(&corpus, i);
    assert_in_range(segments_converge(cueing, piece, 10), 1, 3);
    free(piece.notes);
  }
  cq_cueing_free(cueing);
  cq_corpus_free(&corpus);
}

TEST(a_weight_that_overflows_keeps_its_proportion)
{
  cq_graph graph = {0};
  assert_int_equal(cq_graph_clear(&graph), CQ_OK);
  for (int i = 0; i < 200000; ++i) {
    cq_graph_connect(&graph, 1, CQ_EDGES, 0, i % 4 == 0);
  }
  const cq_fan fan = cq_graph_fan(&graph, 1, CQ_EDGES);
  assert_int_equal(fan.arcs[0].detail, 0);
  assert_float_equal((float)fan.arcs[0].weight / (float)fan.arcs[1].weight, 3.0, 0.01);
  for (int i = 2; i < 1000; ++i) {
    cq_graph_connect(&graph, 1, CQ_EDGES, 0, i);
  }
  assert_int_equal(cq_graph_fan(&graph, 1, CQ_EDGES).count, CQ_MOST_ARCS);
  assert_int_equal(cq_graph_fan(&graph, 1, CQ_EDGES).arcs[1].detail, 1);
  cq_graph_release(&graph);
}

TEST(running_out_of_memory_is_reported_and_leaves_a_sound_model)
{
  const segmented_piece piece = segments_jumble(10, 200);
  for (int allowed = 0; allowed < 50; ++allowed) {
    cq_cueing* cueing = cq_cueing_new();
    growths_left = allowed;
    unsigned refusals = 0;
    for (size_t i = 0; i < piece.count; ++i) {
      refusals += cq_cueing_learn(cueing, &piece.notes[i]) == CQ_NO_MEMORY;
    }
    growths_left = -1;
    assert_true(refusals > 0);
    segments_learn(cueing, piece);
    static cq_proposal proposal;
    cq_propose(&(cq_plan_request){.model = cueing, .beat = CQ_QUARTER, .end = 16 * CQ_QUARTER},
               &(cq_random){0}, &proposal);
    assert_true(proposal.count > 0);
    cq_cueing_free(cueing);
  }
  free(piece.notes);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(predictability_rises_by_tier),
      cmocka_unit_test(parts_of_two_segments_make_a_third),
      cmocka_unit_test(learning_bwv_1013_converges),
      cmocka_unit_test(a_weight_that_overflows_keeps_its_proportion),
      cmocka_unit_test(running_out_of_memory_is_reported_and_leaves_a_sound_model),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
