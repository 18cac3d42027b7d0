#include "motifs/exact_search.h"

#include "consequent/base.h"
#include "motifs/repeats.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_BRANCHES = 32,  // From one vertex of a path across parts
  LATEST_START = 2,    // Of a motif within a repeat
  SHORTEST_PHRASE = 5, // That is worth substituting first for its grouping alone
  MOST_STEPS = 4096,   // From one start, which only many doubled parts can reach
};

// The nested size of a path in a partwise graph.
static uint32_t path_size(const cq_music_graph* graph, const uint32_t* path, uint32_t count)
{
  return graph->vertices[path[count - 1]].last + 1 - graph->vertices[path[0]].first;
}

typedef struct {
  uint32_t places[2]; // In the text
  uint32_t count;
  double fitness;
} pair;

// A path that is one of a repeat's, and the most that it can do for a statement's fitness.
typedef struct {
  uint32_t place;
  double fitness;
} member;

// The present vertices, part after part. If the measure sees a statement's second side in another
// way than its first, they stand here a second time, as it sees them.
typedef struct {
  cq_assessor* assessor;
  const cq_music_graph* graph;
  const cq_measure* measure;
  uint32_t half; // Where they start again, or 0
  uint32_t size;
  uint32_t* vertices;
  uint64_t* tokens; // Of the edge to the next
  member* members;
} text;

static void write_text(text* all)
{
  const cq_music_graph* graph = all->graph;
  const cq_measure* measure = all->measure;
  for (uint32_t i = 0; i < graph->simple_count; ++i) {
    if (graph->vertices[graph->vertices[i].top].first == i) {
      all->vertices[all->size++] = graph->vertices[i].top;
    }
  }
  if (measure->mirror.inverse || measure->mirror.reversed || measure->pitch == CQ_VIEW_DII) {
    all->half = all->size;
    for (uint32_t i = 0; i < all->half; ++i) {
      all->vertices[all->size++] = all->vertices[measure->mirror.reversed ? all->half - 1 - i : i];
    }
  }
  for (uint32_t i = 0; i < all->size; ++i) {
    const bool second = all->half && i >= all->half;
    const bool last = i + 1 == all->size || i + 1 == all->half;
    const cq_vertex* a = &graph->vertices[all->vertices[i]];
    const cq_vertex* b = last ? a : &graph->vertices[all->vertices[i + 1]];
    const bool joined =
        a->part == b->part &&
        (second && measure->mirror.reversed ? b->end == a->start : a->end == b->start);
    all->tokens[i] =
        joined ? cq_edge_token(graph, measure, all->vertices[i], all->vertices[i + 1], second)
               : cq_barrier(i);
  }
}

// Where a path of the text lies in its first half.
static uint32_t home_of(const text* all, uint32_t place, uint32_t count)
{
  if (place < all->half || !all->half) {
    return place;
  }
  return all->measure->mirror.reversed ? all->size - place - count : place - all->half;
}

static void state(const text* all, const pair* found, cq_statement* statement)
{
  for (int side = 0; side < 2; ++side) {
    statement->sides[side].count = found->count;
    for (uint32_t i = 0; i < found->count; ++i) {
      statement->sides[side].vertices[i] = all->vertices[found->places[side] + i];
    }
  }
  cq_assess(all->assessor, all->measure, statement);
}

static int compare_members(const void* one, const void* other)
{
  const member* a = one;
  const member* b = other;
  return CQ_ORDER(CQ_SIGN(a->fitness, b->fitness), CQ_SIGN(a->place, b->place));
}

// Lists those of the repeat's paths of `count` vertices that can be one side, the fittest first.
static size_t list_members(const text* all, const cq_repeat* repeat, uint32_t count, bool second,
                           member* members)
{
  size_t listed = 0;
  for (const uint32_t* place = repeat->places; place < repeat->places + repeat->count; ++place) {
    if (all->half && (*place >= all->half) != second) {
      continue;
    }
    const uint32_t home = home_of(all, *place, count);
    const uint32_t* path = &all->vertices[home];
    const uint32_t size = path_size(all->graph, path, count);
    const double fitness = cq_side_fitness(all->assessor, all->measure, path, count) +
                           cq_perfect_fitness(all->measure, size) / 2;
    if (size >= CQ_SMALLEST_PATTERN && fitness < CQ_UNFIT / 2) {
      members[listed++] = (member){home, fitness};
    }
  }
  qsort(members, listed, sizeof *members, compare_members);
  return listed;
}

static void improve(const text* all, const cq_repeat* repeat, uint32_t count, pair* best)
{
  member* firsts = all->members;
  const size_t first_count = list_members(all, repeat, count, false, firsts);
  member* seconds = all->half ? firsts + first_count : firsts;
  const size_t second_count =
      all->half ? list_members(all, repeat, count, true, seconds) : first_count;
  const double slack = 1 - 1e-12; // Sums in another order must not look better
  for (size_t i = 0; i < first_count; ++i) {
    for (size_t j = all->half ? 0 : i + 1; j < second_count; ++j) {
      const double bound = firsts[i].fitness + seconds[j].fitness;
      if (bound >= (best->fitness > 0 ? best->fitness * slack : best->fitness / slack)) {
        break;
      }
      const uint32_t early = CQ_MIN(firsts[i].place, seconds[j].place);
      const uint32_t late = CQ_MAX(firsts[i].place, seconds[j].place);
      if (late - early < count) {
        continue;
      }
      pair trial = {{early, late}, count, 0};
      cq_statement statement;
      state(all, &trial, &statement);
      trial.fitness = statement.fitness;
      *best = statement.perfect && trial.fitness < best->fitness ? trial : *best;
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

static size_t best_of_each(const text* all, const cq_repeats* found, pair* pairs)
{
  size_t count = 0;
  for (const cq_repeat* repeat = found->repeats; repeat < found->repeats + found->count; ++repeat) {
    pairs[count] = (pair){.fitness = CQ_UNFIT / 2};
    for (uint32_t edges = repeat->length; edges >= repeat->shortest; --edges) {
      improve(all, repeat, edges + 1, &pairs[count]);
    }
    count += pairs[count].count > 0;
  }
  qsort(pairs, count, sizeof *pairs, compare_pairs);
  return count;
}

// The tokens have done their work, and now mark the vertices that are taken.
static size_t take_apart(text* all, const pair* pairs, size_t count, cq_statement* statements,
                         size_t most)
{
  const uint64_t mark = UINT64_MAX;
  size_t taken = 0;
  for (const pair* found = pairs; found < pairs + count && taken < most; ++found) {
    bool apart = true;
    for (uint32_t i = 0; apart && i < 2 * found->count; ++i) {
      apart = all->tokens[found->places[i % 2] + i / 2] != mark;
    }
    for (uint32_t i = 0; apart && i < 2 * found->count; ++i) {
      all->tokens[found->places[i % 2] + i / 2] = mark;
    }
    if (apart) {
      state(all, found, &statements[taken++]);
    }
  }
  return taken;
}

cq_status cq_exact_statements(cq_assessor* assessor, const cq_measure* measure,
                              cq_statement* statements, size_t* count)
{
  const cq_music_graph* graph = cq_assessor_graph(assessor);
  const size_t room = 2 * (size_t)graph->simple_count + 1;
  text all = {assessor,
              graph,
              measure,
              .vertices = calloc(room, sizeof(uint32_t)),
              .tokens = calloc(room, sizeof(uint64_t)),
              .members = calloc(room, sizeof(member))};
  pair* pairs = calloc(room, sizeof *pairs);
  cq_repeats found = {0};
  cq_status status = all.vertices && all.tokens && all.members && pairs ? CQ_OK : CQ_NO_MEMORY;
  if (status == CQ_OK) {
    write_text(&all);
    status = cq_repeats_find(&found, all.tokens, all.size, CQ_LARGEST_SUBGRAPH - 1);
  }
  *count = status == CQ_OK
               ? take_apart(&all, pairs, best_of_each(&all, &found, pairs), statements, *count)
               : 0;
  cq_repeats_free(&found);
  free(pairs);
  free(all.members);
  free(all.tokens);
  free(all.vertices);
  return status;
}

typedef struct {
  const cq_music_graph* graph;
  const cq_measure* measure;
  uint64_t wanted[CQ_LARGEST_SUBGRAPH];
  cq_subgraph* path;
  int steps;
} walk;

// The path is filled from its end if the measure reverses it.
static bool walk_on(walk* way, uint32_t vertex, uint32_t done)
{
  const bool reversed = way->measure->mirror.reversed;
  way->path->vertices[reversed ? way->path->count - 1 - done : done] = vertex;
  if (done + 1 == way->path->count) {
    return true;
  }
  uint32_t next[MOST_BRANCHES];
  const size_t count = cq_strong_neighbours(
      way->graph, vertex, reversed ? CQ_PRECEDING : CQ_FOLLOWING, next, MOST_BRANCHES);
  for (size_t i = 0; i < count && ++way->steps < MOST_STEPS; ++i) {
    if (cq_edge_token(way->graph, way->measure, vertex, next[i], true) == way->wanted[done] &&
        walk_on(way, next[i], done + 1)) {
      return true;
    }
  }
  return false;
}

bool cq_exact_occurrence(cq_assessor* assessor, const cq_measure* measure, cq_statement* statement,
                         cq_starts* starts)
{
  const cq_music_graph* graph = cq_assessor_graph(assessor);
  const cq_subgraph* pattern = &statement->sides[0];
  const uint32_t kind = cq_vertex_kind(&graph->vertices[pattern->vertices[0]]);
  walk way = {.graph = graph, .measure = measure, .path = &statement->sides[1]};
  way.path->count = pattern->count;
  for (uint32_t i = 0; i + 1 < pattern->count; ++i) {
    way.wanted[i] =
        cq_edge_token(graph, measure, pattern->vertices[i], pattern->vertices[i + 1], false);
  }
  while (starts->count) {
    const uint32_t start = *starts->vertices++;
    --starts->count;
    way.steps = 0;
    if (cq_vertex_kind(&graph->vertices[start]) == kind && cq_is_present(graph, start) &&
        walk_on(&way, start, 0)) {
      cq_assess(assessor, measure, statement);
      if (statement->perfect) {
        return true;
      }
    }
  }
  return false;
}

// Counts, for each size from CQ_SMALLEST_PATTERN, the paths apart from one another that match so
// many of `path`'s vertices.
static void count_prefixes(const cq_path_index* index, const uint32_t* path, uint32_t count,
                           uint32_t* room, uint32_t occurrences[CQ_LARGEST_SUBGRAPH + 1])
{
  const cq_music_graph* graph = &index->grammar->graph;
  uint64_t wanted[CQ_LARGEST_SUBGRAPH];
  uint32_t free_from[CQ_LARGEST_SUBGRAPH + 1] = {0};
  for (uint32_t i = 0; i + 1 < count; ++i) {
    wanted[i] = cq_edge_token(graph, index->measure, path[i], path[i + 1], false);
  }
  const size_t listed = cq_path_starts(index, path, count, room);
  for (size_t i = 0; i < listed; ++i) {
    room[i] = graph->vertices[room[i]].first;
  }
  qsort(room, listed, sizeof *room, cq_compare_indices);
  for (const uint32_t* first = room; first < room + listed; ++first) {
    for (uint32_t size = 2, vertex = graph->vertices[*first].top, next = 0;
         size <= count && cq_strong_neighbours(graph, vertex, CQ_FOLLOWING, &next, 1) &&
         cq_edge_token(graph, index->measure, vertex, next, false) == wanted[size - 2];
         ++size, vertex = next) {
      if (*first >= free_from[size]) {
        ++occurrences[size];
        free_from[size] = graph->vertices[next].last + 1;
      }
    }
  }
}

void cq_trim_to_motif(cq_assessor* assessor, const cq_path_index* index, uint32_t* room,
                      cq_statement* statement)
{
  const cq_measure* measure = index->measure;
  const cq_music_graph* graph = cq_assessor_graph(assessor);
  const cq_subgraph* whole = &statement->sides[0];
  const double grouping = cq_side_fitness(assessor, measure, whole->vertices, whole->count);
  cq_range best = {0, whole->count};
  uint32_t as_whole = 0;
  uint32_t whole_saving = 0;
  uint32_t most = 0;
  for (uint32_t start = 0; start <= LATEST_START && start + CQ_SMALLEST_PATTERN <= whole->count;
       ++start) {
    const uint32_t* path = whole->vertices + start;
    uint32_t occurrences[CQ_LARGEST_SUBGRAPH + 1] = {0};
    count_prefixes(index, path, whole->count - start, room, occurrences);
    for (uint32_t size = whole->count - start; size >= CQ_SMALLEST_PATTERN; --size) {
      const uint32_t notes = path_size(graph, path, size);
      const uint32_t saving = (notes - CQ_SMALLEST_PATTERN) * (occurrences[size] - 1);
      const double own = cq_side_fitness(assessor, measure, path, size);
      as_whole = size == whole->count ? occurrences[size] : as_whole;
      whole_saving = size == whole->count ? saving : whole_saving;
      if (occurrences[size] > as_whole && saving > most && own < CQ_UNFIT &&
          (saving > whole_saving ||
           (measure->grouping && own <= grouping && notes >= SHORTEST_PHRASE))) {
        most = saving;
        best = (cq_range){start, start + size};
      }
    }
  }
  for (cq_subgraph* side = statement->sides; side < statement->sides + 2; ++side) {
    side->count = cq_range_size(best);
    memmove(side->vertices, side->vertices + best.begin, side->count * sizeof(uint32_t));
  }
}
