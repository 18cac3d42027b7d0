#include "motifs/simfinder.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  TRIES = 8 // At a random change, before it is given up
};

typedef struct {
  cq_statement statement;
  bool assessed;
} individual;

struct cq_simfinder {
  cq_assessor* assessor;
  const cq_music_graph* graph;
  cq_measure measure;
  cq_evolution evolution;
  bool sequential;
  int first_free; // The first side that may change
  cq_random random;
  individual* present; // The fittest first
  individual* next;
  individual room[];
};

cq_evolution cq_usual_evolution(cq_family family)
{
  static const cq_evolution usual[CQ_FAMILIES] = {
      [CQ_SEQ_DC] = {100, 500, 0.05, 0.5, 0.1, 1, 5, CQ_LARGEST_SUBGRAPH},
      [CQ_SEQ_MD] = {100, 100, 0, 0.3, 0.3, 1, 3, CQ_LARGEST_SUBGRAPH},
      [CQ_NON_SEQ_VERTEX] = {50, 50, 0, 0.5, 0.4, 1, 3, 5},
      [CQ_NON_SEQ_EDGE] = {50, 100, 0, 0.5, 0.4, 1, 3, CQ_LARGEST_NON_SEQUENTIAL},
      [CQ_NON_SEQ_BAG_IR] = {120, 250, 0, 0.4, 0.4, 1, 10, 16},
  };
  return usual[family];
}

static uint32_t draw(cq_simfinder* finder, uint32_t bound)
{
  return (uint32_t)cq_random_below(&finder->random, CQ_MAX(bound, 1));
}

static bool extend(cq_simfinder* finder, cq_subgraph* subgraph)
{
  for (int i = 0; i < TRIES; ++i) {
    const cq_relation relation = draw(finder, finder->sequential ? 2 : CQ_RELATIONS);
    if (finder->sequential ? cq_extend_path(finder->graph, subgraph, relation, &finder->random)
                           : cq_extend_from(finder->graph, subgraph, draw(finder, subgraph->count),
                                            relation, &finder->random)) {
      return true;
    }
  }
  return false;
}

static bool shorten(cq_simfinder* finder, cq_subgraph* subgraph)
{
  return finder->sequential ? cq_shorten_path(subgraph, draw(finder, 2))
                            : cq_shorten_connected(finder->graph, subgraph, &finder->random);
}

static void slide(cq_simfinder* finder, cq_subgraph* subgraph)
{
  const cq_relation side = draw(finder, 2);
  if (finder->sequential && cq_extend_path(finder->graph, subgraph, side, &finder->random)) {
    cq_shorten_path(subgraph, side == CQ_FOLLOWING ? CQ_PRECEDING : CQ_FOLLOWING);
  } else if (!finder->sequential && extend(finder, subgraph)) {
    shorten(finder, subgraph);
  }
}

static void grow_to(cq_simfinder* finder, cq_subgraph* subgraph, uint32_t size)
{
  for (bool grown = true; grown && subgraph->count < size;) {
    grown = extend(finder, subgraph);
  }
}

static void draw_subgraph(cq_simfinder* finder, cq_subgraph* subgraph, uint32_t size)
{
  subgraph->count = 0;
  for (int i = 0; i < TRIES && subgraph->count < size; ++i) {
    subgraph->count = 1;
    subgraph->vertices[0] = finder->graph->vertices[draw(finder, finder->graph->simple_count)].top;
    grow_to(finder, subgraph, size);
  }
}

// Vertex comparison tells which vertices correspond, and those are extended in the same way.
static bool extend_by_match(cq_simfinder* finder, individual* one)
{
  cq_subgraph* sides = one->statement.sides;
  if (finder->measure.family != CQ_NON_SEQ_VERTEX || !one->assessed ||
      one->statement.fitness >= CQ_UNFIT) {
    return false;
  }
  for (int i = 0; i < TRIES; ++i) {
    const uint32_t place = draw(finder, sides[0].count);
    const cq_relation relation = draw(finder, CQ_RELATIONS);
    if (cq_extend_from(finder->graph, &sides[0], place, relation, &finder->random)) {
      if (cq_extend_from(finder->graph, &sides[1], one->statement.partners[place], relation,
                         &finder->random)) {
        return true;
      }
      --sides[0].count;
    }
  }
  return false;
}

typedef enum {
  SLIDE,
  EXTENSION,
  SHORTENING,
  OPERATIONS
} operation;

static void operate(cq_simfinder* finder, individual* one)
{
  cq_subgraph* sides = one->statement.sides;
  const uint32_t size = sides[0].count;
  if (cq_random_unit(&finder->random) < finder->evolution.fresh_blood) {
    draw_subgraph(finder, &sides[finder->first_free ? 1 : draw(finder, 2)], size);
    return;
  }
  const operation chosen = finder->first_free ? SLIDE : draw(finder, OPERATIONS);
  if (chosen == EXTENSION &&
      (size >= finder->evolution.largest_size || extend_by_match(finder, one))) {
    return;
  }
  for (int side = finder->first_free; side < 2; ++side) {
    if (chosen == SLIDE) {
      slide(finder, &sides[side]);
    } else if (chosen == EXTENSION) {
      extend(finder, &sides[side]);
    } else if (size > 2) {
      shorten(finder, &sides[side]);
    }
  }
}

static void mutate(cq_simfinder* finder, individual* one)
{
  for (uint32_t i = 0; i < finder->evolution.operations; ++i) {
    operate(finder, one);
    one->assessed = false;
  }
}

static void cross(cq_simfinder* finder, const individual* other, individual* child)
{
  cq_subgraph* sides = child->statement.sides;
  sides[1] = other->statement.sides[1];
  child->assessed = false;
  for (int side = finder->first_free; side < 2; ++side) {
    grow_to(finder, &sides[side], sides[!side].count);
  }
}

// Assesses the present generation, and brings its fittest to the front.
static void rank(cq_simfinder* finder)
{
  individual* all = finder->present;
  individual* best = all;
  for (individual* one = all; one < all + finder->evolution.population; ++one) {
    if (!one->assessed) {
      cq_assess(finder->assessor, &finder->measure, &one->statement);
      one->assessed = true;
    }
    best = one->statement.fitness < best->statement.fitness ? one : best;
  }
  const individual fittest = *best;
  *best = all[0];
  all[0] = fittest;
}

static void breed(cq_simfinder* finder)
{
  const uint32_t size = finder->evolution.population;
  const uint32_t mutants = CQ_MIN((uint32_t)(finder->evolution.mutation * size + 0.5), size - 1);
  const uint32_t crossed =
      CQ_MIN((uint32_t)(finder->evolution.crossover * size + 0.5), size - 1 - mutants);
  const uint32_t selected = size - mutants - crossed;
  individual* next = finder->next;
  next[0] = finder->present[0];
  for (uint32_t i = 1; i < selected; ++i) {
    const individual* a = &finder->present[draw(finder, size)];
    const individual* b = &finder->present[draw(finder, size)];
    next[i] = *(b->statement.fitness < a->statement.fitness ? b : a);
  }
  for (uint32_t i = selected; i < size; ++i) {
    const bool crossing = i < selected + crossed;
    next[i] = next[draw(finder, crossing ? selected : selected + crossed)];
    if (crossing) {
      cross(finder, &next[draw(finder, selected)], &next[i]);
    }
    mutate(finder, &next[i]);
  }
  for (uint32_t i = 0; i < mutants; ++i) {
    mutate(finder, &next[1 + draw(finder, size - 1)]);
  }
  finder->next = finder->present;
  finder->present = next;
}

cq_simfinder* cq_simfinder_new(cq_assessor* assessor, const cq_measure* measure,
                               const cq_evolution* evolution, const cq_subgraph* pattern,
                               uint64_t seed)
{
  cq_simfinder* finder = calloc(1, sizeof *finder + 2 * sizeof(individual) * evolution->population);
  if (!finder) {
    return NULL;
  }
  finder->assessor = assessor;
  finder->graph = cq_assessor_graph(assessor);
  finder->measure = *measure;
  finder->evolution = *evolution;
  finder->sequential = cq_measure_is_sequential(measure);
  finder->first_free = pattern != NULL;
  finder->random.state = cq_mix(0, seed);
  finder->present = finder->room;
  finder->next = finder->room + evolution->population;
  for (uint32_t i = 0; i < evolution->population; ++i) {
    cq_subgraph* sides = finder->present[i].statement.sides;
    if (pattern) {
      sides[0] = *pattern;
    } else {
      draw_subgraph(finder, &sides[0], evolution->initial_size);
    }
    draw_subgraph(finder, &sides[1], sides[0].count);
  }
  rank(finder);
  return finder;
}

void cq_simfinder_free(cq_simfinder* finder)
{
  free(finder);
}

const cq_statement* cq_simfinder_run(cq_simfinder* finder, uint32_t generations)
{
  for (uint32_t i = 0; i < generations; ++i) {
    breed(finder);
    rank(finder);
  }
  return &finder->present->statement;
}

cq_status cq_find_similarity(cq_assessor* assessor, const cq_measure* measure,
                             const cq_evolution* evolution, const cq_subgraph* pattern,
                             uint64_t seed, cq_statement* best)
{
  cq_simfinder* finder = cq_simfinder_new(assessor, measure, evolution, pattern, seed);
  if (!finder) {
    return CQ_NO_MEMORY;
  }
  *best = *cq_simfinder_run(finder, evolution->generations);
  cq_simfinder_free(finder);
  return CQ_OK;
}
