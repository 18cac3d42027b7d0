#include "memory/cueing/cueing.h"

#include "consequent/base.h"
#include "memory/cueing/cueing_graph.h"
#include "production/melody/planner/planner.h"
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

static cq_cueing* taught_jumbles(uint64_t seed, size_t notes)
{
  cq_cueing* cueing = cq_cueing_new();
  const segmented_piece piece = segments_jumble(seed, notes);
  segments_learn(cueing, piece);
  segments_learn(cueing, piece);
  free(piece.notes);
  return cueing;
}

static float predictability(const cq_cueing* cueing, const char* text)
{
  cq_note notes[32];
  return cq_cueing_predictability(cueing, notes, melody_read(text, (cq_metre){4, 4}, notes, 32));
}

static cq_bytes written(const cq_cueing* cueing, unsigned least_pieces)
{
  cq_bytes bytes = {0};
  cq_cueing_write(cueing, least_pieces, &bytes);
  assert_false(bytes.failed);
  return bytes;
}

static cq_status read_bytes(cq_cueing* cueing, const uint8_t* data, size_t size)
{
  cq_reader reader = {data, size, false};
  cq_status status = CQ_OK;
  size_t bookmark = 0;
  do {
    status = cq_cueing_read(cueing, &reader, &bookmark);
  } while (status == CQ_OK && bookmark);
  return status;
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
    cq_graph_connect(&graph, 1, CQ_ENTRIES, 0, i % 4 == 0);
  }
  const cq_fan fan = cq_graph_fan(&graph, 1, CQ_ENTRIES);
  assert_int_equal(fan.arcs[0].detail, 0);
  assert_float_equal((float)fan.arcs[0].weight / (float)fan.arcs[1].weight, 3.0, 0.01);
  for (int i = 2; i < 1000; ++i) {
    cq_graph_connect(&graph, 1, CQ_ENTRIES, 0, i);
  }
  assert_int_equal(cq_graph_fan(&graph, 1, CQ_ENTRIES).count, CQ_MOST_ARCS);
  assert_int_equal(cq_graph_fan(&graph, 1, CQ_ENTRIES).arcs[1].detail, 1);
  cq_graph_release(&graph);
}

TEST(a_style_has_only_what_pieces_share)
{
  cq_cueing* cueing = cq_cueing_new();
  teach(cueing, "C4 D4 E4, G4*2 C4*2 A4, G4*2 C4*2 A4, G4*2 C4*2 A4");
  teach(cueing, "F4 G4 A4");
  const cq_bytes bytes = written(cueing, 2);
  assert_int_equal(read_bytes(cueing, bytes.data, bytes.size), CQ_OK);
  assert_float_equal(predictability(cueing, "C4 D4 E4"), 0.8, 1e-6);
  assert_float_equal(predictability(cueing, "G4*2 C4*2 A4"), 0.3 / 2, 1e-6); // Only its evenness
  assert_null(cq_cueing_stream(cueing, 0));
  free(bytes.data);
  cq_cueing_free(cueing);
}

TEST(equal_models_give_equal_bytes_and_so_does_one_read_back)
{
  for (uint64_t seed = 0; seed < 12; ++seed) {
    cq_cueing* first = taught_jumbles(seed, 1500);
    cq_cueing* second = taught_jumbles(seed, 1500);
    cq_bytes bytes[3] = {written(first, 2), written(second, 2)};
    assert_int_equal(read_bytes(second, bytes[0].data, bytes[0].size), CQ_OK);
    bytes[2] = written(second, 2);
    for (size_t i = 1; i < 3; ++i) {
      assert_int_equal(bytes[i].size, bytes[0].size);
      assert_memory_equal(bytes[i].data, bytes[0].data, bytes[0].size);
      free(bytes[i].data);
    }
    free(bytes[0].data);
    cq_cueing_free(first);
    cq_cueing_free(second);
  }
}

TEST(a_style_cut_short_is_refused_and_leaves_nothing)
{
  cq_cueing* cueing = taught_jumbles(2, 40);
  const cq_bytes bytes = written(cueing, 2);
  for (size_t i = 0; i < bytes.size; ++i) {
    assert_int_equal(read_bytes(cueing, bytes.data, i), CQ_DAMAGED);
    assert_int_equal(cq_cueing_graph(cueing)->node_count, CQ_ROOTS);
  }
  free(bytes.data);
  cq_cueing_free(cueing);
}

// Damage that passes a file's checksum is either refused or leaves a model that is safe to use.
TEST(a_style_that_is_accepted_can_be_used)
{
  cq_cueing* cueing = taught_jumbles(10, 80);
  const segmented_piece piece = segments_jumble(10, 12);
  cq_random random = {3};
  cq_bytes whole = {0};
  cq_graph_write(cq_cueing_graph(cueing), 2, &whole);
  unsigned accepted = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    cq_bytes bytes = {0};
    cq_put(&bytes, whole.data, whole.size);
    bytes.data[cq_random_below(&random, bytes.size)] = (uint8_t)cq_random_next(&random);
    if (read_bytes(cueing, bytes.data, bytes.size) == CQ_OK) {
      ++accepted;
      const cq_sources sources = {{cueing}, {1.0F}};
      const cq_planner_place place = {piece.notes[trial % 12].note, piece.notes[trial % 12].key, 0};
      cq_planner planner;
      cq_motif motif;
      cq_planner_start(&planner, &sources, &place);
      for (int i = 0; i < 8 && cq_planner_next(&planner, &sources, &random, &motif); ++i) {
        assert_in_range(motif.count, 1, CQ_MOST_SEGMENT_NOTES);
        cq_planner_hear(&planner, &sources, motif.notes, motif.count);
      }
      assert_true(predictability(cueing, "C4 D4 C4") <= 1.0F);
      segments_learn(cueing, piece);
    }
    free(bytes.data);
  }
  assert_in_range(accepted, 100, 1900);
  free(whole.data);
  free(piece.notes);
  cq_cueing_free(cueing);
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
    const cq_bytes bytes = written(cueing, 1);
    assert_int_equal(read_bytes(cueing, bytes.data, bytes.size), CQ_OK);
    free(bytes.data);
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
      cmocka_unit_test(a_style_has_only_what_pieces_share),
      cmocka_unit_test(equal_models_give_equal_bytes_and_so_does_one_read_back),
      cmocka_unit_test(a_style_cut_short_is_refused_and_leaves_nothing),
      cmocka_unit_test(a_style_that_is_accepted_can_be_used),
      cmocka_unit_test(running_out_of_memory_is_reported_and_leaves_a_sound_model),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
