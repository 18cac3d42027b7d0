// The exact method and the variable neighbourhood search, on costs drawn at random.

#include "consequent/base.h"
#include "counterpoint/vns.h"
#include "tests/support/test.h"

#include <math.h>
#include <string.h>

enum {
  MOST_NOTES = 32
};

typedef struct {
  uint64_t seed;
  cq_pitch_choices choices[MOST_NOTES];
  cq_line_problem problem;
  uint64_t look_ups;
  unsigned adaptations;
} puzzle;

static float drawn_cost(void* handle, const uint8_t* pitches, size_t note)
{
  puzzle* self = handle;
  ++self->look_ups;
  uint64_t hash = cq_mix(self->seed, note);
  for (size_t back = 0; back <= self->problem.reach && back <= note; ++back) {
    hash = cq_mix(hash, pitches[note - back]);
  }
  return (float)(hash % 64);
}

static void draw_puzzle(puzzle* self, uint64_t seed, size_t count, uint8_t* start)
{
  *self = (puzzle){.seed = seed};
  self->problem = (cq_line_problem){.count = count,
                                    .choices = self->choices,
                                    .reach = 1 + seed % 2,
                                    .handle = self,
                                    .note_cost = drawn_cost};
  for (size_t note = 0; note < count; ++note) {
    self->choices[note] =
        (cq_pitch_choices){(uint8_t)(1 + cq_mix(seed, note) % 4), {60, 62, 64, 65}};
    start[note] = 60;
  }
}

static float sum_of_costs(void* handle, const uint8_t* pitches)
{
  puzzle* self = handle;
  float sum = 0;
  for (size_t note = 0; note < self->problem.count; ++note) {
    assert_non_null(memchr(self->choices[note].pitches, pitches[note], self->choices[note].count));
    sum += drawn_cost(self, pitches, note);
  }
  return sum;
}

static float least_of_all(puzzle* self, float (*score)(void*, const uint8_t*), uint8_t* pitches,
                          size_t note)
{
  if (note == self->problem.count) {
    return score(self, pitches);
  }
  float least = INFINITY;
  for (size_t i = 0; i < self->choices[note].count; ++i) {
    pitches[note] = self->choices[note].pitches[i];
    least = fminf(least, least_of_all(self, score, pitches, note + 1));
  }
  return least;
}

TEST(dynamic_programming_finds_the_best_of_all_lines)
{
  for (uint64_t seed = 0; seed < 70; ++seed) {
    puzzle drawn;
    uint8_t pitches[MOST_NOTES];
    draw_puzzle(&drawn, seed, 1 + seed % 7, pitches);
    double cost = 0;
    assert_int_equal(cq_solve_line(&drawn.problem, pitches, &cost), CQ_OK);
    assert_float_equal(cost, sum_of_costs(&drawn, pitches), 0);
    assert_float_equal(cost, least_of_all(&drawn, sum_of_costs, pitches, 0), 0);
  }
}

TEST(the_search_reaches_the_optimum_and_counts_its_look_ups)
{
  for (uint64_t seed = 0; seed < 20; ++seed) {
    puzzle drawn;
    uint8_t pitches[MOST_NOTES];
    uint8_t best[MOST_NOTES];
    draw_puzzle(&drawn, seed, MOST_NOTES, pitches);
    double optimum = 0;
    assert_int_equal(cq_solve_line(&drawn.problem, best, &optimum), CQ_OK);
    drawn.look_ups = 0;
    cq_vns_result result;
    const cq_vns_limits limits = {100000, 1000000, optimum, seed};
    assert_int_equal(cq_vns_improve(&drawn.problem, limits, pitches, &result), CQ_OK);
    assert_int_equal(result.look_ups, drawn.look_ups);
    assert_float_equal(result.cost, sum_of_costs(&drawn, pitches), 0);
    assert_float_equal(result.cost, optimum, 0);
  }
}

TEST(the_search_stops_at_its_budget)
{
  puzzle drawn;
  uint8_t pitches[MOST_NOTES];
  draw_puzzle(&drawn, 1, MOST_NOTES, pitches);
  cq_vns_result result;
  assert_int_equal(
      cq_vns_improve(&drawn.problem, (cq_vns_limits){100000, 5000, 0, 0}, pitches, &result), CQ_OK);
  assert_in_range(result.look_ups, 5000, 7000);
}

// The first pitch is not to come again.
static float cost_of_returns(void* handle, const uint8_t* pitches)
{
  float cost = 0;
  for (size_t note = 1; note < ((puzzle*)handle)->problem.count; ++note) {
    cost += pitches[note] == pitches[0] ? 30 : 0;
  }
  return cost;
}

static float whole_score(void* handle, const uint8_t* pitches)
{
  return sum_of_costs(handle, pitches) + cost_of_returns(handle, pitches);
}

static void count_adaptation(void* handle, const uint8_t* pitches)
{
  (void)pitches;
  ++((puzzle*)handle)->adaptations;
}

TEST(the_search_heeds_a_cost_that_the_exact_method_cannot_see)
{
  int optimal = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    puzzle drawn;
    uint8_t pitches[MOST_NOTES];
    draw_puzzle(&drawn, seed, 7, pitches);
    drawn.problem.wide_cost = cost_of_returns;
    drawn.problem.score = whole_score;
    drawn.problem.adapt = count_adaptation;
    cq_vns_result result;
    const cq_vns_limits limits = {CQ_VNS_ITERATIONS, 1000000, 0, seed};
    assert_int_equal(cq_vns_improve(&drawn.problem, limits, pitches, &result), CQ_OK);
    assert_true(drawn.adaptations > CQ_VNS_ITERATIONS);
    assert_float_equal(result.cost, whole_score(&drawn, pitches), 0);
    optimal += result.cost == least_of_all(&drawn, whole_score, pitches, 0);
  }
  assert_true(optimal >= 17);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(dynamic_programming_finds_the_best_of_all_lines),
      cmocka_unit_test(the_search_reaches_the_optimum_and_counts_its_look_ups),
      cmocka_unit_test(the_search_stops_at_its_budget),
      cmocka_unit_test(the_search_heeds_a_cost_that_the_exact_method_cannot_see),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
