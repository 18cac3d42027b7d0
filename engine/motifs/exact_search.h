// Exact search under the sequential measures. In a partwise graph that is string matching, so it
// finds what the SimFinder can only come near: the fittest statement that has no mismatch.

#ifndef CQ_MOTIFS_EXACT_SEARCH_H
#define CQ_MOTIFS_EXACT_SEARCH_H

#include "motifs/path_index.h"
#include "motifs/simfinder.h"

// Finds up to `*count` perfect statements about a partwise graph, and sets how many. The first is
// the fittest of all. Each of the others is the fittest of its own repeat, and overlaps none before
// it. They have a nested size of at least CQ_SMALLEST_PATTERN.
cq_status cq_exact_statements(cq_assessor* assessor, const cq_measure* measure,
                              cq_statement* statements, size_t* count);

// Vertices that are yet to be tried.
typedef struct {
  const uint32_t* vertices;
  size_t count;
} cq_starts;

// Finds the next path that matches the statement's first side perfectly, in either kind of graph,
// and makes it the second. It uses up the starts as it goes.
bool cq_exact_occurrence(cq_assessor* assessor, const cq_measure* measure, cq_statement* statement,
                         cq_starts* starts);

// A long repeat may begin with a motif that recurs more often, which substituting the whole would
// hide. This cuts both sides down to that motif, if its occurrences under the index's measure save
// more notes or it is as well grouped. For a partwise graph, and sides that run the same way. The
// index is of first sides, and `room` is as cq_path_starts needs it.
void cq_trim_to_motif(cq_assessor* assessor, const cq_path_index* index, uint32_t* room,
                      cq_statement* statement);

#endif
