// A graph grammar as RDF. docs/internals/motifs.md has the vocabulary.

#ifndef CQ_ANALYSIS_GRAMMAR_TURTLE_H
#define CQ_ANALYSIS_GRAMMAR_TURTLE_H

#include "analysis/piece.h"

// Writes Turtle, whole or not at all. Returns NULL, or the cause of failure for people to read.
const char* cq_grammar_turtle_write(const char* path, const char* title,
                                    const cq_analysed_piece* piece, const cq_music_graph* grammar);

#endif
