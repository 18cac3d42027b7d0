// A graph grammar as RDF. docs/motifs.md has the vocabulary.

#ifndef CQ_FILES_GRAMMAR_TURTLE_H
#define CQ_FILES_GRAMMAR_TURTLE_H

#include "listening/piece.h"

// Writes Turtle, whole or not at all. Returns NULL, or the cause of failure for people to read.
const char* cq_grammar_turtle_write(const char* path, const char* title, const cq_piece* piece,
                                    const cq_segmentation* settings, const cq_grammar* grammar);

#endif
