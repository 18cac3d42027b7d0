#include "motifs/exact_search.h"

#include "motifs/occurrences.h"
#include "motifs/repeats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A statement, by where its sides begin in the text.
typedef struct {
  uint32_t places[2];
  uint32_t count;
  double fitness;
} pair;

// One of a repeat's paths, and the least that it can add to a statement's fitness.
typedef struct {
  uint32_t place;
  double fitness;
} member;

// The text is the present vertices, part after part. If the measure sees a statement's second side
// in another way than its first, they stand in it a second time, as it sees them.
struct cq_exact_search {
  cq_music_graph* graph;
  const cq_measure* measure;
  uint32_t* text;
  uint32_t size;
  uint32_t half; // Where the second copy begins, or 0
  pair* pairs;   // The fittest first
  size_t count;
  size_t next;
};

// Each token stands for the edge from a vertex to the next.
static void write_text(cq_exact_search* search, uint64_t* tokens)
{
  const cq_vertex* vertices = search->graph->vertices;
  const bool reversed = search->measure->mirror.reversed;
  uint32_t* text = search->text;
  for (uint32_t i = 0; i < search->graph->simple_count; ++i) {
    if (vertices[vertices[i].top].first == i) {
      text[search->size++] = vertices[i].top;
    }
  }
  search->half = cq_is_mirrored(search->measure) ? search->size : 0;
  for (uint32_t i = 0; i < search->half; ++i) {
    text[search->size++] = text[reversed ? search->half - 1 - i : i];
  }
  for (uint32_t i = 0; i < search->size; ++i) {
    const bool second = search->half && i >= search->half;
    const bool backward = second && reversed;
    const bool joined = i + 1 != search->size && i + 1 != search->half &&
                        cq_follows(search->graph, text[i + backward], text[i + !backward]);
    tokens[i] = joined ? cq_edge_token(search->graph, search->measure, text[i], text[i + 1], second)
                       : cq_barrier(i);
  }
}

static void state(const cq_exact_search* search, const pair* found, cq_statement* statement)
{
  for (int side = 0; side < 2; ++side) {
    statement->sides[side].count = found->count;
    memcpy(statement->sides[side].vertices, search->text + found->places[side],
           found->count * sizeof(uint32_t));
  }
  cq_assess(search->graph, search->measure, statement);
}

static int compare_members(const void* one, const void* other)
{
  const member* a = one;
  const member* b = other;
  return CQ_ORDER(CQ_SIGN(a->fitness, b->fitness), CQ_SIGN(a->place, b->place));
}

// Lists the repeat's paths of `count` vertices in one copy of the text, the fittest first. Each is
// given by its place in the first copy.
static size_t list_members(const cq_exact_search* search, const cq_repeat* repeat, uint32_t count,
                           bool second, member* members)
{
  size_t listed = 0;
  for (uint32_t i = 0; i < repeat->count; ++i) {
    uint32_t place = repeat->suffixes[i].place;
    if (search->half && (place >= search->half) != second) {
      continue;
    }
    if (second) {
      place =
          search->measure->mirror.reversed ? search->size - place - count : place - search->half;
    }
    const uint32_t size = cq_nested_size(search->graph, search->text + place, count);
    const double fitness =
        cq_side_fitness(search->graph, search->measure, search->text + place, count) +
        cq_perfect_fitness(search->measure, size) / 2;
    if (size >= CQ_SMALLEST_PATTERN && fitness < CQ_UNFIT / 2) {
      members[listed++] = (member){place, fitness};
    }
  }
  qsort(members, listed, sizeof *members, compare_members);
  return listed;
}

// Tries those pairs of the repeat's paths of `count` vertices that could be fitter than `best`.
static void improve(const cq_exact_search* search, const cq_repeat* repeat, uint32_t count,
                    member* firsts, pair* best)
{
  const size_t first_count = list_members(search, repeat, count, false, firsts);
  member* seconds = search->half ? firsts + first_count : firsts;
  const size_t second_count =
      search->half ? list_members(search, repeat, count, true, seconds) : first_count;
  const double rounding = 1e-12; // The same terms in another order must not look fitter
  for (size_t i = 0; i < first_count; ++i) {
    for (size_t j = search->half ? 0 : i + 1;
         j < second_count &&
         firsts[i].fitness + seconds[j].fitness < best->fitness - rounding * fabs(best->fitness);
         ++j) {
      pair trial = {
          {CQ_MIN(firsts[i].place, seconds[j].place), CQ_MAX(firsts[i].place, seconds[j].place)},
          .count = count};
      if (trial.places[1] - trial.places[0] >= count) {
        cq_statement statement;
        state(search, &trial, &statement);
        trial.fitness = statement.fitness;
        *best = statement.perfect && trial.fitness < best->fitness ? trial : *best;
      }
    }
  }
}

static int compare_pairs(const void* one, const void* other)
{
  const pair* a = one;
  const pair* b = other;
  return CQ_ORDER(CQ_SIGN(a->fitness, b->fitness), CQ_SIGN(a->places[0], b->places[0]),
                  CQ_SIGN(a->places[1], b->places[1]), CQ_SIGN(b->count, a->count));
}

// False if memory runs out.
static bool find_pairs(cq_exact_search* search, uint64_t* tokens, member* members)
{
  write_text(search, tokens);
  cq_repeats found;
  const bool made = cq_repeats_find(&found, tokens, search->size, CQ_LARGEST_SUBGRAPH - 1);
  for (size_t i = 0; i < found.count; ++i) {
    pair best = {.fitness = CQ_UNFIT / 2};
    for (uint32_t edges = found.repeats[i].length; edges >= found.repeats[i].shortest; --edges) {
      improve(search, &found.repeats[i], edges + 1, members, &best);
    }
    search->pairs[search->count] = best;
    search->count += best.count > 0;
  }
  qsort(search->pairs, search->count, sizeof(pair), compare_pairs);
  cq_repeats_free(&found);
  return made;
}

cq_exact_search* cq_exact_search_new(cq_music_graph* graph, const cq_measure* measure)
{
  const size_t room = 2 * (size_t)graph->simple_count + 1;
  cq_exact_search* search = malloc(sizeof *search);
  if (!search) {
    return NULL;
  }
  *search = (cq_exact_search){graph, measure, calloc(room, sizeof(uint32_t)),
                              .pairs = calloc(room, sizeof(pair))};
  uint64_t* tokens = calloc(room, sizeof *tokens);
  member* members = calloc(room, sizeof *members);
  if (!search->text || !search->pairs || !tokens || !members ||
      !find_pairs(search, tokens, members)) {
    cq_exact_search_free(search);
    search = NULL;
  }
  free(members);
  free(tokens);
  return search;
}

void cq_exact_search_free(cq_exact_search* search)
{
  if (search) {
    free(search->pairs);
    free(search->text);
    free(search);
  }
}

bool cq_next_statement(cq_exact_search* search, cq_statement* statement)
{
  while (search->next < search->count) {
    const pair* found = &search->pairs[search->next++];
    bool intact = true;
    for (uint32_t i = 0; intact && i < found->count; ++i) {
      intact = cq_is_present(search->graph, search->text[found->places[0] + i]) &&
               cq_is_present(search->graph, search->text[found->places[1] + i]);
    }
    if (intact) {
      state(search, found, statement);
      return true;
    }
  }
  return false;
}
