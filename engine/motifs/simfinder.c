#include "motifs/simfinder.h"

#include <math.h>
#include <stdlib.h>

enum {
  TRIES = 8 // At a random change, before it is given up
};

const cq_evolution cq_usual_evolutions[CQ_FAMILIES] = {
    [CQ_SEQ_DC] = {100, 500, 0.05, 0.5, 0.1, 1, 5, CQ_LARGEST_SUBGRAPH},
    [CQ_SEQ_MD] = {100, 100, 0, 0.3, 0.3, 1, 3, CQ_LARGEST_SUBGRAPH},
    [CQ_NON_SEQ_VERTEX] = {50, 50, 0, 0.5, 0.4, 1, 3, 5},
    [CQ_NON_SEQ_EDGE] = {50, 100, 0, 0.5, 0.4, 1, 3, CQ_LARGEST_NON_SEQUENTIAL},
    [CQ_NON_SEQ_BAG_IR] = {120, 250, 0, 0.4, 0.4, 1, 10, 16},
};

// A statement that has changed has a fitness of NAN until its generation is assessed.
typedef struct {
  cq_music_graph* graph;
  const cq_measure* measure;
  const cq_evolution* evolution;
  int first_free; // The first side that may change
  cq_random random;
} simfinder;

static uint32_t draw(simfinder* finder, uint32_t bound)
{
  return (uint32_t)cq_random_below(&finder->random, CQ_MAX(bound, 1));
}

static bool extend(simfinder* finder, cq_subgraph* subgraph)
{
  const bool sequential = finder->measure->sequential;
  bool extended = false;
  for (int i = 0; i < TRIES && !extended; ++i) {
    const cq_relation relation = draw(finder, sequential ? 2 : CQ_RELATIONS);
    extended = sequential ? cq_extend_path(finder->graph, subgraph, relation, &finder->random)
                          : cq_extend_from(finder->graph, subgraph, draw(finder, subgraph->count),
                                           relation, &finder->random);
  }
  return extended;
}

static void shorten(simfinder* finder, cq_subgraph* subgraph)
{
  if (finder->measure->sequential) {
    cq_shorten_path(subgraph, draw(finder, 2));
  } else {
    cq_shorten_connected(finder->graph, subgraph, &finder->random);
  }
}

static void slide(simfinder* finder, cq_subgraph* subgraph)
{
  const bool sequential = finder->measure->sequential;
  const cq_relation side = draw(finder, 2);
  if (sequential && cq_extend_path(finder->graph, subgraph, side, &finder->random)) {
    cq_shorten_path(subgraph, side == CQ_FOLLOWING ? CQ_PRECEDING : CQ_FOLLOWING);
  } else if (!sequential && extend(finder, subgraph)) {
    shorten(finder, subgraph);
  }
}

static void grow_to(simfinder* finder, cq_subgraph* subgraph, uint32_t size)
{
  for (bool grown = true; grown && subgraph->count < size;) {
    grown = extend(finder, subgraph);
  }
}

static void draw_subgraph(simfinder* finder, cq_subgraph* subgraph, uint32_t size)
{
  subgraph->count = 0;
  for (int i = 0; i < TRIES && subgraph->count < size; ++i) {
    subgraph->count = 1;
    subgraph->vertices[0] = finder->graph->vertices[draw(finder, finder->graph->simple_count)].top;
    grow_to(finder, subgraph, size);
  }
}

// Vertex comparison tells which vertices correspond, and those are extended in the same way.
static bool extend_by_match(simfinder* finder, cq_statement* statement)
{
  cq_subgraph* sides = statement->sides;
  const bool matched =
      finder->measure->family == CQ_NON_SEQ_VERTEX && statement->fitness < CQ_UNFIT;
  for (int i = 0; matched && i < TRIES; ++i) {
    const uint32_t place = draw(finder, sides[0].count);
    const cq_relation relation = draw(finder, CQ_RELATIONS);
    if (cq_extend_from(finder->graph, &sides[0], place, relation, &finder->random)) {
      if (cq_extend_from(finder->graph, &sides[1], statement->partners[place], relation,
                         &finder->random)) {
        return true;
      }
      --sides[0].count;
    }
  }
  return false;
}

static void operate(simfinder* finder, cq_statement* statement)
{
  enum {
    SLIDE,
    EXTENSION,
    SHORTENING,
    OPERATIONS
  };
  cq_subgraph* sides = statement->sides;
  const uint32_t size = sides[0].count;
  if (cq_random_unit(&finder->random) < finder->evolution->fresh_blood) {
    draw_subgraph(finder, &sides[finder->first_free ? 1 : draw(finder, 2)], size);
    return;
  }
  const uint32_t chosen = finder->first_free ? SLIDE : draw(finder, OPERATIONS);
  if (chosen == EXTENSION &&
      (size >= finder->evolution->largest_size || extend_by_match(finder, statement))) {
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

static void mutate(simfinder* finder, cq_statement* statement)
{
  for (uint32_t i = 0; i < finder->evolution->operations; ++i) {
    operate(finder, statement);
    statement->fitness = NAN;
  }
}

static void cross(simfinder* finder, const cq_statement* other, cq_statement* child)
{
  child->sides[1] = other->sides[1];
  child->fitness = NAN;
  for (int side = finder->first_free; side < 2; ++side) {
    grow_to(finder, &child->sides[side], child->sides[!side].count);
  }
}

// Assesses a generation, and brings its fittest to the front.
static void assess_all(simfinder* finder, cq_statement* all)
{
  cq_statement* best = all;
  for (cq_statement* one = all; one < all + finder->evolution->population; ++one) {
    if (isnan(one->fitness)) {
      cq_assess(finder->graph, finder->measure, one);
    }
    best = one->fitness < best->fitness ? one : best;
  }
  const cq_statement fittest = *best;
  *best = all[0];
  all[0] = fittest;
}

static void breed(simfinder* finder, const cq_statement* present, cq_statement* next)
{
  const uint32_t size = finder->evolution->population;
  const uint32_t mutants = CQ_MIN((uint32_t)(finder->evolution->mutation * size + 0.5), size - 1);
  const uint32_t crossed =
      CQ_MIN((uint32_t)(finder->evolution->crossover * size + 0.5), size - 1 - mutants);
  const uint32_t selected = size - mutants - crossed;
  next[0] = present[0];
  for (uint32_t i = 1; i < selected; ++i) {
    const cq_statement* a = &present[draw(finder, size)];
    const cq_statement* b = &present[draw(finder, size)];
    next[i] = *(b->fitness < a->fitness ? b : a);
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
}

cq_status cq_find_similarity(cq_music_graph* graph, const cq_measure* measure,
                             const cq_evolution* evolution, const cq_subgraph* pattern,
                             uint64_t seed, cq_statement* best)
{
  simfinder finder = {graph, measure, evolution, pattern != NULL, {cq_mix(0, seed)}};
  cq_statement* room = calloc(evolution->population, 2 * sizeof *room);
  if (!room) {
    return CQ_NO_MEMORY;
  }
  for (cq_statement* one = room; one < room + evolution->population; ++one) {
    if (pattern) {
      one->sides[0] = *pattern;
    } else {
      draw_subgraph(&finder, &one->sides[0], evolution->initial_size);
    }
    draw_subgraph(&finder, &one->sides[1], one->sides[0].count);
    one->fitness = NAN;
  }
  assess_all(&finder, room);
  cq_statement* generations[] = {room, room + evolution->population};
  for (uint32_t i = 1; i <= evolution->generations; ++i) {
    breed(&finder, generations[(i - 1) % 2], generations[i % 2]);
    assess_all(&finder, generations[i % 2]);
  }
  *best = *generations[evolution->generations % 2];
  free(room);
  return CQ_OK;
}
