#include "motifs/occurrences.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_BRANCHES = 32,  // From one vertex of a path across parts
  MOST_STEPS = 4096,   // From one start, which only many doubled parts can reach
  LATEST_START = 2,    // Of a motif within a repeat
  SHORTEST_PHRASE = 5, // That is worth substituting first for its grouping alone
};

// A hash table with chains. A link is one more than the simple vertex that a path begins with, or 0
// at the end of a chain. Chains are in order of part and time.
struct cq_path_index {
  cq_music_graph* graph;
  const cq_measure* measure;
  struct {
    uint32_t first; // Of the paths whose opening has this hash
    uint32_t next;  // After the path that begins with this simple vertex
  } links[];
};

uint64_t cq_edge_token(const cq_music_graph* graph, const cq_measure* measure, uint32_t from,
                       uint32_t to, bool second)
{
  uint64_t hash = cq_view_hash(graph, second ? measure->pitch : cq_upright(measure->pitch), from,
                               to, second && measure->mirror.inverse);
  if (measure->family == CQ_SEQ_MD) {
    hash = cq_mix(hash, cq_view_hash(graph, measure->length, from, to, false));
  }
  return cq_mix(cq_mix(hash, graph->vertices[from].nonterminal), graph->vertices[to].nonterminal);
}

// The hash of a path's first two edges, or of the first alone if that has a compound. Only a
// partwise graph has a single way on from each vertex, so in any other all hashes are 0.
static size_t hash_opening(const cq_path_index* index, const uint32_t* path, uint32_t count,
                           bool second)
{
  const cq_music_graph* graph = index->graph;
  if (!graph->partwise || index->measure->mirror.reversed || count < 2) {
    return 0;
  }
  uint64_t hash = cq_edge_token(graph, index->measure, path[0], path[1], second);
  if (count > 2 && cq_nested_size(graph, path, 2) == 2) {
    hash = cq_mix(hash, cq_edge_token(graph, index->measure, path[1], path[2], second));
  }
  return hash % graph->simple_count;
}

cq_path_index* cq_path_index_new(cq_music_graph* graph, const cq_measure* measure)
{
  cq_path_index* index = calloc(1, sizeof *index + graph->simple_count * sizeof *index->links);
  if (!index) {
    return NULL;
  }
  index->graph = graph;
  index->measure = measure;
  for (uint32_t i = graph->simple_count; i--;) {
    uint32_t path[3] = {graph->vertices[i].top};
    if (graph->vertices[path[0]].first == i) {
      uint32_t count = 1;
      while (count < 3 &&
             cq_strong_neighbours(graph, path[count - 1], CQ_FOLLOWING, &path[count], 1)) {
        ++count;
      }
      uint32_t* first = &index->links[hash_opening(index, path, count, true)].first;
      index->links[i].next = *first;
      *first = i + 1;
    }
  }
  return index;
}

// Extends a match from its vertex number `done`, by a search in depth, and returns the size of the
// longest that it reaches. A reversed match is written from the end of `found`.
static uint32_t follow(const cq_path_index* index, const uint32_t* pattern, uint32_t vertex,
                       uint32_t done, cq_subgraph* found, int* steps)
{
  const cq_music_graph* graph = index->graph;
  const bool reversed = index->measure->mirror.reversed;
  found->vertices[reversed ? found->count - 1 - done : done] = vertex;
  uint32_t reached = done + 1;
  uint32_t next[MOST_BRANCHES];
  const size_t count = cq_strong_neighbours(graph, vertex, reversed ? CQ_PRECEDING : CQ_FOLLOWING,
                                            next, MOST_BRANCHES);
  for (size_t i = 0; i < count && reached < found->count && ++*steps < MOST_STEPS; ++i) {
    if (cq_edge_token(graph, index->measure, vertex, next[i], true) ==
        cq_edge_token(graph, index->measure, pattern[done], pattern[done + 1], false)) {
      const uint32_t further = follow(index, pattern, next[i], done + 1, found, steps);
      reached = CQ_MAX(reached, further);
    }
  }
  return reached;
}

// Moves the cursor to the next path that opens as the pattern does, and returns how many of their
// vertices match, up to `found->count`. Returns 0 at the end of the chain.
static uint32_t next_match(cq_path_index* index, const uint32_t* pattern, cq_subgraph* found,
                           uint32_t* cursor)
{
  const cq_vertex* vertices = index->graph->vertices;
  *cursor = *cursor ? index->links[*cursor - 1].next
                    : index->links[hash_opening(index, pattern, found->count, false)].first;
  for (; *cursor; *cursor = index->links[*cursor - 1].next) {
    const uint32_t start = vertices[*cursor - 1].top;
    if (vertices[start].nonterminal == vertices[*pattern].nonterminal &&
        vertices[start].first == *cursor - 1) {
      return follow(index, pattern, start, 0, found, &(int){0});
    }
  }
  return 0;
}

bool cq_next_occurrence(cq_path_index* index, cq_statement* statement, uint32_t* cursor,
                        size_t* tried)
{
  cq_subgraph* sides = statement->sides;
  sides[1].count = sides[0].count;
  statement->perfect = false;
  for (uint32_t size = 1; size && !statement->perfect; ++*tried) {
    size = next_match(index, sides[0].vertices, &sides[1], cursor);
    if (size == sides[0].count) {
      cq_assess(index->graph, index->measure, statement);
    }
  }
  return statement->perfect;
}

// Counts, for each size, the paths apart from one another that match so many of `path`'s vertices.
static void count_prefixes(cq_path_index* index, const uint32_t* path, uint32_t count,
                           uint32_t* occurrences)
{
  uint32_t free_from[CQ_LARGEST_SUBGRAPH + 1] = {0};
  cq_subgraph found = {.count = count};
  uint32_t cursor = 0;
  for (uint32_t size = 0; (size = next_match(index, path, &found, &cursor));) {
    for (; size; --size) {
      if (cursor > free_from[size]) {
        ++occurrences[size];
        free_from[size] = index->graph->vertices[found.vertices[size - 1]].last + 1;
      }
    }
  }
}

void cq_trim_to_motif(cq_path_index* index, cq_statement* statement)
{
  const cq_measure* measure = index->measure;
  const cq_subgraph* whole = &statement->sides[0];
  const double grouping = cq_side_fitness(index->graph, measure, whole->vertices, whole->count);
  cq_range best = {0, whole->count};
  uint32_t as_whole = 0;
  uint32_t whole_saving = 0;
  uint32_t most = 0;
  for (uint32_t start = 0; start <= LATEST_START && start + CQ_SMALLEST_PATTERN <= whole->count;
       ++start) {
    const uint32_t* path = whole->vertices + start;
    uint32_t occurrences[CQ_LARGEST_SUBGRAPH + 1] = {0};
    count_prefixes(index, path, whole->count - start, occurrences);
    for (uint32_t size = whole->count - start; size >= CQ_SMALLEST_PATTERN; --size) {
      const uint32_t notes = cq_nested_size(index->graph, path, size);
      const uint32_t saving = (notes - CQ_SMALLEST_PATTERN) * (occurrences[size] - 1);
      const double own = cq_side_fitness(index->graph, measure, path, size);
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
