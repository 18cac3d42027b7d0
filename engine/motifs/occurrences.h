// Finds where a path comes again under a sequential measure. The paths are indexed by how they
// open, since trying every vertex for every motif would make a segmentation take quadratic time.

#ifndef CQ_MOTIFS_OCCURRENCES_H
#define CQ_MOTIFS_OCCURRENCES_H

#include "motifs/measure.h"

// Whether the measure sees a statement's second side in another way than its first.
static inline bool cq_is_mirrored(const cq_measure* measure)
{
  return measure->mirror.inverse || measure->mirror.reversed || measure->pitch == CQ_VIEW_DII;
}

// Equal for two edges if a perfect statement may pair them. `second` is the side.
uint64_t cq_edge_token(const cq_music_graph* graph, const cq_measure* measure, uint32_t from,
                       uint32_t to, bool second);

// Knows the vertices that are present now, and serves for paths of those. The caller frees it.
// NULL if memory runs out.
typedef struct cq_path_index cq_path_index;
cq_path_index* cq_path_index_new(cq_music_graph* graph, const cq_measure* measure);

// Finds the next path that matches the statement's first side perfectly, and makes it the second.
// `cursor` starts at 0. The places that it tries are added to `tried`.
bool cq_next_occurrence(cq_path_index* index, cq_statement* statement, uint32_t* cursor,
                        size_t* tried);

// A long repeat may begin with a motif that recurs more often, which substituting the whole would
// hide. This cuts both sides down to that motif, if its occurrences save more notes or it is as
// well grouped. It is for a partwise graph, and the index of a measure that is not mirrored.
void cq_trim_to_motif(cq_path_index* index, cq_statement* statement);

#endif
