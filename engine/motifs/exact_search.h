// Exact search under the sequential measures. In a partwise graph that is string matching, so it
// finds what the SimFinder can only come near: the fittest statement that has no mismatch.

#ifndef CQ_MOTIFS_EXACT_SEARCH_H
#define CQ_MOTIFS_EXACT_SEARCH_H

#include "motifs/measure.h"

typedef struct cq_exact_search cq_exact_search;

// Searches a partwise graph. NULL if memory runs out.
cq_exact_search* cq_exact_search_new(cq_music_graph* graph, const cq_measure* measure);
void cq_exact_search_free(cq_exact_search* search);

// Gives the fittest perfect statement of each repeat in turn, the fittest of all first. It passes
// over those whose vertices have been substituted meanwhile. False when none is left.
bool cq_next_statement(cq_exact_search* search, cq_statement* statement);

#endif
