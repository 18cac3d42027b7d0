// The graph grammar that a segmentation comes to. Madsen and Jørgensen, section 5.4.4.
//
// Each compound vertex is one production: its non-terminal, in its context, gives its members. The
// vertices that are still present are the start production.

#ifndef CQ_MOTIFS_GRAMMAR_H
#define CQ_MOTIFS_GRAMMAR_H

#include "consequent/base.h"
#include "motifs/music_graph.h"

// All zeros, once its graph is built, is a grammar with only the start production.
typedef struct {
  cq_music_graph graph;
  uint32_t nonterminals;
  cq_range* contexts; // Of each compound, in `neighbours`
  size_t context_capacity;
  uint32_t* neighbours; // Vertices that an edge joined to a compound when it was made
  size_t neighbour_count;
  size_t neighbour_capacity;
} cq_grammar;

void cq_grammar_free(cq_grammar* grammar);

// Substitutes a subgraph, as a production of the last non-terminal. The productions of one
// non-terminal are thus neighbours among the graph's vertices.
cq_status cq_grammar_add(cq_grammar* grammar, const cq_subgraph* subgraph, uint32_t measure);

// The vertices that are productions of the same non-terminal as this compound.
cq_range cq_grammar_productions(const cq_grammar* grammar, uint32_t compound);

// Expands the start production into at most `most` notes, in no order, and returns how many. With
// no `random` they are the score's. With one, each compound is exchanged for another production of
// its non-terminal that lasts as long and sounds different, if there is one: the generative use
// that the thesis proposes.
size_t cq_grammar_expand(const cq_grammar* grammar, cq_random* random, cq_written* notes,
                         size_t most);

#endif
