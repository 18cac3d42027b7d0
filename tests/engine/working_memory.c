#include "memory/working/working_memory.h"

#include "tests/support/segments.h"
#include "tests/support/test.h"

#include <stdlib.h>

static int set_up(void** state)
{
  *state = cq_cueing_new();
  return !*state;
}

static int tear_down(void** state)
{
  cq_cueing_free(*state);
  return 0;
}

// Hears typed segments afresh, and leaves the piece open.
static const cq_stream* hear(cq_cueing* cueing, const char* text)
{
  const segmented_piece piece = segments_read(text, cq_key_of_mode(0, CQ_IONIAN));
  cq_cueing_clear(cueing);
  for (size_t i = 0; i < piece.count; ++i) {
    assert_int_equal(cq_cueing_learn(cueing, &piece.notes[i]), CQ_OK);
  }
  free(piece.notes);
  return cq_cueing_stream(cueing, 0);
}

TEST(mozarts_theme_is_two_phrases_that_share_a_terminal)
{
  const segmented_piece theme = segments_of_mozart();
  cq_cueing_clear(*state);
  assert_int_equal(segments_converge(*state, theme, 10), 2);
  const cq_stream* stream = cq_cueing_stream(*state, 0);
  assert_int_equal(stream->end - stream->oldest, 12);
  for (size_t i = 0; i < 12; ++i) {
    assert_int_equal(cq_stream_segment(stream, i)->opens > 0, i % 6 == 0);
  }
  const cq_graph* graph = cq_cueing_graph(*state);
  unsigned terminals = 0;
  for (size_t i = 0; i < graph->node_count; ++i) {
    const cq_node* node = &graph->nodes[i];
    if (node->aspect == CQ_PITCH && node->level == 1 && node->tier < CQ_IDENTITY && node->ends) {
      ++terminals;
      assert_int_equal(node->depth, 6);
      assert_int_equal(node->ends, 6); // Two phrases in each of three hearings
    }
  }
  assert_int_equal(terminals, 2); // One contour, and in it one interval
  free(theme.notes);
}

TEST(a_motif_moved_by_a_step_is_recognised)
{
  const cq_stream* stream = hear(*state, "E4 F4 G4 E4, F4 G4 A4 F4, F4 G4 B4 F4, C4");
  assert_false(cq_stream_segment(stream, 0)->recognised);
  assert_true(cq_stream_segment(stream, 1)->recognised);
  assert_float_equal(cq_stream_segment(stream, 1)->predictability, 0.8, 1e-6);
  assert_false(cq_stream_segment(stream, 2)->recognised);
  assert_int_equal(cq_stream_load(stream).spaces, 4 + 1 + 4 + 1);
  assert_int_equal(cq_stream_load(stream).events, 13);
}

TEST(only_repetition_at_a_distance_makes_a_phrase)
{
  const cq_stream* stream = hear(*state, "C4 D4 E4, C4 D4 E4, C4 D4 E4, C4 D4 E4, C4");
  assert_int_equal(cq_stream_load(stream).elements, 5);
  stream = hear(*state, "C4 D4 E4, G4 E4, D4 E4 G4, C4");
  assert_int_equal(cq_stream_load(stream).elements, 3);
  assert_int_equal(cq_stream_segment(stream, 1)->level, 1);
  assert_int_equal(cq_stream_segment(stream, 2)->level, 0);
}

TEST(salience_needs_recency_and_gains_by_parallelism)
{
  const float alone = cq_stream_salience(hear(*state, "C4 D4, G4 E4"), 0);
  const float parallel = cq_stream_salience(hear(*state, "C4 D4, G4 A4"), 0);
  assert_float_equal(alone / parallel, 8.0F / 9.0F, 1e-4);
  // As in Figure 4.6, what is new fades in about 6 s, and what is well known in about 12.
  assert_true(cq_stream_salience(hear(*state, "C4 D4*7, G4 A4"), 0) > 0.2F);
  assert_true(cq_stream_salience(hear(*state, "C4 D4*11, G4 A4"), 0) < 0.2F);
  assert_true(cq_stream_salience(hear(*state, "C4 D4, C4 D4, C4 D4*19, G4 A4"), 2) > 0.2F);
  const float habituated = cq_stream_salience(hear(*state, "C4 D4, C4 D4, C4 D4*23, G4 A4"), 2);
  assert_float_equal(habituated, 0.2F * (1.0F - 0.2F / 2), 1e-4);
}

TEST(a_faded_segment_leaves_only_when_memory_is_full)
{
  assert_int_equal(hear(*state, "C4 D4*40, G4 E4, C4")->oldest, 0);
  assert_int_equal(hear(*state, "C4 D4*40, G4 E4 F4 A4 C5 C5 B4 G4, C4")->oldest, 1);
  assert_int_equal(hear(*state, "C4 D4, G4 E4 F4 A4 C5 C5 B4 G4, C4")->oldest, 0);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mozarts_theme_is_two_phrases_that_share_a_terminal),
      cmocka_unit_test(a_motif_moved_by_a_step_is_recognised),
      cmocka_unit_test(only_repetition_at_a_distance_makes_a_phrase),
      cmocka_unit_test(salience_needs_recency_and_gains_by_parallelism),
      cmocka_unit_test(a_faded_segment_leaves_only_when_memory_is_full),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
