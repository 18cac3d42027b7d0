// Where a path may come again, by its first three vertices. Trying every vertex for every motif
// would make a segmentation take quadratic time.

#ifndef CQ_MOTIFS_PATH_INDEX_H
#define CQ_MOTIFS_PATH_INDEX_H

#include "motifs/grammar.h"
#include "motifs/measure.h"

// Equal for two edges if a perfect statement may pair them. `second` is the side.
uint64_t cq_edge_token(const cq_music_graph* graph, const cq_measure* measure, uint32_t from,
                       uint32_t to, bool second);

typedef struct {
  const cq_grammar* grammar;
  const cq_measure* measure;
  uint64_t* openings; // Sorted: a hash of two edges, above their first vertex. NULL if not indexed
  size_t count;
} cq_path_index;

// For paths seen as one side of a statement, under a sequential measure. The grammar may gain
// productions afterwards. The caller frees `openings`, even on failure.
cq_status cq_path_index_build(cq_path_index* index, const cq_grammar* grammar,
                              const cq_measure* measure, bool second);

// Lists present vertices in rising order, among them all where a match of a first side begins.
// `starts` has room for every simple vertex. Returns how many.
size_t cq_path_starts(const cq_path_index* index, const uint32_t* path, uint32_t count,
                      uint32_t* starts);

#endif
