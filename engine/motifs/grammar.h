// The graph grammar that a segmentation comes to. Madsen and Jørgensen, section 5.4.4.
//
// Each compound vertex is one production: its non-terminal, in its context, gives its members. The
// vertices that are still present are the start production.

#ifndef CQ_MOTIFS_GRAMMAR_H
#define CQ_MOTIFS_GRAMMAR_H

#include "motifs/music_graph.h"

// The productions of the same non-terminal as this compound, which were made one after another.
cq_range cq_grammar_productions(const cq_music_graph* graph, uint32_t compound);

// Expands the start production into at most `most` notes, in no order, and returns how many. With
// no `random` they are the score's. With one, each compound is exchanged for another production of
// its non-terminal that lasts as long and sounds different, if there is one: the generative use
// that the thesis proposes.
size_t cq_grammar_expand(const cq_music_graph* graph, cq_random* random, cq_written* notes,
                         size_t most);

#endif
